"""`c7score model`."""

from typing import Annotated

import typer


def model(
    typescript: Annotated[
        bool,
        typer.Option(
            "--typescript", help="Download the TypeScript compiler instead, and print its path."
        ),
    ] = False,
) -> None:
    """Download the embedded judge's model, and print its folder.

    A run that needs it does this by itself. Use it to prepare an image or an offline machine.
    """
    if typescript:
        from c7score.languages.javascript.download import find_compiler

        typer.echo(find_compiler())
        return

    from c7score.cli.display import progress_display
    from c7score.judges.embedded.download import fetch_model
    from c7score.settings import Settings

    with progress_display() as progress:
        folder = Settings.load().model_dir or fetch_model(progress)
    typer.echo(folder)
