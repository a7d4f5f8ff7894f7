"""`c7score pin`."""

import logging
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from c7score.cli import flags, formats, outputs

if TYPE_CHECKING:
    from c7score.questions.key_changes import KeyChange, PinResult


def pin(
    source: flags.SourceArgument,
    questions: flags.Questions = None,
    answers: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The answer key to write or update.", show_default="answers.toml"
        ),
    ] = None,
    judge: flags.Judge = None,
    model: flags.Model = None,
    exchange: flags.Exchange = None,
    package: flags.Package = None,
    no_package: flags.NoPackage = False,
    incomplete: Annotated[
        bool, typer.Option("--incomplete", help="Look again at incomplete answers too.")
    ] = False,
    no_cache: flags.NoCache = False,
) -> None:
    """Pin each question to the words that answer it, in an answer key.

    A language model judge picks them, or else you do. A later run looks only at what is new,
    changed, lost, broken or missing, and keeps your edits.
    """
    from c7score.cli.display import progress_display
    from c7score.cli.picking import pick_answers
    from c7score.pipeline import pin as pinning
    from c7score.runtime.progress import silent

    settings, options = flags.load_settings(
        answers, exchange, judge=judge, model=model, no_cache=no_cache
    )
    path = settings.answers or pinning.DEFAULT_KEY
    choice = flags.package_choice(package, no_package)
    outputs.check_outputs([path], source, questions or settings.questions, package=choice)
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    by_person = at_terminal and not pinning.has_language_model(settings, options)
    # Progress bars would draw over the prompts.
    with nullcontext(silent) if by_person else progress_display() as progress:
        result = pinning.pin(
            flags.read_source(source),
            flags.read_questions(questions),
            settings,
            options,
            package=choice,
            incomplete=incomplete,
            progress=progress,
            picker=pick_answers if by_person else None,
        )
    judging = {"judge": judge, "model": model, "exchange": exchange}
    _report(result, source, judging, package=package, no_package=no_package)


def _report(result: "PinResult", source: str, judging: dict[str, Any], **given: object) -> None:
    from c7score.metrics.estimate import command
    from c7score.text.escaping import one_line
    from c7score.text.masking import mask

    counts = Counter("not pinned" if each == "new" else each for each in result.statuses)
    summary = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    outcome = f"Saved {result.path}" if result.changes else f"{result.path} is unchanged"
    check = command("score", source, answers=result.path, **given)
    lines = [*map(_describe, result.changes), f"{outcome}: {summary}."]
    if counts["incomplete"]:
        again = command("pin", source, answers=result.path, **given, **judging, incomplete=True)
        lines.append(f"After you complete an answer, run: {again}")
    lines.append(f"Check the docs against it with: {check}")
    formats.write_output("".join(one_line(mask(line)) + "\n" for line in lines))
    for each in result.changes:
        if each.is_loss:
            logging.getLogger("c7score").warning(
                '"%s" had an answer, which was %s, and is now pinned as missing: only a '
                "baseline will fail for it. If that is a mistake, restore this in %s and pin "
                "again: %s",
                each.question,
                each.old,
                each.old_page or "the docs",
                each.old_quote,
            )


def _describe(change: "KeyChange") -> str:
    if change.new == "new":
        what = "not pinned"
    elif change.old == change.new:
        what = "updated" if change.page == change.old_page else "moved"
    else:
        what = change.new if change.old == "new" else f"{change.old}, now {change.new}"
    page = f" ({change.page})" if change.page and change.new != "missing" else ""
    return f"{what}: {change.question}{page}"
