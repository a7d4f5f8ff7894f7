"""Lambda: calls the handlers that the template names."""

import json
import runpy
import traceback
from dataclasses import dataclass
from types import SimpleNamespace

from greenlet import getcurrent

from c7score import C7ScoreError
from tests.soak.clock import Unsupported
from tests.soak.paths import StateError
from tests.soak.template import ROOT


class Killed(BaseException):
    """The function's process is gone, so its own code cannot catch this."""


@dataclass
class Invocation:
    deadline: float
    faults: bool
    """Whether its calls may meet random faults."""
    cut_off: bool = False
    """Every call to AWS fails."""
    death: str | None = None

    def check(self, now):
        if now > self.deadline:
            self.death = self.death or "Sandbox.Timedout"
        if self.death:
            raise Killed


class Functions:
    def __init__(self, clock, template):
        self._clock = clock
        self.declared = {
            name: template.function_defaults | properties
            for name, properties in template.resources("AWS::Serverless::Function").items()
        }
        self._handlers = {
            name: runpy.run_path(str(ROOT / each["CodeUri"] / "handler.py"))["handler"]
            for name, each in self.declared.items()
        }
        self.bugs = []
        """Exceptions that are not c7score's own."""

    def triggers(self, kind):
        """Each event source of a type, with its function's name."""
        for name, function in self.declared.items():
            for event in function.get("Events", {}).values():
                if event["Type"] == kind:
                    yield name, event["Properties"]

    def invoke(self, name, event, *, faults=True, cut_off=False):
        if name not in self._handlers:
            raise Unsupported(f"the resource {name} is not a function of the template")
        deadline = self._clock.now + self.declared[name]["Timeout"]
        invocation = getcurrent().invocation = Invocation(deadline, faults, cut_off)
        context = SimpleNamespace(
            function_name=name,
            aws_request_id="soak",
            get_remaining_time_in_millis=lambda: int((deadline - self._clock.now) * 1000),
        )
        try:
            return json.loads(json.dumps(self._handlers[name](event, context)))
        except Killed:
            raise StateError(invocation.death) from None
        except Exception as error:
            if not isinstance(error, C7ScoreError):
                self.bugs.append(f"{name} raised {traceback.format_exc(limit=-3)}")
            cause = {"errorType": type(error).__name__, "errorMessage": str(error)}
            raise StateError(cause["errorType"], json.dumps(cause)) from error
        finally:
            getcurrent().invocation = None
