"""Answer every route of the REST API but `/qa`."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from c7score.cloud.api.app import serve
from c7score.cloud.service import open_service


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    return serve(open_service(), event, context)
