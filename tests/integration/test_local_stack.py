"""The emulators' wiring, on a small application that shows what a Lambda sees."""

import http.client
import json
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from c7score.errors import InputError, ServiceError
from c7score.local import LocalStack

pytestmark = pytest.mark.xdist_group("local-wiring")

TEMPLATE = """
Transform: AWS::Serverless-2016-10-31
Parameters:
  Colour: {Type: String, Default: red, AllowedValues: [red, blue]}
Globals:
  Function:
    Environment:
      Variables: {COLOUR: !Ref Colour, SHAPE: square}
Resources:
  Layer:
    Type: AWS::Serverless::LayerVersion
    Properties: {ContentUri: never-built/}
  Probe:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: probe/
      Handler: handler.handler
      Runtime: python3.13
      Timeout: 60
      Layers: [!Ref Layer]
      Events:
        Get: {Type: Api, Properties: {Path: /ping, Method: get}}
  Hasty:
    Type: AWS::Serverless::Function
    Properties: {CodeUri: probe/, Handler: handler.handler, Runtime: python3.13, Timeout: 1}
  Second:
    Type: AWS::Serverless::Function
    Properties: {CodeUri: probe/, Handler: handler.handler, Runtime: python3.13, Timeout: 60}
  Third:
    Type: AWS::Serverless::Function
    Properties: {CodeUri: probe/, Handler: handler.handler, Runtime: python3.13, Timeout: 60}
  Nesting:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: probe/
      Handler: handler.handler
      Runtime: python3.13
      Timeout: 60
      Policies: [{Statement: [{Effect: Allow, Action: lambda:InvokeFunction, Resource: "*"}]}]
  Fragile:
    Type: AWS::Serverless::Function
    Properties: {CodeUri: probe/, Handler: fragile.handler, Runtime: python3.13}
  Machine:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: machine.yaml
      DefinitionSubstitutions: {Probe: !GetAtt Probe.Arn}
      Policies: [{LambdaInvokePolicy: {FunctionName: !Ref Probe}}]
Outputs:
  ProbeName: {Value: !Ref Probe}
  HastyName: {Value: !Ref Hasty}
  SecondName: {Value: !Ref Second}
  ThirdName: {Value: !Ref Third}
  NestingName: {Value: !Ref Nesting}
  FragileName: {Value: !Ref Fragile}
  StateMachineArn: {Value: !Ref Machine}
  ApiUrl:
    Value: !Sub https://${ServerlessRestApi}.execute-api.${AWS::Region}.amazonaws.com/Prod
"""
MACHINE = """
StartAt: Probe
States:
  Probe:
    Type: Task
    Resource: arn:aws:states:::lambda:invoke
    Parameters: {FunctionName: "${Probe}", Payload.$: $}
    Retry: [{ErrorEquals: [Runtime.ExitError], IntervalSeconds: 1, MaxAttempts: 1}]
    Catch: [{ErrorEquals: [TideError], Next: Caught}]
    End: true
  Caught: {Type: Pass, End: true}
"""
HANDLER = """
import json, os, sys, time

def handler(event, context):
    if "signal" in event:
        os.kill(os.getpid(), event["signal"])
    if "exit" in event:
        sys.exit(event["exit"])
    if "dieOnce" in event and not os.path.exists(event["dieOnce"]):
        open(event["dieOnce"], "w").close()
        os.kill(os.getpid(), 9)
    if "sleep" in event:
        time.sleep(event["sleep"])
        return os.getpid()
    if "nest" in event:
        if not event["nest"]:
            return "innermost"
        import boto3
        reply = boto3.client("lambda").invoke(
            FunctionName=context.function_name, Payload=json.dumps({"nest": event["nest"] - 1})
        )
        return json.load(reply["Payload"])
    if "raise" in event:
        raise type(event["raise"], (Exception,), {})("the tide is out")
    if "httpMethod" in event:
        return {"statusCode": 200, "body": "pong"}
    if "list" in event:
        import boto3
        return boto3.client("s3").list_objects_v2(Bucket=event["list"])["Name"]
    print("probe was here")
    return dict(os.environ)
"""
SECRETS = ["AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_PROFILE", "GEMINI_API_KEY"]


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    (folder / "probe").mkdir()
    (folder / "probe/handler.py").write_text(HANDLER)
    (folder / "probe/fragile.py").write_text("import os; os.kill(os.getpid(), 9)")
    (folder / "machine.yaml").write_text(MACHINE)
    (folder / "template.yaml").write_text(TEMPLATE)
    return folder / "template.yaml"


@pytest.fixture(scope="module")
def stack(template):
    with pytest.MonkeyPatch.context() as patch:
        for name in SECRETS:
            patch.setenv(name, "private-to-the-user")
        with LocalStack(
            template=template,
            parameters={"Colour": "blue"},
            environment={"SHAPE": "round"},
            enforce_roles=True,
        ) as running:
            yield running


def invoke(stack, event, function="probe"):
    reply = stack.client("lambda").invoke(
        FunctionName=stack.outputs[f"{function}Name"], Payload=json.dumps(event)
    )
    return json.load(reply["Payload"])


def execute(stack, name, event):
    machines = stack.client("stepfunctions")
    arn = machines.start_execution(
        stateMachineArn=stack.outputs["stateMachineArn"], name=name, input=json.dumps(event)
    )["executionArn"]
    deadline = time.monotonic() + 60
    while (execution := machines.describe_execution(executionArn=arn))["status"] == "RUNNING":
        assert time.monotonic() < deadline, stack.logs()
        time.sleep(0.05)
    return execution


def test_exception_keeps_its_class_name(stack):
    assert invoke(stack, {"raise": "TideError"}) == {
        "errorType": "TideError",
        "errorMessage": "the tide is out",
    }


@pytest.mark.parametrize(
    ("function", "event", "name"),
    [
        ("probe", {"signal": 9}, "Runtime.ExitError"),
        ("probe", {"signal": 15}, "Runtime.ExitError"),
        ("probe", {"exit": 0}, "Runtime.ExitError"),
        ("fragile", {}, "Runtime.ExitError"),
        ("hasty", {"sleep": 60}, "Sandbox.Timedout"),
    ],
)
def test_worker_that_never_answers_fails_under_lambdas_name(stack, function, event, name):
    assert invoke(stack, event, function)["errorType"] == name


def test_state_machine_retries_a_killed_worker(stack, tmp_path):
    died = tmp_path / "died"
    assert execute(stack, "killed", {"dieOnce": str(died)})["status"] == "SUCCEEDED"
    assert died.exists()


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_burst_is_served_by_a_few_workers_and_the_spare_ones_then_stop(stack):
    functions = ["probe", "second", "third"]
    calls = functions * 10
    with ThreadPoolExecutor(len(calls)) as pool:
        replies = list(
            pool.map(
                lambda function: stack.client("lambda").invoke(
                    FunctionName=stack.outputs[f"{function}Name"], Payload='{"sleep": 1}'
                ),
                calls,
            )
        )
    # boto3 would hide a throttled call by trying it again.
    assert {reply["ResponseMetadata"]["RetryAttempts"] for reply in replies} == {0}
    served = [json.load(reply["Payload"]) for reply in replies]
    workers = set(served)
    assert len(functions) < len(workers) <= len(functions) + 6
    for function in functions:
        assert len({pid for pid, name in zip(served, calls, strict=True) if name == function}) <= 4

    deadline = time.monotonic() + 60
    while len(warm := set(filter(is_running, workers))) > len(functions):
        assert time.monotonic() < deadline, f"still running: {warm}"
        time.sleep(0.2)
    assert {invoke(stack, {"sleep": 0}, function) for function in functions} == warm


def test_function_can_call_itself_deeper_than_its_bound_on_workers(stack):
    assert invoke(stack, {"nest": 5}, "nesting") == "innermost"


def test_function_is_refused_what_its_role_does_not_allow(stack):
    stack.client("s3").create_bucket(Bucket="unrelated")
    assert "not authorized" in invoke(stack, {"list": "unrelated"})["errorMessage"]


def test_state_machine_catches_only_the_exception_it_names(stack):
    caught = execute(stack, "caught", {"raise": "TideError"})
    assert json.loads(caught["output"])["Error"] == "TideError"
    assert execute(stack, "uncaught", {"raise": "WindError"})["status"] == "FAILED"


def test_parameters_and_environment_reach_the_lambdas(stack):
    seen = invoke(stack, {})
    assert (seen["COLOUR"], seen["SHAPE"]) == ("blue", "round")


def test_users_keys_and_home_never_reach_the_lambdas(stack):
    seen = invoke(stack, {})
    assert "private-to-the-user" not in seen.values()
    assert seen["HOME"] != os.environ.get("HOME")


def test_logs_hold_what_a_lambda_printed(stack):
    invoke(stack, {})
    assert "probe was here" in stack.logs()


def test_api_url_points_at_the_emulator(stack):
    (described,) = stack.client("cloudformation").describe_stacks()["Stacks"]
    assert stack.outputs["apiUrl"] in {output["OutputValue"] for output in described["Outputs"]}
    assert stack.outputs["apiUrl"].startswith(stack.outputs["endpoint"])
    url = urlsplit(stack.outputs["apiUrl"])
    connection = http.client.HTTPConnection(url.netloc, timeout=60)
    connection.request("GET", f"{url.path}/ping")
    assert connection.getresponse().read() == b"pong"
    connection.close()


@pytest.mark.parametrize(
    ("output", "path"),
    [("endpoint", "/_ministack/health"), ("stepFunctionsEndpoint", "/moto-api/")],
)
@pytest.mark.parametrize(
    ("origin", "status"), [("http://localhost:3000", 200), ("https://localhost.example", 403)]
)
def test_only_web_pages_from_loopback_are_answered(stack, output, path, origin, status):
    connection = http.client.HTTPConnection(urlsplit(stack.outputs[output]).netloc, timeout=60)
    connection.request("GET", path, headers={"Origin": origin})
    assert connection.getresponse().status == status
    connection.close()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [({"Color": "red"}, "no parameter 'Color'. It has: Colour"), ({"Colour": "x"}, "red, blue")],
)
def test_wrong_parameter_is_refused_with_the_choices(template, parameters, message):
    with pytest.raises(InputError, match=message), LocalStack(None, parameters, template=template):
        pass


def test_failed_deployment_names_its_cause_and_frees_the_port(tmp_path):
    (tmp_path / "template.yaml").write_text("Resources: {Odd: {Type: AWS::No::Such}}")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with (
        pytest.raises(ServiceError, match="AWS::No::Such"),
        LocalStack(port, template=tmp_path / "template.yaml"),
    ):
        pass
    socket.create_server(("127.0.0.1", port)).close()
