"""Two sources side by side, and the changes from a baseline, for the terminal."""

from rich.console import Console
from rich.text import Text

from c7score.baselines.diffs import Diff
from c7score.options import Metric
from c7score.reports import advice, answers, guide, summary
from c7score.reports.console import figure, heading, notes, paragraph, row, say, show_steps
from c7score.results import (
    FAILED,
    Comparison,
)
from c7score.text.escaping import one_line


def show_comparison(comparison: Comparison, console: Console) -> None:
    for label, result in zip("AB", comparison.results, strict=True):
        name = (f"{label}  {one_line(result.library)}", "bold")
        console.print(Text.assemble(name, (f"  {summary.contents(result)}", "dim")), soft_wrap=True)
    say(console, Text(one_line(summary.verdict(comparison)), "bold"))
    for opening in dict.fromkeys(map(guide.opening, comparison.results)):
        say(console, Text(opening))
    heading(console, "     A    B   A-B")
    for label, one, other in summary.paired_metrics(comparison):
        about = guide.DESCRIPTIONS[label] if isinstance(label, Metric) else ""
        _pair(console, one, other, f"{label}{about and ': '}{about}")
    paths = list(map(answers.page_paths, comparison.results))
    if comparison.results[0].questions:
        heading(console, "Questions, widest gap first")
    for pair in summary.paired_questions(comparison):
        status = answers.statuses(pair)
        _pair(
            console, pair[0].score, pair[1].score, f"{status and status + ': '}{pair[0].question}"
        )
        for side, each, its_paths in zip("AB", pair, paths, strict=True):
            if each.status in FAILED:
                paragraph(console, f"error in {side}: {' '.join(answers.lines(each))}", 18, "red")
            elif each.status != "estimated":
                for label, text in answers.details(each, its_paths.get(each.question, "")):
                    row(console, (f"{'':17}{side} {label.lower()}: {one_line(text)}", "dim"))
    notes(console, *comparison.results)
    show_steps(console, guide.next_steps(*comparison.results))


def _pair(console: Console, one: float | None, other: float | None, label: str) -> None:
    gap = ""
    if one is not None and other is not None:
        gap = f"{round(float(summary.figure(one)) - float(summary.figure(other)), 2):+g}"
    row(console, figure(one, 4), figure(other, 5), f" {gap:>5}  ", one_line(label))


def show_diff(diff: Diff, console: Console) -> None:
    show_changes(diff, console)
    if diff.estimate:
        console.print()
        show_steps(console, answers.diff_estimates(diff))


def show_changes(diff: Diff, console: Console) -> None:
    console.print(Text(summary.diff_headline(diff), "bold"), soft_wrap=True)
    for title, changes in (("Metrics", diff.metrics), ("Questions", diff.questions)):
        if visible := list(filter(summary.is_visible, changes)):
            heading(console, title)
        for each in visible:
            change = (f"{each.change:>+6.1f}", "bold green" if each.change > 0 else "bold red")
            old, new = (summary.figure(score, places=1) for score in (each.old, each.new))
            scores = f"  {old:>5} to {new:>5}  "
            row(console, change, scores, one_line(each.name), cut=False)
    if diff.added_questions or diff.removed_questions:
        heading(console, "Questions that were not compared")
    for label, questions in (("added", diff.added_questions), ("removed", diff.removed_questions)):
        for question in questions:
            row(console, f"{label:<9}", one_line(question), cut=False)
    for rule in diff.rules:
        heading(console, f"{rule.rule}: {rule.old:,} before, {rule.new:,} now")
        for added in rule.added:
            row(console, ("new    ", "red"), one_line(advice.finding_line(added)), cut=False)
        for fixed in rule.fixed:
            row(console, ("fixed  ", "green"), one_line(advice.finding_line(fixed)), cut=False)
