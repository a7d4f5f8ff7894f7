"""Translate boto3's errors into c7score's, which the state machine retries by name."""

from collections.abc import Iterator
from contextlib import contextmanager

from botocore.exceptions import BotoCoreError, ClientError, HTTPClientError, IncompleteReadError
from botocore.exceptions import ConnectionError as ConnectionFailure

from c7score.errors import ServiceError, ThrottledError, TransientError

_THROTTLED = {
    "ExecutionLimitExceeded",
    "ProvisionedThroughputExceededException",
    "RequestLimitExceeded",
    "RequestThrottled",
    "SlowDown",
    "Throttling",
    "ThrottlingException",
}
_TRANSIENT = {"ConditionalRequestConflict", "RequestTimeout", "TransactionConflictException"}


@contextmanager
def calling(action: str, *, expected: tuple[str, ...] = ()) -> Iterator[None]:
    """Translate a failed call. An `expected` error code only ends the block."""
    try:
        yield
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code")
        if code in expected:
            return
        message = f"could not {action}: {error}"
        if code in _THROTTLED:
            raise ThrottledError(message) from error
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        if code in _TRANSIENT or status >= 500:
            raise TransientError(message) from error
        raise ServiceError(message) from error
    except (ConnectionFailure, HTTPClientError, IncompleteReadError) as error:
        raise TransientError(f"could not {action}: {error}") from error
    except BotoCoreError as error:
        raise ServiceError(f"could not {action}: {error}") from error
