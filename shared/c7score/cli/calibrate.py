"""`c7score calibrate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from c7score.cli import flags
from c7score.cli.formats import Format, FormatFlag


class Part(StrEnum):
    ALL = "all"
    TUNING = "tuning"
    HELD_OUT = "held-out"


def calibrate(
    labels: Annotated[
        str,
        typer.Argument(
            metavar="LABELS",
            help="JSON lines with a question, code and label; - for standard input.",
        ),
    ],
    judge: flags.Judge = None,
    model: flags.Model = None,
    part: Annotated[Part, typer.Option(help="A fixed half of the questions, or all.")] = Part.ALL,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=2, help="Judge a fixed sample of N pairs.")
    ] = None,
    format_: FormatFlag = Format.TEXT,
    output: flags.Output = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Measure how well a judge agrees with people's labels."""
    from c7score.calibration import analysis, rendering
    from c7score.calibration.labels import read_labels
    from c7score.cli.display import as_json, check_output, deliver, drawn, progress_display
    from c7score.settings import Settings
    from c7score.sources.files import shown

    check_output(output, labels)
    name = flags.STANDARD_INPUT if labels == "-" else shown(Path(labels))
    pairs = read_labels(flags.bytes_of(labels), name)
    settings = Settings.load()
    options = settings.options(flags.chosen(no_cache=no_cache, judge=judge, model=model))
    with progress_display() as progress:
        found = analysis.calibrate(pairs, name, settings, options, part.value, limit, progress)
    if format_ is Format.JSON:
        deliver(as_json(found), output)
    else:
        deliver(drawn(lambda console: rendering.show(found, console), output), output)
