"""Record why a job failed, or have it wait if a limit is the cause."""

from c7score.cloud.logs import task
from c7score.cloud.models.states import Failure, RetryDecision
from c7score.cloud.service import open_service
from c7score.cloud.steps.finish import record_failure


@task(Failure)
def handler(failure: Failure) -> RetryDecision:
    return record_failure(open_service(), failure)
