"""The text report of `c7score check`. Untrusted text is always a `Text`, never rich markup."""

import re

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from c7score.reports import advice, checks, summary
from c7score.reports.console import LEVEL_COLOURS, heading, row, show_skipped, show_unchecked
from c7score.results import CheckResult, Finding
from c7score.text.escaping import escape_controls, one_line

_TONES = {"poor": "bold red", "fair": "bold yellow", "good": "bold green"}
_MARGIN = "bold blue"
_QUOTED_NAME = re.compile(r"`([\w$@./-]+)`")


def show(
    result: CheckResult, console: Console, *, details: bool = False, notes: bool = True
) -> None:
    """The totals come last, where they stay in view after a long list.

    `notes` is off where standard error shows the warnings and obstacles beside this report.
    """
    for finding in checks.errors_first(result.findings):
        console.print(_explained(finding), soft_wrap=True)
    if details and result.accepted:
        console.print(Text("Accepted by the baseline", "bold"))
        for each in checks.errors_first(result.accepted):
            place = summary.place(each.path, each.line)
            row(console, one_line(f"{place}: {each.rule}: {advice.problem(each)}"), cut=False)
        console.print()
    is_partial = bool(result.skipped or (result.packages and result.examples.unchecked))
    if details and is_partial:
        show_skipped(result.skipped, console)
        show_unchecked(result, console)
        console.print()
    console.print(Text(checks.headline(result), _TONES[checks.tone(result)]))
    for line in checks.facts(result):
        _say(console, line)
    coverage = checks.coverage(result, all_names=details)
    for line in coverage:
        _say(console, line, "dim")
    is_cut = coverage != checks.coverage(result, all_names=True)
    if not details and (result.accepted or is_partial or is_cut):
        _say(console, "Add --details for the full lists.", "dim")
    for step in result.next_steps:
        _say(console, step.text)
        console.print(Text(f"  {one_line(step.command)}", "bold"), soft_wrap=True)
    _warnings(result, console, notes)
    for obstacle in result.obstacles if notes else ():
        _say(console, f"error: {obstacle}", "red")


def _say(console: Console, text: str, style: str = "") -> None:
    console.print(Text(one_line(text), style), soft_wrap=not console.is_terminal)


def _warnings(result: CheckResult, console: Console, notes: bool) -> None:
    if not result.warnings:
        return
    if not notes:
        count = summary.counted(len(result.warnings), "message")
        _say(console, f"Also see the {count} above the report.", "yellow")
        return
    heading(console, "Notes")
    for warning in result.warnings:
        row(console, one_line(warning))


def _explained(finding: Finding) -> Text:
    level = advice.level(finding)
    colour = f"bold {LEVEL_COLOURS[level]}"
    number = str(finding.line or "")
    indent = " " * len(number)
    text = Text.assemble(
        (f"{level}[{finding.rule}]", colour),
        (f": {one_line(finding.message)}\n", "bold"),
        (f"{indent}--> ", _MARGIN),
        escape_controls(summary.place(finding.path, finding.line)).replace("\n", r"\n") + "\n",
    )
    if code := escape_controls(finding.code).replace("\n", " ").expandtabs(4):
        bar = (f"{indent} | ", _MARGIN)
        marks = (_underline(code, finding.message), colour)
        text += Text.assemble(bar, "\n", (f"{number} | ", _MARGIN), code, "\n", bar, marks, "\n")
    for help_ in filter(
        None, (advice.suggestion(finding), "" if finding.rename else finding.remedy)
    ):
        text += Text.assemble((f"{indent} = ", _MARGIN), ("help: ", "bold cyan"))
        text.append(one_line(help_) + "\n")
    return text


def _underline(code: str, message: str) -> str:
    """Mark the last name that the message quotes, unless the line has it twice or not at all."""
    for name in _QUOTED_NAME.findall(message)[-1:]:
        found = list(re.finditer(rf"(?<![\w$]){re.escape(name)}(?![\w$])", code))
        if len(found) == 1:
            return " " * cell_len(code[: found[0].start()]) + "^" * cell_len(name)
    return ""
