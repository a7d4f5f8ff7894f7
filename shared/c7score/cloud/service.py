"""A deployed stack's resources, wired to their adapters. Each client opens on first use."""

from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import boto3
from botocore.config import Config
from pydantic_settings import BaseSettings, SettingsConfigDict

from c7score.cloud.storage.bucket import Archive, Bucket
from c7score.cloud.storage.executions import Executions
from c7score.cloud.storage.jobs import Jobs
from c7score.cloud.storage.queues import Queue
from c7score.cloud.storage.scoreboard import Scoreboard
from c7score.cloud.storage.secrets import Secrets
from c7score.cloud.storage.slots import Slots
from c7score.cloud.storage.table import Table
from c7score.cloud.storage.uploads import Uploads
from c7score.cloud.storage.verdicts import VerdictCache
from c7score.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_events import EventBridgeClient
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_sqs import SQSClient


class Resources(BaseSettings):
    """The names that `template.yaml` gives to the functions."""

    model_config = SettingsConfigDict(env_prefix="C7SCORE_")

    upload_bucket: str
    result_bucket: str
    table: str
    verdict_table: str
    judge_secret: str = ""
    context7_secret: str = ""
    queue: str = ""
    waiting_queue: str = ""
    replay_queue: str = ""
    dead_letter_queue: str = ""
    event_bus: str = ""
    max_running_jobs: int = 4
    upload_delay_seconds: int = 0
    # The machine's own functions cannot be told its name: the template would be circular.
    state_machine: str = ""


class Service:
    def __init__(
        self,
        resources: Resources,
        settings: Settings,
        session: boto3.Session,
        endpoint_url: str | None = None,
    ) -> None:
        self.resources = resources
        self.settings = settings
        self.session = session
        self._endpoint = endpoint_url
        self._config = Config(retries={"mode": "standard"}, connect_timeout=5)
        self._connection: dict[str, Any] = {"endpoint_url": endpoint_url, "config": self._config}

    @cached_property
    def uploads(self) -> Uploads:
        return Uploads(self.s3, self.resources.upload_bucket, self.table)

    @cached_property
    def archive(self) -> Archive:
        return Archive(self.results)

    @cached_property
    def jobs(self) -> Jobs:
        return Jobs(self.table)

    @cached_property
    def slots(self) -> Slots:
        return Slots(self.table, self.jobs, self.resources.max_running_jobs)

    @cached_property
    def scoreboard(self) -> Scoreboard:
        return Scoreboard(self.table, self.results)

    @cached_property
    def verdicts(self) -> VerdictCache:
        client = self.session.client("dynamodb", **self._connection)
        return VerdictCache(client, self.resources.verdict_table)

    @cached_property
    def executions(self) -> Executions:
        client = self.session.client("stepfunctions", **self._connection)
        return Executions(client, self.resources.state_machine)

    @cached_property
    def secrets(self) -> Secrets:
        client = self.session.client("secretsmanager", **self._connection)
        return Secrets(client, self.resources.judge_secret, self.resources.context7_secret)

    def queue(self, url: str) -> Queue:
        return Queue(self._sqs, url)

    @cached_property
    def s3(self) -> "S3Client":
        return self.session.client("s3", **self._connection)

    @cached_property
    def signer(self) -> "S3Client":
        # By default boto3 presigns with version 2, which new buckets refuse, and for the global
        # endpoint, which redirects for a day after a bucket is made.
        config = Config(signature_version="s3v4")
        if self.s3.meta.endpoint_url.endswith(".amazonaws.com"):
            config = config.merge(Config(s3={"addressing_style": "virtual"}))
        return self.session.client("s3", endpoint_url=self._endpoint, config=config)

    @cached_property
    def event_bridge(self) -> "EventBridgeClient":
        # A bus that hangs must not use up the function's time.
        config = self._config.merge(Config(read_timeout=5))
        return self.session.client("events", endpoint_url=self._endpoint, config=config)

    @cached_property
    def _sqs(self) -> "SQSClient":
        return self.session.client("sqs", **self._connection)

    @cached_property
    def results(self) -> Bucket:
        return Bucket(self.s3, self.resources.result_bucket)

    @cached_property
    def table(self) -> Table:
        dynamodb = self.session.resource("dynamodb", **self._connection)
        return Table(dynamodb.Table(self.resources.table))


@cache
def open_service() -> Service:
    """The service that this function belongs to, kept between warm invocations."""
    return Service(Resources(), Settings.from_environment(), boto3.Session())
