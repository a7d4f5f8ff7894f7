"""JSON schemas for model replies. A reason comes before its score, so that it can inform it."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, StringConstraints, model_validator

from c7score.judges.hosted.client import Schema
from c7score.model import Model

COMMON_QUESTIONS, EDGE_CASES = 10, 5
MAX_QUERIES = 5
# Context7 takes a query of up to 500 characters.
_Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
_Status = Literal["answered", "incomplete", "missing"]


class Citation(Model):
    """A verdict on an answer as the model gives it, before its quote is checked."""

    reason: str
    status: _Status
    snippet: int
    quote: str
    page: str
    score: float = Field(ge=0, le=100)


class Queries(Model):
    queries: list[_Line] = Field(min_length=1, max_length=MAX_QUERIES)


class Topics(Model):
    topics: list[_Line]


class QuestionSet(Model):
    common: list[_Line]
    edge_cases: list[_Line]

    @model_validator(mode="after")
    def _check_counts_and_repeats(self) -> Self:
        if (len(self.common), len(self.edge_cases)) != (COMMON_QUESTIONS, EDGE_CASES):
            raise ValueError(f"{COMMON_QUESTIONS} common and {EDGE_CASES} edge cases are needed")
        if len({each.casefold() for each in self.questions}) < len(self.questions):
            raise ValueError("a question is repeated")
        return self

    @property
    def questions(self) -> list[str]:
        return [" ".join(each.split()) for each in (*self.common, *self.edge_cases)]


def record(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def exactly(count: int, item: Schema) -> Schema:
    return {"type": "array", "items": item, "minItems": count, "maxItems": count}


def without_sizes(schema: Schema) -> Schema:
    """Arrays of any length. The prompt still gives the count, and the reply is still checked."""
    return {
        key: without_sizes(value) if isinstance(value, dict) else value
        for key, value in schema.items()
        if key not in ("minItems", "maxItems")
    }


TEXT: Schema = {"type": "string"}
_SCORE: Schema = {"type": "number", "minimum": 0, "maximum": 100}
_FLAG: Schema = {"type": "boolean"}

ANSWER = record(
    reason=TEXT,
    status={"type": "string", "enum": list(get_args(_Status))},
    snippet={"type": "integer"},
    quote=TEXT,
    page=TEXT,
    score=_SCORE,
)
QUERIES = record(queries={"type": "array", "items": TEXT, "minItems": 1, "maxItems": MAX_QUERIES})
REVIEW = record(reason=TEXT, clear=_FLAG, validSyntax=_FLAG)
RATING = record(explanation=TEXT, score=_SCORE)
PAIR = record(first=RATING, second=RATING)
QUESTIONS = record(common=exactly(COMMON_QUESTIONS, TEXT), edgeCases=exactly(EDGE_CASES, TEXT))
