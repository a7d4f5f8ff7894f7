"""`c7score questions`."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from c7score.cli import flags, formats, outputs
from c7score.cli.sources import choose
from c7score.text.commands import command


def questions(
    source: flags.Sources = None,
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
    exchange: flags.Exchange = None,
) -> None:
    """Show a library's saved questions, making them first if there are none.

    A language model judge writes 15. With none, you get a draft to edit.
    """
    from c7score.pipeline.opening import open_source
    from c7score.pipeline.pin import has_language_model
    from c7score.questions.parsing import parse_questions
    from c7score.questions.saved_sets import QuestionFile
    from c7score.runtime.atomic import is_stream
    from c7score.text.escaping import escape_controls
    from c7score.text.own_files import QUESTION_SET, own_kind

    sources = choose(source)
    if not (output and own_kind(outputs.start_of(output)) == QUESTION_SET):
        formats.check_output(output, *sources)
    with flags.open_runner(judge=judge, model=model, exchange=exchange) as runner:
        library = open_source(flags.read_source(*sources))
        if output and is_stream(output):
            # A pipe or a device cannot be read back or backed up.
            with TemporaryDirectory() as scratch:
                made = runner.write_questions(library, Path(scratch, "questions.txt"))
            formats.write_output(escape_controls(made.text), output)
            return
        path = output or runner.settings.questions or runner.saved_path(library)
        is_new = refresh or not path.exists()
        file = runner.write_questions(library, path) if is_new else QuestionFile.open(path)
    if not file.is_draft:
        parse_questions(file.text, str(path))
    formats.write_output(escape_controls(file.text.rstrip("\n")) + "\n")
    log = logging.getLogger("c7score")
    log.info("%s %s.", "Saved to" if is_new else "Read from", path)
    if file.is_draft:
        log.info("It is a draft: edit it, and delete its first line.")
    given = {"questions": output, "judge": judge, "model": model, "exchange": exchange}
    lead = "Then score the docs" if file.is_draft else "Score the docs"
    if not file.is_draft and has_language_model(runner.settings, runner.options):
        log.info("Pin their answers, for a gate, with: %s", command("pin", *sources, **given))
        lead = "Or score the docs once"
    log.info("%s with: %s", lead, command("score", *sources, **given))
