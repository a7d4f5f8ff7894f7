"""The quick ways through much text give what the plain ways give."""

import random
import re

from c7score.judges.embedded.passages import missing_share, passages
from c7score.masking.credentials import CREDENTIAL_HINTS
from c7score.snippets.model import Block, Snippet
from c7score.text.screening import WORDS, find_hints
from c7score.text.stretches import screened_matches
from c7score.text.terms import TermIds, distinct_terms, terms
from c7score.text.token_runs import token_runs


def random_texts(pieces, count=1200):
    chance = random.Random(0)
    return ["".join(chance.choices(pieces, k=chance.randint(0, 9))) for _ in range(count)]


def test_token_runs_are_every_three_tokens_in_a_row():
    pieces = ["a", "b_1", " ", "(", "?", "\0", "é", "—", "漢", "\N{ROCKET}", "\ud800"]
    texts = [" ".join(text.split()) for text in random_texts(pieces)]
    for text, runs in zip(texts, token_runs(texts), strict=True):
        tokens = re.findall(r"\w+|\S", text)
        expected = [" ".join(tokens[at : at + 3]) for at in range(len(tokens) - 2)]
        assert sorted(runs) == sorted(
            each.encode(errors="surrogatepass") for each in expected or [text]
        )


def test_screening_passes_exactly_the_texts_with_a_hint():
    texts = random_texts(["AI", "a", "ge", "Nt", "agent", "-", "é", "@", "SG"])
    words = [f" {text} ".encode("ascii", "replace").translate(WORDS) for text in texts]
    hints = (b" ai ", b"agent", b"sg ")
    expected = {hint: {at for at, each in enumerate(words) if hint in each} for hint in hints}
    expected[b"@"] = {at for at, text in enumerate(texts) if "@" in text}
    assert find_hints(texts, list(expected)) == expected


def test_every_kind_of_key_has_a_hint_long_enough_to_screen_by():
    assert [hint for hint in CREDENTIAL_HINTS if len(hint) < 3] == [b"@"]


def test_a_screened_search_finds_each_match_of_a_long_text_once():
    pattern, chance = re.compile(r"(?<!x)\bcut(?: {1,20}cut){0,9}(?=\.)"), random.Random(0)
    pieces = ["cut", "cut.", "x", " ", "." * 1999, "." * 7990]
    for _ in range(200):
        text = "".join(chance.choices(pieces, (9, 9, 1, 9, 1, 1), k=150))
        found = screened_matches(lambda: pattern, text, lambda stretch: "cut" in stretch)
        assert [each.span() for each in found] == [each.span() for each in pattern.finditer(text)]


def test_term_ids_follow_the_terms():
    ids = {"read": 1, "file": 2, "字": 3, "café": 4}
    encoder = TermIds(ids)
    for text in random_texts(["readFile", "the", " ", "—", "漢字", "café", "_", "x" * 40]):
        assert encoder.encode(text) == [ids.get(term, 0) for term in terms(text)]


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
