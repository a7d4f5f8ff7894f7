"""What every report for people says, whatever its format."""

from collections import defaultdict

from c7score.options import Metric
from c7score.results import Finding, QuestionResult, Result, rounded

NO_HEADLINE = (
    "No overall score: no questions were given, and they carry most of the weight. Write what "
    "your users ask in a file, one question a line, and pass it with --questions FILE."
)


def figure(score: float | None) -> str:
    return "n/a" if score is None else str(rounded(score))


def judge_note(result: Result) -> str:
    method = result.method
    note = f"Judge: {method.judge} ({method.model})."
    if method.judge == "embedded":
        note += " It measures relevance, not correctness."
    return note


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def contents(result: Result) -> str:
    parts = [counted(result.counts.snippets, "snippet")]
    if result.counts.prose:
        parts.append(counted(result.counts.prose, "prose entry", "prose entries"))
    if result.questions:
        parts.append(counted(len(result.questions), "question"))
    return ", ".join(parts)


def metric_rows(result: Result) -> list[tuple[Metric, float | None, float]]:
    return [(each, result.scores.of(each), result.method.weights.of(each)) for each in Metric]


def worst_first(result: Result) -> list[QuestionResult]:
    return sorted(result.questions, key=lambda question: question.score)


def findings_by_rule(result: Result) -> list[list[Finding]]:
    """The commonest rule first."""
    groups: dict[str, list[Finding]] = defaultdict(list)
    for finding in result.findings:
        groups[finding.rule].append(finding)
    return sorted(groups.values(), key=lambda group: (-len(group), group[0].rule))
