"""Deploy the application and its secrets to ministack, and copy its state machines to moto."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from c7score.errors import InputError, ServiceError
from c7score.judge_table import provider
from c7score.local.application import Application
from c7score.settings import KEY_VARIABLES, Settings
from c7score.sources.loading import load
from c7score.text.decoding import decode

STACK_NAME = "c7score"
DEPLOY_SECONDS = 120
_ARTIFACTS = "c7score-artifacts"


def split_keys(
    environment: Mapping[str, str], parameters: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Return the variables that are not keys, and each secret's text by its parameter's name."""
    if "JudgeSecretArn" not in parameters:
        return dict(environment), {}
    # Imported late, so that the stack can report a missing boto3 first.
    from c7score.cloud.storage.secrets import judge_key_field

    deployed = {
        "C7SCORE_JUDGE": parameters["Judge"],
        "VERTEX_AI": str(bool(parameters["VertexProject"])),
    }
    settings = Settings.from_environment(deployed | dict(environment))
    field = judge_key_field(settings)
    keys = {
        "JudgeSecretArn": getattr(settings, field) if field else None,
        "Context7SecretArn": settings.context7_api_key,
    }
    secrets = {name: key.get_secret_value() for name, key in keys.items() if key}
    if provider(settings.judge).needs_secret and "JudgeSecretArn" not in secrets:
        variable = "GOOGLE_APPLICATION_CREDENTIALS" if settings.vertex_ai else "GEMINI_API_KEY"
        raise InputError(
            f"the {settings.judge} judge needs a key. Pass yours on with --env {variable}."
        )
    if field == "google_credentials" and not secrets["JudgeSecretArn"].startswith("{"):
        path = secrets["JudgeSecretArn"]
        secrets["JudgeSecretArn"] = decode(load(Path(path)), path)
    variables = {name: value for name, value in environment.items() if name not in KEY_VARIABLES}
    return variables, secrets


def deploy(
    application: Application,
    parameters: Mapping[str, str],
    environment: Mapping[str, str],
    secrets: Mapping[str, str],
    client: Callable[[str], Any],
) -> dict[str, str]:
    """Create the stack, and return its outputs under camelCase names."""
    s3, cloudformation = client("s3"), client("cloudformation")
    endpoint = s3.meta.endpoint_url

    def upload(name: str, content: bytes) -> str:
        s3.put_object(Bucket=_ARTIFACTS, Key=name, Body=content)
        return f"s3://{_ARTIFACTS}/{name}"

    values = dict(parameters)
    for parameter, text in secrets.items():
        name = f"c7score/{parameter.removesuffix('Arn')}"
        secret = client("secretsmanager").create_secret(Name=name, SecretString=text)
        values[parameter] = secret["ARN"]
    s3.create_bucket(Bucket=_ARTIFACTS)
    upload("template.json", application.package(upload, environment, endpoint).encode())
    try:
        cloudformation.create_stack(
            StackName=STACK_NAME,
            TemplateURL=f"{endpoint}/{_ARTIFACTS}/template.json",
            Parameters=[{"ParameterKey": k, "ParameterValue": v} for k, v in values.items()],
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
