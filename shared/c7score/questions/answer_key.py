"""The answer key: for each question, a quote from the docs that answers it."""

import tomllib
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from c7score.errors import InputError
from c7score.limits import check_question_count
from c7score.model import StrictModel, digest
from c7score.questions.parsing import check_questions
from c7score.text.decoding import decode


class Answer(StrictModel):
    question: str
    queries: list[str] = Field(default_factory=list)
    page: str = ""
    quote: str | None = None
    missing: bool = False
    score: float | None = Field(default=None, ge=0, le=100)
    status: Literal["answered", "incomplete"] = "answered"
    note: str = Field(default="", description="What the docs should add.")

    @field_validator("question")
    @classmethod
    def _tidy(cls, question: str) -> str:
        if not question.strip():
            raise ValueError("it is empty")
        return check_questions([question], "the answer key")[0]

    @model_validator(mode="after")
    def _quote_or_missing(self) -> Self:
        if self.quote is not None and self.missing:
            raise ValueError("it has both a quote and missing = true. Keep one")
        if self.quote is not None and not self.quote.strip():
            raise ValueError("its quote is empty. Fill it in, or remove it")
        return self

    @property
    def is_pinned(self) -> bool:
        """Otherwise it is left to the run's judge."""
        return self.missing or self.quote is not None


class AnswerKey(StrictModel):
    schema_version: Literal[1] = 1
    answers: list[Answer] = Field(default_factory=list)

    @property
    def by_question(self) -> dict[str, Answer]:
        return {each.question: each for each in self.answers}

    @property
    def content_hash(self) -> str:
        """Comments and the order of the entries are no part of it."""
        return digest(sorted(each.model_dump_json() for each in self.answers))


def read_answer_key(data: bytes, name: str) -> AnswerKey:
    try:
        table = tomllib.loads(decode(data, name))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}.") from None
    key = AnswerKey.parse(table, f"answer key {name}")
    check_question_count(len(key.answers), name)
    return key
