"""A deployed stack's resources, wired to their adapters."""

from functools import cache
from typing import Any

import boto3
from botocore.config import Config
from pydantic_settings import BaseSettings, SettingsConfigDict

from c7score.cloud.storage.archive import Archive
from c7score.cloud.storage.jobs import Executions, Jobs
from c7score.cloud.storage.queues import Queue
from c7score.cloud.storage.scoreboard import Scoreboard
from c7score.cloud.storage.secrets import Secrets
from c7score.cloud.storage.slots import Slots
from c7score.cloud.storage.table import Table
from c7score.cloud.storage.uploads import Uploads
from c7score.cloud.storage.verdicts import VerdictCache
from c7score.settings import Settings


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
    # Empty in the state machine's own functions: the template would be circular.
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
        config = Config(retries={"mode": "standard"}, connect_timeout=5)
        connection: dict[str, Any] = {"endpoint_url": endpoint_url, "config": config}

        self.table = Table(session.resource("dynamodb", **connection).Table(resources.table))
        self.jobs = Jobs(self.table)
        self.slots = Slots(self.table, self.jobs, resources.max_running_jobs)
        dynamodb = session.client("dynamodb", **connection)
        self.verdicts = VerdictCache(dynamodb, resources.verdict_table)

        self.s3 = session.client("s3", **connection)
        self.uploads = Uploads(self.s3, resources.upload_bucket, self.table)
        self.archive = Archive(self.s3, resources.result_bucket)
        self.scoreboard = Scoreboard(self.table, self.archive)
        # By default boto3 presigns with version 2, which new buckets refuse, and for the global
        # endpoint, which redirects for a day after a bucket is made.
        signing = Config(signature_version="s3v4")
        if self.s3.meta.endpoint_url.endswith(".amazonaws.com"):
            signing = signing.merge(Config(s3={"addressing_style": "virtual"}))
        self.signer = session.client("s3", endpoint_url=endpoint_url, config=signing)

        sqs = session.client("sqs", **connection)
        self.queue = Queue(sqs, resources.queue)
        self.waiting_queue = Queue(sqs, resources.waiting_queue)
        self.replay_queue = Queue(sqs, resources.replay_queue)
        self.dead_letter_queue = Queue(sqs, resources.dead_letter_queue)

        step_functions = session.client("stepfunctions", **connection)
        self.executions = Executions(step_functions, resources.state_machine)
        secrets = session.client("secretsmanager", **connection)
        self.secrets = Secrets(secrets, resources.judge_secret, resources.context7_secret)
        # A bus that hangs must not use up the function's time.
        bounded = config.merge(Config(read_timeout=5))
        self.event_bridge = session.client("events", endpoint_url=endpoint_url, config=bounded)


@cache
def open_service() -> Service:
    """The service that this function belongs to, kept between warm invocations."""
    return Service(Resources(), Settings.from_environment(), boto3.Session())
