"""Write a c7score command that can be pasted into a shell."""

import shlex

STANDARD_INPUT = "standard input"


def command(name: str, *sources: str, **flags: object) -> str:
    """A command line, quoted for a shell. A flag that is not set is left out."""
    words = ["c7score", name, *map(_argument, sources)]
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
