"""The functions' structured log, with the job's id on each line written for a job."""

import json
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.parser import parse
from aws_lambda_powertools.utilities.typing import LambdaContext

from c7score.cloud.models.states import JobRef
from c7score.model import Model
from c7score.text.masking import mask

J = TypeVar("J", bound=JobRef)
Handler = Callable[[dict[str, Any], LambdaContext], dict[str, Any]]


@cache
def logger() -> Logger:
    # Made on first use, because a Logger reads the environment.
    return Logger(service="c7score", json_serializer=_serialize)


def _serialize(record: dict[str, Any]) -> str:
    """Messages and tracebacks can quote an upload, and so a key in it."""
    return json.dumps(_masked(record), separators=(",", ":"), ensure_ascii=False)


def _masked(value: object) -> object:
    if isinstance(value, dict):
        return {name: _masked(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(each) for each in value]
    return value if value is None or isinstance(value, int | float) else mask(str(value))


def task(model: type[J]) -> Callable[[Callable[[J], Model]], Handler]:
    """Make a state's Lambda handler: parse its input, and log how it ends under the job's id."""

    def decorate(step: Callable[[J], Model]) -> Handler:
        @wraps(step)
        def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
            job = parse(event=event, model=model)
            log = logger()
            log.append_keys(
                function_name=context.function_name, function_request_id=context.aws_request_id
            )
            with log.append_context_keys(job_id=job.job_id):
                try:
                    output = step(job)
                except Exception:
                    log.exception("step failed")
                    raise
                log.info("step done")
            return output.model_dump(mode="json")

        return handler

    return decorate
