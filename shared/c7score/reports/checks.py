"""Wording and ordering for the outcome of checking examples, in any report."""

from collections import Counter
from collections.abc import Iterable

from c7score.reports.advice import LEVELS, level
from c7score.reports.summary import (
    counted,
    coverage_note,
    examples_note,
    listed,
    pages_note,
    uses_note,
)
from c7score.results import CheckResult, Finding
from c7score.rules import RULES

_NAMES_SHOWN = 8
_INCOMPLETE = "The check could not be completed."
_NOTHING = "No example was checked against the library's API."


def headline(result: CheckResult) -> str:
    """It speaks only for the examples that were checked."""
    examples = result.examples
    levels = Counter(map(level, result.findings))
    if levels:
        new = "new " if result.accepted else ""
        found = (counted(levels[each], new + each) for each in LEVELS if levels[each])
        return f"{_INCOMPLETE} " * bool(result.obstacles) + f"Found {', '.join(found)}."
    if result.obstacles:
        return _INCOMPLETE if examples.checked else f"{_INCOMPLETE} {_NOTHING}"
    if not examples.checked:
        return _NOTHING
    if result.accepted:
        return "No new findings."
    return f"No mistakes in the {counted(examples.checked, 'checked example')}."


def facts(result: CheckResult) -> list[str]:
    lines = [*pages_note(result), examples_note(result), *uses_note(result)]
    rules = (RULES.get(each.rule) for each in result.findings if level(each) == "error")
    if others := sum(not rule.breaks_example for rule in rules if rule):
        lines.append(f"Prose, signatures and removed names: {counted(others, 'error')}.")
    if result.source == "context7":
        lines.append("These are a sample: the snippets that Context7 sent.")
    if result.accepted:
        lines.append(f"The baseline accepts {counted(len(result.accepted), 'finding')}.")
    return lines


def coverage(result: CheckResult, *, all_names: bool = False) -> list[str]:
    if not result.coverage.public:
        return []
    missing = result.coverage.missing
    names = listed(missing, len(missing) if all_names else _NAMES_SHOWN)
    return [coverage_note(result), *([f"No example shows {names}."] if missing else [])]


def overview(result: CheckResult) -> list[str]:
    return [headline(result), *facts(result), *coverage(result), *next_steps(result)]


def next_steps(result: CheckResult) -> list[str]:
    return [f"{each.text} {each.command}" for each in result.next_steps]


def errors_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (LEVELS.index(level(each)), each.path, each.line))


def tone(result: CheckResult) -> str:
    """`poor`, `fair` or `good`. With nothing checked it is never good."""
    if result.obstacles or any(level(each) == "error" for each in result.findings):
        return "poor"
    return "fair" if result.findings or not result.examples.checked else "good"
