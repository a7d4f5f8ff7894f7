"""Syntax errors in Python. ty finds them; this module keeps fragments from counting.

A block is cut at each signature, elision or line of output, and the runs of ordinary statements
in between are parsed separately. Only a run's first error counts, as the rest may follow from it.
"""

import ast
import keyword
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from c7score.code.lexer import UNREAD
from c7score.code.python_source import OPENERS, Statement, statements
from c7score.code.syntax.mistakes import (
    ELISION,
    ESCAPED_LINE_BREAK,
    ESCAPED_LINE_MESSAGE,
    Mistake,
)
from c7score.code.syntax.ty_parser import parse_errors

_SESSION = re.compile(r"^[ \t]*+(?:>>>|[$%!>]|In \[|pip |python3? |uv )", re.MULTILINE)
_HEAD = re.compile(r"(?:async )?(?:if|elif|else|for|while|with|try|except|finally|def|class)\b")
_CLAUSE = re.compile(r"(?:elif|else|except|finally)\b")
_ACTION = re.compile(
    r"(?:return|yield|raise|await|assert|import|from [\w.]++ import)\b|\w++: [\w.]++\["
    r"|@?[\w.]++(?:, \w++)*+(?:(?:: [^=\n]++| ?[-+*/|]?)=|[(\[])"
)
_OLD_PRINT = re.compile(r'print (?!(?:if|in|is|or|and|not)\b)[\w"].*[=(]')
_LACKS_A_MARK = re.compile(
    r"(?:async )?with [\w.]++\(.*\) \w++:|from [\w.]++ import (?:\w++, )++\w++ \w++(?:, \w++)*+",
    re.DOTALL,
)
_NEIGHBOURS = re.compile(r'(\b\w++|[])}"])\s++(?=(\w++"?|"))')
_KEYWORDS = {*keyword.kwlist, "match", "case", "type", "lazy"} - {"True", "False", "None"}
_NOT_LITERAL = re.compile(
    rf"{ELISION.pattern}|[$?]"  # An elision or a placeholder.
    r"|\[ ?,|, ?\]\w|(?<![\w\])])\[\w++=(?!=)"  # Optional arguments: `f(a[, b])`, `f(a, [b=1])`.
    r"|→|=>|[=(\[{,:] ?<|^ *+<|\A\w++=[\w.:/-]++\Z",  # Output: `<Job 3>`, `version=1.2.3`.
    re.MULTILINE,
)
_CALL = re.compile(r"(?:\w++ = |class (?=.*:\Z))?[\w.]++(\(.*?):?", re.DOTALL)
# An object as it is printed, or a signature such as `range(start=0, stop)`.
_SHOWN_CALL = re.compile(r"[A-Z]\w*+\((?!\))|[\w.]++\([^=()]*+=[^()]*, \w++[,)]")
# A backtick is markup, and an f-string may nest deeper than the lexer follows.
_UNCERTAIN_QUOTE = re.compile(r"""`|\br?[ft]r?["'].*\{[^}]*(?:["'{]|$)""", re.IGNORECASE)
_NEEDS_CONTEXT = re.compile("outside|nonlocal|__future__|module level")
"""ty's messages for what the code around a fragment would put right, such as a lone `return`."""
_TOKEN = re.compile(r'\w++|[^\s",:]')
_MAX_TOKENS = 1000  # A longer statement can nest deeply enough to overflow ty's stack.
_CLOSERS = {opener: closer for closer, opener in OPENERS.items()}


class _Run(NamedTuple):
    statements: list[Statement]
    source: str
    """Its lines have the numbers that they have in the block, plus one."""
    last_line: int
    """An error after this line shows only that the run is a fragment."""


def python_errors(blocks: Sequence[str]) -> list[Mistake | None]:
    """The first certain error of each block. ty sees only the code that `ast` refuses."""
    runs = [
        (index, run)
        for index, code in enumerate(blocks)
        if not (_SESSION.search(code) or _parses(code))
        for run in _runs(code)
        if not _parses(run.source)
    ]
    found: list[Mistake | None] = [None] * len(blocks)
    for (index, run), errors in zip(runs, parse_errors([r.source for _, r in runs]), strict=True):
        first = next((each for each in errors if not _NEEDS_CONTEXT.search(each.message)), None)
        if first and first.line - 1 <= run.last_line and not found[index]:
            message, line = _explain(run, first.message, first.line - 1)
            found[index] = Mistake(f"Python: {message}", line)
    return found


def _parses(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            # The oldest grammar that we run on, so that every interpreter asks ty the same.
            ast.parse(code, feature_version=(3, 11))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _explain(run: _Run, message: str, line: int) -> tuple[str, int]:
    """ty names the token that it did not expect. Name the cause instead, where that is plain."""
    faulty = next(each for each in reversed(run.statements) if each.line <= line)
    if _OLD_PRINT.match(faulty.text):
        return "Missing parentheses in call to 'print'. Did you mean print(...)?", faulty.line
    if escaped := ESCAPED_LINE_BREAK.search(faulty.text):
        return ESCAPED_LINE_MESSAGE, faulty.line_at(escaped.start())
    if faulty.unclosed and not faulty.stray and not faulty.text.endswith(UNREAD):
        mark, opened = faulty.unclosed[-1]
        if opened <= line:
            return f"'{mark}' was never closed", opened
    if message.startswith("Expected `,`") and (gap := _first_gap(faulty.text)):
        return message, min(line, faulty.line_at(gap.start()))
    return message, line


def _runs(code: str) -> Iterator[_Run]:
    lines = code.split("\n")
    run: list[Statement] = []
    for each in statements(code):
        if _is_prose(each.text):
            break  # The rest may be prose or output too.
        if run and not _continues(run, each):
            yield from _complete(run, lines)
            run = []
        doubtful = _doubtful_line(each, lines, is_first=not run)
        if doubtful != each.line:
            run.append(each)
        if doubtful:
            yield from _complete(run, lines, doubtful)
            run = []
    yield from _complete(run, lines)


def _complete(run: list[Statement], lines: list[str], doubtful: int = 0) -> Iterator[_Run]:
    """Add what a fragment may leave out: the suite around it, and the body or brackets after it."""
    if run and _lacks_colon(run[-1]) and not run[-1].unclosed:
        run = run[:-1]  # With no body, it is a signature.
    if not run:
        return
    first, last = run[0], run[-1]
    end, ending = last.line_at(), ""
    # `def add(a, b:` has reached its colon, so its bracket is missing and not left for later.
    head = last.text.partition("\n")[0].rstrip()
    ends_head = last.unclosed and _HEAD.match(head) and head.endswith(":")
    if not last.unclosed and last.text.endswith(":"):
        ending = lines[last.line - 1].removesuffix(lines[last.line - 1].lstrip()) + " ...\n"
    elif not (last.stray or ends_head):
        ending = "more" if last.text.endswith("*,") else ""
        ending += "".join(_CLOSERS[mark] for mark, _ in reversed(last.unclosed))
    above = ("if True:" if first.indent else "") + "\n" * first.line
    source = above + "\n".join([*lines[first.line - 1 : end], ending])
    yield _Run(run, source, doubtful - 1 if doubtful else end + bool(ends_head))


def _continues(run: list[Statement], statement: Statement) -> bool:
    """Whether it goes on from the run, so that a wrong indent would be an error."""
    previous = run[-1]
    if statement.indent < run[0].indent:
        return False
    adjoins = statement.line == previous.line_at() + 1
    if previous.text.startswith("@"):
        return adjoins
    if (statement.indent > previous.indent) == (previous.text[-1] == ":" or _lacks_colon(previous)):
        return True
    # A head with no body is a signature, and a comment may stand for a body or for a head.
    is_action = bool(_ACTION.match(statement.text)) and not statement.text.startswith("@")
    return adjoins and is_action and not _lacks_colon(previous)


def _doubtful_line(statement: Statement, lines: list[str], *, is_first: bool) -> int:
    """The line from which it may not be meant as Python, or 0 if all of it is."""
    text = statement.text
    # It may continue a compound statement, or close a bracket, that began above the fragment.
    closes = statement.stray and not statement.unclosed and not re.match(r"[\w.]++ = ", text)
    began_above = _CLAUSE.match(text) or closes
    if (is_first and began_above) or text == "..." or len(_TOKEN.findall(text)) > _MAX_TOKENS:
        return statement.line
    written = "\n".join(lines[statement.line - 1 : statement.line_at()])
    if written.count('"""') % 2 or written.count("'''") % 2:
        return statement.line  # The fragment stops inside a string.
    if not text.endswith(",") and _parses(f"{text} ..." if text.endswith(":") else text):
        return 0
    if _is_fragment(text) and not (statement.unclosed and _is_code(text)):
        return statement.line
    doubts = [statement.line_at(found.start()) for found in _NOT_LITERAL.finditer(text)]
    gap = _first_gap(text)
    # Two names on a line are a placeholder or a typed signature, as in `run(int count)`.
    if gap and "\n" not in gap[0] and gap[1].isidentifier() and gap[2].isidentifier():
        doubts += [] if _is_known_mistake(text) else [statement.line_at(gap.start())]
    last = lines[statement.line_at() - 1]
    if text.endswith(UNREAD) and (_UNCERTAIN_QUOTE.search(last) or ELISION.search(last)):
        doubts.append(statement.line_at())
    return min(doubts, default=0)


def _is_fragment(text: str) -> bool:
    """Whether it is a signature, a printed value, or a part of a statement."""
    if not _is_code(text) or text[-1] in "=,\\" or _SHOWN_CALL.match(text):
        return True
    if not _HEAD.match(text) and ("->" in text or _parses(f"call({text})")):
        return True
    call = _CALL.fullmatch(text)
    return bool(call and _parses(f"def signature{call[1]}: ..."))


def _is_prose(text: str) -> bool:
    """Whether it is a line of a diff, or has words side by side outside any call."""
    gap = _first_gap(text)
    if not gap or _is_known_mistake(text):
        return text[0] in "+-"
    before = text[: gap.end(1)]
    in_brackets = sum(map(before.count, "([{")) > sum(map(before.count, ")]}"))
    return not (_is_code(text) and in_brackets)


def _first_gap(text: str) -> re.Match[str] | None:
    """The first two values with no operator between them. Two strings are joined into one."""
    for pair in _NEIGHBOURS.finditer(text):
        if not (pair[1] in _KEYWORDS or pair[2] in _KEYWORDS or pair[1] == pair[2][-1] == '"'):
            return pair
    return None


def _is_code(text: str) -> bool:
    return bool(_ACTION.match(text) or _HEAD.match(text) or _OLD_PRINT.match(text))


def _is_known_mistake(text: str) -> bool:
    """These put words side by side, and are no prose."""
    is_escaped = _is_code(text) and ESCAPED_LINE_BREAK.search(text)
    return bool(_OLD_PRINT.match(text) or _LACKS_A_MARK.fullmatch(text) or is_escaped)


def _lacks_colon(statement: Statement) -> bool:
    return bool(_HEAD.match(statement.text)) and not statement.has_colon
