"""What a new verdict changes in an answer key, and the record of those changes."""

from pathlib import Path
from typing import Self

from pydantic import Field

from c7score.answers.key import Answer
from c7score.model import Model
from c7score.results import Usage


class KeyChange(Model):
    question: str
    old: str = Field(description='Its status before, or "new" if it was not pinned.')
    new: str = Field(description='Its status afterwards, or "new" if it was skipped.')
    old_page: str
    page: str
    old_quote: str
    quote: str = ""
    accepted: str = Field(default="", description="The text of an edit that was taken as it is.")

    @classmethod
    def between(
        cls, old: Answer, new: Answer, old_status: str, new_status: str, accepted: str = ""
    ) -> Self:
        return cls(
            question=new.question,
            old=old_status,
            new=new_status,
            old_page=old.page,
            page=new.page,
            old_quote=old.quote or "",
            quote=new.quote or "",
            accepted=accepted,
        )


class PinResult(Model):
    path: Path
    answers: list[Answer] = Field(description="Every entry of the key, in its order.")
    statuses: list[str] = Field(description='One for each entry. "new" if it is not pinned.')
    changes: list[KeyChange]
    packages: list[str] = Field(default_factory=list, description="Those that the key records.")
    old_packages: list[str] = Field(default_factory=list)
    usage: Usage


def merge(old: Answer, new: Answer, old_status: str) -> Answer:
    """A score or a note may be a person's, so each stays for as long as the verdict does."""
    if old.missing and new.missing:
        return old.model_copy(update={"queries": new.queries})
    kept: dict[str, object] = {}
    same_verdict = not (old.missing or new.missing) and old.status == new.status
    if old.note and (same_verdict or not old.is_pinned):
        kept["note"] = old.note
    if same_verdict and (old_status == "changed" or (not old.is_pinned and old.score is not None)):
        kept["score"] = old.score
    return new.model_copy(update=kept)
