"""The `Store` of a run in this process."""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from c7score.answers.key import AnswerKey, read_answer_key
from c7score.languages.model import Package
from c7score.pipeline.store import P, PinnedQuestions, T
from c7score.questions import saved_sets
from c7score.questions.saved_sets import QuestionFile, read_question_file
from c7score.settings import Settings
from c7score.snippets.model import Library
from c7score.sources.loading import load, shown

if TYPE_CHECKING:
    from c7score.pipeline.steps import Plan

_log = logging.getLogger("c7score")
_SEARCHES = ("queries", "topics")


@dataclass
class LocalStore:
    """Question sets are files, and the rest of a run stays in memory."""

    settings: Settings
    sources: list[Library]
    questions: Sequence[str] | None = None
    model: str = ""
    """Named at the top of a question set that it writes."""
    code: Sequence[list[Package]] = ([], [])
    run_id: str = "local"
    drafts: list[Path] = field(default_factory=list)
    searches: dict[str, Any] = field(default_factory=dict)
    """The queries and topics that a model wrote, which a baseline is searched with too."""
    key: AnswerKey | None = None
    """Stands in for the one that the settings name."""
    _files: dict[str, Any] = field(default_factory=dict)

    def libraries(self) -> list[Library]:
        return self.sources

    def packages(self, index: int) -> AbstractContextManager[list[Package]]:
        return nullcontext(self.code[index])

    def given_questions(self) -> list[str] | None:
        if self.questions is None and self.settings.questions:
            self.questions = read_question_file(self.settings.questions)
        return None if self.questions is None else list(self.questions)

    def answer_key(self) -> AnswerKey | None:
        if self.key is None and (path := self.settings.answers):
            self.key = read_answer_key(load(path), shown(path))
        return self.key

    def saved_questions(self, library: str) -> PinnedQuestions | None:
        path = saved_sets.saved_path(self.settings.questions_dir, library)
        if not path.exists():
            return None
        file = QuestionFile.open(path)
        if file.is_draft:
            self.drafts.append(path)
            return None
        _log.info("Using the questions in %s.", path)
        return PinnedQuestions(paid_by="", questions=file.questions)

    def save_questions(self, library: str, write: Callable[[], PinnedQuestions]) -> PinnedQuestions:
        path = saved_sets.saved_path(self.settings.questions_dir, library)
        saved_sets.check_writable(path)
        made = write()
        file = saved_sets.generated(path, library, self.model, made.questions, made.grounded)
        file.save()
        _log.info("Wrote questions to %s. Edit them if you like: later runs use them.", path)
        return made.model_copy(update={"questions": file.questions})

    def pinned(self, name: str, kind: type[P], index: int = 0) -> P | None:
        """A local run is never retried or replayed, so only searches are kept."""
        return self.searches.get(name)

    def pin(self, name: str, value: P, index: int = 0) -> P:
        if name in _SEARCHES:
            self.searches[name] = value
        return value

    def save(self, name: str, kind: type[T], value: T) -> None:
        self._files[name] = value

    def load(self, name: str, kind: type[T]) -> T:
        value: T = self._files[name]
        return value

    @property
    def plan(self) -> "Plan | None":
        return self._files.get("plan")
