"""Record why a job failed, or schedule its retry."""

from c7score.cloud.models.messages import Failure
from c7score.cloud.steps.finish import record_failure
from c7score.cloud.steps.tasks import state_handler

handler = state_handler(Failure, record_failure)
