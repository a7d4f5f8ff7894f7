"""The quick ways through much text give what the plain ways give."""

from c7score.judges.embedded.passages import missing_share, passages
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
