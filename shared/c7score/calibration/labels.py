"""Read labelled question and code pairs, one JSON object a line, and choose among them."""

import hashlib
import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from c7score.errors import InputError
from c7score.limits import check_snippet_count
from c7score.questions.parsing import MAX_QUESTION_LENGTH
from c7score.text.decoding import decode, replace_surrogates

_REQUIRED = ("question", "code", "label")
_KNOWN = (*_REQUIRED, "language", "ratings")
_IDENTIFIER = re.compile(r"(?:^|[_ -])(?i:id|idx|index)$|[a-z]I[dD]$")
_NOT_A_RECORD = re.compile(r"\s*+(?:$|```|#|//)")
_EXAMPLE = '{"question": "How ...?", "code": "...", "label": 1}'
_LARGEST = 1e12


@dataclass(frozen=True, slots=True)
class Pair:
    place: str
    question: str
    code: str
    label: float
    language: str
    ratings: tuple[float, ...]
    recorded: Mapping[str, float]
    """Other judges' verdicts, by the name of their field."""


class _Asked(Protocol):
    @property
    def question(self) -> str: ...


A = TypeVar("A", bound=_Asked)


def read_records(data: bytes, name: str, noun: str, example: str) -> dict[str, dict[str, Any]]:
    """Each line's object, by its place."""
    # Not `splitlines`, which also breaks at characters that a JSON string may hold.
    lines = enumerate(decode(data, name).split("\n"), 1)
    places = {
        f"{name}, line {number}": line for number, line in lines if not _NOT_A_RECORD.match(line)
    }
    if not places:
        raise InputError(f"{name} holds no {noun}s. Write one a line: {example}")
    check_snippet_count(len(places), name)
    remedy = f"Write one whole {noun} a line: {example}"
    return {place: _record(line, place, remedy) for place, line in places.items()}


def read_labels(data: bytes, name: str) -> list[Pair]:
    records = read_records(data, name, "pair", _EXAMPLE)
    columns = _verdict_columns(records)
    return [_pair(record, place, columns) for place, record in records.items()]


def choose(pairs: Sequence[A], part: str, limit: int | None) -> list[A]:
    """Sorted by hash, so that a limit gives a fair sample and a higher limit extends it."""
    kept = [pair for pair in pairs if part in ("all", _part(pair.question))]
    return sorted(kept, key=lambda pair: _hash(pair.question)[1:])[:limit]


def _part(question: str) -> str:
    return "held-out" if _hash(question)[0] % 2 else "tuning"


def _hash(question: str) -> bytes:
    return hashlib.sha256(question.encode(errors="replace")).digest()


def _record(line: str, place: str, remedy: str) -> dict[str, Any]:
    if line.strip() == "[":
        raise InputError(f"{place} opens a JSON list. {remedy}")
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        cause = f"not JSON ({error.msg}, column {error.colno})"
    except (ValueError, RecursionError):
        cause = "JSON that is too large or too deeply nested to read"
    else:
        if isinstance(record, dict):
            return record
        cause = "not a JSON object"
    raise InputError(f"{place} is {cause}. {remedy}")


def _pair(record: Mapping[str, Any], place: str, columns: set[str]) -> Pair:
    if "answered" in record and "code" not in record:
        raise InputError(f"{place} labels a question about docs. Name them with --docs FOLDER.")
    for field in _REQUIRED:
        if record.get(field) is None:
            raise InputError(f'{place} has no "{field}". Each line needs all of {_EXAMPLE}')
    question, ratings = text_field(record, "question", place), record.get("ratings")
    if not 0 < len(question.strip()) <= MAX_QUESTION_LENGTH:
        raise InputError(
            f'{place}: "question" is empty or too long. '
            f"Give it 1 to {MAX_QUESTION_LENGTH:,} characters."
        )
    if not isinstance(ratings, list | None):
        raise InputError(f'{place}: "ratings" is not a list. Write it as [3, 4, 2].')
    return Pair(
        place=place,
        question=question,
        code=text_field(record, "code", place),
        label=_number(record["label"], '"label"', place),
        language=_language(text_field(record, "language", place)),
        ratings=tuple(
            _number(each, 'one of "ratings"', place) for each in ratings or () if each is not None
        ),
        recorded={
            replace_surrogates(field): _number(value, json.dumps(field), place)
            for field, value in record.items()
            if field in columns and not _is_missing(value)
        },
    )


def _verdict_columns(records: Mapping[str, Mapping[str, Any]]) -> set[str]:
    """A field that is mostly numbers holds verdicts, so a non-number in it is an error."""
    balance: Counter[str] = Counter()
    for record in records.values():
        for field, value in record.items():
            if value is not None and field not in _KNOWN:
                balance[field] += 1 if isinstance(value, int | float) else -1
    return {field for field in balance if balance[field] > 0 and not _IDENTIFIER.search(field)}


def _is_missing(value: object) -> bool:
    # Python's own JSON writer saves a data frame's gaps as NaN.
    return value is None or (isinstance(value, float) and math.isnan(value))


def text_field(record: Mapping[str, Any], field: str, place: str) -> str:
    value = record.get(field)
    if not isinstance(value, str | None):
        raise InputError(f'{place}: "{field}" is not text. Put it in double quotes.')
    return value or ""


def _number(value: object, what: str, place: str) -> float:
    if isinstance(value, int | float) and abs(value) < _LARGEST:
        return float(value)
    raise InputError(f"{place}: {what} is not a usable number. Write it as 1 or 2.5, unquoted.")


def _language(text: str) -> str:
    return unicodedata.normalize("NFKC", replace_surrogates(text)).strip().removesuffix(".").lower()
