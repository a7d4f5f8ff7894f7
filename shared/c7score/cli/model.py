"""`c7score model`."""

import typer


def model() -> None:
    """Download the embedded judge's model, and print its folder.

    Scoring does this by itself. Use it to prepare an image, a CI cache or an offline machine.
    """
    from c7score.cli.display import progress_display
    from c7score.judges.embedded.download import fetch_model
    from c7score.settings import Settings

    with progress_display() as progress:
        folder = Settings.load().model_dir or fetch_model(progress)
    typer.echo(folder)
