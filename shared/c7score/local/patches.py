"""Make the emulators behave as AWS does. This patches internals, so their versions are pinned."""

import os
import threading
import time
from collections import defaultdict
from typing import Any

import boto3
from botocore.config import Config

WORKERS_PER_FUNCTION = 4
SPARE_WORKERS = 6
"""Shared by all functions. Each also has one worker of its own, so that none can starve."""
GROW_AFTER_SECONDS = 1
"""About the cost of a cold start: until then, waiting for a warm worker is faster."""
IDLE_SECONDS = 10
_POLL_SECONDS = 0.25
_REPLY = '"error": str(e), "trace": traceback.format_exc()'
_DIED_WHILE_STARTING = "Worker process exited immediately"
_TIMED_OUT = "Task timed out"


def patch_error_names() -> None:
    """ministack names every error `Runtime.HandlerError`, so no Retry or Catch by name matches."""
    from ministack.core import lambda_runtime
    from ministack.services import lambda_svc

    script = lambda_runtime._PYTHON_WORKER_SCRIPT
    if _REPLY not in script:
        raise RuntimeError("this ministack is not the version that c7score[local] pins")
    lambda_runtime._PYTHON_WORKER_SCRIPT = script.replace(
        _REPLY, f'{_REPLY}, "type": type(e).__name__'
    )

    invoke, execute = lambda_runtime.Worker.invoke, lambda_svc._execute_function_warm
    # `execute` drops the worker's reply, but calls `invoke` on its own thread.
    raised = threading.local()

    def invoke_and_remember(*args: Any, **kwargs: Any) -> Any:
        try:
            reply = invoke(*args, **kwargs)
        except (RuntimeError, BrokenPipeError) as error:
            if isinstance(error, RuntimeError) and not str(error).startswith(_DIED_WHILE_STARTING):
                raise
            # If this were raised, ministack would also kill the function's other workers.
            reply = {"status": "error", "error": str(error)}
        raised.name = _error_name(reply)
        return reply

    def execute_and_rename(*args: Any, **kwargs: Any) -> Any:
        raised.name = None
        outcome = execute(*args, **kwargs)
        if raised.name:
            outcome["body"]["errorType"] = raised.name
        return outcome

    lambda_runtime.Worker.invoke = invoke_and_remember
    lambda_svc._execute_function_warm = execute_and_rename


def _error_name(reply: dict[str, str]) -> str | None:
    if reply["status"] == "ok":
        return None
    if "type" in reply:
        return reply["type"]
    # Any other error is ministack's report of a worker that never answered.
    return "Sandbox.Timedout" if reply["error"].startswith(_TIMED_OUT) else "Runtime.ExitError"


def patch_batch_actions() -> None:
    """AWS authorises an SQS batch call as the single one. ministack asks for a made-up action."""
    from ministack.core import iam_actions

    extract = iam_actions.extract_iam_action

    def extract_as_aws_does(*args: Any, **kwargs: Any) -> Any:
        action = extract(*args, **kwargs)
        return action.removesuffix("Batch") if action and action.startswith("sqs:") else action

    iam_actions.extract_iam_action = extract_as_aws_does


def patch_moto_credentials() -> None:
    """moto calls Lambdas with made-up keys, which ministack refuses when it checks signatures."""
    from moto.stepfunctions.parser.asl.component.state.exec.state_task import lambda_eval_utils

    # The state machine does the retries, and a task may wait any time for a worker.
    config = Config(retries={"total_max_attempts": 1}, read_timeout=None, max_pool_connections=100)
    client = boto3.client("lambda", endpoint_url=os.environ["AWS_ENDPOINT_URL"], config=config)
    vars(lambda_eval_utils)["boto_client_for"] = lambda **_: client


def limit_workers() -> None:
    """Bound ministack's Lambda workers, and stop the spare ones when they are idle.

    ministack starts a process for every concurrent call. Its own limit throttles, which fails a
    job under moto, so here a call waits instead.
    """
    from ministack.core import lambda_runtime as runtime
    from ministack.services import lambda_svc

    released = threading.Condition()
    queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def has_room(key: str, *, may_grow: bool) -> bool:
        with runtime._lock:
            workers = runtime._workers.get(key, [])
            if not workers or any(not worker.in_use for worker in workers):
                return True
            spares = sum(len(pool[1:]) for pool in runtime._workers.values())
            return may_grow and len(workers) < WORKERS_PER_FUNCTION and spares < SPARE_WORKERS

    def acquire(name: str, config: dict[str, Any], code: bytes, qualifier: str = "$LATEST") -> Any:
        # A Lambda that calls another holds a worker meanwhile, so waiting could be a deadlock.
        if lambda_svc._invoke_depth.get() > 1:
            return runtime.acquire_worker(name, config, code, qualifier)
        key = runtime._worker_key(name, config, qualifier)
        grow_at = time.monotonic() + GROW_AFTER_SECONDS
        with released:
            queue = queues[key]
        # Only the call at the head of each function's queue watches the pool.
        with queue, released:
            while not has_room(key, may_grow=time.monotonic() >= grow_at):
                released.wait(_POLL_SECONDS)
            return runtime.acquire_worker(name, config, code, qualifier)

    def release(worker: Any) -> None:
        if worker:
            # ministack would count the time of a long call as idle.
            worker.last_used = time.time()
        with released:
            runtime.release_worker(worker)
            released.notify_all()

    def stop_idle_workers() -> None:
        while True:
            time.sleep(1)
            # It keeps each function's first worker.
            runtime.reap_idle_workers(IDLE_SECONDS)

    lambda_svc.acquire_worker, lambda_svc.release_worker = acquire, release
    threading.Thread(target=stop_idle_workers, daemon=True).start()
