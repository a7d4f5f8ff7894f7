"""A result in brief, as the history, the list of libraries and announcements show it."""

from collections import Counter
from typing import Any, Self

from pydantic import Field, model_validator

from c7score.cloud.models.events import Timestamp
from c7score.metrics.estimate import ESTIMATING_JUDGE, questions_of
from c7score.model import Model
from c7score.results import Result, Scores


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
    def notes(self) -> list[str]:
        counts = {
            "lost": self.lost_answers,
            "broken": self.broken_answers,
            "changed": self.changed_answers,
            "unjudged": self.unjudged_questions,
        }
        notes = [f"{n} {word}" for word, n in counts.items() if n]
        return ["estimate"] * self.estimated + notes + ["examples unchecked"] * self.unchecked


class Entry(Caveats):
    """A result's numbers, small enough for a table item."""

    library: str
    job_id: str
    rank: str
    scored_at: Timestamp
    average_score: float | None
    scores: Scores
    partial: bool
    overridden: bool
    judge: str
    model: str
    fingerprint: str
    result_key: str

    @model_validator(mode="before")
    @classmethod
    def _mark_older_estimates(cls, item: Any) -> Any:
        """Older items lack `estimated`, and in them the judge scored every question."""
        is_older = isinstance(item, dict) and "estimated" not in item
        if is_older and item.get("judge") == ESTIMATING_JUDGE:
            return item | {"estimated": dict(item.get("scores", {})).get("question") is not None}
        return item
