"""A list of libraries to submit, and the outside calls that scoring them may take."""

import logging
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from c7score.errors import InputError
from c7score.judge_table import provider
from c7score.judges.hosted.judge import max_model_calls
from c7score.judges.hosted.schemas import COMMON_QUESTIONS, EDGE_CASES
from c7score.model import StrictModel
from c7score.options import Options
from c7score.pipeline.retrieval import SAMPLING_QUERIES
from c7score.sources.context7 import SUMMARY_CALLS
from c7score.sources.loading import load, shown
from c7score.text.decoding import decode, find_json, parse_json
from c7score.text.tables import read_table

_COLUMNS = ("library", "snippets", "questions")
_NOT_A_ROW = re.compile(r"\s*+(?:#|```|[-=*_]{3,}+$|sep=.$|$)")
_HEADING = re.compile("library", re.IGNORECASE)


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
    records = parse_json(saved, name) if saved else _records(text, name)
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
    """An upper bound, not counting retries: cached verdicts and stored files cost nothing."""
    hosted = provider(judge).follows_prompts
    generates = hosted and questions is None and options.weights.question > 0
    count = COMMON_QUESTIONS + EDGE_CASES if generates else len(questions or ())
    topics = options.topics_wanted
    context7 = 0
    if row.snippets is None:
        # A set that was generated for an earlier job is searched with, whatever the judge.
        searched = COMMON_QUESTIONS + EDGE_CASES if questions is None else count
        context7 = searched * (topics or 1) or len(SAMPLING_QUERIES)
        context7 += SUMMARY_CALLS * (generates + bool(topics))
    is_local = row.snippets is not None
    model = max_model_calls(options, count, writes_questions=generates, is_local=is_local)
    return Calls(context7, model if hosted else 0)


def _records(text: str, name: str) -> list[dict[str, str]]:
    body = textwrap.dedent("\n".join(filterfalse(_NOT_A_ROW.match, text.split("\n"))))
    _, header, rows = read_table(body.split("\n"), _HEADING, name)
    # A row with no file must be a Context7 id.
    if not header and len(rows) > 1 and "/" not in rows[0][0] and not any(rows[0][1:]):
        logging.getLogger("c7score").warning(
            '%s: "%s" was taken for a title. An id looks like /owner/name.', name, rows[0][0]
        )
        rows = rows[1:]
    records = (zip(header or _COLUMNS, row, strict=False) for row in rows)
    return [{key: cell for key, cell in record if cell and key in _COLUMNS} for record in records]
