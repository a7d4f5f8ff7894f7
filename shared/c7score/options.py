"""The choices that decide a score. They hold no secrets, so a job's event can store them."""

import math
from enum import StrEnum
from typing import Literal, Self

from pydantic import Field, model_validator

from c7score.errors import InputError
from c7score.model import StrictModel

JudgeName = Literal["embedded"]


class Metric(StrEnum):
    QUESTION = "question"
    LLM = "llm"
    FORMATTING = "formatting"
    METADATA = "metadata"
    INITIALIZATION = "initialization"


RULE_METRICS = (Metric.FORMATTING, Metric.METADATA, Metric.INITIALIZATION)


class Weights(StrictModel):
    """Each metric's share of the average."""

    question: float = Field(ge=0)
    llm: float = Field(ge=0)
    formatting: float = Field(ge=0)
    metadata: float = Field(ge=0)
    initialization: float = Field(ge=0)

    @model_validator(mode="before")
    @classmethod
    def _name_all_five(cls, data: object) -> object:
        if isinstance(data, dict) and set(data) < set(Metric):
            missing = ", ".join(metric for metric in Metric if metric not in data)
            raise ValueError(f"name all five metrics (0 is allowed); missing: {missing}")
        return data

    @model_validator(mode="after")
    def _sum_to_one(self) -> Self:
        total = sum(self.of(metric) for metric in Metric)
        if not math.isclose(total, 1, abs_tol=1e-6):
            raise ValueError(f"they must sum to 1, not {total:.8g}")
        return self

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Read `question=0.8,llm=0.05,...`."""
        values: dict[str, str] = {}
        for item in filter(str.strip, text.split(",")):
            name, equals, value = (part.strip() for part in item.partition("="))
            if not equals:
                raise InputError(f"bad weights: write {item.strip()!r} as metric=number")
            if name in values:
                raise InputError(f"bad weights: {name} is given twice")
            values[name] = value
        return cls.parse(values, "weights")

    def of(self, metric: Metric) -> float:
        weight: float = getattr(self, metric)
        return weight


def default_weights() -> Weights:
    return Weights(question=0.8, llm=0.05, formatting=0.05, metadata=0.05, initialization=0.05)


class Options(StrictModel):
    weights: Weights = Field(default_factory=default_weights)
    judge: JudgeName | None = None
    model: str | None = None
    sample_size: int = Field(default=50, ge=1, description="Snippets rated for the llm metric.")
    questions_per_call: int = Field(default=5, ge=1)
    cache: bool = True
