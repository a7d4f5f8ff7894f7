"""Remember the newest snippets and questions that came by the API, for uploads to rescore."""

from boto3.dynamodb.conditions import Attr

from c7score.cloud.models.events import Inline, JobEvent, ObjectVersion
from c7score.cloud.models.items import SentQuestions, SentSnippets
from c7score.cloud.models.keys import STAGED, Folder
from c7score.cloud.service import Service
from c7score.cloud.storage.listing import history_of
from c7score.cloud.storage.table import ABSENT, ItemKey

_SNIPPETS, _QUESTIONS = "SNIPPETS", "QUESTIONS"


def record_sent(service: Service, event: JobEvent) -> None:
    """Save what came with a request, if it is the newest. Safe to repeat, in any order."""
    if can_be_rescored(event) and isinstance(event.questions, list):
        _keep_newest(
            service,
            event.library,
            _QUESTIONS,
            SentQuestions(job_id=event.job_id, order=event.order),
        )
    snippets = sent_with(event)
    if snippets is None:
        return
    # A file that came after the job pinned its own counts as newer.
    files = {
        Folder.SNIPPETS: service.uploads.current(Folder.SNIPPETS, event.library),
        Folder.QUESTIONS: service.uploads.current(Folder.QUESTIONS, event.library)
        if isinstance(event.questions, list)
        else event.questions,
    }
    seen = {each: SentSnippets.sort_key(file) for each, file in (files | event.attachments).items()}
    sent = SentSnippets(snippets=snippets, order=event.snippets_order, seen=seen)
    _keep_newest(service, event.library, _SNIPPETS, sent)


def can_be_rescored(event: JobEvent) -> bool:
    """Whether it is a request that may become the latest, and whose snippets the service holds."""
    competes = event.origin == "api" and event.kind == "score" and not event.overridden
    return competes and event.snippets is not None


def sent_with(event: JobEvent) -> ObjectVersion | Inline | None:
    """The snippets sent with a request, inline or as a staged upload."""
    file = event.snippets
    by_api = isinstance(file, Inline) or (file is not None and file.key.startswith(f"{STAGED}/"))
    return file if by_api and can_be_rescored(event) else None


def sent_after(service: Service, library: str, file: ObjectVersion | None) -> SentSnippets | None:
    """The snippets that came by the API, unless the uploaded `file` came after them."""
    sent = service.table.get(_key(library, _SNIPPETS), SentSnippets)
    sent = sent or _snippets_from_history(service, library)
    return None if sent and file and sent.precedes(Folder.SNIPPETS, file) else sent


def snippets_order(service: Service, library: str, file: ObjectVersion) -> str:
    sent = service.table.get(_key(library, _SNIPPETS), SentSnippets)
    return sent.order_of(Folder.SNIPPETS, file) if sent else file.order


def last_with_questions(service: Service, library: str) -> JobEvent | None:
    """Of the jobs whose questions came by the API, the last in the order for latest."""
    sent = service.table.get(_key(library, _QUESTIONS), SentQuestions)
    event = service.archive.event(sent.job_id) if sent else _newest_scored(service, library)
    return event if event and isinstance(event.questions, list) else None


def _snippets_from_history(service: Service, library: str) -> SentSnippets | None:
    event = _newest_scored(service, library)
    # A replay keeps its original's snippets and order.
    snippets = event and sent_with(event.model_copy(update={"origin": "api"}))
    if event is None or snippets is None:
        return None
    seen = dict.fromkeys((Folder.SNIPPETS, Folder.QUESTIONS), event.snippets_order)
    seen |= {folder: SentSnippets.sort_key(file) for folder, file in event.attachments.items()}
    return SentSnippets(snippets=snippets, order=event.snippets_order, seen=seen)


def _newest_scored(service: Service, library: str) -> JobEvent | None:
    """A table from an earlier release has the scores of what was sent, but no item for it."""
    entries, _ = history_of(library).page(service.table, None, 25)
    newest = next((entry for entry in entries if not entry.overridden), None)
    return service.archive.event(newest.job_id) if newest else None


def _keep_newest(
    service: Service, library: str, part: str, item: SentSnippets | SentQuestions
) -> None:
    service.table.put(_key(library, part), item, when=ABSENT | Attr("order").lt(item.order))


def _key(library: str, part: str) -> ItemKey:
    return ItemKey(f"SENT#{library}", part)
