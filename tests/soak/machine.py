"""Step Functions: runs the real definition, with its retries and limits, in simulated time."""

import json
from collections import Counter
from dataclasses import dataclass

from tests.soak.clock import Signal, Unsupported
from tests.soak.paths import StateError, fill, holds, place, select
from tests.soak.storage import RefusedError

MAX_PAYLOAD_BYTES = 256 * 1024
MAX_HISTORY_EVENTS = 25_000
_FIELDS = {
    "Type", "Comment", "Next", "End", "InputPath", "OutputPath", "ResultPath", "Parameters",
    "ResultSelector", "Retry", "Catch", "Resource", "Branches", "ItemsPath", "ItemSelector",
    "ItemProcessor", "MaxConcurrency", "Choices", "Default", "Result", "Seconds", "SecondsPath",
    "Error", "Cause",
}  # fmt: skip


class AbandonedError(Exception):
    """The execution has ended, or a sibling branch has failed."""


@dataclass
class Execution:
    name: str
    input: str
    status: str = "RUNNING"
    error: str = ""
    cause: str = ""
    events: int = 0

    def end(self, status, error="", cause=""):
        if self.status == "RUNNING":
            self.status, self.error, self.cause = status, error, cause


@dataclass
class Branch:
    """A function that is under way when its branch is abandoned still runs to its end."""

    execution: Execution
    parent: "Branch | None" = None
    failure: StateError | None = None

    def check(self):
        if self.failure or self.execution.status != "RUNNING":
            raise AbandonedError
        if self.parent:
            self.parent.check()

    def record(self, events):
        self.execution.events += events
        if self.execution.events > MAX_HISTORY_EVENTS:
            self.execution.end("FAILED", "States.Runtime", "the history is full")
        self.check()


class StepFunctions:
    def __init__(self, clock, random, definition, run_task):
        """`run_task(function, payload, execution, retries)` returns or raises a StateError."""
        self._clock, self._random = clock, random
        self._definition, self._run_task = definition, run_task
        self.executions = {}
        self.visited = Counter()

    def start_execution(self, request):
        name = request["name"]
        if earlier := self.executions.get(name):
            if (earlier.status, earlier.input) != ("RUNNING", request["input"]):
                raise RefusedError("ExecutionAlreadyExists")
        else:
            self.executions[name] = Execution(name, request["input"])
            self._clock.spawn(self._execute, self.executions[name])
        return {"executionArn": f"{request['stateMachineArn']}:{name}"}

    def describe_execution(self, request):
        if not (found := self.executions.get(request["executionArn"].rpartition(":")[2])):
            raise RefusedError("ExecutionDoesNotExist")
        return {"status": found.status, "error": found.error, "cause": found.cause}

    def _execute(self, execution):
        self._clock.later(self._definition["TimeoutSeconds"], lambda: execution.end("TIMED_OUT"))
        try:
            self._run(self._definition, json.loads(execution.input), Branch(execution))
            execution.end("SUCCEEDED")
        except StateError as error:
            execution.end("FAILED", error.name, error.cause)
        except AbandonedError:
            pass

    def _run(self, machine, data, branch):
        name = machine["StartAt"]
        while name:
            state = machine["States"][name]
            if unknown := state.keys() - _FIELDS:
                raise Unsupported(f"the state {name} uses {', '.join(sorted(unknown))}")
            self.visited[name] += 1
            branch.record(2)
            try:
                name, data = self._step(state, data, branch)
            except StateError as error:
                if not (catcher := _first_match(state.get("Catch", []), error)):
                    raise
                caught = {"Error": error.name, "Cause": error.cause}
                name, data = catcher["Next"], place(catcher.get("ResultPath", "$"), data, caught)
            if len(json.dumps(data)) > MAX_PAYLOAD_BYTES:
                raise StateError("States.DataLimitExceeded")
        return data

    def _step(self, state, data, branch):
        """Return the next state's name, and its input."""
        context = _context(branch)
        given = select(state.get("InputPath", "$"), data)
        if "Parameters" in state:
            given = fill(state["Parameters"], given, context)
        following, output = state.get("Next"), given
        match state["Type"]:
            case "Fail":
                raise StateError(state.get("Error", ""), state.get("Cause", ""))
            case "Choice":
                chosen = (rule["Next"] for rule in state["Choices"] if holds(rule, given))
                if not (following := next(chosen, state.get("Default"))):
                    raise StateError("States.NoChoiceMatched")
            case "Wait":
                path = state.get("SecondsPath")
                self._clock.sleep(select(path, given) if path else state["Seconds"])
            case "Pass":
                output = place(state.get("ResultPath", "$"), data, state.get("Result", given))
            case "Task" | "Parallel" | "Map":
                result = self._retrying(state, given, branch)
                if "ResultSelector" in state:
                    result = fill(state["ResultSelector"], result, context)
                output = place(state.get("ResultPath", "$"), data, result)
        return following, select(state.get("OutputPath", "$"), output)

    def _retrying(self, state, given, branch):
        retriers, retries = state.get("Retry", []), Counter()
        while True:
            branch.record(3)
            try:
                return self._attempt(state, given, branch, retries.total())
            except StateError as error:
                retrier = _first_match(retriers, error)
                if not retrier or retries[id(retrier)] >= retrier.get("MaxAttempts", 3):
                    raise
            growth = retrier.get("BackoffRate", 2) ** retries[id(retrier)]
            wait = retrier.get("IntervalSeconds", 1) * growth
            wait = min(wait, retrier.get("MaxDelaySeconds", wait))
            retries[id(retrier)] += 1
            jitter = self._random.random() if retrier.get("JitterStrategy") == "FULL" else 1
            self._clock.sleep(wait * jitter)

    def _attempt(self, state, given, branch, retries):
        if state["Type"] == "Task":
            function = state["Resource"].strip("${}")
            return self._run_task(function, given, branch.execution, retries)
        if state["Type"] == "Parallel":
            return self._side_by_side([(each, given) for each in state["Branches"]], 0, branch)
        items = select(state.get("ItemsPath", "$"), given)
        if "ItemSelector" in state:
            places = ({"Item": {"Index": at, "Value": item}} for at, item in enumerate(items))
            selector = state["ItemSelector"]
            items = [fill(selector, given, _context(branch) | {"Map": each}) for each in places]
        work = [(state["ItemProcessor"], item) for item in items]
        return self._side_by_side(work, state.get("MaxConcurrency", 0), branch)

    def _side_by_side(self, work, limit, parent):
        branch, changed = Branch(parent.execution, parent), Signal(self._clock)
        left, results, finished = list(enumerate(work)), [None] * len(work), []

        def worker():
            try:
                while left:
                    index, (machine, data) = left.pop(0)
                    results[index] = self._run(machine, data, branch)
            except StateError as error:
                branch.failure = branch.failure or error
            except AbandonedError:
                pass
            finished.append(True)
            changed.notify()

        workers = min(limit or len(work), len(work))
        for _ in range(workers):
            self._clock.spawn(worker)
        changed.wait_for(lambda: branch.failure or len(finished) == workers)
        parent.check()
        if branch.failure:
            raise branch.failure
        return results


def _context(branch):
    execution = branch.execution
    return {"Execution": {"Name": execution.name, "Input": json.loads(execution.input)}}


def _first_match(handlers, error):
    if error.name == "States.Runtime":
        return None
    names = {error.name, "States.ALL", "States.TaskFailed"}
    return next((each for each in handlers if names & set(each["ErrorEquals"])), None)
