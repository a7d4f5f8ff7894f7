"""The store of events, where the first write of each file stands."""

from dataclasses import dataclass

from c7score.cloud.bucket import Bucket
from c7score.cloud.events import JobEvent, Verdicts
from c7score.cloud.keys import event_key


@dataclass(frozen=True)
class Archive:
    bucket: Bucket

    def record(self, event: JobEvent) -> JobEvent:
        """Return the stored event, which is an earlier one if this job was requested before."""
        created = self.bucket.create(event_key(event.job_id, "request"), event.model_dump_json())
        return event if created else self.event(event.job_id)

    def event(self, job_id: str) -> JobEvent:
        return JobEvent.model_validate_json(self.bucket.read(event_key(job_id, "request")))

    def record_verdicts(self, job_id: str, verdicts: Verdicts) -> None:
        self.bucket.create(event_key(job_id, "verdicts"), verdicts.model_dump_json())
