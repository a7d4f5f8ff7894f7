"""Answer every route of the REST API but `/qa`."""

from c7score.cloud.api.app import handle

handler = handle
