"""The quick ways through much text give what the plain ways give."""

import random
import re

from c7score.judges.embedded.passages import missing_share, passages
from c7score.snippets.model import Block, Snippet
from c7score.snippets.token_runs import token_runs
from c7score.text.screening import WORDS, have_hints
from c7score.text.terms import distinct_terms, terms


def random_texts(pieces, count=1200):
    chance = random.Random(0)
    return ["".join(chance.choices(pieces, k=chance.randint(0, 9))) for _ in range(count)]


def test_token_runs_are_every_three_tokens_in_a_row():
    pieces = ["a", "b_1", " ", "(", "?", "\0", "é", "漢", "\N{ROCKET}", "\ud800"]
    texts = [" ".join(text.split()) for text in random_texts(pieces)]
    for text, runs in zip(texts, token_runs(texts), strict=True):
        tokens = re.findall(r"\w+|\S", text)
        expected = [" ".join(tokens[at : at + 3]) for at in range(len(tokens) - 2)]
        assert sorted(runs) == sorted(expected or [text])


def test_screening_passes_exactly_the_texts_with_a_hint():
    texts, hints = random_texts(["AI", "a", "ge", "Nt", "agent", "-", "é"]), (b" ai ", b"agent")
    words = [f" {text} ".encode("ascii", "replace").translate(WORDS) for text in texts]
    assert list(have_hints(texts, hints)) == [any(h in each for h in hints) for each in words]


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
