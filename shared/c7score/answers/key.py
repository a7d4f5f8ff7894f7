"""The answer key: for each question, a quote from the docs that answers it."""

import re
from collections.abc import Sequence
from typing import Any, Literal, Self

import tomli
from pydantic import Field, field_validator, model_validator

from c7score.errors import InputError
from c7score.limits import check_question_count
from c7score.masking import MASK
from c7score.model import StrictModel, digest
from c7score.questions.parsing import MAX_QUESTION_LENGTH, check_questions
from c7score.text.decoding import decode

_NAMED_LENGTH = 80


def has_words(quote: str) -> bool:
    return bool(re.search(r"\w", quote.replace(MASK, "")))


class Answer(StrictModel):
    question: str
    queries: list[str] = Field(default_factory=list)
    page: str = ""
    section: str = Field(default="", description="Its heading: where to look for an edit first.")
    quote: str | None = None
    passage: str = Field(
        default="",
        pattern=r"^(?:[0-9a-f]{10}(?: [0-9a-f]{10})*)?$",
        description="A hash of each paragraph or code block that the quote lies in.",
    )
    missing: bool = False
    score: float | None = Field(default=None, ge=0, le=100, strict=True)
    status: Literal["answered", "incomplete"] = "answered"
    note: str = Field(default="", description="What the docs should add.")

    @model_validator(mode="before")
    @classmethod
    def _drop_lookalikes(cls, entry: Any) -> Any:
        """Older keys list hashes of similar text, which `passage` has made needless."""
        if isinstance(entry, dict):
            return {name: value for name, value in entry.items() if name != "lookalikes"}
        return entry

    @field_validator("question")
    @classmethod
    def _tidy(cls, question: str) -> str:
        if not question.strip():
            raise ValueError("it is empty")
        if len(question) > MAX_QUESTION_LENGTH:
            raise ValueError(f"it is over {MAX_QUESTION_LENGTH:,} characters. Shorten it")
        return check_questions([question], "the answer key")[0]

    @model_validator(mode="after")
    def _quote_or_missing(self) -> Self:
        if self.quote is not None and self.missing:
            raise ValueError("it has both a quote and missing = true. Keep one")
        if self.quote is not None and not self.quote.strip():
            raise ValueError("its quote is empty. Fill it in, or remove it")
        if self.quote is not None and not has_words(self.quote):
            raise ValueError("its quote has no words, so any page would match. Quote more")
        return self

    @property
    def is_pinned(self) -> bool:
        """Otherwise it is left to the run's judge."""
        return self.missing or self.quote is not None


class AnswerKey(StrictModel):
    schema_version: Literal[1] = 1
    package: str | list[str] = Field(
        default="", description="What the examples were checked against. A workspace has several."
    )
    answers: list[Answer] = Field(default_factory=list)

    @property
    def packages(self) -> list[str]:
        names = [self.package] if isinstance(self.package, str) else self.package
        return [name.strip() for name in names if name.strip()]

    @property
    def by_question(self) -> dict[str, Answer]:
        return {each.question: each for each in self.answers}

    def pins_all(self, questions: Sequence[str]) -> bool:
        """Whether its own questions and these others all have their verdicts."""
        pinned = {each.question for each in self.answers if each.is_pinned}
        return pinned.issuperset([*self.by_question, *questions])

    @property
    def content_hash(self) -> str:
        """Comments and the order of the entries are no part of it."""
        return digest(sorted(each.model_dump_json() for each in self.answers))


def read_answer_key(data: bytes, name: str, *, may_be_empty: bool = False) -> AnswerKey:
    table = _parse_toml(decode(data, name) if data.strip() else "", name)
    if table.get("schemaVersion", 1) != 1 and isinstance(table["schemaVersion"], int):
        raise InputError(f"{name} has a schemaVersion other than 1. Upgrade c7score to read it.")
    entries = table.get("answers", [])
    if not (isinstance(entries, list) and all(isinstance(each, dict) for each in entries)):
        raise InputError(f"{name}: start each entry with the line [[answers]].")
    head = AnswerKey.parse(table | {"answers": []}, f"answer key {name}")
    if not (entries or may_be_empty):
        raise InputError(f"{name} holds no answers. Write them with `c7score pin`.")
    check_question_count(len(entries), name)
    answers, numbers = [], dict[str, int]()
    for number, entry in enumerate(entries, 1):
        question = " ".join(str(entry.get("question", "")).split())[:_NAMED_LENGTH]
        place = f"answer key {name}, entry {number}" + (f' ("{question}")' if question else "")
        answers.append(Answer.parse(entry, place))
        if (first := numbers.setdefault(answers[-1].question, number)) != number:
            raise InputError(f"bad {place}: entry {first} has the same question. Keep one.")
    return AnswerKey(package=head.package, answers=answers)


def _parse_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return tomli.loads(text)  # Unlike tomllib, it limits the parts of a dotted key.
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is not valid TOML: {error}. An answer key has an [[answers]] line for each "
            "question, and text in quotes. Put code between ''' marks, where it needs no escapes."
        ) from None
