"""Do one of the pipeline's tasks for a job."""

from functools import partial

from c7score.cloud.models.keys import work_key
from c7score.cloud.models.states import JobRef, Saved
from c7score.cloud.service import Service
from c7score.cloud.steps.store import JobStore
from c7score.judges.protocol import Judge
from c7score.options import Options
from c7score.pipeline.steps import Run, Task


def run_step(service: Service, job: JobRef, step: str, batch: int = 0) -> Saved:
    task = Task(step, batch)
    open_run(service, job.job_id).do(task)
    return Saved(keys=[work_key(job.job_id, task.file)])


def open_run(service: Service, job_id: str) -> Run:
    return Run(JobStore(service, job_id), partial(deployed_judge, service))


def deployed_judge(service: Service, options: Options) -> Judge:
    # Imported here, because only the functions that call the judge have its layers.
    from c7score.judges.providers import open_judge

    return open_judge(service.secrets.for_judge(service.settings), options, service.verdicts)
