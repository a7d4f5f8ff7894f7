"""A job's snippets and questions. What is fetched or generated is pinned before it is used."""

from dataclasses import dataclass, replace

from c7score.cloud.models.events import (
    Inline,
    JobEvent,
    ObjectVersion,
    PinnedQuestions,
    PinnedRetrievals,
    PinnedTopics,
    SourceRef,
)
from c7score.cloud.service import Service
from c7score.judges.protocol import Author, Judge, Judged
from c7score.metrics.comparison import check_same_product
from c7score.options import Options, default_weights
from c7score.pipeline.inputs import Gathered, describe, gather, search_topics
from c7score.questions.parsing import read_questions
from c7score.results import Usage
from c7score.snippets.model import Subject, subject_name
from c7score.sources.context7 import Context7
from c7score.sources.files import read_bytes


@dataclass(frozen=True)
class Inputs:
    service: Service
    event: JobEvent
    options: Options
    judge: Judge
    context7: Context7

    def gather(self) -> list[Gathered]:
        """One for each library. The first bears the cost of the questions and topics."""
        subjects = [self._open(side) for side in self.event.sides]
        if self.event.rival:
            check_same_product(subjects[0], subjects[1], self.options)
        # By name, so that a comparison gets the same set whichever library comes first.
        questions, on_questions = self._questions(min(subjects, key=subject_name))
        topics, on_topics = self._topics(subjects[0], questions)
        first, *others = (
            self._cases(side, subject, questions, topics) for side, subject in enumerate(subjects)
        )
        return [replace(first, usage=first.usage + on_questions + on_topics), *others]

    def _open(self, side: SourceRef) -> Subject:
        file = side.snippets
        if file is None:
            return side.library
        if isinstance(file, Inline):
            return read_bytes(
                self.service.archive.snippets(file), name=side.library, path="snippets"
            )
        return read_bytes(self.service.uploads.read(file), name=side.library, path=file.key)

    def _questions(self, subject: Subject) -> tuple[list[str], Usage]:
        given, judge, archive = self.event.questions, self.judge, self.service.archive
        if isinstance(given, ObjectVersion):
            return read_questions(self.service.uploads.read(given), given.key), Usage()
        if given or not (self.options.weights.question and isinstance(judge, Author)):
            return given or [], Usage()
        job_id = self.event.job_id

        def write() -> PinnedQuestions:
            made = judge.write_questions(describe(subject, self.context7))
            return PinnedQuestions(
                paid_by=job_id, usage=made.usage, questions=made.questions, grounded=made.grounded
            )

        pin = archive.questions(self.event, lambda: archive.generated(subject_name(subject), write))
        return pin.questions, pin.cost_to(job_id)

    def _topics(self, subject: Subject, questions: list[str]) -> tuple[list[list[str]], Usage]:
        def write() -> PinnedTopics:
            made = search_topics(subject, questions, self.judge, self.options, self.context7)
            return PinnedTopics(paid_by=self.event.job_id, usage=made.usage, topics=made.verdicts)

        worth_pinning = questions and self.options.topics_wanted
        pin = self.service.archive.topics(self.event, write) if worth_pinning else write()
        return pin.topics, pin.cost_to(self.event.job_id)

    def _cases(
        self, side: int, subject: Subject, questions: list[str], topics: list[list[str]]
    ) -> Gathered:
        def search(options: Options) -> Gathered:
            shared = Judged(topics, Usage())
            return gather(subject, questions, self.judge, options, self.context7, topics=shared)

        if not isinstance(subject, str):
            return search(self.options)

        def fetch() -> PinnedRetrievals:
            # A weight of 0 would drop the cases, which a replay under other weights needs.
            found = search(self.options.model_copy(update={"weights": default_weights()}))
            return PinnedRetrievals(
                paid_by=self.event.job_id,
                usage=found.usage,
                library=found.library,
                cases=found.cases,
            )

        pin = self.service.archive.cases(self.event, side, fetch)
        cases = pin.cases if self.options.weights.question else []
        return Gathered(pin.library, cases, pin.cost_to(self.event.job_id))
