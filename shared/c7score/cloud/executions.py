"""The state machine's executions, each named after its job."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from c7score.cloud.aws import calling
from c7score.cloud.states import MAX_CAUSE_CHARACTERS, JobRef

if TYPE_CHECKING:
    from mypy_boto3_stepfunctions import SFNClient


class Execution(NamedTuple):
    status: str
    cause: str


@dataclass(frozen=True)
class Executions:
    client: "SFNClient"
    state_machine: str

    def start(self, job_id: str) -> None:
        """Safe to repeat, since Step Functions runs a name only once."""
        with calling(f"start job {job_id}", expected=("ExecutionAlreadyExists",)):
            self.client.start_execution(
                stateMachineArn=self.state_machine,
                name=job_id,
                input=JobRef(job_id=job_id).model_dump_json(),
            )

    def find(self, job_id: str) -> Execution | None:
        arn = f"{self.state_machine.replace(':stateMachine:', ':execution:', 1)}:{job_id}"
        with calling(f"look at job {job_id}", expected=("ExecutionDoesNotExist",)):
            reply = self.client.describe_execution(executionArn=arn)
            cause = ": ".join(filter(None, (reply.get("error"), reply.get("cause"))))
            return Execution(reply["status"], cause[:MAX_CAUSE_CHARACTERS])
        return None
