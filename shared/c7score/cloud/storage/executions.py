"""The state machine's executions, whose names start with their job's id."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from c7score.cloud.models.states import JobRef, shorten
from c7score.cloud.storage.aws import calling

if TYPE_CHECKING:
    from mypy_boto3_stepfunctions import SFNClient


class Execution(NamedTuple):
    status: str
    cause: str


@dataclass(frozen=True)
class Executions:
    client: "SFNClient"
    state_machine: str

    def start(self, job_id: str, name: str) -> None:
        """Safe to repeat, since Step Functions runs a name only once."""
        with calling(f"start job {job_id}", expected=("ExecutionAlreadyExists",)):
            self.client.start_execution(
                stateMachineArn=self.state_machine,
                name=name,
                input=JobRef(job_id=job_id).model_dump_json(),
            )

    def find(self, name: str) -> Execution | None:
        arn = f"{self.state_machine.replace(':stateMachine:', ':execution:', 1)}:{name}"
        with calling(f"look at execution {name}", expected=("ExecutionDoesNotExist",)):
            reply = self.client.describe_execution(executionArn=arn)
            cause = ": ".join(filter(None, (reply.get("error"), reply.get("cause"))))
            return Execution(reply["status"], shorten(cause))
        return None
