"""A large replay: one job that queues the rest, a page for each message on the replay queue.

Each page is stored once and never overwritten, so a message delivered twice adds nothing.
"""

from contextlib import suppress
from datetime import UTC, datetime

from pydantic import ValidationError

from c7score.cloud.logs import logger
from c7score.cloud.models.events import sortable
from c7score.cloud.models.jobs import REPLAY_KIND, Job, Status
from c7score.cloud.models.keys import event_key
from c7score.cloud.models.replays import Bookmark, Page, PageRequest, Replay, ReplaySummary
from c7score.cloud.replay.jobs import redrive, replay_jobs
from c7score.cloud.replay.selection import select
from c7score.cloud.service import Service
from c7score.cloud.storage.queues import Received
from c7score.errors import InputError

JOBS_PER_PAGE = 100
LETTERS_PER_PAGE = 30


def begin(service: Service, replay: Replay) -> None:
    service.archive.create(event_key(replay.replay_id, "replay"), replay)
    job = Job(
        job_id=replay.replay_id,
        kind=REPLAY_KIND,
        origin="replay",
        library="*",
        status=Status.QUEUED,
        requested_at=replay.asked_at,
        updated_at=replay.asked_at,
    )
    service.jobs.record(job)
    _send(service, PageRequest(replay_id=replay.replay_id))


def resume(service: Service, body: str) -> None:
    request = PageRequest.model_validate_json(body)
    job_id = request.replay_id
    with logger().append_context_keys(job_id=job_id):
        replay = service.archive.read(event_key(job_id, "replay"), Replay)
        service.jobs.start(job_id)
        page = _load_or_make_page(service, replay, request.page)
        replay_jobs(service, replay, page.originals)
        service.jobs.annotate(job_id, updatedAt=sortable(datetime.now(UTC)))
        if page.next:
            _send(service, PageRequest(replay_id=job_id, page=request.page + 1))
        else:
            _finish(service, replay, request.page + 1)
        logger().info("replay page done", page=request.page)


def _load_or_make_page(service: Service, replay: Replay, number: int) -> Page:
    key = _page_key(replay, number)
    if stored := service.archive.find(key, Page):
        return stored
    letters: list[Received] = []
    if replay.request.dead_letters:
        while len(letters) < LETTERS_PER_PAGE and (more := service.dead_letter_queue.receive()):
            letters += more
        page = _redrive_all(service, replay, letters)
    else:
        last = service.archive.read(_page_key(replay, number - 1), Page) if number else None
        bookmark = last.next if last and last.next else Bookmark()
        ids, after = select(service.table, replay.request, replay.asked_at, bookmark, JOBS_PER_PAGE)
        page = Page(originals=ids, next=after)
    if not service.archive.create(key, page):
        return service.archive.read(key, Page)
    # Deleted last, once the stored page holds the text of the unreadable ones.
    for letter in letters:
        service.dead_letter_queue.delete(letter)
    return page


def _redrive_all(service: Service, replay: Replay, letters: list[Received]) -> Page:
    job_ids, unreadable = [], []
    for letter in letters:
        with suppress(ValidationError):
            _send(service, PageRequest.model_validate_json(letter.body))
            continue
        try:
            job_ids += redrive(service, replay, letter.body)
        except InputError:
            unreadable.append(letter.body)
    more = len(letters) >= LETTERS_PER_PAGE
    return Page(revived=job_ids, unreadable=unreadable, next=Bookmark() if more else None)


def _finish(service: Service, replay: Replay, count: int) -> None:
    pages = [service.archive.read(_page_key(replay, number), Page) for number in range(count)]
    ids = [each for page in pages for each in (*page.revived, *map(replay.id_for, page.originals))]
    summary = ReplaySummary(
        job_ids=list(dict.fromkeys(ids)),
        unreadable=[body for page in pages for body in page.unreadable],
    )
    key = event_key(replay.replay_id, "summary")
    service.archive.create(key, summary)
    service.jobs.succeed(replay.replay_id, key)


def _send(service: Service, request: PageRequest) -> None:
    service.replay_queue.send([request.model_dump_json()])


def _page_key(replay: Replay, number: int) -> str:
    return event_key(replay.replay_id, f"pages/{number}")
