"""What is written is read back, and nothing that is read raises more than InputError."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from c7score.client.submission import read_manifest
from c7score.errors import InputError
from c7score.questions.parsing import read_questions
from c7score.readers.context import read_context
from c7score.settings import Settings
from c7score.snippets.model import Block, Snippet
from c7score.sources.files import read_bytes
from tests.formats import WRITERS, content, current, json_list, legacy, read, snippet

quick = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
words = st.text("abZ09é語_.,:()[]{}<>\"'\\#*-=", max_size=6).map("w{}".format)
sentences = st.lists(words, min_size=1, max_size=4).map(" ".join)
# Lines that look like the formats' own marks, as code often does.
lines = sentences | st.sampled_from(["", "    x = 1", "\ty", "# note", "### note", "---", "a ```"])
code = st.builds(lambda *parts: "\n".join(parts), sentences, lines, lines, sentences)
blocks = st.builds(Block, st.sampled_from(["python", "c++", "shell-session"]), code)
snippets = st.builds(
    Snippet,
    sentences,
    sentences,
    st.just("https://docs.example/a#b"),
    st.lists(blocks, min_size=1, max_size=2).map(tuple),
)


def markdown(written):
    return "\n".join(
        f"## {each.title}\n\n{each.description}\n"
        + "".join(f"\n```{block.language}\n{block.code}\n```\n" for block in each.blocks)
        for each in written
    )


@pytest.mark.parametrize("write", WRITERS)
@quick
@given(st.lists(snippets, min_size=1, max_size=3))
def test_snippets_are_read_back_as_written(write, written):
    assert content(read(write(written)).entries) == content(written)


@quick
@given(st.lists(st.lists(blocks, min_size=1, max_size=2), min_size=1, max_size=3))
def test_a_page_gives_back_its_code(sections):
    written = [snippet(f"Step {n}", blocks=tuple(each)) for n, each in enumerate(sections)]
    page = read_bytes(markdown(written).encode(), name="docs", path="docs.md")
    assert content(page.entries) == content(written)


def as_file(name, load):
    def reader(data):
        Path(name).write_bytes(data)
        return load()

    return reader


def as_page(path):
    return lambda data: read_bytes(data, name="docs", path=path)


PAIR = [snippet(), snippet("Another")]
READERS = {
    "fields": (read, legacy(PAIR)),
    "headings": (read, current(PAIR)),
    "json": (read, json_list(PAIR)),
    "markdown": (as_page("a.md"), "---\ntitle: A\n---\n" + markdown(PAIR)),
    "rst": (as_page("a.rst"), "Title\n=====\n\n- Text::\n\n    a\n\n.. code:: py\n\n   b()\n"),
    "asciidoc": (as_page("a.adoc"), "= A\n:b: c\n\n|===\na|[,py]\n----\nb() # <1>\n----\n|===\n"),
    "notebook": (read, '{"nbformat": 4, "cells": [{"cell_type": "code", "source": ["a()"]}]}'),
    "context": (lambda data: read_context(data.decode(errors="replace")), current(PAIR)),
    "questions": (lambda data: read_questions(data, "q"), "Ours\n1. How do I\n  retry?\n2. Why?"),
    "table": (lambda data: read_questions(data, "q"), 'id,question\n1,"How, then?"\n2,Why?\n'),
    "manifest": (as_file("m", lambda: read_manifest(Path("m"))), "library,snippets\n/a/b,c.txt\n"),
    "toml": (as_file("c7score.toml", Settings.load), '[tool.c7score]\nquestions = "q.txt"\n'),
    "env": (as_file(".env", Settings.load), 'A="7"\nexport C7SCORE_TIMEOUT=${A}\n'),
}
MARKS = [
    b"",
    b"\n",
    b"\r",
    b"\0",
    b"\xff",
    b"\n```",
    b"\n### ",
    b"\t",
    b'"',
    b"[",
    b"{",
    b",",
    b"=",
]
edits = st.tuples(st.integers(0, 999), st.integers(0, 12), st.sampled_from(MARKS))


@pytest.mark.parametrize(("reader", "sample"), READERS.values(), ids=list(READERS))
@quick
@given(st.lists(edits, min_size=1, max_size=4), st.binary(max_size=80))
def test_damaged_input_is_read_or_refused_as_bad_input(reader, sample, changes, noise):
    data = sample.encode()
    assert reader(data)
    for position, length, mark in changes:
        at = position % (len(data) + 1)
        data = data[:at] + mark + data[at + length :]
    for each in (data, noise):
        with suppress(InputError):
            reader(each)
