"""A CommonMark block parser that also reads inside the containers of documentation sites."""

import re
from bisect import bisect_left
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote
from markdown_it.token import Token

from c7score.readers.hidden import is_read
from c7score.readers.markdown.dialects import dialects
from c7score.readers.markdown.dialects.base import Ahead, Dialect

# Admonitions, tabs, definitions and lines of HTML or JSX tags. What they hold is often indented.
_WRAPPER = re.compile(
    r"(?:!!!|\?\?\?\+?|===[!+]{0,2}) ++[\w\"].*+|:{3,}+.*+|/{3,}+(?: .*+)?|\{%.*%\}|\+\+\+(?: .*+)?"
    r"|(?:</?[A-Za-z][\w.-]*+(?:\s(?:[^<>{]|\{[^}]*+\})*+)?/?>\s*+)++|<summary\b.*+|/>"
    r"|\([\w.:-]++\)=|-+8<-+ .*+"
)
_COLON_FENCE = re.compile(r"(:{3,}+)(\{(?:code[\w-]*+|(?:literal)?include|eval-rst|toctree)\}.*+)")
_OPEN_TAG = re.compile(r"<[A-Za-z][\w.-]*+(?: [^<>]*+)?")
_MAX_TAG_LINES = 30
_COMMENT = re.compile(r"<!--|\{/\*|<(?:script|style)(?![^\s>])")
_INCLUDE = re.compile(r"<!-- *+(?:@include|codeinclude)")
_CLOSINGS = {
    "<!--": re.compile(r"--!?>"),
    "{/*": re.compile(r"\*/\s*+\}"),
    "<script": re.compile(r"</script\s*+>", re.IGNORECASE),
    "<style": re.compile(r"</style\s*+>", re.IGNORECASE),
}
_SELF_CLOSING = re.compile(r"<\w++(?:[^<>{]|\{[^{}]*+\}|\{\{[^{}]*+\}\}){0,2000}+(?<=/)>")
_FENCE = re.compile(r"^[ \t>]*+(?:```|~~~)", re.MULTILINE)
_MAX_LEVEL = 40


@cache
def parser(mdx: bool = False) -> MarkdownIt:
    # Raw HTML blocks would swallow the fences inside <details> and <Tabs>.
    markdown = MarkdownIt("commonmark", {"maxNesting": _MAX_LEVEL + 4, "mdx": mdx})
    markdown.disable(["inline", "text_join", "html_block", "reference"])
    if mdx:
        markdown.disable("code")  # MDX gives no meaning to an indent, not even a closing fence's.
    rules = markdown.block.ruler
    interrupts = ["paragraph", "blockquote", "list"]
    rules.at("blockquote", _quote, {"alt": interrupts})
    rules.before("fence", "extension", _extension, {"alt": interrupts})
    rules.getRules("")  # Compiled now, since threads share the parser.
    return markdown


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _ahead(state: StateBlock, start: int, end: int) -> Ahead:
    first, last = state.bMarks[start] + state.tShift[start], state.eMarks[end - 1]
    searches = state.env.setdefault("searches", {})
    return Ahead(state.src, first, last, state.md.options["mdx"], searches)


@cache
def _openings() -> list[tuple[re.Pattern[str], Dialect]]:
    return [(re.compile(each.opening, re.M), each) for each in dialects() if each.opening]


@cache
def _any_opening() -> re.Pattern[str]:
    """The parser asks about each line several times, and few lines open anything."""
    patterns = [*(each for each, _ in _openings()), _COMMENT, _COLON_FENCE, _WRAPPER, _OPEN_TAG]
    return re.compile("|".join(each.pattern for each in patterns))


def _extension(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.level >= _MAX_LEVEL and not silent:
        return _too_deep(state, start, end)
    if not _any_opening().match(_line(state, start)) or state.is_code_block(start):
        return False
    rules = (_dialect, _comment, _colon_fence, _wrapper)
    return any(rule(state, start, end, silent) for rule in rules)


def _push(state: StateBlock, kind: str, content: str, start: int, end: int) -> Token:
    token = state.push(kind, "", 0)
    token.content, token.map = content, [start, end]
    return token


def _warn(state: StateBlock, start: int, message: str) -> None:
    _push(state, "warning", message, start, start + 1)


def _too_deep(state: StateBlock, start: int, end: int) -> bool:
    """Skip one item. At its own limit, the parser would drop the rest of the page."""
    last = start + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] >= state.blkIndent):
        last += 1
    state.line = last
    message = "this item is nested too deeply, and was not read. Flatten the list or quote."
    _warn(state, start, message)
    return True


def _dialect(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line, ahead = _line(state, start), _ahead(state, start, end)
    for opening, dialect in _openings():
        if opening.match(line) and (position := dialect.claim(ahead)) is not None:
            if not silent:
                state.line = min(bisect_left(state.eMarks, position, start) + 1, end)
                rest = state.getLines(start + 1, state.line, state.sCount[start], False)
                text = f"{line}\n{rest}" if state.line > start + 1 else line
                _push(state, "dialect", text, start, state.line).meta["dialect"] = dialect
            return True
    return False


def _quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """End a quote at its last `>` line. Looking for lazy lines after it takes quadratic time."""
    if not blockquote(state, start, end, True):
        return False
    if silent:
        return True
    last = start + 1
    while last < end and state.sCount[last] >= state.blkIndent and _line(state, last)[:1] == ">":
        last += 1
    return blockquote(state, start, last, False)


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Also scripts and styles, which a reader does not see either."""
    line = _line(state, start)
    if not (opening := _COMMENT.match(line)):
        return False
    mark, ahead = opening[0], _ahead(state, start, end)
    if ahead.match(_SELF_CLOSING) or _INCLUDE.match(line):
        return False
    closing = ahead.find(_CLOSINGS[mark])
    if closing and closing.end() < state.eMarks[start]:
        return False
    if silent:
        return True
    last = bisect_left(state.eMarks, closing.end(), start) if closing else end - 1
    state.line = last + 1
    text = state.getLines(start, last + 1, state.sCount[start], False)
    name = f"{mark}> tag" if mark[1] == "s" else f"comment ({mark})"
    if closing is None:
        _warn(state, start, f"this {name} is never closed, so the text after it was not read.")
    elif mark in text[1:] and _FENCE.search(text):
        _warn(state, start, f"this {name} is not closed before the next one, and hides code.")
    if is_read(text) and mark[1] != "s":
        _push(state, "comment", text, start, state.line)
    if closing and (rest := state.src[closing.end() : state.eMarks[last]].strip()):
        _push(state, "inline", rest, last, state.line)
    return True


def _colon_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    opening = _COLON_FENCE.match(_line(state, start))
    if opening is None:
        return False
    if not silent:
        last = start + 1
        while last < end and not _line(state, last).startswith(opening[1]):
            last += 1
        state.line = min(last + 1, end)
        body = state.getLines(start + 1, last, state.sCount[start], True)
        token = _push(state, "fence", body, start, state.line)
        token.markup, token.info = opening[1], opening[2]
    return True


def _end_of_tag(state: StateBlock, start: int, end: int) -> int | None:
    """Formatters give a tag with many attributes one line for each."""
    if _OPEN_TAG.fullmatch(_line(state, start)):
        for number in range(start + 1, min(end, start + _MAX_TAG_LINES)):
            if state.isEmpty(number) or _FENCE.match(_line(state, number)):
                break
            if _line(state, number).endswith(">"):
                return number
    return None


def _wrapper(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line = _line(state, start)
    last = start if _WRAPPER.fullmatch(line) else _end_of_tag(state, start, end)
    if last is None:
        return False
    if not silent:
        state.line = last + 1
        whole = state.getLines(start, state.line, state.sCount[start], False)
        _push(state, "wrapper", line, start, start + 1).meta["whole"] = whole
    return True
