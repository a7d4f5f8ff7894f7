"""Text reports for the terminal. Untrusted text is always a `Text`, never rich markup."""

from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from c7score.metrics.diffs import Diff, Gate, not_compared
from c7score.reports import answers, summary
from c7score.results import (
    ANSWERED,
    FAILED,
    Comparison,
    Fix,
    QuestionResult,
    Result,
    Skipped,
    rounded,
)
from c7score.text.escaping import one_line

_BAR_WIDTH = 25
_QUESTION_ROWS, _RULE_ROWS = 3, 4
_TONE_COLOURS = {"good": "green", "fair": "yellow", "poor": "red", "unscored": "dim"}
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
        show_skipped(result.skipped, console)
    elif not answers.estimates(result):
        listed = {fix.subject for fix in fixes}
        rest = [
            q for q in worst[:_QUESTION_ROWS] if q.score >= ANSWERED and q.question not in listed
        ]
        _questions(
            rest,
            "Weakest of the other questions"
            if listed & {q.question for q in worst}
            else "Weakest questions",
            console,
            reasons=False,
        )
    notes(console, result)
    if hint and not details:
        hidden = len(result.fixes) - len(fixes)
        more = f"{summary.counted(hidden, 'more fix', 'more fixes')}, " if hidden else ""
        more += "what was skipped, " * bool(result.skipped)
        console.print(Text(f"Add --details for {more}every finding, and the remedies.", "dim"))
    if gate and gate.diff:
        console.print()
        _diff(gate.diff, console)


def _headline(result: Result, console: Console) -> None:
    name = Text(one_line(result.library), "bold")
    console.print(Text.assemble(name, (f"  {summary.contents(result)}", "dim")), soft_wrap=True)
    if result.partial:
        console.print(Text(summary.NO_HEADLINE, "yellow"))
        return
    line = Text.assemble(("Score ", "bold"), figure(result.average_score), " / 100")
    line.append(answers.estimate_mark(result), "yellow")
    if result.interval:
        low, high = map(rounded, result.interval)
        line.append(f"  95% interval {low} to {high}, over the choice of questions", "dim")
    console.print(line, soft_wrap=True)
    _estimates(console, answers.estimates(result))
    for tally in answers.verdict_tally(result):
        console.print(Text(tally), soft_wrap=True)


def _estimates(console: Console, estimates: Sequence[tuple[str, str]]) -> None:
    for lead, command in estimates:
        console.print(Text(lead, "yellow"), soft_wrap=True)
        row(console, (one_line(command), "bold"), cut=False)


def _first_fixes(result: Result) -> list[Fix]:
    """The weakest questions and the commonest findings, after any that are errors."""
    groups = sorted(summary.findings_by_rule(result), key=lambda g: summary.level(g[0]) != "error")
    rules = {group[0].rule for group in groups[:_RULE_ROWS]}
    ranked = summary.ranked_fixes(result)
    questions = [fix for fix in ranked if fix.kind == "question"][:_QUESTION_ROWS]
    return [
        fix
        for fix in ranked
        if fix in questions
        or fix.status in (*FAILED, "changed")
        or fix.kind == "coverage"
        or (fix.kind == "rule" and fix.subject in rules)
    ]


def _fixes(result: Result, fixes: Sequence[Fix], console: Console) -> None:
    order = f": {errors}, then" if (errors := summary.fix_order(result)) else ","
    title = f"What to fix{order} by the points that it could gain"
    heading(console, title if fixes else "Nothing to fix")
    questions = {each.question: each for each in summary.worst_first(result)}
    first = {group[0].rule: group[0] for group in summary.findings_by_rule(result)}
    for fix in fixes:
        gain = (f"{summary.gain(fix):>6}  ", "bold")
        if fix.kind == "question":
            question = questions[fix.subject]
            label = f"{fix.status or 'scored'} {summary.figure(question.score)}"
            label = f"error, {fix.status}" if fix.status in FAILED else label
            row(console, gain, (f"{label}: ", _status_colour(question)), one_line(fix.subject))
            if fix.status not in (None, "estimated"):
                paragraph(console, fix.remedy, 10, "dim")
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
        status = (f"{each.status:<12}" if each.status else "", _status_colour(each))
        row(console, figure(each.score, 3), "  ", status, one_line(each.question), cut=not reasons)
        if reasons:
            for text in (each.explanation, *map(": ".join, answers.details(each))):
                paragraph(console, text, 7, "dim")


def _status_colour(question: QuestionResult) -> str:
    tone = answers.tone(question)
    return _TONE_COLOURS[tone] if tone else colour(question.score)


def _findings(result: Result, console: Console) -> None:
    for group in summary.findings_by_rule(result):
        heading(console, f"{group[0].rule} ({len(group):,})")
        paragraph(console, summary.remedies(group), 2, "cyan")
        lines = (
            f"  {one_line(summary.finding_line(f))}" + (f.code and f"\n    | {one_line(f.code)}")
            for f in group
        )
        console.out("\n".join(lines), highlight=False)
    if result.coverage.missing:
        heading(console, summary.coverage_note(result))
        paragraph(console, f"No example shows {', '.join(result.coverage.missing)}.", 2)


def show_skipped(skipped: Sequence[Skipped], console: Console) -> None:
    if skipped:
        heading(console, "Skipped")
    for each in skipped:
        row(console, one_line(summary.skipped_line(each)), cut=False)


def show_comparison(comparison: Comparison, console: Console) -> None:
    for label, result in zip("AB", comparison.results, strict=True):
        name = (f"{label}  {one_line(result.library)}", "bold")
        console.print(Text.assemble(name, (f"  {summary.contents(result)}", "dim")), soft_wrap=True)
    console.print(Text(one_line(summary.verdict(comparison)), "bold"), soft_wrap=True)
    _estimates(console, answers.estimates(*comparison.results))
    heading(console, "    A    B   A-B")
    for label, one, other in summary.paired_metrics(comparison):
        _pair(console, one, other, label)
    if comparison.questions:
        heading(console, "Questions, widest gap first")
    for pair in summary.paired_questions(comparison):
        status = answers.statuses(pair)
        _pair(
            console, pair[0].score, pair[1].score, f"{status and status + ': '}{pair[0].question}"
        )
        for side, each in zip("AB", pair, strict=True):
            if each.status in FAILED:
                paragraph(console, f"error in {side}: {' '.join(answers.lines(each))}", 18, "red")
            elif each.status != "estimated":
                for label, text in answers.details(each):
                    row(console, (f"{'':16}{side} {label.lower()}: {one_line(text)}", "dim"))
    notes(console, *comparison.results)


def _pair(console: Console, one: float | None, other: float | None, label: str) -> None:
    gap = "" if one is None or other is None else f"{rounded(one) - rounded(other):+}"
    row(console, figure(one, 3), figure(other, 5), f"  {gap:>4}  ", one_line(label))


def show_diff(diff: Diff, console: Console) -> None:
    _diff(diff, console)
    if diff.estimate:
        console.print()
        _estimates(console, answers.diff_estimates(diff))


def _diff(diff: Diff, console: Console) -> None:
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
