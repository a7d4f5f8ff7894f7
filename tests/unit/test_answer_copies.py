"""Which copies of a pinned quote count as the answer."""

import pytest

from c7score.answers.key import Answer
from c7score.answers.lookup import Lookup
from c7score.results import ExampleCheck, ExampleCounts
from tests.unit.test_answer_key import fenced, library, status

CALL = "client.get(url, timeout=10.0)"


def pinned(pages, quote=CALL, **more):
    """A block that says `misuse` is broken."""
    docs = library({name: f"# T\n\n{text}\n" for name, text in pages.items()})
    broken = {
        entry.content_hash: [n for n, block in enumerate(entry.blocks) if "misuse" in block.code]
        for entry in docs.entries
    }
    check = ExampleCheck(examples=ExampleCounts(), broken=broken or {})
    return Lookup(docs, check).result(Answer(question="How?", page="a.md", quote=quote, **more))


@pytest.mark.parametrize(("page", "other"), [("a.md", "f.md"), ("b.md", "f.md"), ("a.md", "a.md")])
@pytest.mark.parametrize(
    ("copy", "expected"),
    [
        (f"Write `{CALL}` here.", "broken"),
        (fenced(f'print("{CALL}")'), "broken"),
        (fenced(f"run()\n# before: {CALL}"), "broken"),
        (fenced(f"run()\n\n{CALL}  # raises TypeError"), "broken"),
        (fenced(f"# Wrong\n{CALL}"), "broken"),
        (f"```text\n{CALL}\n```", "broken"),
        (fenced(f"# Give up early\n{CALL}"), "answered"),
    ],
)
def test_only_a_sound_example_clears_a_broken_answer(page, other, copy, expected):
    pages = {page: fenced(f"{CALL}\nmisuse()")}
    pages[other] = f"{pages.get(other, '')}\n{copy}"
    assert pinned(pages).status == expected


@pytest.mark.parametrize(
    ("quote", "code", "expected"),
    [
        ("kiln.timeout = 10", "kiln.timeout = 1000", "changed"),
        ("kiln.timeout = 10", "kiln.timeout = 10.5", "changed"),
        ("kiln.timeout = 10", "kiln.timeout = 10\nrun()", "answered"),
        ("client.set_timeout", "client.set_timeout_for_dns(3)", "changed"),
        (CALL, f"async_{CALL}", "changed"),
        (CALL, f"# {CALL}\npass", "lost"),
        (CALL, f"pass  # {CALL}", "lost"),
        (CALL, f"/* {CALL} */", "lost"),
        (f"{CALL}  # seconds\nrun()", f"# {CALL}  # seconds\n# run()", "lost"),
        (CALL, f"half = total // {CALL}", "answered"),
        (f"# {CALL}", f"# {CALL}\npass", "answered"),
        ("Call close() when done", "# Call close() when done\npass", "answered"),
        ("超时时间", "# 设置超时时间即可\npass", "answered"),
        (CALL, "client.get(url, timeout=None)", "changed"),
        ("get(url, timeout=10.0, verify=True)", "get(url, timeout=10.0, verify=False)", "changed"),
        ("kiln.fire(cone=6, hold=1200)", "kiln.fire(cone=6, hold=90)", "changed"),
        ("app.config['MAX'] = 'on'", 'app.config["MAX"] = "on"', "changed"),
    ],
)
def test_a_quote_must_stand_as_whole_words_of_live_code(quote, code, expected):
    assert status(quote, "# T\n\n" + fenced(code)) == expected


@pytest.mark.parametrize(
    ("chosen", "quote"),
    [(CALL, f"# {CALL}"), ("timeout = 100", "kiln.timeout = 1000"), ("kiln.timeout",) * 2],
)
def test_a_quote_cut_from_a_word_or_a_comment_is_widened_for_pinning(chosen, quote):
    docs = library({"a.md": "# T\n\n" + fenced(f"# {CALL}\nkiln.timeout = 1000")})
    answer = Lookup(docs).snapshot(Answer(question="How?", quote=chosen), docs.entries[0])
    assert answer.quote == quote


def test_an_incomplete_answer_with_no_score_gets_half():
    assert pinned({"a.md": fenced(CALL)}, status="incomplete").score == 50


def test_an_answer_lost_with_its_page_names_the_skipped_pages():
    lost = pinned({"old/a.md": fenced(CALL), "z.md": fenced("run()")})
    assert lost.status == "lost"
    assert "1 page was skipped: docs/old" in lost.explanation
