"""Find the quote and the mistakes in a snippet's parts, and in a finding's line of code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markupsafe import Markup

from c7score.metrics.evidence import find_quote
from c7score.reports.advice import level
from c7score.reports.html.code import Span, highlighted, paragraphs
from c7score.results import Evidence, Finding, Part
from c7score.rules import is_misuse
from c7score.rules.judged import INVALID_SYNTAX

_SHORTEST_LINE = 8
_NAME = re.compile(r"`(?:[\w$]+\.)*([\w$]+)(?:\(\))?`")
_JAVASCRIPT = re.compile(r"""\b(?:const|let|var|new) |require\(|=>|from ["']|[;{]$""")


class ShownPart(NamedTuple):
    part: Part
    markup: Markup
    has_quote: bool
    mistakes: list[Finding]


class Marker:
    def __init__(self, findings: Iterable[Finding]) -> None:
        self._errors: dict[str, list[Finding]] = defaultdict(list)
        for each in findings:
            if each.code.strip() and (level(each) == "error" or each.rule == INVALID_SYNTAX):
                self._errors[each.title].append(each)

    def parts(self, snippet: Evidence, quote: str) -> list[ShownPart]:
        """Results of older releases have only an excerpt."""
        parts = snippet.parts or [Part(kind="code", text=snippet.excerpt)] * bool(snippet.excerpt)
        quotes = [_quoted(each.text, [quote]) for each in parts]
        if not any(quotes):
            # It may run from one part into the next.
            lines = [each for each in quote.splitlines() if len(each.strip()) >= _SHORTEST_LINE]
            quotes = [_quoted(each.text, lines) for each in parts]
        shown = []
        for part, marks in zip(parts, quotes, strict=True):
            if part.kind == "prose":
                shown.append(ShownPart(part, paragraphs(part.text, marks), bool(marks), []))
                continue
            wrong = list(self._mistakes(snippet, part))
            markup = highlighted(part.text, part.language, [*marks, *(span for _, span in wrong)])
            shown.append(ShownPart(part, markup, bool(marks), [each for each, _ in wrong]))
        return shown

    def _mistakes(self, snippet: Evidence, part: Part) -> Iterator[tuple[Finding, Span]]:
        lines = part.text.split("\n")
        for each in self._errors.get(snippet.title, ()):
            holders = [n for n, line in enumerate(lines) if each.code.strip() in line]
            # The same code may be sound in another block.
            is_here = not part.line or part.line <= each.line < part.line + len(lines)
            if holders and is_here and each.path == (part.path or snippet.path):
                index = min(holders, key=lambda n: abs(part.line + n - each.line))
                above = sum(map(len, lines[:index])) + index
                line = lines[index]
                start, end = _name_in(line, each) or (len(line) - len(line.lstrip()), len(line))
                yield each, Span(above + start, above + end, "mistake")


def finding_code(finding: Finding) -> Markup:
    """Its line, with the name that the message is about marked."""
    span = _name_in(finding.code, finding)
    language = ""
    if is_misuse(finding):
        # Only these two are checked against an API.
        language = "typescript" if _JAVASCRIPT.search(finding.code) else "python"
    return highlighted(finding.code, language, [Span(*span, "mistake")] if span else [])


def _name_in(line: str, finding: Finding) -> tuple[int, int] | None:
    for name in reversed(_NAME.findall(finding.message)):
        if found := re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])", line):
            return found.span()
    return None


def _quoted(text: str, quotes: Iterable[str]) -> list[Span]:
    return [Span(*span, "quote") for each in quotes if (span := find_quote(text, each))]
