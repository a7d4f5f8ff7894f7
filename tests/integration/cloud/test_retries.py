from itertools import count

from botocore.exceptions import ClientError

from c7score.errors import TransientError


class Fault:
    """Fails the service's nth write from now with a 503."""

    countdown = 0

    def __call__(self, operation, parameters):
        self.countdown -= 1
        if self.countdown == 0:
            raise ClientError({"ResponseMetadata": {"HTTPStatusCode": 503}}, operation)


def test_failure_at_any_write_is_mended_by_the_retry(on_write, cloud):
    fault = Fault()
    on_write(fault)
    failures = 0
    for nth in count(1):
        library = f"/acme/tides{nth}"
        cloud.upload(f"questions{library}.txt")
        message = cloud.upload(f"uploads{library}.txt")
        fault.countdown = nth
        try:
            (job_id,) = cloud.deliver(message)
        except TransientError:
            failures += 1
            (job_id,) = cloud.deliver(message)
        for step in (cloud.measure, cloud.publish):
            try:
                step(job_id)
            except TransientError:
                failures += 1
                assert cloud.service.jobs.get(job_id).status != "succeeded"
                step(job_id)

        assert cloud.service.jobs.get(job_id).status == "succeeded"
        assert cloud.history(library) == [cloud.latest(library)] == [job_id]
        assert cloud.read(f"events/{job_id}/verdicts.json")["scores"]
        assert len(cloud.executions()) == nth
        if fault.countdown > 0:
            break
    assert failures == nth - 1 > 10
