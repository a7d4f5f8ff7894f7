"""The state machine's executions, each named after its job."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from c7score.cloud.aws import calling
from c7score.cloud.states import JobRef

if TYPE_CHECKING:
    from mypy_boto3_stepfunctions import SFNClient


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
