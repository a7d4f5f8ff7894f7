"""Have ty parse Python. Its grammar is the newest, whichever interpreter runs c7score."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from c7score.code.syntax.mistakes import Mistake
from c7score.code.ty_command import ty_messages

_ERROR = re.compile(r"^.*?(\d+)\.py:(\d+):\d+: error\[invalid-syntax\] (.*)", re.MULTILINE)


def parse_errors(sources: Sequence[str]) -> list[list[Mistake]]:
    """The errors of each source, in order. ty runs once, and only if there is a source."""
    if not sources:
        return []
    with tempfile.TemporaryDirectory(prefix="c7score-") as folder:
        for number, source in enumerate(sources):
            Path(folder, f"{number}.py").write_bytes(source.encode(errors="replace"))
        options = ("--python-version", "3.15", "--ignore", "all")
        output = ty_messages(Path(folder), Path(folder), *options)
    errors = defaultdict(list)
    for name, line, message in _ERROR.findall(output):
        errors[int(name)].append(Mistake(message.strip(), int(line)))
    return [errors[number] for number in range(len(sources))]
