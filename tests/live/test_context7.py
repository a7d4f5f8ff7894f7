import pytest

from c7score.errors import InputError
from c7score.sources.context7 import Context7


@pytest.fixture
def context7(live_settings):
    if live_settings.context7_api_key is None:
        pytest.skip("set CONTEXT7_API_TOKEN")
    return Context7(live_settings)


def test_a_search_returns_whole_snippets(context7):
    (found,) = context7.search("/vercel/next.js", ["How do I redirect in middleware?"])
    assert any(each.title and each.source and each.code for each in found)


def test_a_library_has_a_description(context7):
    assert all(context7.summary("/vercel/next.js"))


def test_an_unknown_library_is_refused(context7):
    with pytest.raises(InputError, match="404"):
        context7.search("/c7score/no-such-library", ["anything"])
