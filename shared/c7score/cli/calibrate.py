"""`c7score calibrate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from c7score.cli import flags, formats

Part = StrEnum("Part", ["all", "tuning", "held-out"])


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
    part: Annotated[Part, typer.Option(help="A fixed half of the questions, or all.")] = Part.all,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=2, help="Judge a fixed sample of N pairs.")
    ] = None,
    format_: formats.Calibrate = "text",
    output: flags.Output = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Measure how well a judge agrees with people's labels."""
    from c7score.calibration import analysis
    from c7score.calibration.labels import read_labels
    from c7score.cli.display import progress_display
    from c7score.sources.files import shown

    formats.check_output(output, labels)
    name = flags.STANDARD_INPUT if labels == "-" else shown(Path(labels))
    pairs = read_labels(flags.read_argument(labels), name)
    settings, options = flags.load_settings(no_cache=no_cache, judge=judge, model=model)
    with progress_display() as progress:
        found = analysis.calibrate(pairs, name, settings, options, part.value, limit, progress)
    formats.write_report("calibrate", format_, found, output)
