"""Weigh the metrics and publish the result."""

from c7score.cloud.models.messages import JobRef
from c7score.cloud.steps.finish import publish
from c7score.cloud.steps.tasks import state_handler

handler = state_handler(JobRef, publish)
