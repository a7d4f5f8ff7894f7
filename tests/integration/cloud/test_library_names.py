import pytest

from tests.gateway import SNIPPETS, Gateway


@pytest.fixture
def api(cloud):
    return Gateway(cloud)


def listed(api, path, library):
    return [item["jobId"] for item in api.get(path, library=library).json["items"]]


def test_control_character_is_a_400_on_every_route(api, cloud):
    for name in ("/a/b\0c", "/a/b\n", "\t/a/b", "/a/\x1b[2Jb", "/a\x7f/b", "/a/b\x85", "\x01"):
        for reply in (
            api.post("/scores", {"library": name}),
            api.post("/scores", {"library": name, "snippets": SNIPPETS}),
            api.post("/comparisons", {"libraries": ["/a/b", name]}),
            api.post("/uploads", {"library": name}),
            api.post("/replays", {"library": name}),
            api.get("/history", library=name),
            api.get("/jobs", library=name),
        ):
            assert reply.status == 400, (name, reply.json)
            assert "control character U+00" in reply.json["message"]
            assert reply.json["message"].isprintable()
    assert "Contents" not in cloud.s3.list_objects_v2(Bucket="results")


@pytest.mark.parametrize("name", ["/acme/tide ", "/acme/tide\N{NO-BREAK SPACE}", "/acme/tide  "])
def test_name_with_a_trailing_space_is_its_own_library_on_every_route(api, cloud, name):
    plain = api.score("/acme/tide")
    (padded,) = cloud.deliver(cloud.upload(f"uploads{name}.txt"))
    for job_id in (plain, padded):
        cloud.run(job_id)
    for path in ("/history", "/jobs"):
        assert listed(api, path, name) == listed(api, path, f"{name}/") == [padded]
        assert listed(api, path, "/acme/tide") == [plain]
    assert [api.job(each)["replayOf"] for each in api.replay(library=name)] == [padded]
    assert api.post("/uploads", {"library": name}).json["key"] == f"uploads{name}.txt"
    assert api.job(api.score(name, snippets=None))["library"] == name
    compared = api.post("/comparisons", {"libraries": ["/acme/tide", name]}).json["jobId"]
    assert api.job(compared)["rival"] == name


@pytest.mark.parametrize("name", ["/acme/tide ", " /acme/tide", "/acme/tide/", " /acme/tide/ "])
def test_stray_space_or_slash_still_means_the_plain_name(api, cloud, name):
    job_id = api.score(name, key="once")
    assert api.score("/acme/tide", key="once") == job_id
    cloud.run(job_id)
    assert listed(api, "/history", name) == listed(api, "/history", "/acme/tide") == [job_id]
