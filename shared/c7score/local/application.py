"""Find the SAM application, and package it as `sam package` would."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from c7score.errors import InputError

Upload = Callable[[str, bytes], str]
"""Stores bytes under a name, and returns their s3:// address."""

_API_HOST = re.compile(r"https://(\$\{\w+\})\.execute-api\.[^/\"]+")


def bundled_template() -> Path:
    """A wheel includes the template. An editable install uses the one in its checkout."""
    package = Path(__file__).resolve().parents[1]
    for folder in (package / "_app", package.parents[1]):
        if (folder / "template.yaml").is_file():
            return folder / "template.yaml"
    raise InputError(f"{package} lacks template.yaml. Install c7score again.")


class Application:
    def __init__(self, template: Path) -> None:
        self._template = template
        self._declared: dict[str, Any] = _load(template).get("Parameters", {})

    def resolve(self, parameters: Mapping[str, str]) -> dict[str, str]:
        """Every parameter's value, with the template's defaults filled in."""
        for name, value in parameters.items():
            if name not in self._declared:
                known = ", ".join(self._declared) or "none"
                raise InputError(f"the template has no parameter {name!r}. It has: {known}.")
            allowed = [str(choice) for choice in self._declared[name].get("AllowedValues", [])]
            if allowed and value not in allowed:
                raise InputError(
                    f"parameter {name} cannot be {value!r}. Choose from: {', '.join(allowed)}."
                )
        defaults = {
            name: str(spec["Default"]) for name, spec in self._declared.items() if "Default" in spec
        }
        return defaults | dict(parameters)

    def package(self, upload: Upload, environment: Mapping[str, str], endpoint: str) -> str:
        """The template as JSON, with its local paths uploaded and `environment` on each Lambda."""
        template, root = _load(self._template), self._template.parent
        # Loopback has no TLS, so a policy that only demands it would refuse every request.
        template["Resources"] = {
            name: each for name, each in template["Resources"].items() if not _requires_tls(each)
        }
        for name, resource in template["Resources"].items():
            properties = resource.get("Properties", {})
            if resource["Type"] == "AWS::Serverless::Function":
                variables = properties.setdefault("Environment", {}).setdefault("Variables", {})
                variables.update(environment)
            if "CodeUri" in properties:
                properties["CodeUri"] = upload(f"{name}.zip", _zip(root / properties["CodeUri"]))
            if "ContentUri" in properties:
                # Layers stay empty: the Lambdas import from this interpreter's packages.
                properties["ContentUri"] = upload(f"{name}.zip", _zip(None))
            if "DefinitionUri" in properties:
                definition = _as_json(_load(root / properties["DefinitionUri"]))
                properties["DefinitionUri"] = upload(f"{name}.json", definition.encode())
        # The template's API address names a host at the real AWS.
        return _API_HOST.sub(rf"{endpoint}/_aws/execute-api/\1", _as_json(template))


def _requires_tls(resource: Any) -> bool:
    return resource["Type"] == "AWS::S3::BucketPolicy" and all(
        statement.get("Condition") == {"Bool": {"aws:SecureTransport": "false"}}
        for statement in resource["Properties"]["PolicyDocument"]["Statement"]
    )


def _load(path: Path) -> Any:
    from samtranslator.yaml_helper import yaml_parse

    text = path.read_text(encoding="utf-8")
    return json.loads(text) if path.suffix == ".json" else yaml_parse(text)


def _as_json(document: object) -> str:
    # YAML reads an unquoted version such as 2012-10-17 as a date.
    return json.dumps(document, default=str)


def _zip(folder: Path | None) -> bytes:
    if folder and not folder.is_dir():
        raise InputError(f"the template names {folder}, which is not a folder. Fix its CodeUri.")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", strict_timestamps=False) as archive:
        if folder:
            for path in sorted(folder.rglob("*")):
                if "__pycache__" not in path.parts:
                    archive.write(path, path.relative_to(folder))
    return buffer.getvalue()
