"""Each reader gives the same result, however its file was saved or pasted."""

import codecs
import json
import textwrap
from pathlib import Path

import pytest

from c7score.client.submission import Row, read_manifest
from c7score.errors import InputError
from c7score.questions.parsing import read_questions
from c7score.readers.context import read_context
from c7score.settings import Settings
from c7score.sources.files import read_bytes
from tests.formats import WRITERS, content, read, snippet

SAVES = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "trailing-spaces": lambda text: text.replace("\n", " \t \n").encode(),
    "indented": lambda text: f"\n{textwrap.indent(text, '    ')}\n    ".encode(),
    "tabbed": lambda text: textwrap.indent(text, "\t").encode(),
    "indented-but-first": lambda text: text.replace("\n", "\n    ").encode(),
}
TITLES = {
    "title": "Widget export\n",
    "title-blank": "Widget export\n\n",
    "title-underlined": "Widget export\n=============\n",
    "title-dashes-blank": "Widget export\n-------------\n\n",
    "title-heading": "# Widget export\n\n",
}
TITLED = {name: lambda text, top=top: (top + text).encode() for name, top in TITLES.items()}
every_save = pytest.mark.parametrize("save", (SAVES | TITLED).values(), ids=list(SAVES | TITLED))

SNIPPETS = [snippet("Café mode"), snippet("Branch", "if ready:\n    send(1, 2)")]
A, B = "How do I retry, with a delay?", "What does café mode do?"
PAGE = "# Café\n\nSome text.\n\n```py\nif a:\n    b()\n```\n\n## Two\n\n```sh\nrun it\n```\n"
RST = "Café\n====\n\nSome text::\n\n    if a:\n        b()\n\nTwo\n---\n\nMore text.\n"


@every_save
@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("count", [1, 2])
def test_snippets_read_the_same_however_saved(write, save, count):
    assert content(read(save(write(SNIPPETS[:count]))).entries) == content(SNIPPETS[:count])


@every_save
@pytest.mark.parametrize(
    ("path", "page"), [("a.md", PAGE), ("a.txt", PAGE), ("a.rst", RST)], ids=lambda value: value[:5]
)
def test_pages_read_the_same_however_saved(save, path, page):
    def examples(data):
        return content(read_bytes(data, name="docs", path=path).snippets)

    assert examples(save(page)) == examples(page.encode()) != []


@every_save
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}\n",
        f"1. {A}\n2. {B}\n",
        f"- {A}\n- {B}\n",
        f"1. How do I retry,\nwith a delay?\n2. {B}\n",
        "How do I retry,\nwith a delay?\nWhat does\ncafé mode do?\n",
        f'id,question\n1,"{A}"\n2,{B}\n',
        f"id\tquestion\n1\t{A}\n2\t{B}\n",
        f"1;{A}\n2;{B}\n",
        f'"How do I retry,\nwith a delay?"\n{B}\n',
        json.dumps([A, B], indent=1),
    ],
    ids=range(10),
)
def test_questions_read_the_same_however_saved(text, save):
    assert read_questions(save(text), "questions.txt") == [A, B]


@every_save
@pytest.mark.parametrize(
    "text",
    [
        "/a/b\n/c/d,café.txt\n",
        "library;snippets\n/a/b;\n/c/d;café.txt\n",
        "library\tsnippets\n/a/b\t\n/c/d\tcafé.txt\n",
        "```csv\nlibrary,snippets\n/a/b,\n/c/d,café.txt\n```\n",
        json.dumps(["/a/b", {"library": "/c/d", "snippets": "café.txt"}], indent=1),
    ],
    ids=range(5),
)
def test_manifests_read_the_same_however_saved(text, save):
    Path("all.csv").write_bytes(save(text))
    rows = read_manifest(Path("all.csv"))
    assert rows == [Row(library="/a/b"), Row(library="/c/d", snippets=Path("café.txt"))]


SETTINGS = {
    "c7score.toml": 'model = "café"\ntimeout = 7\n',
    "pyproject.toml": '[tool.c7score]\nmodel = "café"\ntimeout = 7\n',
    ".env": "C7SCORE_MODEL=café\nC7SCORE_TIMEOUT=7\n",
}


@pytest.mark.parametrize("save", SAVES.values(), ids=list(SAVES))
@pytest.mark.parametrize("name", SETTINGS)
def test_settings_read_the_same_however_saved(name, save):
    Path(name).write_bytes(save(SETTINGS[name]))
    assert (Settings.load().model, Settings.load().timeout) == ("café", 7)


@pytest.mark.parametrize("title", TITLES.values(), ids=list(TITLES))
@pytest.mark.parametrize("name", SETTINGS)
def test_a_title_over_settings_is_passed_over_or_named(name, title):
    Path(name).write_text(title + SETTINGS[name], encoding="utf-8")
    if name == ".env" or title.startswith("#"):
        assert (Settings.load().model, Settings.load().timeout) == ("café", 7)
    else:
        with pytest.raises(InputError, match=r"'Widget export'.* title, put #"):
            Settings.load()


@pytest.mark.parametrize("write", WRITERS)
def test_an_indented_context_gives_its_snippets(write):
    pasted = SAVES["indented"](write(SNIPPETS)).decode()
    assert content(read_context(pasted)) == content(SNIPPETS)


def test_an_indented_context_may_wrap_its_description_and_trail_off():
    pasted = """
    ========================
    CODE SNIPPETS
    ========================
    TITLE: Set up the widget
    DESCRIPTION: Shows how to add\x20
    the widget to a page.
    ...
    """
    expected = ("Set up the widget", "Shows how to add\nthe widget to a page.\n...", [])
    assert content(read_context(pasted)) == [expected]
