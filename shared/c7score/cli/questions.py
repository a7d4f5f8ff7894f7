"""`c7score questions`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from c7score.cli import flags


def questions(
    source: flags.SourceArgument,
    refresh: Annotated[
        bool,
        typer.Option("--refresh", help="Write a new set, and keep the old one as a .bak file."),
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep the set here, to pass on with --questions."),
    ] = None,
    judge: flags.Judge = None,
    model: flags.Model = None,
) -> None:
    """Show a library's saved questions, making them first if there are none.

    A hosted judge writes 15. With no key, you get a draft to edit.
    """
    from tempfile import TemporaryDirectory

    from c7score.cli.display import check_output, deliver
    from c7score.questions.saved_sets import QuestionFile
    from c7score.runtime.atomic import is_stream
    from c7score.text.escaping import escape_controls

    check_output(output, source)
    overrides = flags.chosen(judge=judge, model=model)
    with flags.running(overrides) as runner:
        subject = runner.open(flags.source_of(source))
        if output and is_stream(output):
            # A pipe or a device holds no set to read back or to keep a copy of.
            with TemporaryDirectory() as scratch:
                made = runner.write_questions(subject, Path(scratch, "questions.txt"))[0]
            deliver(escape_controls(made.text), output)
            return
        path = output or runner.settings.questions or runner.saved_path(subject)
        is_new = refresh or not path.exists()
        file = runner.write_questions(subject, path)[0] if is_new else QuestionFile.open(path)
    deliver(escape_controls(file.text.rstrip("\n")) + "\n", None)
    log = logging.getLogger("c7score")
    log.info("%s %s.", "Saved to" if is_new else "Read from", path)
    if file.is_draft:
        log.info("It is a draft: edit it, and delete its first line.")
