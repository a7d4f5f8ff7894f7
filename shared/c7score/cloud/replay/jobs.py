"""Run a stored event again, as a new job that refers to the original."""

from collections.abc import Sequence
from datetime import datetime

from c7score.cloud.intake.dispatch import accept
from c7score.cloud.intake.requests import check_options, overrides, send_to_job_queue
from c7score.cloud.logs import logger
from c7score.cloud.models.events import JobEvent
from c7score.cloud.models.replays import Replay, ReplayRequest
from c7score.cloud.service import Service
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
    # A selection may hold both kinds of job. Those that a prompt does not fit fail, with the cause.
    try:
        check_options(service.settings, options, comparison=True)
    except InputError:
        check_options(service.settings, options, comparison=False)


def replay_jobs(service: Service, replay: Replay, originals: Sequence[str]) -> list[str]:
    """Record and queue a replay of each job, and return the new ids."""
    job_ids = [replay.id_for(original) for original in originals]
    for original, job_id in zip(originals, job_ids, strict=True):
        event = service.archive.event(original)
        accept(service, _new_event(service, event, job_id, replay.asked_at, replay.request.options))
        logger().info("replay recorded", job_id=job_id, replay_of=original)
    send_to_job_queue(service, job_ids)
    # Last, because a failed job with `replayedBy` is not selected again.
    for original, job_id in zip(originals, job_ids, strict=True):
        service.jobs.annotate(original, replayedBy=job_id)
    return job_ids


def _new_event(
    service: Service, original: JobEvent, job_id: str, now: datetime, changes: Options | None
) -> JobEvent:
    options = _merge(original.options, changes or Options())
    return original.model_copy(
        update={
            "job_id": job_id,
            "origin": "replay",
            "requested_at": now,
            "options": options,
            "overridden": overrides(service.settings, options),
            "replay_of": original.job_id,
            "inputs_of": original.inputs_of or original.job_id,
        }
    )


def _merge(original: Options, changes: Options) -> Options:
    # `cache: false` asked for one fresh run. Inherited, it would make new weights cost money.
    return merge_options(original.model_dump(exclude_unset=True, exclude={"cache"}), changes)
