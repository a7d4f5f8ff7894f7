"""Settle the jobs that nothing else will, and fill the free slots."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from c7score.cloud.intake.sweep import sweep
from c7score.cloud.service import open_service


def handler(event: dict[str, Any], context: LambdaContext) -> None:
    sweep(open_service())
