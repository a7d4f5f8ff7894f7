from c7score.sources.folders import pack


def test_an_uploaded_zip_of_a_docs_folder_is_scored(cloud, examples):
    packed = pack(examples / "tidewatch-docs")
    (job_id,) = cloud.deliver(cloud.upload("uploads/acme/tides.zip", packed))
    cloud.run(job_id)
    result = cloud.read("results/acme/tides/latest.json")
    assert (result["source"], result["counts"]["snippets"]) == ("docs", 11)
    found = {(f["rule"], f["path"].split("/")[-1], f["line"]) for f in result["findings"]}
    assert ("missing-field", "export.md", 6) in found
