"""Keys among the Lambdas' variables go into Secrets Manager, where a deployed stack has them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from c7score.errors import InputError
from c7score.settings import Settings
from c7score.sources.files import load
from c7score.text.decoding import decode

_KEY_VARIABLES = {
    "CONTEXT7_API_KEY",
    "CONTEXT7_API_TOKEN",
    "GEMINI_API_KEY",
    "GEMINI_API_TOKEN",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "OPENAI_API_KEY",
}


def divert_keys(
    environment: Mapping[str, str], parameters: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Return the variables that are not keys, and each secret's text by its parameter's name."""
    if "JudgeSecretArn" not in parameters:
        return dict(environment), {}
    # It needs boto3, whose absence the stack has reported by now.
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
    if settings.judge == "gemini" and "JudgeSecretArn" not in secrets:
        variable = "GOOGLE_APPLICATION_CREDENTIALS" if settings.vertex_ai else "GEMINI_API_KEY"
        raise InputError(f"the gemini judge needs a key. Pass yours on with --env {variable}.")
    if field == "google_credentials" and not secrets["JudgeSecretArn"].startswith("{"):
        path = secrets["JudgeSecretArn"]
        secrets["JudgeSecretArn"] = decode(load(Path(path)), path)
    return {
        name: value for name, value in environment.items() if name not in _KEY_VARIABLES
    }, secrets


def store_secrets(client: Any, secrets: Mapping[str, str]) -> dict[str, str]:
    """Return the template parameters that name them."""
    return {
        name: client.create_secret(Name=f"c7score/{name.removesuffix('Arn')}", SecretString=text)[
            "ARN"
        ]
        for name, text in secrets.items()
    }
