"""The marks by which docs tell other tools to skip an example."""

import re

from c7score.code.sessions import session_inputs

# A mark with a condition is left out, since its example works somewhere.
_COMMENTS = (
    r"""skip: *+(?P<scope>next|start|end)(?: ++["'].*+)?""",  # Sybil
    r"pytest\.mark\.skip(?:\(.*+)?|pytest-codeblocks:skip(?P<file>file)?",
    r"phmdoctest-(?:mark\.)?skip",
    r"pmd-metadata:.{0,200}?\bnotest\b.*+",  # pytest-markdown-docs
    r"ts-docs-verifier:ignore",
)
_OPTIONS = (
    r"""\btest=["']?skip\b""",  # pytest-examples
    r"(?<!\S)notest(?!\S)",  # pytest-markdown-docs
    r"""^\w++ ++(?:[\w-]++=(?:"[^"]*+"|\S*+) ++)*+ignore(?!\S)""",  # Deno
    r":options: [^:]*?\+SKIP\b",  # Sphinx
)
_COMMENT = re.compile(rf"\W*+(?:{'|'.join(_COMMENTS)})\W*+")
# Quoted text is matched too, so that a word in a title is passed over.
_OPTION = re.compile(rf""""[^"]*+"|({"|".join(_OPTIONS)})""")
_DOCTEST = re.compile(r"""# *+doctest:[^\n#'"]*?\+SKIP\b""")


def skip_scope(comment: str) -> str:
    """What a comment in the markup says to skip: "next", "start", "end", or else nothing."""
    mark = _COMMENT.fullmatch(comment)
    return (mark["scope"] or ("start" if mark["file"] else "next")) if mark else ""


def has_skip_option(info: str) -> bool:
    return any(_OPTION.findall(info))


def skipped_lines(code: str) -> frozenset[int]:
    """The lines of each statement that is marked `# doctest: +SKIP`."""
    marked = ((first, text) for first, text in session_inputs(code) if _DOCTEST.search(text))
    return frozenset(first + at for first, text in marked for at in range(text.count("\n") + 1))
