from datetime import UTC, datetime, timedelta

import pytest

from c7score.cloud.models.jobs import JobRecord
from c7score.cloud.models.messages import MAX_CAUSE_CHARACTERS, Failure, JobQueued
from c7score.cloud.steps.finish import MAX_WAITS, record_failure
from c7score.cloud.sweep import sweep
from c7score.errors import InputError
from tests.gateway import Gateway, submit
from tests.unit.test_advisory_rules import KEY


@pytest.fixture
def cloud(cloud):
    cloud.resize(max_running_jobs=2)
    return cloud


def arrive(cloud, *names):
    return cloud.deliver(*[cloud.upload(f"uploads/acme/{name}.txt") for name in names])


def meet(cloud, job_id, kind):
    caught = {"jobId": job_id, "error": {"Error": kind, "Cause": "the service said no"}}
    return record_failure(cloud.service, Failure.model_validate(caught)).wait_seconds


def later(**span):
    return datetime.now(UTC) + timedelta(**span)


def execution_arn(cloud, job_id):
    return f"{cloud.machine.replace('stateMachine', 'execution')}:{job_id}"


def test_jobs_past_the_limit_wait_and_a_newcomer_does_not_jump_the_line(cloud):
    first, second, third = arrive(cloud, "a", "b", "c")
    assert set(cloud.executions()) == {first, second}
    cloud.run(first)
    (fourth,) = arrive(cloud, "d")
    assert set(cloud.executions()) == {first, second, third}
    meet(cloud, second, "InputError")
    cloud.pump()
    assert cloud.service.slots.occupancy().running == {third, fourth}


def test_lowered_limit_admits_nothing_until_enough_jobs_have_ended(cloud):
    first, second, third = arrive(cloud, "a", "b", "c")
    cloud.resize(max_running_jobs=1)
    for job_id, admitted in ((first, False), (second, True)):
        meet(cloud, job_id, "InputError")
        cloud.pump()
        assert (third in cloud.executions()) is admitted


def test_job_outwaits_a_daily_quota_but_not_for_ever(cloud):
    (job_id,) = arrive(cloud, "a")
    waits = [meet(cloud, job_id, "QuotaError") for _ in range(MAX_WAITS)]
    assert 24 < sum(waits) / 3600 < 48
    assert meet(cloud, job_id, "QuotaError") == 0
    job = cloud.service.jobs.get(job_id)
    assert (job.status, job.error.type) == ("failed", "QuotaError")
    assert "the service said no" in job.error.message


def test_outage_fails_the_job_and_pauses_nothing(cloud):
    (job_id,) = arrive(cloud, "a")
    assert meet(cloud, job_id, "TransientError") == 0
    assert cloud.service.jobs.get(job_id).error.message == "the service said no"
    assert not cloud.service.slots.paused()


@pytest.mark.parametrize("began", [True, False])
def test_sweep_fails_an_aborted_job_and_gives_its_slot_to_the_next(cloud, began):
    aborted, healthy, waiting = arrive(cloud, "a", "b", "c")
    if began:
        cloud.service.jobs.start(aborted)
    cloud.client("stepfunctions").stop_execution(executionArn=execution_arn(cloud, aborted))
    sweep(cloud.service)
    assert cloud.service.jobs.get(aborted).error.type == "ExecutionAborted"
    assert cloud.service.slots.occupancy().running == {healthy, waiting}


def test_sweep_fails_a_job_that_timed_out(cloud, monkeypatch):
    (job_id,) = arrive(cloud, "a")
    reply = {"status": "TIMED_OUT", "error": "States.Timeout"}
    monkeypatch.setattr(cloud.service.executions.client, "describe_execution", lambda **_: reply)
    sweep(cloud.service)
    error = cloud.service.jobs.get(job_id).error
    assert error.type == "ExecutionTimedOut"
    assert "States.Timeout" in error.message


def test_sweep_runs_a_job_that_was_recorded_but_never_queued(cloud):
    job_id = submit(cloud.service, "/acme/tides").job_id
    sweep(cloud.service, later(minutes=6))
    assert cloud.executions() == [job_id]


def test_sweep_fails_a_job_whose_turn_never_comes(cloud):
    *running, waiting = arrive(cloud, "a", "b", "c")
    sweep(cloud.service, later(days=15))
    assert cloud.service.jobs.get(waiting).error.type == "NeverStarted"
    assert cloud.service.slots.occupancy().running == set(running)


def test_job_that_cannot_be_started_fails_with_the_cause(cloud):
    cloud.client("stepfunctions").delete_state_machine(stateMachineArn=cloud.machine)
    (job_id,) = arrive(cloud, "a")
    assert "StateMachineDoesNotExist" in cloud.service.jobs.get(job_id).error.message
    assert not cloud.service.slots.occupancy().running


def test_large_replay_takes_no_slot_and_is_failed_only_once_it_stalls(cloud):
    times = {"requested_at": later(days=-20), "updated_at": later(hours=-5)}
    replay = JobRecord(
        job_id="r", kind="replay", origin="api", library="*", status="queued", **times
    )
    cloud.service.jobs.record(replay)
    cloud.deliver(JobQueued(job_id="r").model_dump_json())
    (job_id,) = arrive(cloud, "a")
    sweep(cloud.service)
    assert (cloud.service.jobs.get("r"), cloud.executions()) == (replay, [job_id])
    sweep(cloud.service, later(hours=2))
    assert cloud.service.jobs.get("r").error.type == "ReplayStalled"


def test_sweep_gives_a_new_execution_time_to_become_visible(cloud):
    job_id = submit(cloud.service, "/acme/tides").job_id
    cloud.service.jobs.start(job_id)
    sweep(cloud.service)
    assert cloud.service.jobs.get(job_id).status == "running"
    sweep(cloud.service, later(minutes=6))
    assert cloud.service.jobs.get(job_id).error.type == "ExecutionLost"


@pytest.mark.parametrize("padding", [0, MAX_CAUSE_CHARACTERS - 37])
def test_key_in_a_failure_is_masked_in_the_table_and_the_api(cloud, padding):
    (job_id,) = cloud.deliver(cloud.upload("uploads/acme/a.txt", f"Invalid API key: {KEY}"))
    with pytest.raises(InputError, match="Invalid API key") as caught:
        cloud.measure(job_id)
    cause = f"{' ' * padding}Invalid API key: {KEY}"
    record_failure(cloud.service, Failure(job_id=job_id, error={"Error": "Error", "Cause": cause}))
    item = cloud.service.table.resource.get_item(Key={"pk": f"JOB#{job_id}", "sk": "JOB"})["Item"]
    for shown in (caught.value, item, Gateway(cloud).job(job_id)):
        assert "Invalid API key" in str(shown)
        assert KEY[8:18] not in str(shown)
