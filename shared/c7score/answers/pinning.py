"""How an entry of the key changes when it is pinned again, and the record of those changes."""

import logging
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from c7score.answers.key import Answer
from c7score.answers.lookup import Lookup
from c7score.masking import mask
from c7score.model import Model
from c7score.results import FAILED, Usage
from c7score.snippets.model import Snippet

_NOT_PINNED = (
    '"%s" is not pinned: the quote that was chosen for it does not match sound text or code in '
    "%s. Give its entry in the key another `quote`, and pin again. The quote was: %s"
)


class Choice(NamedTuple):
    """A new verdict, and the section that its quote was taken from."""

    answer: Answer
    section: Snippet | None = None


class KeyChange(Model):
    question: str
    old: str = Field(description='Its status before, or "new" if it was not pinned.')
    new: str = Field(description='Its status afterwards, or "new" if it was skipped.')
    old_page: str
    page: str
    old_quote: str
    quote: str = ""
    accepted: str = Field(default="", description="The text of an edit that was taken as it is.")


class PinResult(Model):
    path: Path
    answers: list[Answer] = Field(description="Every entry of the key, in its order.")
    statuses: list[str] = Field(description='One for each entry. "new" if it is not pinned.')
    changes: list[KeyChange]
    packages: list[str] = Field(default_factory=list, description="Those that the key records.")
    old_packages: list[str] = Field(default_factory=list)
    usage: Usage


def refreshed(lookup: Lookup, entry: Answer, accept: bool) -> Answer:
    """What needs no judge: its present page and passage, and with `accept`, its edit."""
    status = lookup.status(entry)
    if status == "changed" and accept:
        return lookup.accepted(entry)
    return (lookup.snapshot(entry) if entry.quote and status == entry.status else None) or entry


def updated(
    lookup: Lookup, old: Answer, choice: Choice | None, queries: list[str], accept: bool
) -> Answer:
    """The entry with its new verdict. Only `accept` gives up an answer that the docs had."""
    status, new = lookup.status(old), choice and choice.answer
    if choice and choice.answer.quote:
        new = lookup.snapshot(choice.answer, choice.section)
        if new is None:
            logging.getLogger("c7score").warning(
                _NOT_PINNED, old.question, choice.answer.page or "the docs", choice.answer.quote
            )
    elif choice is None and accept and status in FAILED:
        new = Answer(question=old.question, page=old.page, missing=True)
    if new is None or (new.missing and old.quote and not accept):
        return old
    queries = new.queries or old.queries or queries
    queries = queries if queries == old.queries else list(map(mask, queries))
    if old.missing and new.missing:
        return old.model_copy(update={"queries": queries})
    # A score or a note may be a person's, so each stays for as long as the verdict does.
    same_verdict = not (old.missing or new.missing) and old.status == new.status
    keeps_note = old.note and (same_verdict or not old.is_pinned)
    keeps_score = status == "changed" or (not old.is_pinned and old.score is not None)
    score = old.score if same_verdict and keeps_score else new.score
    note = old.note if keeps_note else mask(new.note)
    return new.model_copy(update={"queries": queries, "note": note, "score": score})


def change(lookup: Lookup, old: Answer, new: Answer, accept: bool) -> KeyChange:
    today = lookup.result(old).current if accept and old.is_pinned else None
    return KeyChange(
        question=new.question,
        old=lookup.status(old),
        new=lookup.status(new),
        old_page=old.page,
        page=new.page,
        old_quote=old.quote or "",
        quote=new.quote or "",
        accepted=today.text if today else "",
    )
