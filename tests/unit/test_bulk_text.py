"""The quick ways through much text give what the plain ways give."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from c7score.judges.embedded.passages import missing_share, passages
from c7score.judges.embedded.sharing import SharedItems, once
from c7score.snippets.model import Block, Snippet
from c7score.text.terms import distinct_terms, terms


def test_terms_beyond_ascii_keep_their_order():
    text = "readFile café—file 漢字 file"
    assert terms(text) == ["readfil", "read", "file", "café", "file", "漢", "字", "file"]
    assert distinct_terms(text) == set(terms(text))


def huge_section(ending):
    code = "total = add(total, step)\n" * 6000 + ending
    return Snippet("Recipes", blocks=(Block("python", code),))


def test_each_question_reads_its_own_part_of_a_huge_section():
    section = huge_section("compress(data)")
    assert "compress(data)" in passages("How do I compress data?", section, [])[2]
    assert "compress(data)" not in passages("How do I add a step?", section, [])[2]


def test_a_quoted_name_counts_in_a_huge_section_unless_it_is_an_echo():
    question = "How do I compress data with `gzip`?"
    assert missing_share(question, huge_section("gzip.compress(data)")) == 0
    assert missing_share(question, huge_section(f"# {question}")) == 1
    assert missing_share(question, huge_section("")) == 1


def test_a_word_that_lies_across_the_middle_of_a_window_is_found():
    for indent in range(440, 455):
        code = f"{'x = 1; ' * 900}{' ' * indent}compress(data)\n{'y = 2; ' * 900}"
        section = Snippet("Recipes", blocks=(Block("python", code),))
        assert "compress(data)" in passages("How do I compress?", section, [])[2]


def test_work_that_threads_ask_for_together_is_done_once():
    calls, arrived = [], threading.Barrier(4)
    double = once(lambda number: calls.append(number) or 2 * number, 8)

    def ask(_):
        arrived.wait()
        return double(21)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(4))) == [42] * 4
    assert calls == [21]


def test_shared_items_are_made_only_as_far_as_they_are_read():
    numbers = iter(range(5))
    shared = SharedItems(numbers)
    assert list(islice(shared, 2)) == [0, 1]
    assert next(numbers) == 2
    assert list(shared) == list(shared) == [0, 1, 3, 4]


def test_every_reader_of_shared_items_meets_their_error():
    shared = SharedItems(1 // number for number in (1, 0, 1))
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            list(shared)
