"""Saved question sets: plain files to edit and commit, reused so that runs stay comparable."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from c7score.errors import InputError
from c7score.model import digest
from c7score.questions import drafts
from c7score.questions.parsing import parse_questions
from c7score.runtime.atomic import write_atomically
from c7score.sources.loading import load, shown
from c7score.text.decoding import decode


@dataclass(frozen=True, slots=True)
class QuestionFile:
    path: Path
    text: str

    @classmethod
    def open(cls, path: Path) -> "QuestionFile":
        return cls(path, decode(load(path), shown(path)))

    @property
    def questions(self) -> list[str]:
        return parse_questions(self.text, shown(self.path))

    @property
    def is_draft(self) -> bool:
        return drafts.is_draft(self.text)

    def save(self) -> None:
        """An earlier set is kept beside the new one: it may hold someone's edits."""
        write_atomically(self.path, self.text, backup=_backup(self.path))


def read_question_file(path: Path) -> list[str]:
    return QuestionFile.open(path).questions


def check_writable(path: Path) -> None:
    """Find out that a set can be saved before a model is paid to write it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def saved_path(folder: Path, library: str) -> Path:
    """Readable, and with a hash, since `/a/b-c` and `/a-b/c` would read alike."""
    readable = re.sub(r"[^a-z0-9]+", "-", library.lower()).strip("-")[-60:] or "questions"
    return folder / f"{readable}-{digest(library)[:6]}.txt"


def generated(
    path: Path, library: str, model: str, questions: list[str], grounded: bool
) -> QuestionFile:
    search = "with" if grounded else "without"
    about = " ".join(f"Questions about {library}, written by {model} {search} web search.".split())
    head = f"# {about}\n# Edit them freely: later runs use this file as it stands.\n"
    return QuestionFile(path, head + _numbered(questions))


def draft(path: Path, product: str) -> QuestionFile:
    starters = [each.format(product) for each in drafts.STARTERS]
    return QuestionFile(path, drafts.HEAD + _numbered(starters))


def _numbered(questions: list[str]) -> str:
    return "".join(f"{n}. {' '.join(text.split())}\n" for n, text in enumerate(questions, 1))


def _backup(path: Path) -> Path:
    number = 1
    while (backup := path.with_name(f"{path.name}.{number}.bak")).exists():
        number += 1
    return backup
