"""Check the advisory rules."""

from c7score.cloud.steps.tasks import task_handler

handler = task_handler("advice")
