"""Check the initialization rules."""

from c7score.cloud.steps.tasks import task_handler

handler = task_handler("initialization")
