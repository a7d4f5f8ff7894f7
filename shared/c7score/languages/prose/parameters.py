"""Find the parameters that a section lists, and the defaults that it gives them."""

import re
from collections.abc import Iterator, Sequence

from c7score.languages.prose.claims import Parameter
from c7score.languages.prose.paragraphs import Paragraph
from c7score.text.lines import indent_of

_LITERAL = r"""-?\d++(?:\.\d++)?|(?i:true|false)|"[^"\n]*+"|'[^'\n]*+'"""
_VALUE = rf"[`*]{{0,2}}({_LITERAL})[`*]{{0,2}}(?=\s*+(?:[.)](?!\w)|$))"
_DEFAULT = re.compile(rf"(?:^|[.,(\[] ?)[Dd]efault(?:s to| is| value is|s?:| ?=|s? ) ?{_VALUE}")
_NAMED = r"``?([A-Za-z_]\w*+)``?"
_SENTENCE = re.compile(
    # Words before it may say that it is about something else.
    r"(?:^ *+|(?<=[.!?] ))"
    rf"(?:By default,? {_NAMED} is|{_NAMED} defaults to|The default (?:for|of) {_NAMED} is) "
    + _VALUE
)
_FIELD = re.compile(r"( *+):(?:param|parameter|arg|argument|keyword|key) (?:[^:\n]* )?(\w++) ?:")
_NO_PARAMETER = re.compile(r"self|cls|args|kwargs|[A-Z][a-z]++")
_HAS_LIST = re.compile(":param|:arg|:key|Arg|Param")
_TITLE = re.compile(r"( *+)(?:Keyword |Other )?(?:Args|Arguments|Parameters|Params)(:?) *+")
_GOOGLE_ITEM = re.compile(r"( *+)([A-Za-z_]\w*+)(?: ?\([^\n]*\))?:(?= |$)")
_NUMPY_ITEM = re.compile(r"( *+)([A-Za-z_]\w*+) :(?= |$)")
_NAME_COLUMN = re.compile(r"(?:param(?:eter)?|arg(?:ument)?|option|keyword|name)s?(?: name)?")
_CELL_NAME = re.compile(r"[`*]{0,4}([A-Za-z_]\w*+)\??[`*]{0,4}")
_BULLET = re.compile(
    rf"^ ?[-*+] ++\*{{0,2}}{_NAMED}\*{{0,2}} ?[-\u2013\u2014:,(].*+(?:\n *+[^-*+\s].*+)*+",
    re.MULTILINE,
)
_RULE = re.compile(r" *+\|?(?: *+:?-++:? *+\|)++(?: *+:?-++:?)? *+")


def listed(paragraphs: Sequence[Paragraph]) -> Iterator[tuple[int, Parameter]]:
    """The items of `:param`, Google's and NumPy's lists, each with its paragraph's index."""
    if not any(_HAS_LIST.search(each.text) for each in paragraphs):
        return
    lines = [
        (at, paragraph.line + step, text)
        for at, paragraph in enumerate(paragraphs)
        for step, text in enumerate(paragraph.text.rstrip("\n").split("\n"))
    ]
    item, margin = _FIELD, -1
    for number, (at, line, text) in enumerate(lines):
        below = lines[number + 1][2] if number + 1 < len(lines) else ""
        is_underlined = set(below.strip()) == {"-"}
        if (title := _TITLE.fullmatch(text)) and (title[2] or is_underlined):
            item, margin = _GOOGLE_ITEM if title[2] else _NUMPY_ITEM, indent_of(below)
            margin = -1 if title[2] and margin <= indent_of(text) else margin
        elif indent_of(text) < margin or is_underlined:
            margin = -1
        found = _FIELD.match(text) or (indent_of(text) == margin and item.match(text))
        if found and not _NO_PARAMETER.fullmatch(found[2]):
            words = [text[found.end() :]]
            for _, _, more in lines[number + 1 : number + 30]:
                if indent_of(more) <= indent_of(text):
                    break
                words.append(more)
            default = _default_in(" ".join(words))
            yield at, Parameter(found[2], line, text[found.start(2) :].strip(), default)


def tabled(paragraph: Paragraph) -> list[Parameter]:
    """The rows of a Markdown table whose first column is of parameters or options."""
    lines = paragraph.text.split("\n")
    rule = next((at for at, each in enumerate(lines) if at and _RULE.fullmatch(each)), 0)
    titles = [each.strip("*").lower() for each in _cells(lines[rule - 1])]
    if not (rule and _NAME_COLUMN.fullmatch(titles[0])):
        return []
    found = []
    for at, text in enumerate(lines[rule + 1 :], paragraph.line + rule + 1):
        row = _cells(text)
        cells = dict(zip(titles, row, strict=False))
        default = re.fullmatch(_VALUE, cells.get("default", cells.get("default value", "")))
        if name := _CELL_NAME.fullmatch(row[0]):
            value = default[1] if default else ""
            found.append(Parameter(name[1], at, " ".join(text.split()), value))
    return found


def bulleted(paragraphs: Sequence[Paragraph]) -> Iterator[list[Parameter]]:
    """Each list whose items open with a name as code, and go on to describe it."""
    items: list[Parameter] = []
    for paragraph in paragraphs:
        found = list(_BULLET.finditer(paragraph.text))
        if not (found and found[0].start() == 0):
            yield items
            items = []
        for each in found:
            text, line = " ".join(each[0].split()), paragraph.line_at(each.start())
            items.append(Parameter(each[1], line, text, _default_in(text)))
    yield items


def _default_in(description: str) -> str:
    defaults = _DEFAULT.findall(" ".join(description.split()))
    return defaults[0] if len(defaults) == 1 else ""


def stated_defaults(paragraph: Paragraph) -> Iterator[Parameter]:
    for found in _SENTENCE.finditer(paragraph.text.replace("\n", " ")):
        name = found[1] or found[2] or found[3]
        yield Parameter(name, paragraph.line_at(found.end()), found[0].strip(), found[4])


def _cells(row: str) -> list[str]:
    return [each.strip() for each in re.split(r"(?<!\\)\|", row.strip().strip("|"))]
