"""Fail or restart stuck jobs, and fill the free slots."""

from c7score.cloud.service import open_service
from c7score.cloud.sweep import sweep


def handler(event: object, context: object) -> None:
    sweep(open_service())
