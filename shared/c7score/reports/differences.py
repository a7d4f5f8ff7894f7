"""Text reports of two results: two sources side by side, or one source before and after."""

from rich.console import Console
from rich.text import Text

from c7score.metrics.diffs import Change, Diff
from c7score.reports import summary
from c7score.reports.drawing import figure, heading, notes, row
from c7score.results import Comparison, rounded
from c7score.text.escaping import one_line


def show_comparison(comparison: Comparison, console: Console) -> None:
    for label, result in zip("AB", comparison.results, strict=True):
        name = (f"{label}  {one_line(result.library)}", "bold")
        console.print(Text.assemble(name, (f"  {summary.contents(result)}", "dim")), soft_wrap=True)
    console.print(Text(one_line(summary.verdict(comparison)), "bold"), soft_wrap=True)
    for title, pairs in (
        ("    A    B   A-B", summary.paired_metrics(comparison)),
        ("Questions, widest gap first", summary.paired_questions(comparison)),
    ):
        if pairs:
            heading(console, title)
        for label, one, other in pairs:
            gap = "" if one is None or other is None else f"{rounded(one) - rounded(other):+}"
            row(console, figure(one, 3), figure(other, 5), f"  {gap:>4}  ", one_line(label))
    notes(console, *comparison.results)


def show_diff(diff: Diff, console: Console) -> None:
    console.print(Text(summary.diff_headline(diff), "bold"), soft_wrap=True)
    for title, changes in (("Metrics", diff.metrics), ("Questions", diff.questions)):
        if visible := list(filter(summary.is_visible, changes)):
            heading(console, title)
        for each in visible:
            _change(console, each)
    if diff.added_questions or diff.removed_questions:
        heading(console, "Questions that were not compared")
    for label, questions in (("added", diff.added_questions), ("removed", diff.removed_questions)):
        for question in questions:
            row(console, f"{label:<9}", one_line(question), cut=False)
    for rule in diff.rules:
        heading(console, f"{rule.rule}: {rule.old:,} before, {rule.new:,} now")
        for mark, findings in (
            (("new    ", "red"), rule.added),
            (("fixed  ", "green"), rule.fixed),
        ):
            for f in findings:
                row(console, mark, one_line(summary.finding_line(f)), cut=False)


def _change(console: Console, each: Change) -> None:
    change = (f"{each.change:>+6.1f}", "bold green" if each.change > 0 else "bold red")
    row(
        console, change, f"  {each.old:>5.1f} to {each.new:>5.1f}  ", one_line(each.name), cut=False
    )
