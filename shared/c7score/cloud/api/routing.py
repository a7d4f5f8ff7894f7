"""A router with the lookups that all routes share."""

from aws_lambda_powertools.event_handler.api_gateway import Router
from pydantic import TypeAdapter, ValidationError

from c7score.cloud.api.problems import NotFoundError
from c7score.cloud.models.events import JobId
from c7score.cloud.models.jobs import Job
from c7score.cloud.models.keys import Folder
from c7score.cloud.service import Service
from c7score.cloud.storage import listing


class Routes(Router):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]

    @property
    def service(self) -> Service:
        service: Service = self.context["service"]
        return service

    def library(self, name: str) -> str:
        """Drop a trailing space, unless the service has a library of exactly that name."""
        if name == name.rstrip():
            return name
        jobs, _ = listing.jobs_of(name).page(self.service.table, None, 1)
        known = jobs or any(self.service.uploads.current(each, name) for each in Folder)
        return name if known else name.rstrip()

    def job(self, job_id: str) -> Job:
        try:
            job = self.service.jobs.get(TypeAdapter(JobId).validate_python(job_id))
        except ValidationError:
            job = None
        if job is None:
            raise NotFoundError(f"there is no job {job_id[:100]!r}. GET /jobs lists them.")
        return job
