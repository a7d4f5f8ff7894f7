"""The `c7score` command."""


def main() -> None:
    from c7score.cli.app import run

    run()
