from tests.gateway import SNIPPETS, Gateway


def test_the_service_gives_advice_and_switches_rules_off(cloud):
    api = Gateway(cloud)
    short = "\n### Close it\n\nSource: a.md\n\nShuts\u200b it.\n\n```py\nclose()\n```\n"
    (first,) = cloud.deliver(cloud.upload("uploads/acme/tide.txt", SNIPPETS * 2 + short))
    cloud.run(first)
    (second,) = api.replay(jobId=first, options={"disabledRules": ["short-code", "hidden-text"]})
    cloud.run(second)
    on, off = (api.job(job_id)["result"] for job_id in (first, second))
    assert {each["rule"] for each in on["findings"]} == {"duplicate", "hidden-text", "short-code"}
    assert {each["rule"] for each in off["findings"]} == {"duplicate"}
    assert on["scores"]["formatting"] < off["scores"]["formatting"] == 100
    assert on["method"]["rules"] != off["method"]["rules"]
