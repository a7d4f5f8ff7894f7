"""GitHub Actions' workflow commands, which put findings beside their lines in a pull request."""

import os
from pathlib import Path

from c7score.baselines.gates import Gate, not_compared
from c7score.reports import advice, answers, checks, guide
from c7score.results import FAILED, CheckResult, Finding, Fix, QuestionResult, Result
from c7score.text.escaping import one_line

_FIXES = 5
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render(result: Result, gate: Gate | None = None, fail_under: float | None = None) -> str:
    """GitHub shows few annotations, so with a baseline only the new findings get one."""
    commands = [_command("notice", guide.overview(result, _FIXES, fail_under))]
    commands += [_command("warning", [each]) for each in not_compared(result)]
    failures = gate.failures if gate else []
    questions = {each.question: each for each in result.questions}
    for fix in advice.ranked_fixes(result):
        if fix.status not in (None, "estimated"):
            commands.append(_answer(fix, questions[fix.subject]))
    # The gate names the answers that are errors too.
    named = tuple(f'The answer to "{each.question}"' for each in answers.failed(result))
    commands += [_command("error", [each]) for each in failures if not each.startswith(named)]
    findings = gate.diff.added_findings if gate and gate.diff else result.findings
    return "".join([*commands, *map(_annotation, findings)])


def render_check(result: CheckResult) -> str:
    commands = [_command("notice", checks.overview(result))]
    commands += [_command("error", result.obstacles)] if result.obstacles else []
    commands += [_command("warning", result.warnings)] if result.warnings else []
    return "".join([*commands, *map(_annotation, checks.errors_first(result.findings))])


def _answer(fix: Fix, question: QuestionResult) -> str:
    level = "error" if fix.status in FAILED else "notice" if fix.status == "answered" else "warning"
    lines = [question.question, *answers.lines(question)]
    lines += [fix.remedy] if fix.remedy != question.advice else []
    return _command(level, lines, f"c7score {fix.status}", **_place(fix.path, fix.line))


def _place(path: str, line: int) -> dict[str, str]:
    # GitHub wants paths from the working directory, even if the source was given in full.
    if not path:
        return {}
    if Path(path).is_relative_to(Path.cwd()):
        path = Path(path).relative_to(Path.cwd()).as_posix()
    if line:
        return {"file": path, "line": str(line)}
    return {"file": path} if os.path.isfile(path) else {}  # noqa: PTH113 (Path.is_file can raise)


def _annotation(finding: Finding) -> str:
    place = _place(finding.path, finding.line)
    lines = advice.with_code(advice.finding_text(finding), finding)
    if finding.path and not place:
        lines.append(f"Source: {finding.path}")
    return _command(_COMMANDS[advice.level(finding)], lines, f"c7score {finding.rule}", **place)


def _command(level: str, lines: list[str], title: str = "c7score", **place: str) -> str:
    properties = ",".join(
        f"{name}={_escape(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in (place | {"title": title}).items()
    )
    return f"::{level} {properties}::{'%0A'.join(map(_escape, lines))}\n"


def _escape(text: str) -> str:
    return one_line(text).replace("%", "%25")
