import json
import math
from pathlib import Path

import pytest
from botocore.exceptions import ClientError, EndpointConnectionError

from c7score import errors
from c7score.cloud.models.messages import MAX_CAUSE_CHARACTERS, Caught
from c7score.cloud.steps.finish import MAX_WAITS
from c7score.cloud.storage.aws import calling
from c7score.limits import MAX_QUESTIONS
from c7score.options import Options

DEFINITION = Path(__file__).parents[3] / "infra" / "score.asl.json"
HISTORY_LIMIT = 25_000


def refusal(code, status):
    reply = {"Error": {"Code": code}, "ResponseMetadata": {"HTTPStatusCode": status}}
    return ClientError(reply, "PutObject")


@pytest.mark.parametrize(
    ("failure", "translation"),
    [
        (refusal("SlowDown", 503), errors.ThrottledError),
        (refusal("RequestThrottled", 403), errors.ThrottledError),
        (refusal("Throttling", 400), errors.ThrottledError),
        (refusal("InternalError", 500), errors.TransientError),
        (refusal("ConditionalRequestConflict", 409), errors.TransientError),
        (EndpointConnectionError(endpoint_url="http://127.0.0.1"), errors.TransientError),
        (refusal("AccessDenied", 403), errors.ServiceError),
    ],
)
def test_aws_failure_becomes_the_error_that_decides_its_retry(failure, translation):
    with (
        pytest.raises(errors.ServiceError, match="could not write x") as caught,
        calling("write x"),
    ):
        raise failure
    assert caught.type is translation


@pytest.mark.parametrize(
    ("cause", "message"),
    [
        (json.dumps({"errorMessage": "a.txt is empty", "stackTrace": ["..."]}), "a.txt is empty"),
        ("Rate exceeded", "Rate exceeded"),
        ("[1]", "[1]"),
        ("x" * 30_000, "x" * MAX_CAUSE_CHARACTERS),
    ],
    ids=["lambda", "text", "other json", "long"],
)
def test_caught_error_keeps_its_message(cause, message):
    error = Caught.model_validate({"Error": "InputError", "Cause": cause}).explain()
    assert (error.type, error.message) == ("InputError", message)


def tasks(machine):
    for state in machine["States"].values():
        if state["Type"] == "Task":
            yield state
        for inner in (*state.get("Branches", ()), state.get("ItemProcessor")):
            yield from tasks(inner) if inner else ()


def test_every_task_retries_passing_errors_with_jitter_and_no_others():
    states = list(tasks(json.loads(DEFINITION.read_text())))
    passing = {errors.TransientError, *errors.TransientError.__subclasses__()}
    # The API has a subclass of its own, which no step raises.
    passing = {error for error in passing if error.__module__ == errors.__name__}
    # The language has no way to share a Retry block, so its copies are kept alike here.
    assert len({json.dumps(state["Retry"]) for state in states}) == 1
    for state in states:
        names = {name for retry in state["Retry"] for name in retry["ErrorEquals"]}
        ours = {name for name in names if "." not in name}
        assert ours == {error.__name__ for error in passing}
        assert {retry["JitterStrategy"] for retry in state["Retry"]} == {"FULL"}


@pytest.mark.parametrize(
    "death", ["Sandbox.Timedout", "Runtime.ExitError", "Runtime.OutOfMemory", "Lambda.Unknown"]
)
def test_every_task_is_run_again_when_its_function_dies(death):
    for state in tasks(json.loads(DEFINITION.read_text())):
        (retry,) = (each for each in state["Retry"] if death in each["ErrorEquals"])
        assert retry["MaxAttempts"] == 2


def most_events(machine, items, name=None, waits=0):
    """The longest history from a state to the end, with every retry used and every wait taken."""
    state = machine["States"][name or machine["StartAt"]]
    kind = state["Type"]
    if kind == "Wait" and (waits := waits + 1) > MAX_WAITS:
        return 0
    # A try is scheduled, started, and succeeds or fails.
    one_try = 3 if kind == "Task" else 0
    if kind == "Parallel":
        one_try = 2 + sum(most_events(branch, items) for branch in state["Branches"])
    if kind == "Map":
        one_try = 2 + items * (2 + most_events(state["ItemProcessor"], items))
    tries = 1 + sum(retry.get("MaxAttempts", 3) for retry in state.get("Retry", ()))
    exits = [state, *state.get("Catch", ()), *state.get("Choices", ())]
    following = {each[key] for each in exits for key in ("Next", "Default") if key in each}
    known = machine.setdefault("known", {})
    for after in following:
        if (after, waits) not in known:
            known[after, waits] = most_events(machine, items, after, waits)
    return 2 + tries * one_try + max((known[after, waits] for after in following), default=0)


def test_worst_job_stays_within_half_of_the_history_limit():
    batches = math.ceil(MAX_QUESTIONS / Options(questions_per_call=1).questions_per_call)
    worst = 2 + most_events(json.loads(DEFINITION.read_text()), batches)
    print(f"at most {worst:,} events")
    assert batches * 3 * 10 < worst < HISTORY_LIMIT / 2
