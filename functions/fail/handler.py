"""Record why a job failed, or have it wait if a limit is the cause."""

from c7score.cloud.finish import record_failure
from c7score.cloud.logs import task
from c7score.cloud.service import open_service
from c7score.cloud.states import Failure, Setback


@task(Failure)
def handler(failure: Failure) -> Setback:
    return record_failure(open_service(), failure)
