"""Text reports for the terminal. Untrusted text is always a `Text`, never rich markup."""

from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from c7score.metrics.diffs import Diff, Gate, not_compared
from c7score.reports import summary
from c7score.results import ANSWERED, Comparison, Fix, QuestionResult, Result, rounded
from c7score.text.escaping import one_line

_BAR_WIDTH = 25
_QUESTION_ROWS, _RULE_ROWS = 3, 4
LEVEL_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def show(
    result: Result,
    console: Console,
    *,
    gate: Gate | None = None,
    details: bool = False,
    hint: bool = True,
) -> None:
    """The summary fits one 80 by 24 screen; `details` shows the rest."""
    _headline(result, console)
    worst = summary.worst_first(result)
    fixes = summary.ranked_fixes(result) if details else _first_fixes(result)
    _fixes(result, fixes, console)
    _metrics(result, console)
    if details:
        _questions(worst, "Questions, worst first", console, reasons=True)
        if result.scores.llm is not None:
            heading(console, "The llm metric")
            paragraph(console, result.explanations.llm, 2)
        _findings(result, console)
    else:
        answered = [each for each in worst[:_QUESTION_ROWS] if each.score >= ANSWERED]
        _questions(answered, "Weakest of the answered questions", console, reasons=False)
    notes(console, result)
    if hint and not details:
        hidden = len(result.fixes) - len(fixes)
        more = f"{summary.counted(hidden, 'more fix', 'more fixes')}, " if hidden else ""
        console.print(Text(f"Add --details for {more}every finding, and the remedies.", "dim"))
    if gate and gate.diff:
        console.print()
        show_diff(gate.diff, console)


def _headline(result: Result, console: Console) -> None:
    name = Text(one_line(result.library), "bold")
    console.print(Text.assemble(name, (f"  {summary.contents(result)}", "dim")), soft_wrap=True)
    if result.partial:
        console.print(Text(summary.NO_HEADLINE, "yellow"))
        return
    line = Text.assemble(("Score ", "bold"), figure(result.average_score), " / 100")
    if result.interval:
        low, high = map(rounded, result.interval)
        line.append(f"  95% interval {low} to {high}, over the choice of questions", "dim")
    console.print(line)


def _first_fixes(result: Result) -> list[Fix]:
    """The worst-answered questions and the commonest findings, after any that are errors."""
    groups = sorted(summary.findings_by_rule(result), key=lambda g: summary.level(g[0]) != "error")
    rules = {group[0].rule for group in groups[:_RULE_ROWS]}
    questions = [fix for fix in result.fixes if fix.kind == "question"][:_QUESTION_ROWS]
    return [
        fix
        for fix in summary.ranked_fixes(result)
        if fix in questions
        or fix.kind == "coverage"
        or (fix.kind == "rule" and fix.subject in rules)
    ]


def _fixes(result: Result, fixes: Sequence[Fix], console: Console) -> None:
    order = ": broken examples, then" if result.examples.broken else ","
    title = f"What to fix{order} by the points that it could gain"
    heading(console, title if fixes else "Nothing to fix")
    scores = {each.question: each.score for each in result.questions}
    first = {group[0].rule: group[0] for group in summary.findings_by_rule(result)}
    for fix in fixes:
        gain = (f"{summary.gain(fix):>6}  ", "bold")
        if fix.kind == "question":
            scored = (f"scored {summary.figure(scores[fix.subject])}: ", colour(0))
            row(console, gain, scored, one_line(fix.subject))
        elif fix.kind == "coverage":
            row(console, gain, (f"no example ({fix.count:,}): ", "cyan"), one_line(fix.remedy))
        else:
            file = "line " if fix.path == result.library else f"{fix.path.rpartition('/')[2]}:"
            place = one_line(f"{file}{fix.line}") + ": " if fix.line else ""
            style = "red" if summary.level(first[fix.subject]) == "error" else "cyan"
            name = (f"{fix.subject}{f' ({fix.count:,})' if fix.count > 1 else ''}: ", style)
            message = one_line(summary.problem(first[fix.subject]))
            row(console, gain, name, (place, "dim"), message)


def _metrics(result: Result, console: Console) -> None:
    table = Table.grid(padding=(0, 2))
    for justify in ("left", "right", "left", "left"):
        table.add_column(justify=justify, no_wrap=True)
    full, empty = "#." if console.options.ascii_only else "█░"
    for metric, score, weight in summary.metric_rows(result):
        filled = rounded((score or 0) * _BAR_WIDTH / 100)
        bar = Text.assemble((full * filled, colour(score)), (empty * (_BAR_WIDTH - filled), "dim"))
        table.add_row(f"  {metric}", figure(score), bar, Text(f"weight {weight:g}", "dim"))
    console.print()
    console.print(table)


def _questions(
    questions: Sequence[QuestionResult], title: str, console: Console, *, reasons: bool
) -> None:
    if questions:
        heading(console, title)
    for each in questions:
        row(console, figure(each.score, 3), "  ", one_line(each.question), cut=not reasons)
        if reasons:
            paragraph(console, each.explanation, 7, "dim")


def _findings(result: Result, console: Console) -> None:
    for group in summary.findings_by_rule(result):
        heading(console, f"{group[0].rule} ({len(group):,})")
        paragraph(console, group[0].remedy, 2, "cyan")
        lines = (
            f"  {one_line(summary.finding_line(f))}" + (f.code and f"\n    | {one_line(f.code)}")
            for f in group
        )
        console.out("\n".join(lines), highlight=False)
    if result.coverage.missing:
        heading(console, summary.coverage_note(result))
        paragraph(console, f"No example shows {', '.join(result.coverage.missing)}.", 2)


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
            change = (f"{each.change:>+6.1f}", "bold green" if each.change > 0 else "bold red")
            scores = f"  {each.old:>5.1f} to {each.new:>5.1f}  "
            row(console, change, scores, one_line(each.name), cut=False)
    if diff.added_questions or diff.removed_questions:
        heading(console, "Questions that were not compared")
    for label, questions in (("added", diff.added_questions), ("removed", diff.removed_questions)):
        for question in questions:
            row(console, f"{label:<9}", one_line(question), cut=False)
    for rule in diff.rules:
        heading(console, f"{rule.rule}: {rule.old:,} before, {rule.new:,} now")
        for added in rule.added:
            row(console, ("new    ", "red"), one_line(summary.finding_line(added)), cut=False)
        for fixed in rule.fixed:
            row(console, ("fixed  ", "green"), one_line(summary.finding_line(fixed)), cut=False)


def colour(score: float | None) -> str:
    if score is None:
        return "dim"
    return "green" if score >= summary.GOOD else "yellow" if score >= ANSWERED else "red"


def figure(score: float | None, width: int = 0) -> Text:
    return Text(summary.figure(score).rjust(width), f"bold {colour(score)}")


def heading(console: Console, text: str) -> None:
    console.print()
    console.print(Text(text, "bold"))


def row(console: Console, *parts: str | Text | tuple[str, str], cut: bool = True) -> None:
    """One line, cut to a terminal's width. A file or a pipe gets all of it."""
    line = Text.assemble("  ", *parts)
    if cut and console.is_terminal:
        console.print(line, no_wrap=True, overflow="ellipsis")
    else:
        console.print(line, soft_wrap=True)


def paragraph(console: Console, text: str, indent: int, style: str = "") -> None:
    console.print(Padding(Text(one_line(text), style), (0, 0, 0, indent), expand=False))


def notes(console: Console, *results: Result) -> None:
    console.print()
    for note in summary.notes(*results):
        style = "yellow" if note in not_compared(results[0]) else "dim"
        console.print(Text(one_line(note), style), soft_wrap=not console.is_terminal)
