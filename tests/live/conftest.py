"""Tests that call the real services and spend real quota. Only `make test-live` runs them."""

import pytest

from c7score.settings import Settings


@pytest.fixture(scope="session")
def live_settings():
    return Settings.load()
