"""The tools and keys of the two arms, which are otherwise the same."""

import os
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict

from c7score.benchmark.records import Arm
from c7score.env_file import EnvFile
from c7score.errors import InputError
from c7score.model import Model, StrictModel
from c7score.settings import Key, Url, hide_keys

SERVER = "context7"
TOOLS = {
    Arm.CONTEXT7: (f"mcp__{SERVER}__resolve-library-id", f"mcp__{SERVER}__query-docs"),
    Arm.SEARCH: ("WebSearch", "WebFetch"),
}
_KEYS = ("ANTHROPIC_C7_API_KEY", "ANTHROPIC_SEARCH_API_KEY", "CONTEXT7_API_KEY")
_ANTHROPIC_URL, _MCP_URL = "https://api.anthropic.com", "https://mcp.context7.com/mcp"


class Job(Model):
    """One question for one arm. It holds no key."""

    model: str
    max_turns: int
    cli_path: Path | None
    arm: Arm = Arm.CONTEXT7
    question: str = ""
    budget: float | None = None


class Access(StrictModel):
    """Keys and addresses, each read from the environment variable of the same name."""

    model_config = ConfigDict(alias_generator=str.upper)

    anthropic_c7_api_key: Key
    anthropic_search_api_key: Key
    context7_api_key: Key
    c7score_anthropic_base_url: Url | None = None
    c7score_context7_mcp_url: Url = _MCP_URL

    @classmethod
    def load(cls) -> Self:
        env_file = EnvFile(Path.cwd())
        values = {
            name: value
            for source in (env_file.values, os.environ)
            for name in map(str.upper, cls.model_fields)
            if (value := source.get(name, "").strip())
        }
        if missing := [name for name in _KEYS if name not in values]:
            raise InputError(
                f"the benchmark needs {', '.join(missing)}. "
                f"Set {'them' if missing[1:] else 'it'} in the environment or in .env."
            )
        env_file.check_address("C7SCORE_ANTHROPIC_BASE_URL", _ANTHROPIC_URL, _KEYS[:2])
        env_file.check_address("C7SCORE_CONTEXT7_MCP_URL", _MCP_URL, _KEYS[2:])
        return cls.parse(values, "setting in the environment or .env")

    def variables(self, arm: Arm) -> dict[str, str]:
        key = self.anthropic_c7_api_key if arm is Arm.CONTEXT7 else self.anthropic_search_api_key
        variables = {"ANTHROPIC_API_KEY": key.get_secret_value()}
        if self.c7score_anthropic_base_url:
            variables["ANTHROPIC_BASE_URL"] = self.c7score_anthropic_base_url
        return variables

    def servers(self, arm: Arm) -> dict[str, Any]:
        if arm is Arm.SEARCH:
            return {}
        headers = {"Authorization": f"Bearer {self.context7_api_key.get_secret_value()}"}
        return {SERVER: {"type": "http", "url": self.c7score_context7_mcp_url, "headers": headers}}

    def without_keys(self, text: str) -> str:
        """A service may quote the key that it refuses, and result files get published."""
        keys = (self.anthropic_c7_api_key, self.anthropic_search_api_key, self.context7_api_key)
        return hide_keys(text, *keys)
