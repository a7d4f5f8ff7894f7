"""The one place where an error becomes a status and a JSON body."""

import math

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError

from c7score.cloud.logs import logger
from c7score.errors import InputError, QuotaError, ServiceError, ThrottledError, TransientError
from c7score.model import Model

MAX_MESSAGE_CHARACTERS = 2_000


class Problem(Model):
    error: str
    message: str


class MalformedError(InputError):
    """The body is not a JSON object, or a library's name holds a control character."""


class NotFoundError(InputError):
    """There is no such job or route."""


class TooLargeError(InputError):
    """The body should have gone through `/uploads`."""


class IdempotencyError(InputError):
    """The key has been used for another request."""


class DeadlineError(TransientError):
    """The judge gave no answer while the caller could wait."""


_STATUSES: dict[type[Exception], int] = {
    MalformedError: 400,
    NotFoundError: 404,
    TooLargeError: 413,
    InputError: 422,
    ThrottledError: 429,
    QuotaError: 429,
    DeadlineError: 504,
    TransientError: 503,
    ServiceError: 502,
}


def respond(error: Exception) -> Response[str]:
    if isinstance(error, RequestValidationError):
        error = InputError(f"bad request: {_describe(error)}")
    status = next((_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES), 500)
    problem = Problem(error=type(error).__name__, message=str(error)[:MAX_MESSAGE_CHARACTERS])
    if status >= 500:
        logger().error("request failed", exc_info=error)
    if status == 500:
        problem = Problem(error="InternalError", message="the request failed. See the API's log.")
    wait = getattr(error, "retry_after", None)
    headers = {"Retry-After": str(math.ceil(wait))} if wait else {}
    return Response(status, "application/json", problem.model_dump_json(), headers)


def _describe(error: RequestValidationError) -> str:
    causes = []
    for each in error.errors():
        where, *path = each["loc"]
        # Powertools puts the name of the route's parameter before a body's own keys.
        place = ".".join(map(str, path[1:] if where == "body" and path[:1] == ["body"] else path))
        cause = each["msg"].removeprefix("Value error, ")
        if each["type"] == "extra_forbidden":
            causes.append(f"unknown key {place!r}")
        else:
            causes.append(f"{place}: {cause}" if place else cause)
    return "; ".join(causes)
