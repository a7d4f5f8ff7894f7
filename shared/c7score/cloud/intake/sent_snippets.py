"""Each library's newest snippets that came by the API, inline or as a staged upload."""

from boto3.dynamodb.conditions import Attr, Key

from c7score.cloud.models.events import Inline, JobEvent, ObjectVersion
from c7score.cloud.models.items import Entry, SentSnippets
from c7score.cloud.models.keys import STAGED, Folder, UploadKey
from c7score.cloud.service import Service
from c7score.cloud.storage.table import ABSENT, ItemKey


def record(service: Service, event: JobEvent) -> None:
    """Save the event's snippets if they are the newest. Safe to repeat, in any order."""
    snippets = of_event(event)
    if snippets is None:
        return
    files = {each: service.uploads.current(UploadKey(each, event.library)) for each in Folder}
    if not isinstance(event.questions, list):
        # A question file that came after the job pinned its questions counts as newer.
        files[Folder.QUESTIONS] = event.questions
    sent = SentSnippets(
        snippets=snippets,
        order=event.snippets_order,
        seen={folder: SentSnippets.sort_key(file) for folder, file in files.items()},
    )
    service.table.put(_key(event.library), sent, when=ABSENT | Attr("order").lt(sent.order))


def find(service: Service, library: str) -> SentSnippets | None:
    return service.table.get(_key(library), SentSnippets)


def newer_than(service: Service, library: str, file: ObjectVersion | None) -> SentSnippets | None:
    """The snippets that came by the API, unless the uploaded `file` came after them."""
    sent = find(service, library) or _from_history(service, library)
    return None if sent and file and sent.precedes(Folder.SNIPPETS, file) else sent


def of_event(event: JobEvent) -> ObjectVersion | Inline | None:
    """The snippets sent with a request. None if it overrides options: it is never the latest."""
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
    snippets, order = of_event(event), event.snippets_order
    if snippets is None:
        return None
    return SentSnippets(snippets=snippets, order=order, seen=dict.fromkeys(Folder, order))


def _key(library: str) -> ItemKey:
    return ItemKey(f"SENT#{library}", "SNIPPETS")
