import json
import re

from samtranslator.yaml_helper import yaml_parse

from c7score.local.application import bundled_template


def test_each_secret_is_readable_only_by_the_functions_that_need_it():
    resources = yaml_parse(bundled_template().read_text())["Resources"]

    def naming(name):
        return {
            key for key, body in resources.items() if json.dumps({"Ref": name}) in json.dumps(body)
        }

    assert naming("JudgeSecretArn") == {"JudgePolicy"}
    judged = {"IngestFunction", "QuestionFunction", "LlmFunction", "QaFunction"}
    assert naming("JudgePolicy") == judged
    assert naming("Context7SecretArn") == {"IngestFunction"}


def of_type(kind):
    resources = yaml_parse(bundled_template().read_text())["Resources"]
    found = {name: body for name, body in resources.items() if body["Type"] == f"AWS::{kind}"}
    assert found
    return found


def test_every_route_needs_a_signature():
    (api,) = of_type("Serverless::Api").values()
    assert api["Properties"]["Auth"]["DefaultAuthorizer"] == "AWS_IAM"
    routes = [
        event["Properties"]
        for function in of_type("Serverless::Function").values()
        for event in function["Properties"].get("Events", {}).values()
        if event["Type"] == "Api"
    ]
    assert all(route["RestApiId"] == {"Ref": "Api"} and "Auth" not in route for route in routes)
    documented = json.loads((bundled_template().parent / "infra/openapi.json").read_text())["paths"]
    assert {(route["Path"], route["Method"]) for route in routes} == {
        (path, method) for path, methods in documented.items() for method in methods
    }


def test_buckets_are_private_encrypted_tls_only_and_kept():
    policies = of_type("S3::BucketPolicy")
    for name, bucket in of_type("S3::Bucket").items():
        assert bucket["DeletionPolicy"] == "RetainExceptOnCreate"
        assert "BucketEncryption" in bucket["Properties"]
        assert list(bucket["Properties"]["PublicAccessBlockConfiguration"].values()) == [True] * 4
        (rule,) = policies[f"{name}Policy"]["Properties"]["PolicyDocument"]["Statement"]
        assert rule["Effect"] == "Deny"
        assert rule["Condition"] == {"Bool": {"aws:SecureTransport": "false"}}


def test_only_working_files_expire():
    expiring = [
        rule.get("Prefix")
        for bucket in of_type("S3::Bucket").values()
        for rule in bucket["Properties"]["LifecycleConfiguration"]["Rules"]
        if any("Expiration" in key for key in rule)
    ]
    assert expiring == ["work/"]


def test_no_role_is_granted_every_action_or_resource():
    for body in (of_type("Serverless::Function") | of_type("IAM::ManagedPolicy")).values():
        assert not re.search(r'"(\w+:)?\*"', json.dumps(body))


def test_concurrency_is_reserved_only_on_request():
    template = yaml_parse(bundled_template().read_text())
    reserved = [
        function["Properties"]["ReservedConcurrentExecutions"]
        for function in of_type("Serverless::Function").values()
        if "ReservedConcurrentExecutions" in function["Properties"]
    ]
    choice = ["ReservesQaConcurrency", {"Ref": "QaConcurrency"}, {"Ref": "AWS::NoValue"}]
    assert reserved == [{"Fn::If": choice}]
    parameter, wanted = template["Conditions"]["ReservesQaConcurrency"]["Fn::Equals"]
    assert template["Parameters"][parameter["Ref"]]["Default"] != wanted


def test_ingest_may_list_uploads_so_that_a_deleted_one_is_not_forbidden():
    policies = of_type("Serverless::Function")["IngestFunction"]["Properties"]["Policies"]
    actions = [
        statement["Action"]
        for policy in policies
        for statement in policy.get("Statement", [])
        if statement["Resource"] == {"Fn::GetAtt": ["UploadBucket", "Arn"]}
    ]
    assert actions == [["s3:ListBucket", "s3:ListBucketVersions"]]


def test_every_alarm_notifies_and_has_instructions():
    manual = (bundled_template().parent / "docs/operations.md").read_text()
    for name, alarm in of_type("CloudWatch::Alarm").items():
        assert alarm["Properties"]["AlarmActions"] == [{"Ref": "AlarmTopic"}]
        assert f"### {name.removesuffix('Alarm')}\n" in manual
