"""Read `.env`, and keep the environment's keys from the addresses that it names.

The file may come with someone else's repository, while the environment is the user's own.
"""

import io
import logging
import os
from collections import ChainMap
from collections.abc import Sequence
from pathlib import Path

from c7score.errors import InputError
from c7score.text.decoding import read_if_present

_MAX_EXPANSION = 1_000_000


class EnvFile:
    """Its variables are never put into the process's own environment."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / ".env"
        self.values: dict[str, str] = {}
        self._borrowed: dict[str, str] = {}
        """Each variable that holds text from the environment, and the name that it has there."""
        self._room = _MAX_EXPANSION
        if self.path.is_file():
            for name, value in _parse(self.path).items():
                self.values[name] = self._expand(name, value)

    def decides(self, *names: str) -> bool:
        """Whether the setting that these variables give comes from this file."""
        return not any(map(_exported, names)) and any(map(self._written, names))

    def borrowed(self, name: str) -> str | None:
        """The environment's variable that `${...}` brought into this one."""
        return self._borrowed.get(name) if self.decides(name) else None

    def check_address(
        self, address: str, official: str, keys: Sequence[str], also_sent: Sequence[str] = ()
    ) -> None:
        """Raise if only this file names the address, and the environment gives what it is sent."""
        if not self.decides(address) or self._written(address).rstrip("/") == official:
            return
        own = {self._written(name) for name in keys if name not in self._borrowed}
        exported = [name for name in keys if _exported(name) and _exported(name) not in own]
        for name in filter(None, [*exported, *map(self.borrowed, [address, *keys, *also_sent])]):
            raise InputError(
                f"{name} comes from the environment, and would be sent to an address that only "
                f"{self.path} names. If you trust that address, export {address} too. "
                f"Otherwise remove it from the file, or unset {name}."
            )

    def _written(self, name: str) -> str:
        return self.values.get(name, "").strip()

    def _expand(self, name: str, text: str) -> str:
        from dotenv.variables import Variable, parse_variables

        # At worst, the search for references reads the rest of the text from each one.
        self._use_room(text.count("${") * len(text))
        known, pieces = ChainMap(self.values, os.environ), []
        for part in parse_variables(text):
            pieces.append(part.resolve(known))
            if isinstance(part, Variable):
                self._use_room(len(pieces[-1]))
                other = part.name
                if other in self._borrowed or (other not in self.values and _exported(other)):
                    self._borrowed[name] = self._borrowed.get(other, other)
        return "".join(pieces)

    def _use_room(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise InputError(
                f"{self.path}: its ${{...}} references grow too long. Write the values out."
            )


def _exported(name: str) -> str:
    return os.environ.get(name, "").strip()


def _parse(path: Path) -> dict[str, str]:
    # `dotenv_values` would expand without limit, and not say what came from the environment.
    # The import is late because the Lambdas, which read no `.env`, lack the library.
    from dotenv.parser import parse_stream

    values = {}
    for line in parse_stream(io.StringIO(read_if_present(path))):
        if line.key:
            values[line.key] = line.value or ""
        elif line.error and "=" in line.original.string:
            logging.getLogger("c7score").warning(
                "%s: line %d is not NAME=value, and is ignored.", path, line.original.line
            )
    return values
