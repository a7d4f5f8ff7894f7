"""A shortcut past docutils for the commonest text: paragraphs, literal blocks and directives."""

import re

_ODD_CHARACTER = re.compile(r"[^\S \n]|\0")
_INDENTED = r"(?:\n*+[ ][^\n]*+\n)"
_BLOCK = re.compile(
    rf"""\n*+(?:
      \.\.\ _[A-Za-z][\w.-]*+:(?:\ http\S++)?\n
    | \.\.\ (?P<directive>[A-Za-z][\w:.+-]*+\ue000[^\n]*+)\n(?P<body>{_INDENTED}*+)
    | (?!\w++[.)]\s)(?=[A-Za-z]|``?\w|:\w++:`)
      (?P<paragraph>(?:(?=\S)[^\w\n]*+[^\W_][^\n]*+\n)++)
      (?:(?<=[^\\]::\n)\n++(?P<literal>{_INDENTED}++)|(?<!::\n))
    )(?=\n|\Z)""",
    re.VERBOSE,
)


def plain_leaves(text: str) -> list[tuple[str, str]] | None:
    """The nodes that docutils would give, or None if the text holds any other markup."""
    if _ODD_CHARACTER.search(text):
        return None
    text = "\n".join(line.rstrip() for line in text.split("\n")).rstrip() + "\n"
    leaves, at = [], 0
    while at < len(text):
        if not (block := _BLOCK.match(text, at)):
            return None
        at = block.end()
        if block["directive"]:
            leaves.append(("comment", "\n".join([block["directive"], *_dedented(block["body"])])))
        elif block["literal"]:
            words = block["paragraph"].removesuffix("::\n")
            leaves.append(("paragraph", words.rstrip() if words[-1].isspace() else f"{words}:"))
            leaves.append(("literal_block", "\n".join(_dedented(block["literal"]))))
        elif block["paragraph"]:
            leaves.append(("paragraph", block["paragraph"].rstrip()))
    return leaves


def _dedented(block: str) -> list[str]:
    lines = block.split("\n")[:-1]
    indent = min((len(line) - len(line.lstrip()) for line in lines if line), default=0)
    return [line[indent:] for line in lines]
