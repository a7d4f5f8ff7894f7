"""What every report tells a newcomer: what was measured, what it means, and what to run next."""

from c7score.metrics.estimate import estimate_of
from c7score.metrics.figures import GOOD, band
from c7score.options import Metric
from c7score.reports import advice, answers, summary
from c7score.reports.next_steps import next_steps_of
from c7score.results import ANSWERED, Result
from c7score.text.escaping import escape_controls

DESCRIPTIONS = {
    Metric.QUESTION: "how well the docs answer the questions",
    Metric.LLM: "examples are distinct, clear and valid",
    Metric.FORMATTING: "examples are whole and hold real code",
    Metric.METADATA: "examples are not licences or folder trees",
    Metric.INITIALIZATION: "examples do more than install or import",
}
KEY = {
    "good": f"{GOOD} or more",
    "fair": f"{ANSWERED} to under {GOOD}",
    "poor": f"under {ANSWERED}",
}
"""By band, the scores that have its colour."""


def opening(result: Result) -> str:
    """What was measured, and how far to trust it."""
    docs = "the snippets that Context7 sent" if result.source == "context7" else "the docs"
    if result.unjudged == len(result.questions):
        return f"This rates only the form of the examples in {docs}, not what they answer."
    asked = summary.counted(len(result.questions), "question")
    return f"This rates how well {docs} answer {asked} for a coding assistant. {_trust(result)}"


def _trust(result: Result) -> str:
    pinned, total = sum(each.pinned for each in result.questions), len(result.questions)
    if pinned == total:
        return "Trust it as far as the answer key."
    if result.unjudged:
        return f"An answer key gave {pinned} of the verdicts, and the rest are unknown."
    if estimate_of(result):
        if pinned:
            return f"An answer key gave {pinned} of the verdicts, and the rest is a rough guide."
        return "Take it as a rough guide: similar wording can pass for an answer."
    rest = f"An answer key gave {pinned} of the verdicts, and a" if pinned else "A"
    return f"{rest} language model judged {'the rest' if pinned else 'them'}, and it can be wrong."


def rating(result: Result) -> str:
    """`good`, `fair` or `poor`. Empty where there is no score, or only an estimate."""
    return "" if result.partial or estimate_of(result) else band(result.average_score)


def meaning(result: Result) -> str:
    """Whether the score is good. Empty where there is none."""
    if result.partial:
        return ""
    scale = f"{GOOD} or more is good, and under {ANSWERED} is poor."
    word = rating(result)
    return f"The score is {word}: {scale}" if word else f"With real verdicts, {scale}"


def next_steps(*results: Result) -> list[tuple[str, str]]:
    """Each is a sentence and the command that follows it. One key serves a comparison's sides."""
    steps = next_steps_of(*results)
    return [(each.text, each.command) for each in steps] or answers.estimates(*results)


def pasted(command: str) -> str:
    """On one line, with any run of spaces in a quoted name left as it is."""
    return escape_controls(command).replace("\n", r"\n")


def next_lines(*results: Result) -> list[str]:
    return [" ".join(step) for step in next_steps(*results)]


def overview(
    result: Result, most_fixes: int | None = None, fail_under: float | None = None
) -> list[str]:
    """The first screen, as plain lines."""
    return [
        summary.headline(result, fail_under),
        f"{opening(result)} {meaning(result)}".rstrip(),
        *answers.verdict_tally(result),
        *(advice.fix_line(fix, result) for fix in advice.ranked_fixes(result)[:most_fixes]),
        *next_lines(result),
        *summary.notes(result),
    ]
