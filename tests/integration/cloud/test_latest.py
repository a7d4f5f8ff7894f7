from datetime import UTC, datetime

import pytest

from c7score.cloud.intake.dispatch import accept

LIBRARY = "/acme/tides"
SNIPPETS = "uploads/acme/tides.txt"
QUESTIONS = "questions/acme/tides.txt"


def upload_versions(cloud, count):
    """Upload faster than S3's clock ticks, and return the jobs, oldest first."""
    cloud.upload(QUESTIONS)
    return cloud.deliver(*[cloud.upload(SNIPPETS) for _ in range(count)])


def repeat(cloud, job_id, **changes):
    changes |= {"job_id": "again", "replay_of": job_id, "requested_at": datetime.now(UTC)}
    accept(cloud.service, cloud.service.archive.event(job_id).model_copy(update=changes))
    cloud.run("again", score=99)


def test_older_upload_never_replaces_latest(cloud):
    jobs = upload_versions(cloud, 5)
    for score, job_id in enumerate(reversed(jobs)):
        cloud.run(job_id, score)
        assert cloud.latest(LIBRARY) == jobs[-1]
    assert cloud.history(LIBRARY) == jobs


def test_partial_result_gives_way_to_a_complete_one_and_never_replaces_it(cloud):
    (partial,) = cloud.deliver(cloud.upload(SNIPPETS))
    cloud.run(partial)
    assert cloud.latest(LIBRARY) == partial
    (complete,) = cloud.deliver(cloud.upload(QUESTIONS))
    cloud.run(complete)
    cloud.s3.delete_object(Bucket="uploads", Key=QUESTIONS)
    (newer_partial,) = cloud.deliver(cloud.upload(SNIPPETS))
    cloud.run(newer_partial)
    assert cloud.latest(LIBRARY) == complete
    assert cloud.history(LIBRARY) == [partial, complete, newer_partial]


@pytest.mark.parametrize(
    ("repeated", "overridden", "wins"), [(1, False, True), (1, True, False), (0, False, False)]
)
def test_replay_wins_only_for_the_newest_upload_with_its_own_options(
    cloud, repeated, overridden, wins
):
    jobs = upload_versions(cloud, 2)
    cloud.run(jobs[1])
    repeat(cloud, jobs[repeated], overridden=overridden)
    assert cloud.latest(LIBRARY) == ("again" if wins else jobs[1])
    assert "again" in cloud.history(LIBRARY)


@pytest.mark.parametrize("newest_score", [90, 10], ids=["new bytes", "same bytes as before"])
def test_slow_job_cannot_leave_its_result_in_latest_json(on_write, cloud, newest_score):
    first, slow, newest = upload_versions(cloud, 3)
    cloud.run(first, 10)
    waiting = [newest]

    def overtake(operation, parameters):
        if waiting and str(parameters.get("Key")).endswith("latest.json"):
            cloud.run(waiting.pop(), newest_score)

    on_write(overtake)
    cloud.run(slow, 50)
    assert cloud.latest(LIBRARY) == newest
