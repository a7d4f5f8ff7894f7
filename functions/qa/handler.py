"""Answer `POST /qa`, apart from the other routes because it needs the judge."""

from c7score.cloud.api.app import handler as handler
