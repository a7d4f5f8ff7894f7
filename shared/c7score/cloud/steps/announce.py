"""Tell other systems, through EventBridge, that a job has its result."""

from typing import Literal

from boto3.dynamodb.conditions import Key

from c7score.cloud.logs import count, logger
from c7score.cloud.models.events import JobEvent
from c7score.cloud.models.scores import Caveats
from c7score.cloud.service import Service
from c7score.cloud.storage.aws import calling
from c7score.cloud.storage.table import ABSENT, ItemKey
from c7score.errors import ServiceError, TransientError
from c7score.model import Model
from c7score.results import Comparison, Result

SOURCE = "c7score"
_DETAIL_TYPES = {"score": "Score Ready", "comparison": "Comparison Ready"}
_UNANNOUNCED = "UNANNOUNCED"
RESENT_PER_SWEEP = 100


class Headline(Caveats):
    library: str
    average_score: float | None
    partial: bool
    judge: str
    fingerprint: str


class Ready(Model):
    """Enough for routing. An event holds 256 KB at most, so the result itself stays in S3."""

    schema_version: Literal[1] = 1
    job_id: str
    origin: str
    replay_of: str | None
    bucket: str
    key: str
    results: list[Headline]


class Announcement(Model):
    """An event as it is sent, and as the table keeps it while EventBridge refuses it."""

    job_id: str
    detail_type: str
    detail: str


def score_ready(service: Service, event: JobEvent, outcome: Result | Comparison, key: str) -> None:
    """A retried step announces again, so listeners must detect duplicates by `jobId`."""
    if not service.resources.event_bus:
        return
    results = outcome.results if isinstance(outcome, Comparison) else [outcome]
    detail = Ready(
        job_id=event.job_id,
        origin=event.origin,
        replay_of=event.replay_of,
        bucket=service.resources.result_bucket,
        key=key,
        results=[
            Headline.model_validate(dict(each) | dict(each.method) | dict(Caveats.of(each)))
            for each in results
        ],
    )
    announcement = Announcement(
        job_id=event.job_id, detail_type=_DETAIL_TYPES[event.kind], detail=detail.model_dump_json()
    )
    if not _send(service, announcement):
        service.table.put(ItemKey(_UNANNOUNCED, event.job_id), announcement, when=ABSENT)


def resend(service: Service) -> None:
    """Send the events that were kept, until EventBridge refuses one."""
    kept, _ = service.table.query(Key("pk").eq(_UNANNOUNCED), Announcement, limit=RESENT_PER_SWEEP)
    for announcement in kept:
        if not _send(service, announcement):
            return
        service.table.delete(ItemKey(_UNANNOUNCED, announcement.job_id))


def _send(service: Service, announcement: Announcement) -> bool:
    try:
        with calling("announce the result"):
            reply = service.event_bridge.put_events(
                Entries=[
                    {
                        "EventBusName": service.resources.event_bus,
                        "Source": SOURCE,
                        "DetailType": announcement.detail_type,
                        "Detail": announcement.detail,
                    }
                ]
            )
        # EventBridge reports a refused entry inside a 200.
        if reply["FailedEntryCount"]:
            code = reply["Entries"][0]["ErrorCode"]
            raise TransientError(f"could not announce the result: {code}")
    except ServiceError:
        logger().warning("announcement delayed", job_id=announcement.job_id, exc_info=True)
        count("AnnouncementsDelayed")
        return False
    return True
