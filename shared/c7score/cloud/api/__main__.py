"""Print the OpenAPI file: `python -m c7score.cloud.api > infra/openapi.json`."""

from c7score.cloud.api.openapi import document

print(document(), end="")
