"""The text report. Its summary fits one 80 by 24 screen; the details are asked for."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from c7score.options import Metric
from c7score.reports import summary
from c7score.reports.inert import one_line
from c7score.results import Comparison, Result, rounded

_BAR_WIDTH = 25
_ROWS = 3
_GOOD, _FAIR = 75, 50


def show(result: Result, console: Console, *, details: bool = False, hint: bool = True) -> None:
    _headline(result, console)
    _metrics(result, console)
    if details:
        _all_questions(result, console)
        _all_findings(result, console)
    else:
        _worst_questions(result, console)
        _commonest_findings(result, console)
    _notes(console, result)
    if hint and not details:
        console.print(Text("Add --details for every question and finding, with remedies.", "dim"))


def show_comparison(comparison: Comparison, console: Console) -> None:
    first, second = comparison.results
    for label, result in zip("AB", comparison.results, strict=True):
        contents = (f"  {summary.contents(result)}", "dim")
        console.print(
            Text.assemble((f"{label}  {one_line(result.library)}", "bold"), contents),
            soft_wrap=True,
        )
    console.print(Text(one_line(summary.verdict(comparison)), "bold"))
    _heading(console, "    A    B   A-B")
    if not first.partial:
        _pair(console, first.average_score, second.average_score, "overall")
    for metric in Metric:
        _pair(console, first.scores.of(metric), second.scores.of(metric), metric)
    if comparison.questions:
        _heading(console, "Questions, widest gap first")
    for each in sorted(comparison.questions, key=lambda each: -abs(each.difference)):
        _pair(console, *each.scores, each.question)
    _notes(console, first, second)


def _pair(console: Console, first: float | None, second: float | None, label: str) -> None:
    gap = "" if first is None or second is None else f"{rounded(first) - rounded(second):+}"
    _row(console, _aligned(first), "  ", _aligned(second), f"  {gap:>4}  ", one_line(label))


def _notes(console: Console, *results: Result) -> None:
    console.print()
    for note in summary.notes(*results):
        console.print(Text(one_line(note), "dim"))


def figure(score: float | None) -> Text:
    return Text(summary.figure(score), f"bold {_colour(score)}")


def _colour(score: float | None) -> str:
    if score is None:
        return "dim"
    return "green" if score >= _GOOD else "yellow" if score >= _FAIR else "red"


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


def _metrics(result: Result, console: Console) -> None:
    table = Table.grid(padding=(0, 2))
    for justify in ("left", "right", "left", "left"):
        table.add_column(justify=justify, no_wrap=True)
    full, empty = "#." if console.options.ascii_only else "█░"
    for metric, score, weight in summary.metric_rows(result):
        filled = rounded((score or 0) * _BAR_WIDTH / 100)
        bar = Text.assemble((full * filled, _colour(score)), (empty * (_BAR_WIDTH - filled), "dim"))
        table.add_row(metric, figure(score), bar, Text(f"weight {weight:g}", "dim"))
    console.print(Padding(table, (1, 0, 0, 2), expand=False))


def _heading(console: Console, text: str) -> None:
    console.print()
    console.print(Text(text, "bold"))


def _row(console: Console, *parts: str | Text | tuple[str, str]) -> None:
    """One line, cut to a terminal's width. A file or a pipe gets all of it."""
    line = Text.assemble("  ", *parts)
    if console.is_terminal:
        console.print(line, no_wrap=True, overflow="ellipsis")
    else:
        console.print(line, soft_wrap=True)


def _aligned(score: float | None) -> Text:
    text = figure(score)
    text.align("right", 3)
    return text


def _worst_questions(result: Result, console: Console) -> None:
    if result.questions:
        _heading(console, "Worst-answered questions")
    for question in summary.worst_first(result)[:_ROWS]:
        _row(console, _aligned(question.score), "  ", one_line(question.question))


def _commonest_findings(result: Result, console: Console) -> None:
    groups = summary.findings_by_rule(result)
    _heading(
        console, f"Commonest findings, of {len(result.findings):,}" if groups else "No findings"
    )
    for group in groups[:_ROWS]:
        first = group[0]
        place = f"line {first.line}{', ...' if len(group) > 1 else ''}: " if first.line else ""
        name = (f"{first.rule:<16}", "cyan")
        _row(console, f"{len(group):>3}  ", name, (place, "dim"), one_line(first.message))


def _all_questions(result: Result, console: Console) -> None:
    if result.questions:
        _heading(console, "Questions, worst first")
    for question in summary.worst_first(result):
        console.print(
            Text.assemble("  ", _aligned(question.score), "  ", one_line(question.question))
        )
        console.print(
            Padding(Text(one_line(question.explanation), "dim"), (0, 0, 0, 7), expand=False)
        )
    if result.scores.llm is not None:
        _heading(console, "The llm metric")
        console.print(Padding(Text(one_line(result.explanations.llm)), (0, 0, 0, 2), expand=False))


def _all_findings(result: Result, console: Console) -> None:
    for group in summary.findings_by_rule(result):
        _heading(console, f"{group[0].rule} ({len(group):,})")
        console.print(Padding(Text(one_line(group[0].remedy), "cyan"), (0, 0, 0, 2), expand=False))
        lines = (f"  {summary.place(f.path, f.line)}: {f.title}: {f.message}" for f in group)
        console.out("\n".join("  " + one_line(line) for line in lines), highlight=False)
