"""Move keys from the Lambdas' variables to Secrets Manager, as in a deployed stack."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from c7score.errors import InputError
from c7score.judge_table import provider
from c7score.settings import KEY_VARIABLES, Settings
from c7score.sources.loading import load
from c7score.text.decoding import decode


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


def store_secrets(client: Any, secrets: Mapping[str, str]) -> dict[str, str]:
    """Create the secrets, and return their ARNs as template parameters."""
    arns = {}
    for parameter, text in secrets.items():
        name = f"c7score/{parameter.removesuffix('Arn')}"
        arns[parameter] = client.create_secret(Name=name, SecretString=text)["ARN"]
    return arns
