"""Deploys the application through CloudFormation, and hands its state machines to moto."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from c7score.errors import ServiceError
from c7score.local.application import Application

STACK_NAME = "c7score"
DEPLOY_SECONDS = 120
_ARTIFACTS = "c7score-artifacts"


def deploy(
    application: Application,
    parameters: Mapping[str, str],
    environment: Mapping[str, str],
    client: Callable[[str], Any],
) -> dict[str, str]:
    """Create the stack, and return its outputs under camelCase names."""
    s3, cloudformation = client("s3"), client("cloudformation")
    endpoint = s3.meta.endpoint_url

    def upload(name: str, content: bytes) -> str:
        s3.put_object(Bucket=_ARTIFACTS, Key=name, Body=content)
        return f"s3://{_ARTIFACTS}/{name}"

    s3.create_bucket(Bucket=_ARTIFACTS)
    upload("template.json", application.package(upload, environment, endpoint).encode())
    try:
        cloudformation.create_stack(
            StackName=STACK_NAME,
            TemplateURL=f"{endpoint}/{_ARTIFACTS}/template.json",
            Parameters=[{"ParameterKey": k, "ParameterValue": v} for k, v in parameters.items()],
            Capabilities=["CAPABILITY_NAMED_IAM", "CAPABILITY_AUTO_EXPAND"],
            DisableRollback=True,
        )
    except cloudformation.exceptions.ClientError as error:
        raise ServiceError(f"the emulator refused the template: {error}") from error
    outputs = _created_stack(cloudformation).get("Outputs", [])
    named = ((each["OutputKey"], each["OutputValue"]) for each in outputs)
    return {name[0].lower() + name[1:]: value for name, value in named}


def copy_state_machines(*, source: Any, target: Any) -> None:
    """The same name gives the same ARN, so the Lambdas' settings hold for the copy."""
    for listed in source.list_state_machines()["stateMachines"]:
        machine = source.describe_state_machine(stateMachineArn=listed["stateMachineArn"])
        try:
            target.create_state_machine(
                **{key: machine[key] for key in ("name", "definition", "roleArn", "type")}
            )
        except target.exceptions.ClientError as error:
            raise ServiceError(f"moto refused the machine {machine['name']}: {error}") from error


def _created_stack(cloudformation: Any) -> Any:
    deadline = time.monotonic() + DEPLOY_SECONDS
    while time.monotonic() < deadline:
        (stack,) = cloudformation.describe_stacks(StackName=STACK_NAME)["Stacks"]
        if stack["StackStatus"] == "CREATE_COMPLETE":
            return stack
        if not stack["StackStatus"].endswith("IN_PROGRESS"):
            events = cloudformation.describe_stack_events(StackName=STACK_NAME)["StackEvents"]
            causes = "; ".join(
                f"{event['LogicalResourceId']}: {event.get('ResourceStatusReason')}"
                for event in reversed(events)
                if event["ResourceStatus"].endswith("FAILED")
            )
            raise ServiceError(f"the stack did not deploy: {causes or stack['StackStatus']}")
        time.sleep(0.05)
    raise ServiceError(f"the stack did not deploy in {DEPLOY_SECONDS} s. Try again.")
