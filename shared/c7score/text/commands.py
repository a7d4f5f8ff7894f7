"""Write a c7score command that can be pasted into a shell."""

import os
import shlex
from collections.abc import Iterable

STANDARD_INPUT = "standard input"
_AND = " + "


def library_name(sources: Iterable[str]) -> str:
    """One name for several sources. `command` takes it in their place."""
    return _AND.join(sources)


def command(name: str, *sources: str, **flags: object) -> str:
    """A command line, quoted for a shell. A flag that is not set is left out."""
    parts = ([each] if os.path.lexists(each) else each.split(_AND) for each in sources)
    words = ["c7score", name, *(_argument(each) for part in parts for each in part)]
    for key, value in flags.items():
        flag = f"--{key.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words += [flag, f"{value:.10g}" if isinstance(value, float) else str(value)]
    return shlex.join(words)


def _argument(source: str) -> str:
    if source in (STANDARD_INPUT, "-"):
        return "-"
    return f"./{source}" if source.startswith("-") else source
