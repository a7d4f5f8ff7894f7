"""Check the examples' syntax, and their use of the library's API."""

from c7score.cloud.steps.tasks import task_handler

handler = task_handler("check")
