"""A list of libraries to submit, and the outside calls that scoring them may take."""

import csv
import io
import logging
import math
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path
from typing import Any

from c7score.errors import InputError
from c7score.model import StrictModel
from c7score.options import Options
from c7score.sources.files import load, shown
from c7score.text.decoding import decode, find_json, parse_json

_COLUMNS = ("library", "snippets", "questions")
_NOT_A_ROW = re.compile(r"\s*+(?:#|```|[-=*_]{3,}+$|sep=.$|$)")
_GENERATED_QUESTIONS = 15
_CALLS_TO_GENERATE, _CALLS_TO_DESCRIBE = 2, 2
_LLM_CALLS, _REVIEWS_PER_CALL = 3, 40
_SAMPLING_CALLS = 3
_TOPIC_LISTS_PER_CALL = 25


class Row(StrictModel):
    library: str
    snippets: Path | None = None
    questions: Path | None = None


@dataclass(frozen=True, slots=True)
class Calls:
    context7: int = 0
    model: int = 0


def read_manifest(path: Path) -> list[Row]:
    """Ids one a line, a table with a header, or a JSON list. Paths are relative to the manifest."""
    name = shown(path)
    text = decode(load(path), name)
    saved = find_json(text, '"library"')
    records = parse_json(saved, name) if saved else _table(text, name)
    if not isinstance(records, list) or not records:
        raise InputError(f"{name} lists no libraries. Write one id a line.")
    rows = []
    for number, record in enumerate(records, 1):
        fields = {"library": record} if isinstance(record, str) else record
        row = Row.parse(fields, f"entry {number} of {name}")
        paths = {key: path.parent / value for key, value in row if isinstance(value, Path)}
        rows.append(row.model_copy(update=paths))
    return list(dict.fromkeys(rows))


def most_calls(row: Row, questions: Sequence[str] | None, judge: str, options: Options) -> Calls:
    """An upper bound, short of retries: cached verdicts and stored files cost nothing."""
    hosted = judge != "embedded"
    generates = hosted and questions is None and options.weights.question > 0
    count = _GENERATED_QUESTIONS if generates else len(questions or ())
    topics = options.topics_wanted
    context7 = model = 0
    if row.snippets is None:
        context7 = count * (topics or 1) or _SAMPLING_CALLS
        context7 += _CALLS_TO_DESCRIBE * (generates + bool(topics))
    if hosted:
        model = _CALLS_TO_GENERATE * generates
        model += math.ceil(count / _TOPIC_LISTS_PER_CALL) if topics else 0
        model += math.ceil(count / options.questions_per_call) if options.weights.question else 0
        reviews = max(_LLM_CALLS, math.ceil(options.sample_size / _REVIEWS_PER_CALL))
        model += reviews if options.weights.llm else 0
    return Calls(context7, model)


def _table(text: str, name: str) -> list[dict[str, Any]]:
    body = textwrap.dedent("\n".join(filterfalse(_NOT_A_ROW.match, text.split("\n"))))
    delimiter = max(",;\t", key=body.count)
    try:
        reader = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(f"{name} is not a table: {error}.") from None
    columns: Sequence[str] = _COLUMNS
    for index, row in enumerate(rows[:5]):
        if "library" in map(str.lower, row):
            columns, rows = [cell.lower() for cell in row], rows[index + 1 :]
            break
    else:
        # A row with no file must be a Context7 id.
        if len(rows) > 1 and "/" not in rows[0][0] and not any(rows[0][1:]):
            logging.getLogger("c7score").warning(
                '%s: "%s" was taken for a title. An id looks like /owner/name.', name, rows[0][0]
            )
            rows = rows[1:]
    return [
        {
            column: cell
            for column, cell in zip(columns, row, strict=False)
            if cell and column in _COLUMNS
        }
        for row in rows
    ]
