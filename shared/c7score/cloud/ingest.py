"""A job's first step: read its inputs once, and lay out the work of each metric."""

from c7score.cloud.service import Service
from c7score.cloud.states import BatchRef, Fanout, JobRef
from c7score.cloud.workspace import Plan
from c7score.judges.factory import identify
from c7score.metrics.average import outline
from c7score.metrics.retrieval import retrieve
from c7score.questions import read_questions
from c7score.sources.files import read_bytes


def ingest(service: Service, job: JobRef) -> Fanout:
    service.jobs.start(job.job_id)
    event = service.archive.event(job.job_id)
    options = event.options
    library = read_bytes(
        service.uploads.read(event.snippets), name=event.library, path=event.snippets.key
    )
    questions = []
    if event.questions:
        questions = read_questions(service.uploads.read(event.questions), event.questions.key)

    cases = retrieve(library, questions) if questions and options.weights.question else []
    size = options.questions_per_call
    batches = [cases[start : start + size] for start in range(0, len(cases), size)]
    plan = Plan(
        outline=outline(library, questions, identify(service.settings, options), options),
        options=options,
        batches=len(batches),
        llm=options.weights.llm > 0,
    )

    workspace = service.workspace(job.job_id)
    workspace.save_snippets(library.snippets)
    for number, batch in enumerate(batches):
        workspace.save_cases(number, batch)
    workspace.save_plan(plan)
    return Fanout(
        job_id=job.job_id,
        batches=[BatchRef(job_id=job.job_id, batch=number) for number in range(plan.batches)],
        llm=plan.llm,
    )
