"""Read docs together with labels that say which questions they answer, and where."""

import json
import os
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from c7score.calibration.labels import read_records, text_field
from c7score.errors import InputError
from c7score.limits import check_question_count
from c7score.questions.parsing import check_questions
from c7score.snippets.model import Library, Snippet
from c7score.sources.files import read_file
from c7score.sources.loading import load, shown
from c7score.text.decoding import replace_surrogates

_EXAMPLE = '{"question": "How ...?", "answered": true, "where": "page.md", "line": 12}'


@dataclass(frozen=True, slots=True)
class Label:
    question: str
    answered: bool
    queries: tuple[str, ...]
    sections: frozenset[str]
    """The content hashes of what the label points to. Empty if it points nowhere."""


@dataclass(frozen=True, slots=True)
class Docset:
    name: str
    library: Library
    labels: list[Label]


def open_docset(folder: Path) -> Docset:
    labels, docs = folder / "labels.jsonl", folder / "docs"
    if not (os.path.isfile(labels) and os.path.isdir(docs)):  # noqa: PTH112, PTH113 (Path's can raise)
        raise InputError(
            f"{shown(folder)} is not a folder that holds docs/ and labels.jsonl. "
            "To give them separately, run `c7score calibrate LABELS --docs FOLDER`."
        )
    return read_docset(shown(folder), docs, load(labels), shown(labels))


def read_docset(name: str, docs: Path, data: bytes, labels_name: str) -> Docset:
    records = read_records(data, labels_name, "label", _EXAMPLE)
    check_question_count(len(records), labels_name)
    library = read_file(docs)
    labels: dict[str, Label] = {}
    for place, record in records.items():
        label = _label(record, place, library)
        if labels.setdefault(label.question, label) is not label:
            raise InputError(f"{place} repeats an earlier question. Label each one once.")
    return Docset(name, library, list(labels.values()))


def _label(record: Mapping[str, Any], place: str, library: Library) -> Label:
    question, answered = text_field(record, "question", place), record.get("answered")
    if not question.strip():
        raise InputError(f'{place} has no "question". Write each line like {_EXAMPLE}')
    if answered not in (True, False):
        raise InputError(f'{place}: "answered" must be true or false, unquoted, as in {_EXAMPLE}')
    queries = record.get("queries") or []
    if not isinstance(queries, list) or not all(isinstance(each, str) for each in queries):
        raise InputError(f'{place}: "queries" is not a list of texts. Write it as ["a", "b"].')
    sections = _sections(record, place, library) if answered else []
    return Label(
        question=check_questions([question], place)[0],
        answered=bool(answered),
        queries=tuple(replace_surrogates(each) for each in queries if each.strip()),
        sections=frozenset(each.content_hash for each in sections),
    )


def _sections(record: Mapping[str, Any], place: str, library: Library) -> list[Snippet]:
    """The section that holds the line, or without a line every section of the page."""
    where, line = text_field(record, "where", place).strip(), record.get("line")
    if not where:
        return []
    names = (where, posixpath.normpath(where.replace("\\", "/")))
    page = [each for each in library.entries if each.source in names]
    if not page:
        raise InputError(
            f'{place}: "where" is {json.dumps(where)}, and {library.name} has no such page. '
            "Give the page's path from that folder."
        )
    if line is None:
        return page
    if not isinstance(line, int | float) or isinstance(line, bool) or not line >= 1:
        raise InputError(f'{place}: "line" is not a line number. Write it as 12, unquoted.')
    started = [each for each in page if each.line - each.lead <= line]
    section = max(started, key=lambda each: each.line, default=page[0])
    is_last = section.line == max(each.line for each in page)
    if is_last and section.raw and line > section.line - section.lead + section.raw.count("\n"):
        raise InputError(f'{place}: "line" is past the end of {where}. Point it at the answer.')
    return [section]
