"""Read a job's inputs, and plan the work of each metric."""

from c7score.cloud.models.messages import JobRef
from c7score.cloud.steps.ingest import ingest
from c7score.cloud.steps.tasks import state_handler

handler = state_handler(JobRef, ingest)
