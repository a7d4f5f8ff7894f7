"""What a result keeps of the snippets that a question retrieved."""

from c7score.metrics.evidence import AROUND_QUOTE, OTHERS, evidence
from c7score.results import Part
from c7score.snippets.model import Block, Snippet
from tests.unit.test_advisory_rules import PEM, noise


def section(*codes, prose="Above. Below."):
    blocks = tuple(Block("python", code, line=10, offset=6) for code in codes)
    return Snippet("Tides", prose, blocks=blocks, path="tides.md", line=3)


def calls(count):
    return "\n".join(f"tide_{n}(days={n})" for n in range(count))


def kept(snippet, quote=""):
    return evidence([snippet], quote)[0]


def test_the_deciding_snippet_is_whole_and_the_others_are_bounded():
    code = calls(500)
    first, second = evidence([section(code)] * 2, "")
    assert (first.deciding, first.omitted, first.excerpt) == (True, 0, code[:500] + "…")
    assert first.parts == [
        Part(kind="prose", text="Above."),
        Part(kind="code", text=code, language="python", line=10),
        Part(kind="prose", text="Below."),
    ]
    size = sum(len(part.text) for part in second.parts)
    assert not second.deciding
    assert OTHERS - 30 < size <= OTHERS
    assert size + second.omitted == len(code) + len("Above.Below.")


def test_a_snippet_that_did_not_decide_ends_on_a_whole_block():
    code = calls(150)
    [other] = evidence([section(code)])
    assert len(code) > OTHERS
    assert [part.text for part in other.parts] == ["Above.", code]
    assert other.omitted == len("Below.")


def test_a_huge_section_is_cut_around_its_quote_on_the_right_line():
    code = kept(section(calls(20_000)), "tide_15000( days=15000 )").parts[0]
    assert len(code.text) <= AROUND_QUOTE
    assert code.line + code.text.splitlines().index("tide_15000(days=15000)") == 10 + 15_000


def test_a_cut_inside_a_private_key_shows_none_of_it():
    lines = [noise(64 + n) for n in range(30)]
    code = "\n".join([calls(2_000), PEM, *lines, "-----END", "connect(now=True)", calls(2_000)])
    said = kept(section(code), "connect(now=True)").model_dump_json()
    assert "connect(now=True)" in said
    assert not any(line[:12] in said for line in lines)
