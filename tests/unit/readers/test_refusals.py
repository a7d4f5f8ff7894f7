import random

import pytest

from c7score import limits
from c7score.errors import InputError, LimitError
from tests.formats import current, json_list, read, snippet


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"[]", "empty list"),
        (random.Random(1).randbytes(4000), "binary"),
        (bytes(500), "binary"),
        (b"%PDF-1.7 ...", "PDF"),
        (
            b"<!DOCTYPE html>\n<html><title>Library Not Found</title>",
            'HTML page ("Library Not Found")',
        ),
        (b"Monthly quota exceeded. Try again later.\n", "Monthly quota exceeded"),
        (b'{"error": "not_found", "message": "No such library"}', "not_found: No such library"),
        (b'{"content": [{"type": "text", "text": "Bad key"}], "isError": true}', "Bad key"),
        (b'{"name": "package"}', "holds no snippets"),
        (b'[{"codeTitle": "cut', "not valid JSON"),
        (b'{"a":' * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_what_the_file_is(data, cause):
    with pytest.raises(InputError) as refusal:
        read(data)
    assert str(refusal.value).startswith("docs.txt")
    assert cause in str(refusal.value)


@pytest.mark.parametrize("write", [current, json_list])
def test_too_many_snippets_are_refused_by_name(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SNIPPETS", 2)
    with pytest.raises(LimitError, match="limit of 2 snippets"):
        read(write([snippet()] * 3))


def test_too_many_bytes_are_refused_by_name():
    with pytest.raises(LimitError, match="limit of 50 MB"):
        read(b"x" * (limits.MAX_SOURCE_BYTES + 1))


@pytest.mark.parametrize("section", ["## Step\n\nText.\n\n", "Step\n====\n\nText::\n\n  a\n\n"])
def test_a_page_of_too_many_sections_is_refused(section, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SNIPPETS", 2)
    assert len(read(section * 2).entries) == 2
    with pytest.raises(LimitError, match="limit of 2 snippets"):
        read(section * 3)


def test_comments_in_code_do_not_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SNIPPETS", 2)
    comments = "# one\n# two\n# three\n"
    page = f"# Step\n\n```sh\n{comments}```\n\n<!--\n{comments}-->\n\n~~~\n{comments}~~~\n"
    assert len(read(page).entries) == 1
