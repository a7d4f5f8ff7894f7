"""Record each request on the queue as a job, and start its execution."""

from typing import Any

from aws_lambda_powertools.utilities import batch
from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from c7score.cloud.intake.dispatch import dispatch
from c7score.cloud.logs import logger
from c7score.cloud.service import open_service


def handle_record(record: SQSRecord) -> None:
    try:
        dispatch(open_service(), record.body)
    except Exception:
        logger().exception("message not handled", message_id=record.message_id)
        raise


def handler(event: dict[str, Any], context: LambdaContext) -> PartialItemFailureResponse:
    processor = batch.BatchProcessor(batch.EventType.SQS, raise_on_entire_batch_failure=False)
    return batch.process_partial_response(event, handle_record, processor, context)
