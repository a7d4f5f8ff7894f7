"""What every group of routes needs: the stack that it serves, and a job by its id."""

from aws_lambda_powertools.event_handler.api_gateway import Router
from pydantic import TypeAdapter, ValidationError

from c7score.cloud.api.names import resolve
from c7score.cloud.api.problems import NotFoundError
from c7score.cloud.models.events import JobId
from c7score.cloud.service import Service
from c7score.cloud.storage.jobs import Job


class Routes(Router):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]

    @property
    def service(self) -> Service:
        service: Service = self.context["service"]
        return service

    def library(self, name: str) -> str:
        return resolve(self.service, name)

    def job(self, job_id: str) -> Job:
        try:
            job = self.service.jobs.get(TypeAdapter(JobId).validate_python(job_id))
        except ValidationError:
            job = None
        if job is None:
            raise NotFoundError(f"there is no job {job_id[:100]!r}. GET /jobs lists them.")
        return job
