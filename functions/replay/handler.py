"""Queue the next page of a large replay."""

from typing import Any

from aws_lambda_powertools.utilities.data_classes import SQSEvent

from c7score.cloud.replay.pages import resume
from c7score.cloud.service import open_service


def handler(event: dict[str, Any], context: object) -> None:
    # A batch is one message, so an error returns only that one to the queue.
    for record in SQSEvent(event).records:
        resume(open_service(), record.body)
