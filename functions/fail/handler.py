"""Record why a job failed."""

from c7score.cloud.finish import record_failure
from c7score.cloud.jobs import JobError
from c7score.cloud.logs import task
from c7score.cloud.service import open_service
from c7score.cloud.states import Failure


@task(Failure)
def handler(failure: Failure) -> JobError:
    return record_failure(open_service(), failure)
