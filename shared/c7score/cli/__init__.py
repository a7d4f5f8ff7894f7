"""The `c7score` command."""

import os

_INTERRUPTED = 130


def main() -> None:
    from c7score.cli.app import run

    try:
        run()
    except SystemExit as stopped:
        if stopped.code == _INTERRUPTED:
            # An ordinary exit would wait for every call under way, and start those still queued.
            os._exit(_INTERRUPTED)
        raise
