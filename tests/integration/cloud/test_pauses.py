"""A limit holds up the jobs that need the exhausted service, and no others."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from c7score.cloud.models.messages import Failure, JobRef
from c7score.cloud.steps.finish import record_failure
from c7score.cloud.steps.ingest import ingest
from c7score.cloud.steps.tasks import run_step
from c7score.cloud.sweep import sweep
from c7score.errors import ServiceError
from tests.gateway import WEIGHTS, Gateway
from tests.standins.context7 import Context7, error
from tests.standins.gemini import Gemini

RULES_ONLY = {"weights": dict.fromkeys(WEIGHTS, 0) | {"formatting": 1}}
NEEDING = {
    "context7 and judge": {"snippets": None},
    "context7": {"snippets": None, "options": RULES_ONLY},
    "judge": {},
    "another model": {"options": {"model": "gemini-other"}},
    "nothing": {"options": RULES_ONLY},
}


@pytest.fixture
def gemini():
    with Gemini() as stand_in:
        yield stand_in


@pytest.fixture
def context7():
    with Context7({}) as stand_in:
        yield stand_in


@pytest.fixture
def ask(cloud, gemini, context7, monkeypatch):
    """Request a job with some needs, on a stack with one slot and long waits."""
    monkeypatch.setattr("c7score.cloud.steps.finish.FIRST_WAIT_SECONDS", 600)
    settings = {"C7SCORE_JUDGE": "gemini", "C7SCORE_ATTEMPTS": "1"}
    cloud.configure(gemini.environment | context7.environment | settings)
    cloud.resize(max_running_jobs=1)
    api = Gateway(cloud)

    def ask(needs):
        job_id = api.score(**NEEDING[needs])
        cloud.pump()
        return job_id

    return ask


def report(cloud, job_id, kind, message, **more):
    """Do what the state machine does with a step's error."""
    caught = {"Error": kind, "Cause": json.dumps({"errorMessage": message})}
    setback = record_failure(cloud.service, Failure(job_id=job_id, error=caught, **more))
    cloud.pump()
    return setback


def judge_questions(cloud, job_id):
    fanout = ingest(cloud.service, JobRef(job_id=job_id))
    for step in ("check", "question"):
        run_step(cloud.service, fanout, step)


def run_into_limit(cloud, job_id):
    with pytest.raises(ServiceError) as caught:
        judge_questions(cloud, job_id)
    assert report(cloud, job_id, caught.typename, str(caught.value)).wait_seconds > 0


def running(cloud):
    return cloud.service.slots.occupancy().running


def finish(cloud, job_id):
    cloud.service.jobs.succeed(job_id, "result")
    cloud.deliver('{"wakeUp": true}')


def those_that_run(cloud, ask):
    started = set()
    for needs in NEEDING:
        if (job_id := ask(needs)) in cloud.executions():
            started.add(needs)
            finish(cloud, job_id)
    return started


def pass_time(monkeypatch, **span):
    class Later(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(**span)

    for module in ("storage.slots", "steps.finish"):
        monkeypatch.setattr(f"c7score.cloud.{module}.datetime", Later)


@pytest.mark.parametrize(
    "limit",
    [
        error(429, "rate_limited"),
        error(429, "rate_limited", **{"Retry-After": "900000"}),
        error(402, "spending_limit"),
    ],
    ids=["throttled", "quota", "spending"],
)
def test_context7_limit_holds_only_the_jobs_that_fetch(cloud, ask, context7, limit):
    context7.always = limit
    run_into_limit(cloud, ask("context7 and judge"))
    assert those_that_run(cloud, ask) == {"judge", "another model", "nothing"}


@pytest.mark.parametrize("limit", [Gemini.DAILY_QUOTA, Gemini.throttled(1)], ids=["day", "minute"])
def test_judge_limit_holds_only_the_jobs_that_call_that_model(cloud, ask, gemini, limit):
    gemini.always = limit
    run_into_limit(cloud, ask("judge"))
    assert those_that_run(cloud, ask) == {"context7", "another model", "nothing"}


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("Lambda.TooManyRequestsException", "Rate Exceeded."),
        ("ThrottledError", "could not write x: SlowDown"),
    ],
)
def test_aws_throttling_holds_every_job(cloud, ask, kind, message):
    report(cloud, ask("context7"), kind, message)
    assert those_that_run(cloud, ask) == set()


def test_pause_that_names_no_service_holds_every_job(cloud, ask):
    until = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    cause = {"type": "QuotaError", "message": "no calls left"}
    item = {"pk": "ADMISSION", "sk": "PAUSE", "until": until, "cause": cause}
    cloud.service.table.resource.put_item(Item=item)
    assert those_that_run(cloud, ask) == set()


@pytest.mark.parametrize(
    ("kind", "message"),
    [("TransientError", "could not read x: 500"), ("UploadNotVisibleError", "S3 does not show x")],
)
def test_aws_outage_makes_its_job_wait_and_holds_no_other(cloud, ask, kind, message):
    job_id = ask("judge")
    assert report(cloud, job_id, kind, message).wait_seconds > 0
    assert cloud.service.jobs.get(job_id).status == "running"
    assert those_that_run(cloud, ask) == set(NEEDING)


@pytest.mark.parametrize("lookahead", [2, 100])
def test_held_jobs_do_not_block_the_line(cloud, ask, monkeypatch, lookahead):
    monkeypatch.setattr("c7score.cloud.intake.admission.LOOKAHEAD", lookahead, raising=False)
    limited, *_ = (ask("context7") for _ in range(15))
    behind = ask("judge")
    report(cloud, limited, "QuotaError", "Context7's quota is used up")
    assert running(cloud) == {behind}
    sweep(cloud.service, datetime.now(UTC) + timedelta(minutes=6))
    assert set(cloud.executions()) == {limited, behind}


def test_waiting_job_runs_again_first_and_in_a_new_execution(cloud, ask, monkeypatch):
    limited = ask("judge")
    report(cloud, limited, "QuotaError", "Gemini has used up its quota")
    held, other = ask("judge"), ask("nothing")
    first_try = f"{cloud.machine.replace('stateMachine', 'execution')}:{limited}"
    cloud.client("stepfunctions").stop_execution(executionArn=first_try)
    sweep(cloud.service, datetime.now(UTC) + timedelta(minutes=6))
    job = cloud.service.jobs.get(limited)
    assert (job.status, job.error, job.waiting.cause.type) == ("running", None, "QuotaError")

    pass_time(monkeypatch, minutes=11)
    sweep(cloud.service)
    assert running(cloud) == {other}
    finish(cloud, other)
    assert set(cloud.executions()) == {limited, other, f"{limited}-1"}
    cloud.run(limited)
    cloud.pump()
    job = cloud.service.jobs.get(limited)
    assert (job.status, job.waiting) == ("succeeded", None)
    assert running(cloud) == {held}


def test_failure_reported_twice_makes_one_wait(cloud, ask):
    job_id = ask("judge")
    for _ in range(2):
        assert report(cloud, job_id, "QuotaError", "no calls", execution=job_id).wait_seconds > 0
    assert cloud.service.jobs.get(job_id).waits == 1


def test_sweep_starts_a_resumed_job_whose_start_was_lost(cloud, ask, monkeypatch):
    job_id = ask("judge")
    report(cloud, job_id, "QuotaError", "no calls")
    pass_time(monkeypatch, minutes=11)
    slots = cloud.service.slots
    assert slots.take(cloud.service.jobs.get(job_id), slots.occupancy())
    sweep(cloud.service)
    assert f"{job_id}-1" in cloud.executions()


def test_sweep_spares_a_job_that_begins_to_wait_while_it_looks(cloud, ask, monkeypatch):
    job_id = ask("judge")

    def ends_meanwhile(**_):
        report(cloud, job_id, "QuotaError", "no calls")
        return {"status": "SUCCEEDED"}

    monkeypatch.setattr(cloud.service.executions.client, "describe_execution", ends_meanwhile)
    sweep(cloud.service)
    assert cloud.service.jobs.get(job_id).status == "running"
