"""New questions rescore a library's newest snippets, however those came."""

import time

import pytest

from c7score.cloud.intake.dispatch import accept
from c7score.cloud.intake.requests import draft
from tests.gateway import QUESTIONS, SNIPPETS, WEIGHTS, Gateway

LIBRARY = "/acme/tide"
SNIPPET_FILE, QUESTION_FILE = "uploads/acme/tide.txt", "questions/acme/tide.txt"


@pytest.fixture
def api(cloud):
    return Gateway(cloud)


def staged(api):
    key = api.post("/uploads", {"library": LIBRARY, "start": False}).json["key"]
    api.cloud.upload(key, SNIPPETS)
    return {"snippets": None, "upload": key}


def snippets_of(cloud, job_id):
    return cloud.service.archive.event(job_id).snippets


@pytest.mark.parametrize("has_file", [True, False], ids=["older file", "no file"])
@pytest.mark.parametrize("how", [lambda _: {}, staged], ids=["inline", "staged"])
def test_new_questions_rescore_snippets_that_came_by_the_api(api, cloud, how, has_file):
    if has_file:
        cloud.deliver(cloud.upload(SNIPPET_FILE))
    api.score(snippets=SNIPPETS + "\n")
    sent = api.score(**how(api))
    cloud.run(sent)
    for question in ("How do I close a gauge?", "How do I name a gauge?"):
        message = cloud.upload(QUESTION_FILE, question)
        (job_id,) = set(cloud.deliver(message, message))
        assert snippets_of(cloud, job_id) == snippets_of(cloud, sent)
        cloud.run(job_id)
        assert cloud.latest(LIBRARY) == job_id
        assert [each["question"] for each in api.job(job_id)["result"]["questions"]] == [question]


def test_file_uploaded_just_after_a_request_is_the_newer(api, cloud):
    sent = api.score()
    (uploaded,) = cloud.deliver(cloud.upload(SNIPPET_FILE))
    (job_id,) = cloud.deliver(cloud.upload(QUESTION_FILE))
    assert snippets_of(cloud, job_id) == snippets_of(cloud, uploaded)
    for each in (job_id, sent):
        cloud.run(each)
    assert cloud.latest(LIBRARY) == job_id


@pytest.mark.parametrize("questions", [QUESTIONS, None])
def test_late_notification_of_older_questions_rescores_nothing(api, cloud, questions):
    message = cloud.upload(QUESTION_FILE)
    api.score(questions=questions)
    assert cloud.deliver(message) == []


def test_trials_and_replays_do_not_change_the_newest_snippets(api, cloud):
    old, newest = api.score(), api.score()
    api.score(options={"weights": WEIGHTS})
    api.replay(jobId=old)
    accept(cloud.service, cloud.service.archive.event(old))
    (job_id,) = cloud.deliver(cloud.upload(QUESTION_FILE))
    assert snippets_of(cloud, job_id) == snippets_of(cloud, newest)


def test_questions_in_a_request_rescore_snippets_newer_than_the_file(api, cloud):
    cloud.upload(SNIPPET_FILE)
    sent = api.score()
    job_id = api.score(snippets=None, questions=["How do I close a gauge?"])
    for each in (job_id, sent):
        cloud.run(each)
    assert cloud.latest(LIBRARY) == job_id


def test_sent_snippets_do_not_hide_a_context7_id(api, cloud):
    api.score()
    assert snippets_of(cloud, api.score(snippets=None)) is None


def test_questions_that_come_during_a_request_are_not_missed(api, cloud, monkeypatch):
    def overtaken(*arguments, **details):
        event = draft(*arguments, **details)
        assert cloud.deliver(cloud.upload(QUESTION_FILE)) == []
        return event

    monkeypatch.setattr("c7score.cloud.api.starting.draft", overtaken)
    sent = api.score(questions=None)
    cloud.pump()
    (job_id,) = set(cloud.executions()) - {sent}
    event = cloud.service.archive.event(job_id)
    assert (event.snippets, event.questions.key) == (snippets_of(cloud, sent), QUESTION_FILE)


def test_snippets_known_only_from_the_history_are_rescored(api, cloud):
    sent = api.score()
    cloud.run(sent)
    cloud.service.table.resource.delete_item(Key={"pk": f"SENT#{LIBRARY}", "sk": "SNIPPETS"})
    time.sleep(1)  # Here only the times give the order, and S3's are whole seconds.
    (job_id,) = cloud.deliver(cloud.upload(QUESTION_FILE))
    assert snippets_of(cloud, job_id) == snippets_of(cloud, sent)
