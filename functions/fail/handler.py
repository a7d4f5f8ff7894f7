"""Record why a job failed, or have it wait if a limit is the cause."""

from c7score.cloud.models.states import Failure
from c7score.cloud.steps.finish import record_failure
from c7score.cloud.steps.tasks import state_handler

handler = state_handler(Failure, record_failure)
