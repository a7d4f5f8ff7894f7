"""Score uniqueness, clarity and syntax."""

from c7score.cloud.steps.tasks import task_handler

handler = task_handler("llm")
