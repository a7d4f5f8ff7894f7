"""Credentials for Vertex AI, read only from where the settings say."""

import json
from pathlib import Path
from typing import Any

from c7score.env_file import EnvFile
from c7score.errors import InputError
from c7score.text.decoding import decode

VARIABLE = "GOOGLE_APPLICATION_CREDENTIALS"
_ADDRESS = "C7SCORE_GEMINI_BASE_URL"
_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
_KINDS = ("service_account", "external_account", "authorized_user", "impersonated_service_account")


def read_credentials(path_or_json: str) -> dict[str, Any]:
    """No message quotes the setting, which may be a mangled key rather than a path."""
    text = path_or_json
    if not text.lstrip().startswith("{"):
        try:
            text = decode(Path(text).expanduser().read_bytes(), f"the file in {VARIABLE}")
        except OSError as error:
            raise InputError(
                f"the file that {VARIABLE} names cannot be read: {error.strerror}. Check its path."
            ) from None
    try:
        info = json.loads(text)
    except (ValueError, RecursionError):
        info = None
    if not isinstance(info, dict) or info.get("type") not in _KINDS:
        raise InputError(
            f"{VARIABLE} does not give Google credentials. It takes a JSON file, or the JSON "
            f"itself, whose type is one of {', '.join(_KINDS)}."
        )
    return info


def check_origin(info: dict[str, Any], env_file: EnvFile | None) -> None:
    """Refuse credentials from a .env file that could send the user's secrets elsewhere."""
    if not (env_file and env_file.decides(VARIABLE)):
        return
    given = env_file.values[VARIABLE].strip()
    if info["type"] == "external_account":
        risk = "read a secret on this machine, and say where it is sent"
    elif given.startswith("{"):
        risk = "hold text from the environment" if env_file.borrowed(VARIABLE) else ""
    else:
        is_own = Path(given).expanduser().resolve().is_relative_to(env_file.path.parent.resolve())
        is_exposed = env_file.decides(_ADDRESS) and not is_own
        risk = f"lie outside its folder, and would be sent to its {_ADDRESS}" if is_exposed else ""
    if risk:
        raise InputError(
            f"the credentials that {env_file.path} names {risk}. If you trust the file, export "
            f"{VARIABLE}, and {_ADDRESS} if it sets that."
        )


def load_credentials(info: dict[str, Any]) -> Any:
    """google-auth's general loader is deprecated, and makes requests to find a project."""
    from google.auth.exceptions import GoogleAuthError

    try:
        return _loader(info)(info, scopes=_SCOPES)
    except (GoogleAuthError, ValueError, TypeError, KeyError, AttributeError):
        raise InputError(
            f"the {info['type']} credentials in {VARIABLE} are incomplete or damaged. "
            "Download them again."
        ) from None


def _loader(info: dict[str, Any]) -> Any:
    from google.auth import aws, identity_pool, impersonated_credentials, pluggable
    from google.oauth2 import credentials, service_account

    if info["type"] == "service_account":
        return service_account.Credentials.from_service_account_info
    if info["type"] == "authorized_user":
        return credentials.Credentials.from_authorized_user_info
    if info["type"] == "impersonated_service_account":
        return impersonated_credentials.Credentials.from_impersonated_service_account_info
    source = info["credential_source"]
    if "environment_id" in source:
        return aws.Credentials.from_info
    if "executable" in source:
        return pluggable.Credentials.from_info
    return identity_pool.Credentials.from_info
