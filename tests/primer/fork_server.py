"""Run c7score in a fork for each line of arguments on standard input, to pay for imports once.

This process only imports what its forks needed, so no run sees what an earlier one computed.
"""

import gc
import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from c7score.cli import main


def serve(folder):
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # As `main` does, before pydantic is imported.
    modules = folder / "modules"
    modules.touch()
    for line in sys.stdin:
        if not (child := os.fork()):
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            for number, name in enumerate(("stdout", "stderr"), 1):
                os.dup2(os.open(folder / name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
            sys.argv = ["c7score", *json.loads(line)]
            try:
                main()
            finally:
                modules.write_text("\n".join(list(sys.modules)))
        _, status, usage = os.wait4(child, 0)
        print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, flush=True)
        for name in modules.read_text().split():
            with suppress(ImportError):
                import_module(name)
        gc.freeze()


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
