from pathlib import Path

import pytest

from c7score.local import LocalStack

LOG_CHARACTERS_IN_REPORTS = 6_000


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
    if report.failed and call.when == "call" and "stack" in item.funcargs:
        for name, text in item.funcargs["stack"].logs_by_source().items():
            report.sections.append((name, text[-LOG_CHARACTERS_IN_REPORTS:]))
    return report


@pytest.fixture(scope="session")
def stack():
    with LocalStack() as running:
        yield running
