"""The store of a job: its inputs are pinned S3 objects, and its working files expire in a week."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from pydantic import TypeAdapter

from c7score.cloud.models.events import Inline, JobEvent, ObjectVersion, SourceRef
from c7score.cloud.models.keys import event_key, generated_key, work_key
from c7score.cloud.service import Service
from c7score.pipeline.store import P, PinnedQuestions, T
from c7score.questions.parsing import read_questions
from c7score.snippets.model import Library

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass
class JobStore:
    service: Service
    run_id: str

    @cached_property
    def event(self) -> JobEvent:
        return self.service.archive.event(self.run_id)

    def libraries(self) -> list[Library]:
        return [self._open(source) for source in self.event.sources]

    def given_questions(self) -> list[str] | None:
        given = self.event.questions
        if isinstance(given, ObjectVersion):
            return read_questions(self.service.uploads.read(given), given.key)
        return given

    def saved_questions(self, library: str) -> PinnedQuestions | None:
        return self.service.archive.find(generated_key(library), PinnedQuestions)

    def save_questions(self, library: str, write: Callable[[], PinnedQuestions]) -> PinnedQuestions:
        return self.service.archive.create(generated_key(library), write())

    def pinned(self, name: str, kind: type[P], index: int = 0) -> P | None:
        return self.service.archive.find(self._pin_key(name, index), kind)

    def pin(self, name: str, value: P, index: int = 0) -> P:
        return self.service.archive.create(self._pin_key(name, index), value)

    def save(self, name: str, kind: type[T], value: T) -> None:
        self.service.results.write(work_key(self.run_id, name), _adapter(kind).dump_json(value))

    def load(self, name: str, kind: type[T]) -> T:
        data = self.service.results.read(work_key(self.run_id, name))
        value: T = _adapter(kind).validate_json(data)
        return value

    def _pin_key(self, name: str, index: int) -> str:
        return event_key(self.event.inputs_of or self.run_id, name, index)

    def _open(self, source: SourceRef) -> Library:
        # Imported here, because only ingest needs the readers.
        from c7score.sources.files import read_bytes

        file, name = source.snippets, source.library
        if file is None:
            return Library(name, source="context7")
        if isinstance(file, Inline):
            return read_bytes(self.service.results.read(file.stored_at), name=name, path="snippets")
        return read_bytes(self.service.uploads.read(file), name=name, path=file.key)
