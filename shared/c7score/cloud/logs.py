"""The functions' structured log, and the CloudWatch metrics that are written to it."""

import json
from functools import cache
from typing import Any, Literal

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import MetricUnit, single_metric

from c7score.masking import mask

Counter = Literal[
    "JobsSucceeded", "JobsFailed", "AdmissionPaused", "JobsSwept", "AnnouncementsDelayed"
]


@cache
def logger() -> Logger:
    # Made on first use, because a Logger reads the environment.
    return Logger(service="c7score", json_serializer=_serialize)


def count(name: Counter) -> None:
    """The template sets the `service` dimension to the stack's name, which its alarms watch."""
    with single_metric(name=name, unit=MetricUnit.Count, value=1, namespace="c7score") as metric:
        if job_id := logger().get_current_keys().get("job_id"):
            metric.add_metadata("job_id", job_id)


def _serialize(record: dict[str, Any]) -> str:
    """Messages and tracebacks can quote an upload, and so a key in it."""
    return json.dumps(_masked(record), separators=(",", ":"), ensure_ascii=False)


def _masked(value: object) -> object:
    if isinstance(value, dict):
        return {name: _masked(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(each) for each in value]
    return value if value is None or isinstance(value, int | float) else mask(str(value))
