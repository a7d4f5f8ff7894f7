"""Check the formatting rules."""

from c7score.cloud.steps.tasks import task_handler

handler = task_handler("formatting")
