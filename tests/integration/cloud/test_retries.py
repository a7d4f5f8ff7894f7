"""Each write of a job's life fails in turn, before it lands and after, and the job converges."""

import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from botocore.exceptions import ClientError

from c7score.cloud.models.messages import Failure, JobRef
from c7score.cloud.steps.finish import record_failure
from c7score.cloud.steps.ingest import ingest
from c7score.cloud.steps.tasks import run_step
from c7score.cloud.storage.queues import Queue
from c7score.cloud.sweep import sweep
from c7score.errors import TransientError
from tests.gateway import WEIGHTS, Gateway
from tests.standins.gemini import Gemini

WRITES = {"PutObject", "PutItem", "UpdateItem", "SendMessageBatch", "DeleteMessage"}
WRITES |= {"StartExecution"}


class Fault:
    """Fails the service's nth write from now with a 503."""

    def __init__(self):
        self.countdown = 0
        self.hit = set()

    def __call__(self, model, **_):
        if model.name in WRITES | {"BatchWriteItem", "PutEvents"}:
            self.countdown -= 1
            if self.countdown == 0:
                self.hit.add(model.name)
                raise ClientError({"ResponseMetadata": {"HTTPStatusCode": 503}}, model.name)


@pytest.fixture(params=["provide-client-params", "after-call"], ids=["refused", "reply lost"])
def fault(request, aws_session):
    fault = Fault()
    aws_session.events.register(request.param, fault)
    yield fault
    aws_session.events.unregister(request.param, fault)


def retried(step, *arguments):
    try:
        return step(*arguments)
    except TransientError:
        return step(*arguments)


def each_write(fault):
    """Count up until a round gets through with fewer writes than its number."""
    nth = 0
    while fault.countdown <= 0:
        nth += 1
        yield nth


def failure(job_id, kind):
    return Failure.model_validate({"jobId": job_id, "error": {"Error": kind, "Cause": "why"}})


def test_failure_at_any_write_is_mended_by_the_retry(fault, cloud):
    cloud.resize(max_running_jobs=1)
    for nth in each_write(fault):
        library = f"/acme/tides{nth}"
        cloud.upload(f"questions{library}.txt")
        message = cloud.upload(f"uploads{library}.txt")
        fault.countdown = nth
        (job_id,) = retried(cloud.deliver, message)
        retried(cloud.measure, job_id)
        retried(cloud.publish, job_id)

        assert cloud.service.jobs.get(job_id).status == "succeeded"
        assert cloud.history(library) == [cloud.latest(library)] == [job_id]
        assert cloud.read(f"events/{job_id}/verdicts.json")["scores"]
        assert len(cloud.executions()) == nth
    assert fault.hit == WRITES - {"DeleteMessage"}


def test_failure_at_any_write_of_a_job_that_waits_its_turn_loses_no_job_or_slot(fault, cloud):
    cloud.resize(max_running_jobs=1)
    for nth in each_write(fault):
        messages = [cloud.upload(f"uploads/acme/{name}{nth}.txt") for name in ("ahead", "behind")]
        (ahead,) = cloud.deliver(messages[0])
        fault.countdown = nth
        (behind,) = retried(cloud.deliver, messages[1])
        assert behind not in cloud.executions()
        retried(record_failure, cloud.service, failure(ahead, "InputError"))
        retried(cloud.deliver, '{"wakeUp": true}')
        if behind not in cloud.executions():
            sweep(cloud.service, datetime.now(UTC) + timedelta(minutes=6))

        assert cloud.service.jobs.get(ahead).error.message == "why"
        assert cloud.service.slots.occupancy().running == {behind}
        assert len(cloud.executions()) == 2 * nth
        left, fault.countdown = fault.countdown, 0
        record_failure(cloud.service, failure(behind, "InputError"))
        fault.countdown = left
    assert fault.hit == WRITES


def test_failure_at_any_write_of_a_pause_still_has_the_job_wait(fault, cloud):
    jobs = cloud.deliver(*[cloud.upload(f"uploads/acme/tides{n}.txt") for n in range(5)])
    fault.countdown = 0
    for nth in each_write(fault):
        fault.countdown = nth
        setback = retried(record_failure, cloud.service, failure(jobs[nth - 1], "QuotaError"))
        assert setback.wait_seconds > 0
        assert cloud.service.jobs.get(setback.job_id).waiting.cause.type == "QuotaError"
        assert cloud.service.slots.paused()
    assert fault.hit == {"PutItem", "UpdateItem", "SendMessageBatch"}


def test_failure_at_any_write_of_the_judged_steps_changes_no_score(fault, cloud):
    with Gemini() as gemini:
        cloud.configure(gemini.environment | {"C7SCORE_JUDGE": "gemini"})
        for nth in each_write(fault):
            text = f"TITLE: Gauge {nth}\nCODE:\n```python\ngauge = tides.open({nth})\n```\n"
            cloud.upload(f"questions/acme/tides{nth}.txt", "Gauge lagoon?")
            (job_id,) = cloud.deliver(cloud.upload(f"uploads/acme/tides{nth}.txt", text))
            fanout = ingest(cloud.service, JobRef(job_id=job_id))
            fault.countdown = nth
            retried(run_step, cloud.service, fanout, "check")
            (questions,) = retried(run_step, cloud.service, fanout, "question").keys
            (llm,) = retried(run_step, cloud.service, fanout, "llm").keys
            assert [cloud.read(key)[0]["score"] for key in (questions, llm)] == [50, 100]
    assert fault.hit == {"BatchWriteItem", "PutObject"}


def test_failure_to_defer_an_upload_still_makes_one_job(fault, cloud, monkeypatch):
    monkeypatch.setattr("c7score.cloud.intake.dispatch.delay_for", lambda *_: 1)
    message = cloud.upload("uploads/acme/tides.txt")
    fault.countdown = 1
    assert retried(cloud.deliver, message) == []
    assert fault.hit == {"SendMessageBatch"}
    intake, jobs = cloud.service.queue, set()
    while deferred := intake.receive(wait=1 if jobs else 5):
        jobs.update(cloud.deliver(*(each.body for each in deferred)))
    (job_id,) = jobs
    assert cloud.executions() == [job_id]


@pytest.fixture
def heard(cloud):
    """Returns the ids of the jobs announced since it was last called."""
    events, inbox = cloud.client("events"), cloud.client("sqs").create_queue(QueueName="inbox")
    events.put_rule(Name="all", EventPattern=json.dumps({"source": ["c7score"]}))
    target = {"Id": "inbox", "Arn": "arn:aws:sqs:us-east-1:123456789012:inbox"}
    events.put_targets(Rule="all", Targets=[target])
    cloud.resize(event_bus="default")

    def heard():
        messages = Queue(cloud.client("sqs"), inbox["QueueUrl"]).receive(wait=0)
        return sorted(json.loads(each.body)["detail"]["jobId"] for each in messages)

    return heard


@pytest.mark.parametrize(
    ("status", "reply"),
    [
        (500, {"Error": {"Code": "InternalException"}}),
        (400, {"Error": {"Code": "ThrottlingException"}}),
        (400, {"Error": {"Code": "AccessDeniedException"}}),
        (200, {"FailedEntryCount": 1, "Entries": [{"ErrorCode": "InternalFailure"}]}),
    ],
)
def test_jobs_succeed_while_eventbridge_is_down_and_are_announced_after(
    cloud, heard, status, reply
):
    outage = [(SimpleNamespace(status_code=status), reply | {"ResponseMetadata": {}})]

    def answer(model, **_):
        return outage[0] if outage and model.name == "PutEvents" else None

    cloud.service.event_bridge.meta.events.register("before-call", answer)
    jobs = cloud.deliver(*[cloud.upload(f"uploads/acme/{name}.txt") for name in "ab"])
    for job_id in jobs:
        cloud.run(job_id)
        assert cloud.service.jobs.get(job_id).status == "succeeded"
    sweep(cloud.service)
    assert heard() == []
    assert not cloud.service.slots.paused()

    outage.clear()
    sweep(cloud.service)
    assert heard() == sorted(jobs)
    sweep(cloud.service)
    assert heard() == []


def test_failure_at_any_write_of_publishing_loses_no_announcement(fault, cloud, heard):
    for nth in each_write(fault):
        library = f"/acme/tides{nth}"
        (job_id,) = cloud.deliver(cloud.upload(f"uploads{library}.txt"))
        cloud.measure(job_id)
        fault.countdown = nth
        retried(cloud.publish, job_id)
        left, fault.countdown = fault.countdown, 0
        sweep(cloud.service)
        fault.countdown = left

        assert set(heard()) == {job_id}
        assert cloud.service.jobs.get(job_id).status == "succeeded"
        assert cloud.history(library) == [cloud.latest(library)] == [job_id]
    assert "PutEvents" in fault.hit


def test_a_result_with_no_average_is_announced_and_succeeds(cloud):
    cloud.resize(event_bus="default")
    api = Gateway(cloud)
    questions_only = dict.fromkeys(WEIGHTS, 0) | {"question": 1}
    job_id = api.score(questions=None, options={"weights": questions_only})
    cloud.run(job_id)
    job = api.job(job_id)
    assert (job["status"], job["result"]["averageScore"]) == ("succeeded", None)
