"""Each library's newest snippets that came by the API, inline or as a staged upload."""

from boto3.dynamodb.conditions import Attr, Key
from pydantic import Field

from c7score.cloud.models.events import Inline, JobEvent, ObjectVersion
from c7score.cloud.models.keys import STAGED, Folder, UploadKey
from c7score.cloud.service import Service
from c7score.cloud.storage.scoreboard import Entry
from c7score.cloud.storage.table import ABSENT, ItemKey
from c7score.model import Model


class SentSnippets(Model):
    """S3 rounds its times down, so only the files seen at the request tell which came after it."""

    snippets: ObjectVersion | Inline
    order: str
    seen: dict[Folder, str] = Field(description="The library's files at the time of the request.")

    def precedes(self, folder: Folder, file: ObjectVersion) -> bool:
        return file.order > self.order or _mark(file) > self.seen[folder]

    def order_of(self, folder: Folder, file: ObjectVersion) -> str:
        """The file's order, moved behind the request's if it came later in the same second."""
        hidden = file.order <= self.order and self.precedes(folder, file)
        return f"{self.order}.{file.order}" if hidden else file.order


def remember(service: Service, event: JobEvent) -> None:
    """Safe to repeat, and in any order."""
    snippets = sent_with(event)
    if snippets is None:
        return
    files = {each: service.uploads.current(UploadKey(each, event.library)) for each in Folder}
    if not isinstance(event.questions, list):
        # A question file that came after the job pinned its own is new to these snippets.
        files[Folder.QUESTIONS] = event.questions
    sent = SentSnippets(
        snippets=snippets,
        order=event.snippets_order,
        seen={folder: _mark(file) if file else "" for folder, file in files.items()},
    )
    service.table.put(_key(event.library), sent, when=ABSENT | Attr("order").lt(sent.order))


def remembered(service: Service, library: str) -> SentSnippets | None:
    return service.table.get(_key(library), SentSnippets)


def newer_than(service: Service, library: str, file: ObjectVersion | None) -> SentSnippets | None:
    """The snippets that came by the API, unless the uploaded `file` came after them."""
    sent = remembered(service, library) or _from_history(service, library)
    return None if sent and file and sent.precedes(Folder.SNIPPETS, file) else sent


def sent_with(event: JobEvent) -> ObjectVersion | Inline | None:
    """A job with options of its own is a trial, and its snippets must not become the latest."""
    file = event.snippets
    by_api = isinstance(file, Inline) or (file is not None and file.key.startswith(f"{STAGED}/"))
    return file if by_api and event.origin == "api" and not event.overridden else None


def _from_history(service: Service, library: str) -> SentSnippets | None:
    """A table from an earlier release has the scores of sent snippets, but no item for them."""
    where = Key("pk").eq(f"LIBRARY#{library}")
    entries, _ = service.table.query(where, Entry, limit=25, descending=True)
    newest = next((entry for entry in entries if not entry.overridden), None)
    if newest is None:
        return None
    # A replay keeps its original's snippets and order.
    event = service.archive.event(newest.job_id).model_copy(update={"origin": "api"})
    snippets, order = sent_with(event), event.snippets_order
    if snippets is None:
        return None
    return SentSnippets(snippets=snippets, order=order, seen=dict.fromkeys(Folder, order))


def _mark(file: ObjectVersion) -> str:
    return f"{file.order}#{file.key}"


def _key(library: str) -> ItemKey:
    return ItemKey(f"SENT#{library}", "SNIPPETS")
