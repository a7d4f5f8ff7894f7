import json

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
