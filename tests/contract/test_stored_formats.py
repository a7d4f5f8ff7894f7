"""What version 1 stored opens whole. The samples are never edited: mend the reader."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from boto3.dynamodb.types import TypeDeserializer

from c7score import Comparison, Result
from c7score.baselines.diffs import read_result
from c7score.benchmark.records import read_records, write_records
from c7score.cloud.models import events
from c7score.cloud.models.items import Claim, Pause, Receipt, Slot
from c7score.cloud.models.jobs import ListedJob
from c7score.cloud.models.keys import event_key
from c7score.cloud.models.messages import read_message
from c7score.cloud.models.replays import Page, PageRequest, Replay, ReplaySummary
from c7score.cloud.models.scores import Entry
from c7score.judges.cache import DiskCache
from c7score.pipeline import store
from tests.gateway import Gateway
from tests.standins.gemini import Gemini

V1 = Path(__file__).with_name("v1")
BUCKET = V1 / "service/bucket"
FILES = {
    "command/score.json": Result,
    "command/compare.json": Comparison,
    "service/bucket/results/*/*/*.json": Result,
    "service/bucket/comparisons/*.json": Comparison,
    "service/bucket/generated/*/*/questions.json": store.PinnedQuestions,
    "service/bucket/events/*/request.json": events.JobEvent,
    "service/bucket/events/*/questions.json": store.PinnedQuestions,
    "service/bucket/events/*/topics.json": store.PinnedTopics,
    "service/bucket/events/**/cases.json": store.PinnedRetrievals,
    "service/bucket/events/**/verdicts.json": events.Verdicts,
    "service/bucket/events/*/replay.json": Replay,
    "service/bucket/events/*/pages/*.json": Page,
    "service/bucket/events/*/summary.json": ReplaySummary,
}
ITEMS = {
    "JOB": ListedJob,
    "LIBRARY": Entry,
    "LATEST": Entry,
    "UPLOAD": Receipt,
    "REQUEST": Claim,
    "SLOTS": Slot,
    "ADMISSION": Pause,
}


def load(path):
    return json.loads(path.read_bytes())


def items(table):
    return [json.loads(line) for line in (V1 / f"service/{table}.jsonl").read_text().splitlines()]


def leaves(value, path=""):
    if isinstance(value, dict | list) and value:
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {
            at: leaf for key, each in pairs for at, leaf in leaves(each, f"{path}/{key}").items()
        }
    return {} if value == {} else {path: value}


def assert_whole(stored, written):
    """A later release may write more, but must keep each stored value in its place."""
    then, now = leaves(stored), leaves(written)
    assert {path: now.get(path, "lost") for path in then} == then


@pytest.fixture
def project(tmp_path):
    shutil.copytree(V1 / "command", tmp_path, dirs_exist_ok=True)


@pytest.fixture
def gemini(monkeypatch):
    with Gemini() as stand_in:
        for name, value in stand_in.environment.items():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture
def api(cloud):
    """Today's service, on version 1's bucket and tables."""
    for path in BUCKET.rglob("*.*"):
        cloud.service.archive.write_bytes(path.relative_to(BUCKET).as_posix(), path.read_bytes())
    dynamodb = cloud.client("dynamodb")
    for table in ("Table", "VerdictTable"):
        for item in items(table):
            dynamodb.put_item(TableName=table, Item=item)
    return Gateway(cloud)


@pytest.mark.parametrize(("pattern", "model"), FILES.items())
def test_file_loses_nothing_when_read_and_written_back(pattern, model):
    paths = list(V1.glob(pattern))
    assert paths
    for path in paths:
        written = model.model_validate_json(path.read_bytes()).model_dump_json()
        assert_whole(load(path), json.loads(written))


def test_every_sample_in_the_bucket_has_a_reader():
    assert set(BUCKET.rglob("*.json")) <= {path for pattern in FILES for path in V1.glob(pattern)}


@pytest.mark.parametrize(("kind", "model"), ITEMS.items())
def test_table_item_loses_nothing_when_read_and_written_back(kind, model):
    some = [item for item in items("Table") if item["pk"]["S"].partition("#")[0] == kind]
    assert some
    for item in some:
        stored = TypeDeserializer().deserialize({"M": item})
        del stored["pk"], stored["sk"]
        written = model.model_validate(stored).model_dump_json()
        assert_whole(json.loads(json.dumps(stored, default=float)), json.loads(written))


def test_queue_messages_still_ask_for_the_same_work():
    bodies = load(V1 / "service/messages.json")
    for name in ("queued", "deferred"):
        (message,) = read_message(bodies[name])
        assert_whole(json.loads(bodies[name]), message.model_dump())
    (upload,) = read_message(bodies["notification"])
    assert_whole(json.loads(bodies["deferred"]) | {"deferred": False}, upload.model_dump())
    assert_whole(
        json.loads(bodies["page"]), PageRequest.model_validate_json(bodies["page"]).model_dump()
    )
    assert read_message(bodies["wake-up"]) == []


def test_api_finds_every_stored_job_score_and_cached_verdict(api, cloud):
    for item in items("Table"):
        kind = item["pk"]["S"].partition("#")[0]
        if kind == "JOB":
            job = api.job(item["jobId"]["S"])
            assert job["status"] == item["status"]["S"]
            if key := item["resultKey"].get("S"):
                assert_whole(load(BUCKET / key), job["result"])
        elif kind in {"LIBRARY", "LATEST"}:
            route = "/history" if kind == "LIBRARY" else "/libraries"
            listed = api.get(route, library=item["library"]["S"]).json["items"]
            assert item["jobId"]["S"] in [each["jobId"] for each in listed]
    verdicts = {item["pk"]["S"]: item["verdict"]["S"] for item in items("VerdictTable")}
    assert verdicts
    assert cloud.service.verdicts.get_many(list(verdicts)) == verdicts


@pytest.mark.parametrize("library", ["/acme/inline", "/acme/generated", "/one/tide"])
def test_stored_event_is_replayed_on_its_own_inputs(api, cloud, gemini, library):
    # Nothing listens at this address, so Context7's snippets can only come from the event.
    nowhere = {"C7SCORE_CONTEXT7_BASE_URL": "http://127.0.0.1:9", "C7SCORE_ATTEMPTS": "1"}
    cloud.configure(gemini.environment | nowhere | {"C7SCORE_JUDGE": "gemini"})
    (again,) = api.replay(library=library)
    cloud.run(again)
    job = api.job(again)
    old, new = api.job(job["replayOf"])["result"], job["result"]
    for then, now in zip(old.get("results", [old]), new.get("results", [new]), strict=True):
        assert all(now["counts"][kind] == then["counts"][kind] for kind in ("snippets", "prose"))
        assert now["method"]["questions"] == then["method"]["questions"]
    # Version 1 stored no search queries, which only uploaded snippets need.
    stored = cloud.service.archive.find(event_key(job["replayOf"], "queries"), store.PinnedQueries)
    written = [] if library == "/one/tide" else [each["question"] for each in old["questions"]]
    assert list(stored.queries if stored else []) == written
    assert len(gemini.requests) == bool(written)


def test_stored_score_of_the_embedded_judge_reads_as_an_estimate():
    item = next(each for each in items("Table") if each["pk"]["S"] == "LATEST")
    stored = TypeDeserializer().deserialize({"M": item})
    stored["scores"]["question"] = 50
    for judge in ("embedded", "gemini"):
        assert Entry.model_validate(stored | {"judge": judge}).estimated == (judge == "embedded")


def test_idempotency_key_still_names_its_job(api):
    (first,) = (
        event["jobId"]
        for event in map(load, BUCKET.glob("events/*/request.json"))
        if (event["library"], event["origin"]) == ("/acme/inline", "api")
    )
    snippets = (V1 / "command/docs.txt").read_text()
    assert api.score("/acme/inline", key="first", snippets=snippets) == first


def test_saved_result_serves_in_a_diff(cli):
    path = V1 / "command/score.json"
    assert_whole(load(path), read_result(path.read_bytes(), "old").model_dump(mode="json"))
    changes = cli("diff", path, path, "--format", "json").json
    assert changes["score"]["old"] == pytest.approx(load(path)["averageScore"])


@pytest.mark.usefixtures("project", "gemini")
def test_result_folder_keeps_its_entries_when_others_are_added(cli):
    for name in ("a.txt", "b.txt"):
        shutil.copy("docs.txt", name)
    flags = ("--questions", "questions.txt", "--report-folder", "folder")
    assert cli("score", "a.txt", *flags).status == 0
    assert cli("compare", "a.txt", "b.txt", *flags, "--allow-different-products").status == 0
    for name in ("folder/result.json", "folder/result-compare.json"):
        assert "a.txt" in load(Path(name))
        assert_whole(load(V1 / "command" / name), load(Path(name)))


@pytest.mark.usefixtures("project")
def test_saved_question_set_is_found_and_read_whole(cli, gemini):
    (path,) = Path(".c7score/questions").iterdir()
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    shown = cli("questions", "/one/tide").out
    assert len(lines) == 15
    assert [line for line in lines if line.partition(". ")[2] not in shown] == []
    assert not gemini.requests


def test_verdicts_on_disk_are_found():
    with closing(sqlite3.connect("verdicts.sqlite3")) as database:
        database.executescript((V1 / "command/verdicts.sql").read_text())
        stored = dict(database.execute("SELECT key, value FROM verdicts"))
    assert stored
    assert DiskCache(Path()).get_many(list(stored)) == stored


@pytest.mark.parametrize("arm", ["context7", "search"])
def test_benchmark_file_loses_nothing_when_read_and_written_back(arm):
    path, copy = V1 / f"benchmark/{arm}/own.json", Path("own.json")
    write_records(copy, read_records(path))
    assert_whole(load(path), load(copy))
