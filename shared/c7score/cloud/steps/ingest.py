"""A job's first step: get its inputs once, and lay out the work of each metric."""

from contextlib import closing

from c7score.cloud.intake.requests import check_options
from c7score.cloud.models.states import BatchRef, Fanout, JobRef
from c7score.cloud.replay.verdicts import reuse_verdicts
from c7score.cloud.service import Service
from c7score.cloud.steps.judged import deployed_judge
from c7score.cloud.steps.store import Inputs
from c7score.cloud.storage.workspace import Plan
from c7score.metrics.average import outline
from c7score.sources.context7 import Context7


def ingest(service: Service, job: JobRef) -> Fanout:
    service.jobs.start(job.job_id)
    event = service.archive.event(job.job_id)
    # Again, because the stack's judge may have changed while the job waited.
    check_options(service.settings, event.options, comparison=event.rival is not None)
    options = service.settings.options(event.options)
    judge = deployed_judge(service, options)
    settings = service.settings
    if any(side.snippets is None for side in event.sides):
        settings = service.secrets.for_context7(settings)
    with closing(Context7(settings)) as context7:
        sides = Inputs(service, event, options, judge, context7).gather()

    questions = [case.question for case in sides[0].cases]
    size = options.questions_per_call
    starts = range(0, len(questions), size)
    plan = Plan(
        outlines=[
            outline(side.library, questions, judge.identity, options, side.usage) for side in sides
        ],
        options=options,
        batches=len(starts),
        llm=options.weights.llm > 0,
    )

    workspace = service.workspace(job.job_id)
    for files, side in zip(workspace.sides(plan), sides, strict=True):
        files.save_snippets(side.library.snippets)
        for number, start in enumerate(starts):
            files.save_cases(number, side.cases[start : start + size])
    workspace.save_plan(plan)
    fanout = Fanout(
        job_id=job.job_id,
        batches=[BatchRef(job_id=job.job_id, batch=number) for number in range(plan.batches)],
        llm=plan.llm,
    )
    return reuse_verdicts(service, event, plan, fanout)
