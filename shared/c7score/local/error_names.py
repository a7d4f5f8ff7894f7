"""Makes ministack name errors as Lambda does: an exception by its class, a crash as an exit.

Unpatched, both are `Runtime.HandlerError`, so no Retry or Catch by name matches.
This reaches into ministack, which is why its version is pinned.
"""

import threading
from typing import Any

_REPLY = '"error": str(e), "trace": traceback.format_exc()'
_DIED_WHILE_STARTING = "Worker process exited immediately"
_TIMED_OUT = "Task timed out"


def patch_error_names() -> None:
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
