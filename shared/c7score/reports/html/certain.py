"""The counts that lead a page: errors, and then the answers that the docs lack."""

from collections import Counter
from typing import NamedTuple

from c7score.reports import summary
from c7score.reports.html.links import question_anchor
from c7score.results import FAILED, Result
from c7score.rules import breaks_example

_STATUS_TONES = dict.fromkeys((*FAILED, "missing"), "poor") | {"incomplete": "fair"}


class Count(NamedTuple):
    text: str
    tone: str
    anchor: str


def counts(result: Result) -> list[Count]:
    found = []
    broken = next(filter(breaks_example, result.findings), None)
    if broken and result.examples.broken:
        text = summary.counted(result.examples.broken, "broken example")
        found.append(Count(text, "poor", f"rule-{broken.rule}"))
    questions = summary.worst_first(result)
    statuses: Counter[str | None] = Counter(each.status for each in questions)
    for status, tone in _STATUS_TONES.items():
        if first := next((each for each in questions if each.status == status), None):
            text = summary.counted(statuses[status], f"{status} answer")
            found.append(Count(text, tone, question_anchor(first.question)))
    if statuses["answered"]:
        text = f"{statuses['answered']:,} of {len(questions):,} answered"
        found.append(Count(text, "good", "questions"))
    return found
