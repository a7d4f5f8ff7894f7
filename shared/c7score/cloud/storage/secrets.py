"""Keys in Secrets Manager. Each step reads them again, so a rotated key applies at once."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from c7score.cloud.storage.aws import calling
from c7score.errors import InputError
from c7score.judge_table import provider
from c7score.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_secretsmanager import SecretsManagerClient


def judge_key_field(settings: Settings) -> str | None:
    """The setting that the judge's secret fills."""
    entry = provider(settings.judge)
    return (entry.vertex_secret if settings.vertex_ai else None) or entry.secret


@dataclass(frozen=True)
class Secrets:
    client: "SecretsManagerClient"
    judge: str
    context7: str

    def for_judge(self, settings: Settings) -> Settings:
        return self._fill(settings, judge_key_field(settings), self.judge)

    def for_context7(self, settings: Settings) -> Settings:
        return self._fill(settings, "context7_api_key", self.context7)

    def _fill(self, settings: Settings, field: str | None, arn: str) -> Settings:
        if not (field and arn):
            return settings
        with calling(f"read the secret {arn}"):
            value = self.client.get_secret_value(SecretId=arn).get("SecretString", "").strip()
        # Credentials that are not JSON would be taken for a path, which an error may quote.
        wants_json = field == "google_credentials"
        if not value or value.startswith("{") != wants_json:
            wanted = "the credentials JSON" if wants_json else "the key alone"
            raise InputError(f"the secret {arn} has the wrong form. Store {wanted}, as plain text.")
        values = settings.model_dump(by_alias=False, exclude_unset=True)
        return Settings.parse(values | {field: value}, f"secret {arn}")
