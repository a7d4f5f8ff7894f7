"""Validate an API Gateway event and route it."""

from functools import cache
from typing import Any

from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEvent
from aws_lambda_powertools.utilities.typing import LambdaContext
from pydantic_core import from_json

from c7score.cloud.api import qa, reading, starting, uploading
from c7score.cloud.api.problems import MalformedError, NotFoundError, TooLargeError, respond
from c7score.cloud.logs import logger
from c7score.cloud.models.keys import control_character
from c7score.cloud.service import Service, open_service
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


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    return serve(open_service(), event, context)


def serve(service: Service, event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    try:
        for query in ("queryStringParameters", "multiValueQueryStringParameters"):
            _check_names(event.get(query))
        event = _with_json_body(event)
    except (MalformedError, TooLargeError) as error:
        refusal = respond(error)
        return {"statusCode": refusal.status_code, "headers": refusal.headers, "body": refusal.body}
    app = resolver()
    app.context["service"] = service
    with logger().append_context_keys(function_request_id=context.aws_request_id):
        return app.resolve(event, context)


def _check_names(fields: dict[str, Any] | None) -> None:
    """Refuse control characters in library names before routing, so all routes answer alike."""
    for field in ("library", "libraries"):
        value = (fields or {}).get(field)
        for name in value if isinstance(value, list) else [value]:
            if isinstance(name, str) and (found := control_character(name)):
                raise MalformedError(
                    f"{field}: {name[:100]!r} holds the control character U+{ord(found):04X}. "
                    "Write the name without it."
                )


def _with_json_body(event: dict[str, Any]) -> dict[str, Any]:
    """Every body is JSON, whatever its content type: `curl -d` calls it a form."""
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
    _check_names(data)
    headers = {name.lower(): value for name, value in (event.get("headers") or {}).items()}
    return event | {
        "body": body,
        "isBase64Encoded": False,
        "headers": headers | {"content-type": "application/json"},
        "multiValueHeaders": {},
    }
