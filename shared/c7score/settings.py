"""Settings come from flags, then the environment and `.env`, then a TOML file."""

import io
import logging
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, SecretStr
from pydantic.alias_generators import to_snake

from c7score.errors import InputError
from c7score.options import Options, merge_options
from c7score.text.decoding import read_if_present

_TUNING = (
    "attempts",
    "context7_concurrency",
    "gemini_api_version",
    "input_price",
    "max_wait",
    "model_concurrency",
    "output_price",
    "questions_dir",
    "timeout",
)
_VARIABLES: dict[str, tuple[str, ...]] = {
    "judge": ("C7SCORE_JUDGE",),
    "model": ("C7SCORE_MODEL",),
    "model_dir": ("C7SCORE_MODEL_DIR",),
    "cache_dir": ("C7SCORE_CACHE_DIR",),
    "gemini_api_key": ("GEMINI_API_TOKEN", "GEMINI_API_KEY"),
    "gemini_base_url": ("C7SCORE_GEMINI_BASE_URL",),
    "vertex_ai": ("VERTEX_AI",),
    "google_cloud_project": ("GOOGLE_CLOUD_PROJECT",),
    "google_cloud_location": ("GOOGLE_CLOUD_LOCATION",),
    "google_credentials": ("GOOGLE_APPLICATION_CREDENTIALS",),
    "openai_api_key": ("OPENAI_API_KEY",),
    "openai_base_url": ("OPENAI_BASE_URL",),
    "context7_api_key": ("CONTEXT7_API_TOKEN", "CONTEXT7_API_KEY"),
    "context7_base_url": ("C7SCORE_CONTEXT7_BASE_URL",),
} | {name: (f"C7SCORE_{name.upper()}",) for name in _TUNING}
# A settings file comes with a repository, so it may neither hold keys nor say where they are sent.
_PRIVATE = ("_api_key", "_base_url", "_credentials")
_PATHS = ("questions", "questions_dir", "model_dir", "cache_dir")
_REFERENCE = re.compile(r"\$\{([^${}:]*+)(?::-([^{}]*+))?\}")
_MAX_EXPANSION = 1_000_000
# tomllib takes quadratic time over the parts of a dotted key.
_MAX_DOTS = 1000
_TITLE = re.compile(r"(?:\s*+#.*+)*+\s*+([^=\[\n]++)(?:\n|\Z)")


def _check_key(key: SecretStr | None) -> SecretStr | None:
    """An HTTP client would refuse such a header with an error that quotes it."""
    if key and not re.fullmatch(r"[!-~]+", key.get_secret_value()):
        raise ValueError("the key holds a space or a character outside ASCII. Copy it again")
    return key


def _check_url(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]\S*", url):
        raise ValueError("the address must start with http:// or https://")
    return url.rstrip("/")


Key = Annotated[SecretStr | None, AfterValidator(_check_key)]
Url = Annotated[str, AfterValidator(_check_url)]


class Settings(Options):
    """The default options, and what belongs to one machine or account and so is never stored."""

    questions: Path | None = None
    model_dir: Path | None = None
    cache_dir: Path | None = None
    questions_dir: Path = Path(".c7score/questions")

    gemini_api_key: Key = None
    gemini_base_url: Url | None = None
    gemini_api_version: str | None = None
    vertex_ai: bool = False
    google_cloud_project: str | None = None
    google_cloud_location: str = "global"
    google_credentials: SecretStr | None = Field(default=None, description="A path, or the JSON.")
    openai_api_key: Key = None
    openai_base_url: Url | None = None
    context7_api_key: Key = None
    context7_base_url: Url = "https://context7.com/api"

    model_concurrency: int = Field(default=8, ge=1)
    context7_concurrency: int = Field(default=16, ge=1)
    timeout: float = Field(default=120, gt=0, description="Seconds for one call.")
    attempts: int = Field(default=4, ge=1)
    max_wait: float = Field(default=90, ge=0, description="The longest wait before a retry.")
    input_price: float | None = Field(default=None, ge=0, description="USD a million tokens.")
    output_price: float | None = Field(default=None, ge=0, description="USD a million tokens.")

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
            for key in values:
                if key.endswith(_PRIVATE):
                    raise InputError(
                        f"{path} sets {key}. Keys and addresses belong in the environment or .env."
                    )
            values |= {key: path.parent / values[key] for key in _PATHS if key in values}
        values |= _from_variables(read_dotenv(folder)) | _from_variables(os.environ)
        return cls.parse(values, "settings in the environment or .env")

    def options(self, overrides: Options | None = None) -> Options:
        """These settings' options, under whatever `overrides` sets explicitly."""
        values = self.model_dump(include=set(Options.model_fields), exclude_unset=True)
        return merge_options(values, overrides or Options())

    def without_keys(self, text: str) -> str:
        """For text from outside: a service may quote the key that it refuses."""
        for key in (self.gemini_api_key, self.openai_api_key, self.context7_api_key):
            if key:
                text = text.replace(key.get_secret_value(), "[key]")
        return text


def read_dotenv(folder: Path) -> dict[str, str]:
    """The variables in `.env`, which are never put into the process's own environment."""
    path = folder / ".env"
    if not path.is_file():
        return {}
    from dotenv.parser import parse_stream

    # Only dotenv's parser: its expansion has no bound on its time or on the size of what it builds.
    written = {}
    for line in parse_stream(io.StringIO(_read(path))):
        if line.key:
            written[line.key] = line.value
        elif line.error and "=" in line.original.string:
            logging.getLogger("c7score").warning(
                "%s: line %d is not NAME=value, and is passed over.", path, line.original.line
            )
    values: dict[str, str] = {}
    room = _MAX_EXPANSION

    def expand(reference: re.Match[str]) -> str:
        nonlocal room
        value = values.get(reference[1], os.environ.get(reference[1], reference[2] or ""))
        room -= len(value)
        if room < 0:
            raise InputError(
                f"{path}: its ${{...}} references grow too long. Write the values out."
            )
        return value

    for name, value in written.items():
        values[name] = _REFERENCE.sub(expand, value or "")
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
            return own, _own_table(document, document)
        mentioned = shared.is_file() and "c7score" in _read(shared)
        if mentioned and (table := _own_table(_parse_toml(shared), {})):
            return shared, table
        if (folder / ".git").exists():
            break
    return None


def _own_table(document: dict[str, Any], default: dict[str, Any]) -> Any:
    tools = document.get("tool")
    return tools.get("c7score", default) if isinstance(tools, dict) else default


def _parse_toml(path: Path) -> dict[str, Any]:
    text = _read(path)
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > _MAX_DOTS:
            raise InputError(f"{path}: line {number} has over {_MAX_DOTS:,} dots. Break it up.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # It is not passed over, since it may be a setting that has lost its "=".
        if title := _TITLE.match(text):
            raise InputError(
                f"{path} is not valid TOML: it starts with {title[1][:60]!r}, which is not a "
                "setting. If that is a title, put # before it and before any underline."
            ) from None
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def _read(path: Path) -> str:
    return read_if_present(path) or ""
