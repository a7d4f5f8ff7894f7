"""The `c7score` command."""

import gc
import os

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    # A run builds many objects that live to its end, and next to no cycles.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # The judge's matrices are small, and NumPy's idle threads would spin on the model's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from c7score.cli.app import run

        run()
    except SystemExit as stopped:
        if stopped.code == _INTERRUPTED:
            # An ordinary exit would wait for every call under way, and start those still queued.
            os._exit(_INTERRUPTED)
        raise
    except Exception as error:  # noqa: BLE001
        # A broken installation. Python would exit 1, which means a failed gate.
        from c7score.cli.failures import report

        raise SystemExit(report(error)) from None
    finally:
        # Skips the final garbage collection, which would scan everything that was loaded.
        gc.freeze()
