import textwrap

import pytest

from c7score.snippets.model import Block
from tests.formats import WRITERS, content, current, early, legacy, read, snippet

TWO = [snippet("First café"), snippet("安装依赖", "a = 1\n\n    b = [a, a]")]
RULE = "-" * 32


@pytest.mark.parametrize("write", WRITERS)
def test_every_format_gives_the_same_snippets(write):
    assert content(read(write(TWO)).entries) == content(TWO)


@pytest.mark.parametrize("write", [early, legacy, current])
def test_snippets_and_blocks_keep_their_lines(write):
    text = "---\ntrigger: always\n---\n\nA note.\n\n" + write(TWO)
    lines = text.split("\n")
    entries = read(text.replace("\n", "\r\n")).entries
    assert len(entries) == 2
    for entry in entries:
        assert lines[entry.line - 1].endswith(entry.title)
        assert lines[entry.blocks[0].line - 1] == entry.code.split("\n")[0]


@pytest.mark.parametrize("write", [early, legacy, current])
@pytest.mark.parametrize("separator", ["", "---", RULE + " "])
def test_separators_may_be_missing_or_rewritten(write, separator):
    text = write(TWO).replace("-" * 40, RULE).replace(RULE, separator)
    assert content(read(text).entries) == content(TWO)


@pytest.mark.parametrize("write", [early, legacy, current])
def test_a_separator_inside_code_does_not_split_it(write):
    snippets = [snippet(code=f"a: 1\n{'-' * 40}\nb: 2\n\n{RULE}\n\nc: 3"), *TWO]
    assert content(read(write(snippets)).entries) == content(snippets)


@pytest.mark.parametrize("write", [legacy, current])
@pytest.mark.parametrize("inner", ["js", ""])
def test_apidoc_keeps_its_own_headings_and_fences(write, inner):
    code = f"## get\n\n### Syntax\n```{inner}\nget(url)\n```\n\n---\n\n### Returns\nA promise."
    snippets = [snippet(code=code, language="APIDOC"), *TWO]
    assert content(read(write(snippets)).entries) == content(snippets)


@pytest.mark.parametrize("write", [legacy, current])
@pytest.mark.parametrize("head", ["TITLE: Quoted\nDESCRIPTION: x", "### Quoted\n\nSource: x"])
def test_a_head_quoted_in_a_block_is_code(write, head):
    snippets = [snippet(code=head, language="text"), *TWO]
    assert content(read(write(snippets)).entries) == content(snippets)


def test_four_backticks_hold_a_whole_sample():
    sample = current(TWO).strip()
    library = read(f"### Format\n\nSource: x\n\nLike so.\n\n````text\n{sample}\n````\n")
    assert [entry.code for entry in library.entries] == [sample]


def test_code_fenced_twice_is_unwrapped():
    assert read(legacy([snippet(code="```js\nrun(1)\n```")])).entries[0].code == "run(1)"


def test_an_odd_fence_does_not_swallow_the_next_snippet():
    text = legacy([snippet(code="```js\nrun(1)"), *TWO]).replace("-" * 40, "")
    assert content(read(text).entries[1:]) == content(TWO)


def test_entries_without_code_are_prose_only_in_the_current_format():
    bare = [snippet(blocks=()), snippet()]
    assert [entry.prose for entry in read(current(bare)).entries] == [True, False]
    assert [entry.prose for entry in read(legacy(bare)).entries] == [False, False]


def test_questions_and_answers_are_prose():
    banner = f"\n{'=' * 24}\nQUESTIONS AND ANSWERS\n{'=' * 24}\n"
    library = read(
        legacy(TWO) + banner + "TOPIC: T\nQ: Why?\nA: Because.\n\n\nSOURCE: <https://x>\n"
    )
    answer = library.entries[-1]
    assert content(library.snippets) == content(TWO)
    assert (answer.title, answer.description, answer.source) == ("Why?", "Because.", "https://x")


def test_a_snippet_that_lacks_its_source_or_title_is_still_found():
    sourceless = current(TWO * 2).replace("Source: https://docs.example/send\n\n", "", 3)
    assert content(read(sourceless).entries) == content(TWO * 2)
    untitled = legacy(TWO).replace("TITLE: 安装依赖\n", "")
    assert [entry.title for entry in read(untitled).entries] == ["First café", ""]


@pytest.mark.parametrize("write", [legacy, current])
def test_a_cut_off_file_is_read_with_a_warning(write):
    library = read(write(TWO)[:-12])
    assert library.entries[1].code.startswith("a = 1")
    assert "cut off" in library.warnings[0]
    assert read(write(TWO)).warnings == ()


@pytest.mark.parametrize("write", [early, legacy, current])
def test_an_indented_paste_reads_the_same(write):
    pasted = textwrap.indent(write(TWO), "    ")
    assert content(read(pasted).entries) == content(TWO)
    assert content(read(pasted.lstrip()).entries) == content(TWO)


def test_several_blocks_stay_apart():
    blocks = (Block("APIDOC", "get(url)"), Block("bash uv", "uv add x"), Block("", "plain"))
    assert content(read(current([snippet(blocks=blocks)])).entries) == content(
        [snippet(blocks=blocks)]
    )


@pytest.mark.parametrize("write", [legacy, current])
@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("markdown", "Run:\n```\nmake\n```\nDone."),
        ("text", f"Top\n\n{RULE}\n\n### Sub\nmore"),
        ("APIDOC", "Reply:\n```\nok\n\n---\n\n### Part\n```\nEnd."),
    ],
)
def test_what_a_block_holds_stays_in_it(write, language, code):
    only = [snippet(code=code, language=language)]
    assert content(read(write(only)).entries) == content(only)


def test_a_bare_second_fence_is_unwrapped():
    assert read(current([snippet(code="```\nrun(1)\n```")])).entries[0].code == "run(1)"


@pytest.mark.parametrize("write", [legacy, current])
def test_a_cut_inside_an_inner_block_loses_nothing(write):
    library = read(write([snippet(code="Call:\n```js\nget(url", language="APIDOC")])[:-5])
    assert library.entries[0].code.endswith("get(url")
    assert "cut off" in library.warnings[0]


@pytest.mark.parametrize("write", [early, current])
@pytest.mark.parametrize("wrap", ["Response: {}", "````\n{}````\n", "Notes\n  Source: me\n\n{}"])
def test_a_transcript_around_the_snippets_changes_nothing(write, wrap):
    assert content(read(wrap.format(write(TWO))).entries) == content(TWO)
