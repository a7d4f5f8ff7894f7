import io
import json
import random
import tracemalloc
import zipfile

import pytest

from c7score import limits
from c7score.errors import InputError, LimitError
from c7score.sources import including, loading
from c7score.sources.files import read_bytes, read_file
from c7score.sources.folders import pack
from c7score.sources.loading import load_stream
from c7score.sources.notebook_outputs import without_outputs
from c7score.sources.omissions import MAX_SKIPPED
from tests.formats import current, snippet
from tests.unit.test_folders import PAGE, repo, sources  # noqa: F401


@pytest.fixture
def site(repo):  # noqa: F811
    def write(*pages, config=None, files=()):
        settings = {"context7.json": json.dumps(config)} if config else {}
        return repo(dict.fromkeys(pages, PAGE) | settings | dict(files))

    return write


def reasons(root):
    return {each.path.removeprefix(f"{root}/"): each.reason for each in read_file(root).skipped}


def test_each_page_or_folder_left_out_has_its_reason_and_tooling_has_none(site):
    quiet = ["node_modules/p/a.md", ".tox/a.md", "built/a.js", "old/logo.svg", "notes.txt"]
    files = {".gitignore": "built/\ndrafts/\n", "empty.md": "", "binary.md": "\0" * 50}
    pages = ["a.md", "a.fr.md", "CHANGELOG.md", "archive/a.md", "archive/v1/b.md", "drafts/a.md"]
    root = site(*pages, *quiet, files=files)
    assert reasons(root) == {
        "CHANGELOG.md": "a changelog, skipped by default",
        "a.fr.md": "a translation, skipped by default",
        "archive": "old docs by the folder's name, skipped by default",
        "binary.md": "it cannot be read",
        "drafts": ".gitignore names it",
        "empty.md": "it has no text or code of its own",
    }
    assert sum(each.pages for each in read_file(root).skipped) == 7


def test_pages_about_a_feature_are_read_whatever_their_names_recall(site):
    kept = ["api/get-previous-order/a.md", "api/licenses.md", "api/licenses/a.md", "changes.md"]
    log = {"about/changes.md": "# Changes\n\n## 1.1\n\nFaster.\n\n## 1.0\n\nFirst.\n"}
    root = site(*kept, "LICENSES/MIT.md", "v1-legacy/a.md", files=log)
    assert sources(root) == kept
    assert list(reasons(root)) == ["LICENSES", "about/changes.md", "v1-legacy"]


def test_a_language_folder_is_a_translation_only_if_it_repeats_the_pages_beside_it(site):
    root = site("start.md", "es/start.md", "fr/start.md", "db/index.md", "db/es/index.md")
    site("it/containers.md")
    assert sources(root) == ["db/es/index.md", "db/index.md", "it/containers.md", "start.md"]
    assert list(reasons(root)) == ["es", "fr"]


def test_a_name_that_only_resembles_a_language_is_no_translation(site):
    kept = ["deploy-it.md", "deploy.md", "i18n/js/a.md", "locale/go/a.md", "use.md"]
    root = site(*kept, "i18n/cs/a.md", "use-es.md", "use-fr.md")
    assert sources(root) == kept
    assert list(reasons(root)) == ["i18n/cs", "use-es.md", "use-fr.md"]


def test_a_hidden_folder_of_pages_is_listed_unless_a_tool_made_it(site):
    quiet = [".c7score/a.md", ".pytest_cache/README.md", ".github/ISSUE_TEMPLATE/bug.md"]
    environments = dict.fromkeys(["venv/pyvenv.cfg", ".py312/pyvenv.cfg"], "")
    root = site("api/venv/a.md", ".docs/a.md", "venv/a.md", ".py312/a.md", files=environments)
    site(*quiet, ".github/pull_request_template.md")
    assert (sources(root), list(reasons(root))) == (["api/venv/a.md"], [".docs"])
    assert list(reasons(site(".github/guide.md"))) == [".docs", ".github"]


def test_a_package_beside_pages_is_listed_unless_they_show_its_docstrings(site):
    names = ["src/kiln/__init__.py", "src/kiln/sub/__init__.py", "tests/__init__.py"]
    root = site("README.md", files=dict.fromkeys(names, '"""Kilns."""\n') | {"a/__init__.py": ""})
    assert list(reasons(root)) == ["src/kiln"]
    assert not reasons(site(files={"api.md": "# API\n\n::: kiln\n"}))


def test_a_hidden_folder_is_read_if_context7_json_names_it(site):
    pages = [".github/a.md", ".github/docs/a.md", ".other/a.md", ".wiki/a.md", "src/a/b.md"]
    root = site(*pages, config={"folders": [".wiki", "./.github/docs/"]})
    assert sources(root) == [".github/docs/a.md", ".wiki/a.md"]
    assert list(reasons(root)) == [".github/a.md", ".other", "src"]


@pytest.mark.parametrize(
    ("pattern", "top", "is_noted"),
    [("tools", "tools", True), ("./tools", "tools", False), ("tools", "other", False)],
)
def test_an_exclusion_for_a_top_folder_that_reaches_deeper_is_noted(site, pattern, top, is_noted):
    root = site("a.md", f"{top}/a.md", "docs/tools/b.md", config={"excludeFolders": [pattern]})
    notes = read_file(root).warnings
    assert ["docs/tools/b.md" in note and '"./tools"' in note for note in notes] == [
        True
    ] * is_noted


def test_formats_that_have_no_reader_give_one_warning_each(site):
    xml = {"book.xml": '<book xmlns="http://docbook.org/ns/docbook"/>', "pom.xml": "<project/>"}
    root = site("a.md", "a.org", "b.org", "c.Rmd", "CHANGELOG.org", files=xml)
    assert [each.partition(" is a format")[0] for each in read_file(root).warnings] == [
        f"{root}/a.org and 1 more were left out: Org",
        f"{root}/book.xml was left out: DocBook",
        f"{root}/c.Rmd was left out: R Markdown",
    ]
    assert "read as Markdown" in read_file(root / "c.Rmd").warnings[0]
    with pytest.raises(InputError, match="Pod is a format"):
        read_bytes(b"=head1 NAME\n\nKiln\n\n=cut\n", name="a", path="a.pod")


def test_the_list_is_bounded_and_still_counts_every_page(site):
    drafts = [f"draft{number}.md" for number in range(MAX_SKIPPED + 30)]
    root = site("a.md", "old/a.md", *drafts, files={".gitignore": "draft*"})
    listed = read_file(root).skipped
    assert (len(listed), sum(each.pages for each in listed)) == (MAX_SKIPPED + 1, len(drafts) + 1)
    assert "old" in reasons(root)


def test_a_linked_folder_is_followed_once_and_never_out_of_the_repository(site, tmp_path):
    root = site("docs/real/a.md", "README.md", files={"lib/code.py": "far()\n"})
    site(files={"lib/guide/b.md": '# B\n\n```py\n--8<-- "../code.py"\n```\n'})
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/private.md").write_text(PAGE)
    links = {"again": "real", "one": "../lib/guide", "two": "../lib/guide", "up": ".."}
    for name, target in (links | {"out": tmp_path / "outside", "real/loop": ".."}).items():
        (root / "docs" / name).symlink_to(target)
    assert sources(root / "docs") == ["one/b.md", "real/a.md"]
    assert read_file(root / "docs").snippets[0].code == "far()"
    assert list(reasons(root / "docs")) == ["again", "out", "real/loop", "two", "up"]


def test_a_packed_folder_tells_what_was_left_out(site):
    root = site("a.md", "old/a.md", "b.org")
    library = read_bytes(pack(root), name="docs", path="docs.zip")
    assert [each.path for each in library.skipped] == ["b.org", "old"]
    assert library.warnings[0].startswith("b.org was left out")


def test_a_warning_in_included_text_names_that_files_line(site):
    part = 'One.\n\nTwo.\n\n--8<-- "gone.md"\n'
    root = site(files={"a.md": PAGE + '\n--8<-- "part.inc:3:5"\n', "part.inc": part})
    assert read_file(root).warnings[0].startswith(f"{root}/part.inc:5: ")


def test_of_two_pages_that_include_each_other_one_is_kept(site):
    root = site(files={"a.md": 'First.\n\n--8<-- "b.md"\n', "b.md": 'Second.\n\n--8<-- "a.md"\n'})
    assert [each.description.split() for each in read_file(root).entries] == [["First.", "Second."]]


@pytest.mark.parametrize("command", ["score", "check"])
def test_every_report_says_what_was_read_and_skipped(cli, site, command):
    root = site("a.md", "old/a.md", "old/b.md", files={"b.md": PAGE * 2})
    result = cli(command, root, "--format", "json").json
    assert (result["counts"]["pages"], result["counts"]["blocks"]) == (2, 3)
    assert [(each["path"], each["pages"]) for each in result["skipped"]] == [(f"{root}/old", 2)]
    for form in ("text", "markdown", "html", "sarif", "junit", "github"):
        report = cli(command, root, "--format", form).out
        assert "Read 2 pages with 3 code blocks; skipped 2 pages." in report, form
        assert ("old docs by" in report) == (form in ("markdown", "html", "sarif")), form
    assert "old (2 pages): old docs by" in cli(command, root, "--details").out


def notebook(size, indent=1):
    outputs = [
        {"data": {"image/png": "A" * size, "application/json": [{"a": ['"]}\\']}]}},
        {"text": 'x\\"[' * 20},
        {"ename": "KeyError", "evalue": "'cone'", "traceback": ["a", "b"]},
    ]
    cells = [{"cell_type": "code", "outputs": outputs, "source": ['go({"text": 1})\n', "stop()"]}]
    return json.dumps({"cells": cells * 2, "nbformat": 4}, indent=indent)


@pytest.mark.parametrize("indent", [1, None])
def test_dropping_outputs_keeps_code_lines_and_errors_wherever_a_chunk_ends(indent):
    data = notebook(50, indent).encode()

    def blocks(text):
        entries = read_bytes(text, name="a", path="a.ipynb").entries
        return [(b.code, b.line, b.spans, b.error) for each in entries for b in each.blocks]

    bare = without_outputs(data, io.BytesIO(), "a")
    assert b"AAA" not in bare
    assert blocks(bare) == blocks(data)
    for cut in random.Random(1).sample(range(len(data)), 300):
        assert json.loads(without_outputs(data[:cut], io.BytesIO(data[cut:]), "a")) == json.loads(
            bare
        )


def test_notebook_outputs_do_not_count_towards_the_size_limit(site, monkeypatch):
    for module in (limits, loading):
        monkeypatch.setattr(module, "MAX_SOURCE_BYTES", 50_000)
    monkeypatch.setattr(including, "_MAX_KEPT_OUTPUTS", 50_000)
    text = notebook(8_000_000)
    root = site(files={"a.ipynb": text, "b.ipynb": notebook(20_000), "c.ipynb": notebook(20_000)})
    read_file(root / "b.ipynb")
    tracemalloc.start()
    try:
        assert len(read_file(root).snippets) == 3
        assert tracemalloc.get_traced_memory()[1] < len(text) / 2
    finally:
        tracemalloc.stop()
    assert read_file(root / "a.ipynb").snippets
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.ipynb", text)
    assert read_bytes(packed.getvalue(), name="a", path="a.zip").snippets
    with pytest.raises(LimitError):
        load_stream(io.BytesIO(text.replace('"data"', '"kept"').encode()), "a")


def test_saved_terminal_colours_hide_no_snippet_and_a_sample_keeps_its_own():
    text = current([snippet(), snippet()])
    coloured = "".join(f"\x1b[32m{line}\x1b[0m\n" for line in text.splitlines())
    plain, saved = (read_bytes(each.encode(), name="a", path="a.txt") for each in (text, coloured))
    assert len(saved.snippets) == 2
    assert saved.entries == plain.entries
    sample = PAGE.replace("go()", "\x1b[32m# ok\x1b[0m").encode()
    assert "\x1b[32m" in read_bytes(sample, name="a", path="a.md").snippets[0].code
