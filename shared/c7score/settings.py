"""Settings come from flags, then the environment and `.env`, then a TOML file."""

import io
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic.alias_generators import to_snake

from c7score.decoding import decode
from c7score.errors import InputError
from c7score.options import Options

_VARIABLES = {
    "judge": ("C7SCORE_JUDGE",),
    "model": ("C7SCORE_MODEL",),
    "model_dir": ("C7SCORE_MODEL_DIR",),
    "cache_dir": ("C7SCORE_CACHE_DIR",),
}
_PATHS = ("questions", "model_dir", "cache_dir")


class Settings(Options):
    """The default options, and what belongs to one machine or account and so is never stored."""

    questions: Path | None = None
    model_dir: Path | None = None
    cache_dir: Path | None = None

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] | None = None) -> Self:
        values = _from_variables(os.environ if environment is None else environment)
        return cls.parse(values, "settings in the environment")

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """Read every source as seen from `folder`, by default the working directory."""
        folder = folder or Path.cwd()
        values: dict[str, Any] = {}
        if found := _find_toml(folder):
            path, table = found
            cls.parse(table, f"settings in {path}")
            values = {to_snake(key): value for key, value in table.items()}
            values |= {key: path.parent / values[key] for key in _PATHS if key in values}
        values |= _from_variables(read_dotenv(folder)) | _from_variables(os.environ)
        return cls.parse(values, "settings in the environment or .env")

    def options(self, overrides: Options | None = None) -> Options:
        """These settings' options, under whatever `overrides` sets explicitly."""
        values = self.model_dump(include=set(Options.model_fields), exclude_unset=True)
        for key, value in (overrides or Options()).model_dump(exclude_unset=True).items():
            both_groups = isinstance(value, dict) and isinstance(values.get(key), dict)
            values[key] = values[key] | value if both_groups else value
        return Options.parse(values, "options")


def read_dotenv(folder: Path) -> dict[str, str]:
    """The variables in `.env`, which are never put into the process's own environment."""
    path = folder / ".env"
    if not path.is_file():
        return {}
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(_read(path)))
    return {name: value for name, value in values.items() if value}


def _from_variables(variables: Mapping[str, str]) -> dict[str, str]:
    return {
        field: value
        for field, names in _VARIABLES.items()
        for name in reversed(names)
        if (value := variables.get(name, "").strip())
    }


def _find_toml(start: Path) -> tuple[Path, dict[str, Any]] | None:
    """The nearest settings, looking no higher than the top of the repository."""
    start = start.resolve()
    for folder in (start, *start.parents):
        own, shared = folder / "c7score.toml", folder / "pyproject.toml"
        if own.is_file():
            document = _parse_toml(own)
            return own, document.get("tool", {}).get("c7score", document)
        mentioned = shared.is_file() and "c7score" in _read(shared)
        if mentioned and (table := _parse_toml(shared).get("tool", {}).get("c7score")):
            return shared, table
        if (folder / ".git").exists():
            break
    return None


def _parse_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_read(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def _read(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
