"""Edit an answer key's file, keeping the order, comments and layout that people gave it."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from filelock import SoftFileLock, Timeout
from tomlkit.items import Array, Item, Table

from c7score.answers.key import Answer, AnswerKey, read_answer_key
from c7score.errors import InputError
from c7score.runtime.atomic import write_atomically
from c7score.sources.loading import load, shown
from c7score.text.decoding import decode

_HEAD = """\
# An answer key: for each question, the words of the docs that answer it.
# Edit it and commit it. `c7score pin` keeps your edits, and `c7score score --answers` checks it.
"""
_LOCK_SECONDS = 30


@dataclass(frozen=True, slots=True)
class KeyFile:
    path: Path
    data: bytes
    """Empty if there is no file yet."""
    key: AnswerKey

    @classmethod
    def open(cls, path: Path) -> "KeyFile":
        data = load(path) if os.path.lexists(path) else b""
        return cls(path, data, read_answer_key(data, shown(path), may_be_empty=True))

    def save(self, answers: Sequence[Answer], packages: Sequence[str] = ()) -> None:
        """Each answer replaces its question's entry, or is added at the end.

        A person, or another run, may have edited the file since it was opened. Their entries stay.
        """
        target = Path(os.path.realpath(self.path))
        lock = target.with_name(f".{target.name}.lock")
        try:
            with SoftFileLock(lock, timeout=_LOCK_SECONDS):
                now = KeyFile.open(self.path)
                theirs = {
                    each.question
                    for each in now.key.answers
                    if each.is_pinned and each != self.key.by_question.get(each.question)
                }
                now._write([each for each in answers if each.question not in theirs], packages)
        except Timeout:
            raise InputError(f"{lock} is held. If no other `pin` is running, delete it.") from None
        except OSError as error:
            raise InputError(f"{self.path} cannot be written: {error.strerror}.") from None

    def _write(self, answers: Sequence[Answer], packages: Sequence[str]) -> None:
        text, known = decode(self.data, shown(self.path)) if self.data else "", self.key.by_question
        text = text.replace("\r\n", "\n") if text.strip() else f"{_HEAD}schemaVersion = 1\n"
        document: Any = tomlkit.parse(text.rstrip("\n") + "\n")
        if packages and packages != self.key.packages:
            document["package"] = list(packages) if packages[1:] else packages[0]
        tables = dict(zip(known, document.get("answers", ()), strict=True))
        is_inline = isinstance(document.get("answers"), Array)
        if is_inline and not known:
            del document["answers"]
        added = []
        for answer in answers:
            if answer.question in known:
                _update(tables[answer.question], known[answer.question], answer)
            elif is_inline and known:
                document["answers"].append(answer.model_dump(exclude_defaults=True))
            else:
                added.append(f"\n[[answers]]\n{''.join(map(_line, _fields(answer).items()))}")
        text = tomlkit.dumps(document).rstrip("\n") + "\n" + "".join(added)
        expected = known | {each.question: each for each in answers}
        if read_answer_key(text.encode(), shown(self.path)).by_question != expected:
            raise InputError(f"{self.path} cannot be updated. Write each entry as [[answers]].")
        write_atomically(self.path, text.replace("\n", "\r\n") if b"\r\n" in self.data else text)


def _fields(answer: Answer) -> dict[str, Any]:
    return answer.model_dump(exclude_defaults=True)


def _update(table: Any, old: Answer, new: Answer) -> None:
    before, after = _fields(old), _fields(new)
    for name in table.keys() - Answer.model_fields.keys():
        _remove(table, name)  # An older release's, which nothing reads.
    for name in Answer.model_fields:
        if before.get(name) == after.get(name):
            continue
        if name not in after:
            _remove(table, name)
        elif name in table or not isinstance(table, Table):
            table[name] = _value(after[name])
        else:
            _add(table, name, _value(after[name]))


def _add(table: Table, name: str, value: Item) -> None:
    """Above the blank lines and comments that end the table, which introduce the next entry."""
    body = table.value.body
    end = max(index for index, (key, _) in enumerate(body) if key is not None) + 1
    below = body[end:]
    del body[end:]
    table.add(name, value)
    body.extend(below)


def _remove(table: Any, name: str) -> None:
    """A comment on the line moves to the question's."""
    old = table.item(name) if isinstance(table, Table) else None
    comment = old.trivia.comment if isinstance(old, Item) else ""
    del table[name]
    if comment:
        trivia = table.item("question").trivia
        trivia.comment_ws, trivia.comment = "  ", f"{trivia.comment}  {comment}".strip()


def _line(field: tuple[str, Any]) -> str:
    return f"{field[0]} = {_value(field[1]).as_string()}\n"


def _value(value: Any) -> Item:
    """Code is written as it reads, with no escapes, where TOML allows."""
    if isinstance(value, float) and value.is_integer():
        return tomlkit.item(int(value))
    if isinstance(value, str) and value.replace("\n", "").replace("\t", "").isprintable():
        if "\n" in value and "'''" not in value and not value.endswith("'"):
            return tomlkit.value(f"'''\n{value}'''")
        if ('"' in value or "\\" in value) and "'" not in value and "\n" not in value:
            return tomlkit.string(value, literal=True)
    if isinstance(value, str | list):
        return tomlkit.value(_escaped(value))
    item: Item = tomlkit.item(value)
    return item


def _escaped(value: str | list[str]) -> str:
    """tomlkit would write `\\e`, which Python's own reader refuses."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
