"""The store of events and their inputs, where the first write of each file stands."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from c7score.cloud.models.events import (
    Inline,
    JobEvent,
    Pin,
    PinnedQuestions,
    PinnedRetrievals,
    PinnedTopics,
    Verdicts,
)
from c7score.cloud.models.keys import event_key, generated_key, inline_key
from c7score.cloud.storage.bucket import Bucket
from c7score.model import digest

P = TypeVar("P", bound=Pin)


@dataclass(frozen=True)
class Archive:
    bucket: Bucket

    def record(self, event: JobEvent) -> JobEvent:
        """Return the stored event, which is an earlier one if this job was requested before."""
        created = self.bucket.create(event_key(event.job_id, "request"), event.model_dump_json())
        return event if created else self.event(event.job_id)

    def event(self, job_id: str) -> JobEvent:
        return JobEvent.model_validate_json(self.bucket.read(event_key(job_id, "request")))

    def record_snippets(self, job_id: str, text: str) -> Inline:
        # Named by content, so that two requests under one id never get each other's snippets.
        key = inline_key(job_id, digest(text))
        self.bucket.create(key, text.encode())
        return Inline(stored_at=key)

    def snippets(self, inline: Inline) -> bytes:
        return self.bucket.read(inline.stored_at)

    def generated(self, library: str, write: Callable[[], PinnedQuestions]) -> PinnedQuestions:
        """One set for all of a library's jobs, so that their scores are comparable."""
        return self._once(generated_key(library), PinnedQuestions, write)

    def questions(self, event: JobEvent, choose: Callable[[], PinnedQuestions]) -> PinnedQuestions:
        key = event_key(event.inputs_of or event.job_id, "questions")
        return self._once(key, PinnedQuestions, choose)

    def topics(self, event: JobEvent, write: Callable[[], PinnedTopics]) -> PinnedTopics:
        return self._once(event_key(event.inputs_of or event.job_id, "topics"), PinnedTopics, write)

    def cases(
        self, event: JobEvent, side: int, fetch: Callable[[], PinnedRetrievals]
    ) -> PinnedRetrievals:
        key = event_key(event.inputs_of or event.job_id, "cases", side)
        return self._once(key, PinnedRetrievals, fetch)

    def record_verdicts(self, job_id: str, verdicts: Verdicts, side: int) -> None:
        self.bucket.create(event_key(job_id, "verdicts", side), verdicts.model_dump_json())

    def _once(self, key: str, model: type[P], make: Callable[[], P]) -> P:
        stored = self.bucket.find(key)
        if stored is None:
            made = make()
            if self.bucket.create(key, made.model_dump_json()):
                return made
            stored = self.bucket.read(key)
        return model.model_validate_json(stored)
