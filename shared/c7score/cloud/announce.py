"""Tells other systems, through EventBridge, that a job has its result."""

from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from c7score.cloud.aws import calling
from c7score.cloud.events import JobEvent
from c7score.cloud.service import Service
from c7score.errors import TransientError
from c7score.model import Model
from c7score.results import Comparison, Result

if TYPE_CHECKING:
    from mypy_boto3_events import EventBridgeClient

SOURCE = "c7score"
_DETAIL_TYPES = {"score": "Score Ready", "comparison": "Comparison Ready"}


class Headline(Model):
    library: str
    average_score: float | None
    partial: bool
    judge: str
    fingerprint: str

    @classmethod
    def of(cls, result: Result) -> "Headline":
        return cls(
            library=result.library,
            average_score=result.average_score,
            partial=result.partial,
            judge=result.method.judge,
            fingerprint=result.method.fingerprint,
        )


class Ready(Model):
    """Enough to route on. An event holds 256 KB at most, so the result itself stays in S3."""

    schema_version: Literal[1] = 1
    job_id: str
    origin: str
    replay_of: str | None
    bucket: str
    key: str
    results: list[Headline]


def score_ready(service: Service, event: JobEvent, outcome: Result | Comparison, key: str) -> None:
    """A retried step announces again, so listeners must tell repeats by `jobId`."""
    if not service.resources.event_bus:
        return
    results = outcome.results if isinstance(outcome, Comparison) else [outcome]
    detail = Ready(
        job_id=event.job_id,
        origin=event.origin,
        replay_of=event.replay_of,
        bucket=service.resources.result_bucket,
        key=key,
        results=[Headline.of(result) for result in results],
    )
    with calling("announce the result"):
        reply = _client(service).put_events(
            Entries=[
                {
                    "EventBusName": service.resources.event_bus,
                    "Source": SOURCE,
                    "DetailType": _DETAIL_TYPES[event.kind],
                    "Detail": detail.model_dump_json(),
                }
            ]
        )
    # EventBridge reports a refused entry inside a 200.
    if reply["FailedEntryCount"]:
        raise TransientError(f"could not announce the result: {reply['Entries'][0]['ErrorCode']}")


@lru_cache(maxsize=1)
def _client(service: Service) -> "EventBridgeClient":
    return service.session.client("events", **service.connection)
