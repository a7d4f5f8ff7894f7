"""The answer key for the docs of a git revision."""

import logging
from pathlib import Path

from c7score.answers.key import Answer, AnswerKey, read_answer_key
from c7score.answers.lookup import Lookup
from c7score.baselines.revisions import Revision
from c7score.errors import InputError
from c7score.snippets.model import Library
from c7score.sources.loading import load, shown

_GONE = ("lost", "changed")
_UNREAD = "the old docs are scored with today's answer key, since the old one cannot be read: %s"


def key_at_revision(revision: Revision, path: Path, key: AnswerKey, docs: Library) -> AnswerKey:
    """Today's `key`, with the old entry for each answer that was edited and then pinned again.

    Otherwise pinning a deleted answer as missing would hide the drop. Where the old quote still
    stands in today's `docs`, only the verdict on it has changed, and the new one serves both sides.
    """
    if revision.library is None:
        return key
    old_entries = _read(revision, path).by_question
    then, now = Lookup(revision.library), Lookup(docs)

    def entry(new: Answer) -> Answer:
        old = old_entries.get(new.question)
        if not (old and old.quote and new.is_pinned and old.quote != new.quote):
            return new
        if then.status(old) == "lost" or now.status(old) not in _GONE:
            return new
        # Two judgings of equally good answers differ by chance, which is no drop.
        same_verdict = not new.missing and old.status == new.status
        return old.model_copy(update={"score": new.score}) if same_verdict else old

    return AnswerKey(answers=list(map(entry, key.answers)))


def _read(revision: Revision, path: Path) -> AnswerKey:
    file = revision.file(path)
    try:
        data = load(file) if file else b""
        return read_answer_key(data, f"{shown(path)} at {revision.name}", may_be_empty=True)
    except InputError as error:
        logging.getLogger("c7score").warning(_UNREAD, error)
        return AnswerKey()
