"""`c7score calibrate`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from c7score.cli import flags, formats
from c7score.errors import InputError
from c7score.text.commands import STANDARD_INPUT

if TYPE_CHECKING:
    from c7score.calibration.docsets import Docset

Part = StrEnum("Part", ["all", "tuning", "held-out"])


def calibrate(
    labels: Annotated[
        list[str],
        typer.Argument(
            metavar="LABELS...",
            help="Folders that each hold docs/ and labels.jsonl, or one file of JSON lines "
            "(- for standard input): labels for --docs, else graded question and code pairs.",
        ),
    ],
    docs: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="The docs that the labels are about.")
    ] = None,
    own_queries: Annotated[
        bool,
        typer.Option("--own-queries", help="Ignore the labels' queries: the judge writes its own."),
    ] = False,
    judge: flags.Judge = None,
    model: flags.Model = None,
    exchange: flags.Exchange = None,
    part: Annotated[Part, typer.Option(help="A fixed half of the questions, or all.")] = Part.all,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=2, help="Judge a fixed sample: N pairs, or N questions a folder."
        ),
    ] = None,
    format_: formats.Calibrate = "text",
    output: flags.Output = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Measure how well search and a judge agree with labels."""
    from c7score.calibration import analysis, answers
    from c7score.calibration.labels import read_labels
    from c7score.cli.display import progress_display
    from c7score.sources.loading import shown

    inside = (Path(each, name) for each in labels for name in ("labels.jsonl", "docs"))
    formats.check_output(output, docs, *labels, *inside)
    name = STANDARD_INPUT if labels[0] == "-" else shown(Path(labels[0]))
    docsets = _read_docsets(labels, name, docs)
    pairs = [] if docsets else read_labels(flags.read_argument(labels[0]), name)
    if pairs and own_queries:
        raise InputError(f"{name} holds pairs, so nothing is searched. Leave out --own-queries.")
    settings, options = flags.load_settings(
        exchange=exchange, no_cache=no_cache, judge=judge, model=model
    )
    with progress_display() as progress:
        found = (
            answers.calibrate_docs(
                docsets, settings, options, part.value, limit, not own_queries, progress
            )
            if docsets
            else analysis.calibrate(pairs, name, settings, options, part.value, limit, progress)
        )
    formats.write_report("calibrate", format_, found, output)


def _read_docsets(labels: list[str], first_name: str, docs: Path | None) -> list["Docset"]:
    """Empty for a file of pairs."""
    from c7score.calibration.docsets import open_docset, read_docset
    from c7score.sources.loading import shown

    first, *others = labels
    if docs is not None:
        if others:
            raise InputError("--docs goes with one labels file. Give only that file.")
        return [read_docset(shown(docs), docs, flags.read_argument(first), first_name)]
    if not others and (first == "-" or not os.path.isdir(first)):  # noqa: PTH112 (Path's can raise)
        return []
    # So that `docsets/*` works with a README among the folders.
    notes = {each for each in labels if Path(each).name.upper().startswith(("README", "LICENSE"))}
    folders = [each for each in labels if each not in notes or os.path.isdir(each)]  # noqa: PTH112
    return [open_docset(folder) for folder in dict.fromkeys(map(Path, folders or labels))]
