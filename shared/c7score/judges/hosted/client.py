"""The interface to a model service: send a prompt, get text and usage back."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from pydantic.alias_generators import to_camel

from c7score.errors import ServiceError
from c7score.judges.protocol import JudgeIdentity
from c7score.results import Usage

_log = logging.getLogger("c7score")

Schema = dict[str, Any]
Sampling = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    text: str
    schema: Schema | None = None
    search: bool = False
    keys: tuple[str, ...] = ()
    """One for each item. The agent judge finds the reply by them in a later run."""
    rejected: tuple[tuple[Path, str], ...] = ()
    """The files of earlier replies about these items, each with what was wrong."""


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    usage: Usage
    failure: ServiceError | None = None
    """Why the text must not be used. It is returned, not raised, as the reply was still billed."""
    grounded: bool = False
    search_refused: bool = False
    """The service will not search for this account, so the prompt got no answer."""
    may_be_cut: bool = False
    """The service does not say how much of the prompt it read, so the text is not cached."""


class Client(Protocol):
    """Makes one attempt, and turns every failure into one of `c7score.errors`."""

    identity: JudgeIdentity
    sampling: Sampling
    label: str
    """The service and the model, for messages."""
    scope: str
    """Separates the cache keys of models that have the same name."""
    can_search: bool

    def send(self, prompt: Prompt) -> Completion: ...


@dataclass(frozen=True, slots=True)
class Prices:
    """USD per million tokens."""

    input: float
    output: float

    def usage(self, input_tokens: int, output_tokens: int, version: str) -> Usage:
        return Usage(
            judge_calls=1,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cost_usd=(input_tokens * self.input + output_tokens * self.output) / 1e6,
            model_versions=[version],
        )


class Parameters:
    """The optional parts of a request. One that the model refuses is left out from then on."""

    def __init__(self, label: str, values: Mapping[str, Any]) -> None:
        self._label = label
        self._values = dict(values)

    def current(self) -> dict[str, Any]:
        return dict(self._values)

    def drop_refused(self, sent: Mapping[str, Any], refusal: str) -> bool:
        """Drop whichever of `sent` the refusal names, and say whether there was one."""
        named = [name for name in sent if re.search(_name_pattern(name), refusal, re.IGNORECASE)]
        if dropped := [name for name in named if self._values.pop(name, None) is not None]:
            names = ", ".join(map(to_camel, dropped))
            _log.warning("%s refused %s, so the run goes on without.", self._label, names)
        return bool(named)


def _name_pattern(name: str) -> str:
    others = {"response_format": "|json_schema"}
    return rf"\b(?:{name.replace('_', '[-_ ]?')}{others.get(name, '')})\b"
