"""Answer every route of the REST API but `/qa`."""

from c7score.cloud.api.app import handler as handler
