"""Makes ministack report a handler's exception by its class name, as Lambda does.

Unmended, every exception is `Runtime.HandlerError`, so no Retry or Catch by name matches.
This reaches into ministack, which is why its version is pinned.
"""

import threading
from typing import Any

_REPLY = '"error": str(e), "trace": traceback.format_exc()'


def mend_error_names() -> None:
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
        reply = invoke(*args, **kwargs)
        raised.name = reply.get("type")
        return reply

    def execute_and_rename(*args: Any, **kwargs: Any) -> Any:
        raised.name = None
        outcome = execute(*args, **kwargs)
        if raised.name:
            outcome["body"]["errorType"] = raised.name
        return outcome

    lambda_runtime.Worker.invoke = invoke_and_remember
    lambda_svc._execute_function_warm = execute_and_rename
