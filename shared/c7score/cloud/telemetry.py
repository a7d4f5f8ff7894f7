"""The service's own CloudWatch metrics, written to the log so that they cost no call."""

from typing import Literal

from aws_lambda_powertools.metrics import MetricUnit, single_metric

from c7score.cloud.logs import logger

NAMESPACE = "c7score"

Counter = Literal[
    "JobsSucceeded", "JobsFailed", "AdmissionPaused", "JobsSwept", "AnnouncementsDelayed"
]


def count(name: Counter, amount: int = 1) -> None:
    """The template sets the `service` dimension to the stack's name, which its alarms watch."""
    with single_metric(
        name=name, unit=MetricUnit.Count, value=amount, namespace=NAMESPACE
    ) as metric:
        if job_id := logger().get_current_keys().get("job_id"):
            metric.add_metadata("job_id", job_id)
