"""From API Gateway's event to its answer."""

from functools import cache
from typing import Any

from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEvent
from aws_lambda_powertools.utilities.typing import LambdaContext
from pydantic_core import from_json

from c7score.cloud.api import qa, reading, starting, uploading
from c7score.cloud.api.names import check_names
from c7score.cloud.api.problems import MalformedError, NotFoundError, TooLargeError, respond
from c7score.cloud.logs import logger
from c7score.cloud.service import Service
from c7score.limits import MEGABYTE

# Lambda takes 6 MB, and the body is escaped once more on its way there.
MAX_BODY_BYTES = 4 * MEGABYTE


@cache
def resolver() -> APIGatewayRestResolver:
    app = APIGatewayRestResolver(enable_validation=True)
    for routes in (starting, uploading, reading, qa):
        app.include_router(routes.router)
    app.exception_handler([RequestValidationError, Exception])(respond)

    @app.not_found
    def no_route(_: Exception) -> Response[str]:
        event = app.current_event
        return respond(NotFoundError(f"there is no route {event.http_method} {event.path}."))

    return app


def serve(service: Service, event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    try:
        for query in ("queryStringParameters", "multiValueQueryStringParameters"):
            check_names(event.get(query))
        event = _with_json_body(event)
    except (MalformedError, TooLargeError) as error:
        refusal = respond(error)
        return {"statusCode": refusal.status_code, "headers": refusal.headers, "body": refusal.body}
    app = resolver()
    app.context["service"] = service
    with logger().append_context_keys(function_request_id=context.aws_request_id):
        return app.resolve(event, context)


def _with_json_body(event: dict[str, Any]) -> dict[str, Any]:
    """Every body is JSON, whatever it is labelled: `curl -d` calls it a form."""
    if event["httpMethod"] != "POST":
        return event
    try:
        body = APIGatewayProxyEvent(event).decoded_body or ""
        if len(body.encode()) > MAX_BODY_BYTES:
            raise TooLargeError(
                f"the request is over {MAX_BODY_BYTES // MEGABYTE} MB. "
                "Send large snippets through POST /uploads."
            )
        body = body.removeprefix("\ufeff")
        data = from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise MalformedError(f"the body is not JSON: {error}. Send an object, as UTF-8.") from None
    if not isinstance(data, dict):
        raise MalformedError("the body is JSON, but not an object. Send {...}.")
    check_names(data)
    headers = {name.lower(): value for name, value in (event.get("headers") or {}).items()}
    return event | {
        "body": body,
        "isBase64Encoded": False,
        "headers": headers | {"content-type": "application/json"},
        "multiValueHeaders": {},
    }
