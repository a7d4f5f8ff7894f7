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
    estimated: bool = Field(default=False, description="The embedded judge scored a question.")

    @classmethod
    def of(cls, result: Result) -> Self:
        statuses = Counter(each.status for each in questions_of(result))
        return cls(
            lost_answers=statuses["lost"],
            broken_answers=statuses["broken"],
            estimated="estimated" in statuses,
        )

    @property
    def notes(self) -> list[str]:
        counts = {"lost": self.lost_answers, "broken": self.broken_answers}
        return ["estimate"] * self.estimated + [f"{n} {word}" for word, n in counts.items() if n]
