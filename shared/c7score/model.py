"""Base classes for stored and exchanged records, and content hashing."""

import hashlib
import json
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from c7score.errors import InputError


class Model(BaseModel):
    """Reads camelCase or snake_case, and writes camelCase."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
        hide_input_in_errors=True,
    )


class StrictModel(Model):
    """A record that users write, in which an unknown key is probably a typo."""

    model_config = ConfigDict(extra="forbid")

    @classmethod
    def parse(cls, data: object, what: str) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(f"bad {what}: {describe(error)}") from None


def describe(error: ValidationError) -> str:
    """Put a validation error on one line, leaving out the values, which may be keys."""
    problems = []
    for problem in error.errors(include_input=False, include_url=False):
        place = ".".join(str(part) for part in problem["loc"])
        if problem["type"] == "extra_forbidden":
            problems.append(f"unknown key {place!r}")
        else:
            cause = problem["msg"].removeprefix("Value error, ")
            problems.append(f"{place}: {cause}" if place else cause)
    return "; ".join(problems)


def digest(*parts: object) -> str:
    """A content hash of JSON-serializable values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
