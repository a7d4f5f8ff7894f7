"""The API's description, made from its routes."""

import json

from c7score.cloud.api.app import resolver
from c7score.cloud.api.problems import Problem
from c7score.cloud.api.starting import STARTS_JOBS

_SIGV4 = {
    "type": "apiKey",
    "name": "Authorization",
    "in": "header",
    "description": "AWS Signature Version 4, for the service execute-api.",
    "x-amazon-apigateway-authtype": "awsSigv4",
}
_PROBLEM = {
    "description": "An error, with its cause.",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def document() -> str:
    api = json.loads(resolver().get_openapi_json_schema(title="c7score", version="1"))
    api["security"] = [{"sigv4": []}]
    api["components"]["securitySchemes"] = {"sigv4": _SIGV4}
    # Powertools describes its own error body, which `problems` replaces.
    schemas = api["components"]["schemas"]
    for name in ("HTTPValidationError", "ResponseValidationError", "ValidationError"):
        schemas.pop(name, None)
    schemas["Problem"] = Problem.model_json_schema()
    for path in api["paths"].values():
        for operation in path.values():
            answer = operation["responses"]["200"]
            status = "202" if STARTS_JOBS in operation.get("tags", []) else "200"
            operation["responses"] = {status: answer, "4XX": _PROBLEM, "5XX": _PROBLEM}
    return json.dumps(api, indent=2, sort_keys=True) + "\n"
