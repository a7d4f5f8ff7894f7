"""The `c7score` command."""

import gc
import os
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def main() -> None:
    # A run builds many objects that live to its end, and next to no cycles.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # The judge's matrices are small, and NumPy's idle threads would spin on the model's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would read the entry points of every installed package, to look for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    from c7score.cli.stopping import run_stoppable

    status = run_stoppable(_run)
    # Skips the final garbage collection, which would scan everything that was loaded.
    gc.freeze()
    sys.exit(status)


def _run() -> int:
    try:
        from c7score.cli.app import run_as_program

        return run_as_program()
    except Exception as error:  # noqa: BLE001
        # A broken installation. Python would exit 1, which means a failed gate.
        from c7score.cli.failures import report

        return report(error)
