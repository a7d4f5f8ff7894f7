"""Settle the jobs that nothing else will, and fill the free slots."""

from c7score.cloud.intake.sweep import sweep
from c7score.cloud.service import open_service


def handler(event: object, context: object) -> None:
    sweep(open_service())
