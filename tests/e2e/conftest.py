import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import boto3
import pytest

from c7score.local import LocalStack
from c7score.local.application import bundled_template
from tests.standins.context7 import Context7
from tests.standins.gemini import Gemini

LOG_CHARACTERS_IN_REPORTS = 20_000


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker runs them all, so the stack starts once. xdist reads the marks after this."""
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.xdist_group("e2e"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A failure's cause is usually in a Lambda's log, which is gone once the stack stops."""
    report = yield
    stack = item.funcargs.get("stack") or getattr(item.funcargs.get("hosted"), "stack", None)
    if report.failed and call.when == "call" and stack:
        for name, text in stack.logs_by_source().items():
            report.sections.append((name, text[-LOG_CHARACTERS_IN_REPORTS:]))
    return report


@pytest.fixture(scope="session")
def stack():
    with LocalStack(parameters={"Judge": "embedded"}, enforce_roles=True) as running:
        yield running


@pytest.fixture(scope="session")
def brisk_template(tmp_path_factory):
    """The real application, with the same retries, but no growing wait between them."""
    real, folder = bundled_template(), tmp_path_factory.mktemp("application")
    for name in ("functions", "infra"):
        shutil.copytree(real.with_name(name), folder / name)
    machine = folder / "infra/score.asl.json"
    machine.write_text(re.sub(r'"BackoffRate": [\d.]+', '"BackoffRate": 1', machine.read_text()))
    return Path(shutil.copy(real, folder))


@pytest.fixture(scope="session")
def hosted_stack(brisk_template):
    with Gemini() as gemini, Context7(libraries={}) as context7:
        parameters = {"Judge": "gemini", "UploadDelaySeconds": "0"}
        environment = gemini.environment | context7.environment
        with LocalStack(
            None, parameters, environment, template=brisk_template, enforce_roles=True
        ) as running:
            yield SimpleNamespace(stack=running, gemini=gemini, context7=context7)


@pytest.fixture
def hosted(hosted_stack):
    """A stack with the Gemini judge, and its stand-ins with no requests or faults left over.

    The stack is shared, so give each test its own library ids. Its verdict cache is shared too.
    """
    for stand_in in (hosted_stack.gemini, hosted_stack.context7):
        stand_in.requests.clear()
        stand_in.script.clear()
        stand_in.always = None
    return hosted_stack


@pytest.fixture
def start_local(tmp_path):
    """Runs `c7score local` from the given program, and returns once it has written its outputs."""
    started = []

    def start(program, *arguments):
        outputs, printed, scratch = tmp_path / "outputs.json", tmp_path / "out", tmp_path / "tmp"
        scratch.mkdir()
        with printed.open("w") as log:
            process = subprocess.Popen(
                [program, "local", "--outputs", outputs, *arguments],
                cwd=tmp_path,
                env=os.environ | {"TMPDIR": str(scratch)},
                stdout=log,
                stderr=log,
            )
        started.append(process)
        deadline = time.monotonic() + 120
        while not outputs.exists():
            assert process.poll() is None, printed.read_text()
            assert time.monotonic() < deadline, printed.read_text()
            time.sleep(0.05)
        addresses = json.loads(outputs.read_text())

        def client(service):
            return boto3.client(
                service,
                endpoint_url=addresses["endpoint"],
                region_name=addresses["region"],
                aws_access_key_id="test",
                aws_secret_access_key="test",
            )

        return SimpleNamespace(
            process=process,
            outputs=addresses,
            outputs_file=outputs,
            printed=printed,
            scratch=scratch,
            client=client,
        )

    yield start
    for process in started:
        process.terminate()
        process.wait(30)
