"""Text reports for the terminal. Untrusted text is always a `Text`, never rich markup."""

from collections.abc import Sequence
from textwrap import wrap

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from c7score.metrics.diffs import Diff, Gate, not_compared
from c7score.metrics.figures import band
from c7score.reports import answers, guide, summary
from c7score.results import (
    FAILED,
    Comparison,
    Finding,
    Fix,
    QuestionResult,
    Result,
    Skipped,
    rounded,
)
from c7score.text.escaping import one_line

_BAR_WIDTH = 10
_FIXES, _QUESTION_FIXES, _ERRORS = 3, 2, 8
_INDENT = 8
_TONE_COLOURS = {"good": "green", "fair": "yellow", "poor": "red", "unscored": "dim"}
LEVEL_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def show(
    result: Result,
    console: Console,
    *,
    gate: Gate | None = None,
    fail_under: float | None = None,
    details: bool = False,
    hint: bool = True,
) -> None:
    """The summary is about one 80 by 24 screen; `details` shows the rest."""
    _headline(result, console, fail_under)
    fixes = summary.ranked_fixes(result) if details else _first_fixes(result)
    _fixes(result, fixes, console)
    _metrics(result, console)
    if details:
        _questions(summary.worst_first(result), console)
        if result.scores.llm is not None:
            heading(console, "The llm metric")
            paragraph(console, result.explanations.llm, 2)
        _findings(result, console)
        show_skipped(result.skipped, console)
        notes(console, result)
    else:
        _brief_notes(result, console, len(result.fixes) - len(fixes) if hint else None)
    if gate and gate.diff:
        console.print()
        _diff(gate.diff, console)
    _steps(console, guide.next_steps(result))


def _headline(result: Result, console: Console, fail_under: float | None) -> None:
    name = Text(one_line(result.library), "bold")
    console.print(Text.assemble(name, (f"  {summary.contents(result)}", "dim")), soft_wrap=True)
    line = Text(summary.NO_HEADLINE, "yellow")
    if not result.partial:
        score, rating = result.average_score, guide.rating(result)
        shown = (summary.figure(score, fail_under), f"bold {colour(score)}")
        line = Text.assemble(("Score ", "bold"), shown, " / 100", rating and f", {rating}")
        line.append(answers.estimate_mark(result), "yellow")
    if result.interval:
        low, high = map(summary.figure, result.interval)
        line.append(f"  95% interval {low} to {high}, over the choice of questions", "dim")
    console.print(line, soft_wrap=True)
    _say(console, Text(" ".join([guide.opening(result), *answers.verdict_tally(result)])))


def _say(console: Console, text: Text) -> None:
    console.print(text, soft_wrap=not console.is_terminal)


def _steps(console: Console, steps: Sequence[tuple[str, str]]) -> None:
    for lead, command in steps:
        _say(console, Text(one_line(lead), "yellow"))
        row(console, (guide.pasted(command), "bold"), cut=False)


def _brief_notes(result: Result, console: Console, hidden: int | None) -> None:
    """`hidden` counts the fixes left out. It is None where there is no --details."""
    unused = not_compared(result)
    # The opening has said who gave the verdicts.
    said = {*unused, answers.key_note(result)}
    # A screen has no room for what went as expected.
    if console.is_terminal and not result.skipped:
        said.update(summary.pages_note(result))
    lines = [one_line(note) for note in summary.notes(result) if note not in said]
    if hidden is not None:
        more = summary.counted(hidden, "more fix", "more fixes") if hidden else "every finding"
        lines.append(f"Add --details for {more}{' and what was skipped' * bool(result.skipped)}.")
    _say(console, Text((" " if console.is_terminal else "\n").join(lines), "dim"))
    for warning in unused:
        _say(console, Text(one_line(warning), "yellow"))


def _first_fixes(result: Result) -> list[Fix]:
    """The errors, and then a few of the rest, so that questions do not crowd out the rules."""
    ranked = summary.ranked_fixes(result)
    errors = [
        f
        for f in ranked
        if f.status in FAILED or (f.kind == "rule" and summary.is_error(f.subject))
    ]
    coverage = [fix for fix in ranked if fix.kind == "coverage"]
    rest = [fix for fix in ranked[len(errors) :] if fix.kind != "coverage"]
    questions = [fix for fix in rest if fix.kind == "question"]
    # An answer that a listed example breaks is mended with it.
    examples = {(fix.path, fix.line) for fix in errors if fix.kind == "rule"}
    errors = [f for f in errors if f.status != "broken" or (f.path, f.line) not in examples]
    room = max(1, _FIXES - len(errors))
    crowding = questions[max(_QUESTION_FIXES, room - (len(rest) - len(questions))) :]
    return errors[:_ERRORS] + [fix for fix in rest if fix not in crowding][:room] + coverage


def _fixes(result: Result, fixes: Sequence[Fix], console: Console) -> None:
    order = summary.fix_order(result)
    heading(console, f"What to fix{order and ': '}{order}" if fixes else "Nothing to fix")
    questions = {each.question: each for each in summary.worst_first(result)}
    first = {group[0].rule: group[0] for group in summary.findings_by_rule(result)}
    for fix in fixes:
        gain = ("" if result.partial else f"{summary.gain(fix):<6} ", "bold")
        if fix.kind == "rule":
            _rule_fix(fix, first[fix.subject], gain, console)
        elif fix.kind == "coverage":
            row(console, gain, (f"no example ({fix.count:,}): ", "cyan"), one_line(fix.remedy))
        else:
            question = questions[fix.subject]
            label = f"{fix.status or 'scored'} {summary.figure(question.score)}"
            label = f"error, {fix.status}" if fix.status in FAILED else label
            row(console, gain, (f"{label}: ", _status_colour(question)), one_line(fix.subject))
            _indented(console, _placed_remedy(fix))


def _rule_fix(fix: Fix, finding: Finding, gain: tuple[str, str], console: Console) -> None:
    style = "red" if summary.level(finding) == "error" else "cyan"
    name = (f"{fix.subject}{f' ({fix.count:,})' if fix.count > 1 else ''}: ", style)
    row(console, gain, name, one_line(summary.place(fix.path, fix.line)), cut=False)
    if finding.code:
        row(console, ("  | ", "dim"), one_line(finding.code))
    _indented(console, summary.what_to_do(finding))


def _placed_remedy(fix: Fix) -> str:
    """The remedy, with its page as a path and line that an editor can open."""
    place = summary.place(fix.path, fix.line)
    if f" {fix.path}" in fix.remedy and fix.path:
        return fix.remedy.replace(f" {fix.path}", f" {place}", 1)
    return f"{place}: {fix.remedy}" if fix.line else fix.remedy


def _indented(console: Console, text: str) -> None:
    """Wrapped between words only, so that a long path stays whole."""
    lines = [one_line(text)]
    if console.is_terminal:
        width = max(console.width - 4, 20)
        lines = wrap(lines[0], width, break_long_words=False, break_on_hyphens=False)
    for line in lines:
        row(console, "  ", line, cut=False)


def _metrics(result: Result, console: Console) -> None:
    key = [(f"{name} {scores}", _TONE_COLOURS[name]) for name, scores in guide.KEY.items()]
    console.print()
    title = Text.assemble(("Metrics and weights", "bold"), "  ")
    console.print(title + Text(", ").join(Text(*each) for each in key), soft_wrap=True)
    full, empty = "#." if console.options.ascii_only else "█░"
    for metric, score, weight in summary.metric_rows(result):
        filled = rounded((score or 0) * _BAR_WIDTH / 100)
        bar = Text.assemble((full * filled, colour(score)), (empty * (_BAR_WIDTH - filled), "dim"))
        about = (f" {weight:<4g} {guide.DESCRIPTIONS[metric]}", "dim")
        row(console, f"{metric:<14}", figure(score, 5), " ", bar, about)


def _questions(questions: Sequence[QuestionResult], console: Console) -> None:
    if questions:
        heading(console, "Questions, worst first")
    for each in questions:
        status = (f"{each.status:<12}" if each.status else "", _status_colour(each))
        row(console, figure(each.score, 4), "  ", status, one_line(each.question), cut=False)
        for text in (each.explanation, *map(": ".join, answers.details(each))):
            paragraph(console, text, _INDENT, "dim")


def _status_colour(question: QuestionResult) -> str:
    tone = answers.tone(question)
    return _TONE_COLOURS[tone] if tone else colour(question.score)


def _findings(result: Result, console: Console) -> None:
    for group in summary.findings_by_rule(result):
        heading(console, f"{group[0].rule} ({len(group):,})")
        for remedy, findings in summary.by_remedy(group).items():
            paragraph(console, remedy, 2, "cyan")
            lines = (
                f"  {one_line(summary.finding_line(f))}"
                + (f.code and f"\n    | {one_line(f.code)}")
                for f in findings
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
    _say(console, Text(one_line(summary.verdict(comparison)), "bold"))
    heading(console, "     A    B   A-B")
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
                    row(console, (f"{'':17}{side} {label.lower()}: {one_line(text)}", "dim"))
    notes(console, *comparison.results)
    _steps(console, guide.next_steps(*comparison.results))


def _pair(console: Console, one: float | None, other: float | None, label: str) -> None:
    gap = ""
    if one is not None and other is not None:
        gap = f"{round(float(summary.figure(one)) - float(summary.figure(other)), 2):+g}"
    row(console, figure(one, 4), figure(other, 5), f" {gap:>5}  ", one_line(label))


def show_diff(diff: Diff, console: Console) -> None:
    _diff(diff, console)
    if diff.estimate:
        console.print()
        _steps(console, answers.diff_estimates(diff))


def _diff(diff: Diff, console: Console) -> None:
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
            row(console, ("new    ", "red"), one_line(summary.finding_line(added)), cut=False)
        for fixed in rule.fixed:
            row(console, ("fixed  ", "green"), one_line(summary.finding_line(fixed)), cut=False)


def colour(score: float | None) -> str:
    return _TONE_COLOURS[band(score)]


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
