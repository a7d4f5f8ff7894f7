"""Replay a stored event as a new job, or run the jobs of a dead letter."""

from collections.abc import Sequence

from c7score.cloud.intake.dispatch import accept
from c7score.cloud.intake.pairing import pair
from c7score.cloud.intake.requests import check_options, overrides
from c7score.cloud.logs import logger
from c7score.cloud.models.jobs import Status
from c7score.cloud.models.messages import JobQueued, queued, read_message
from c7score.cloud.models.replays import Replay, ReplayRequest
from c7score.cloud.service import Service
from c7score.cloud.storage.uploads import UnlistedError
from c7score.errors import InputError
from c7score.options import Options, merge_options


def check_replay(service: Service, request: ReplayRequest) -> None:
    options = request.options or Options()
    if options.topic_count or options.prompts.search_topics:
        raise InputError(
            "a replay keeps the original's search topics, so it takes neither topicCount nor "
            "prompts.searchTopics. Send those to POST /scores."
        )
    if request.job_id:
        original = service.archive.event(request.job_id)
        merged = _merge(original.options, options)
        check_options(service.settings, merged, comparison=original.rival is not None)
        return
    # A selection may hold both kinds of job. A job that a prompt does not fit fails later.
    try:
        check_options(service.settings, options, comparison=True)
    except InputError:
        check_options(service.settings, options, comparison=False)


def replay_jobs(service: Service, replay: Replay, originals: Sequence[str]) -> list[str]:
    """Record and queue a replay of each job, and return the new ids."""
    job_ids = [replay.id_for(original) for original in originals]
    for original, job_id in zip(originals, job_ids, strict=True):
        event = service.archive.event(original)
        options = _merge(event.options, replay.request.options or Options())
        changes = {
            "job_id": job_id,
            "origin": "replay",
            "requested_at": replay.asked_at,
            "options": options,
            "overridden": overrides(service.settings, options),
            "replay_of": event.job_id,
            "inputs_of": event.inputs_of or event.job_id,
        }
        accept(service, event.model_copy(update=changes))
        logger().info("replay recorded", job_id=job_id, replay_of=original)
    service.queue.send(queued(job_ids))
    # Last, because a failed job with `replayedBy` is not selected again.
    for original, job_id in zip(originals, job_ids, strict=True):
        service.jobs.annotate(original, replayedBy=job_id)
    return job_ids


def redrive(service: Service, replay: Replay, body: str) -> list[str]:
    """Return the jobs that now run for this message. `InputError` if it is unreadable."""
    job_ids = []
    for message in read_message(body):
        if isinstance(message, JobQueued):
            job_ids += _restart(service, replay, message.job_id)
            continue
        try:
            event = pair(service, message)
        except UnlistedError:
            continue
        if event:
            event = accept(service, service.uploads.first_pairing(message, event))
            job_ids += _restart(service, replay, event.job_id)
    return job_ids


def _restart(service: Service, replay: Replay, job_id: str) -> list[str]:
    job = service.jobs.get(job_id)
    if job is None or not job.has_execution:
        raise InputError(f"job {job_id} is not a score or a comparison in the table.")
    # A job that never started keeps its id, whatever the options: it may be a library's latest.
    waiting = [job_id] if job.status is Status.QUEUED else []
    service.queue.send(queued(waiting))
    needs_replay = job.status is Status.FAILED or replay.request.options is not None
    return waiting + replay_jobs(service, replay, [job_id] if needs_replay else [])


def _merge(original: Options, changes: Options) -> Options:
    # `cache: false` is not inherited, or a replay with new weights would call the judge again.
    return merge_options(original.model_dump(exclude_unset=True, exclude={"cache"}), changes)
