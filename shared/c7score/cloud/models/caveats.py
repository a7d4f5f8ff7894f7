"""What a reader of a score must know, where the questions behind it are not shown."""

from collections import Counter
from typing import Self

from pydantic import Field

from c7score.metrics.estimate import questions_of
from c7score.model import Model
from c7score.results import Result


class Caveats(Model):
    lost_answers: int = Field(default=0, description="Pinned answers that left the docs.")
    broken_answers: int = Field(default=0, description="Pinned answers that misuse the API.")
    changed_answers: int = Field(default=0, description="Pinned answers that were edited.")
    unjudged_questions: int = Field(default=0, description="Questions that have no verdict.")
    unchecked: bool = Field(default=False, description="The result has `obstacles`.")
    estimated: bool = Field(default=False, description="The embedded judge scored a question.")

    @classmethod
    def of(cls, result: Result) -> Self:
        statuses = Counter(each.status for each in questions_of(result))
        return cls(
            lost_answers=statuses["lost"],
            broken_answers=statuses["broken"],
            changed_answers=statuses["changed"],
            unjudged_questions=statuses["unjudged"],
            unchecked=bool(result.obstacles),
            estimated="estimated" in statuses,
        )

    @property
    def lacks_verdicts(self) -> bool:
        return self.estimated or bool(self.unjudged_questions)

    @property
    def notes(self) -> list[str]:
        counts = {
            "lost": self.lost_answers,
            "broken": self.broken_answers,
            "changed": self.changed_answers,
            "unjudged": self.unjudged_questions,
        }
        notes = [f"{n} {word}" for word, n in counts.items() if n]
        return ["estimate"] * self.estimated + notes + ["examples unchecked"] * self.unchecked
