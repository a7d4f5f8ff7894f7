"""The table's items other than jobs and scores."""

from pydantic import Field

from c7score.cloud.models.events import Inline, JobEvent, ObjectVersion, Timestamp
from c7score.cloud.models.jobs import AWS, JobError
from c7score.cloud.models.keys import Folder
from c7score.model import Model


class Slot(Model):
    number: int
    holder: str
    """The execution's name. Without `job_id`, it is also the job's id."""
    job_id: str | None = None


class Pause(Model):
    until: Timestamp
    cause: JobError
    service: str = AWS


class Receipt(Model):
    """The job that an S3 notification created on its first delivery."""

    event: JobEvent
    expires_at: int


class Claim(Model):
    """The first request under an idempotency key, with the choices that a repeat must reuse."""

    fingerprint: str
    asked_at: Timestamp
    selected: list[str] | None = None


class SentQuestions(Model):
    """Of the requests that included questions, the last in the order for latest."""

    job_id: str
    order: str


class SentSnippets(Model):
    """Snippets from an API request. S3's times are rounded down, so `seen` orders later files."""

    snippets: ObjectVersion | Inline
    order: str
    seen: dict[Folder, str] = Field(description="The library's files at the time of the request.")

    @staticmethod
    def sort_key(file: ObjectVersion | None) -> str:
        return f"{file.order}#{file.key}" if file else ""

    def precedes(self, folder: Folder, file: ObjectVersion) -> bool:
        return file.order > self.order or self.sort_key(file) > self.seen.get(folder, "")

    def order_of(self, folder: Folder, file: ObjectVersion) -> str:
        """The file's order, placed after the request's if it came later in the same second."""
        same_second = file.order <= self.order and self.precedes(folder, file)
        return f"{self.order}.{file.order}" if same_second else file.order
