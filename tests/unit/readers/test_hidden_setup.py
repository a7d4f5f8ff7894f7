"""Set-up that a page or its site hides from readers."""

import io
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from c7score.baselines.revisions import open_revision
from c7score.snippets.model import Setup
from c7score.sources.files import read_bytes, read_file
from c7score.sources.folders import pack

CODE = "if hot:\n    kiln = Kiln()"
SETUP = (Setup("python", CODE),)
CALL = "```python\nkiln.fire()\n```\n"
RST_CALL = ".. code-block:: python\n\n   kiln.fire()\n"
TESTSETUP = ".. testsetup:: *\n\n   if hot:\n       kiln = Kiln()\n"
CONF = f'doctest_global_setup = """\n{CODE}\n"""\n'


def read(text, path):
    return read_bytes(text.encode(), name="docs", path=path)


def setups(library):
    return [block.setup for entry in library.entries for block in entry.blocks]


def write(root, files):
    for name, text in {".git/HEAD": "", **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.mark.parametrize(
    "hidden",
    [
        f"<!-- invisible-code-block: python\n{CODE}\n-->",
        "<!--- invisible-code-block: python\n\n    if hot:\n        kiln = Kiln()\n\n--->",
        f"```{{testsetup}} group\n:skipif: cold\n\n{CODE}\n```",
        f"```{{eval-rst}}\n{TESTSETUP}```",
    ],
)
def test_markdown_setup_goes_to_the_next_block_and_changes_no_snippet(hidden):
    page = f"# Kilns\n\n{CALL}\n{{}}\n\n## Firing\n\nText.\n\n{CALL}\n{CALL}"
    library, plain = (read(page.format(each), "a.md") for each in (hidden, ""))
    assert setups(library) == [(), SETUP, ()]
    assert [e.content_hash for e in library.entries] == [e.content_hash for e in plain.entries]
    assert not library.entries[0].comments


def test_setup_is_read_from_percent_comments():
    hidden = "% invisible-code-block: python\n%\n% if hot:\n%     kiln = Kiln()\n"
    assert setups(read(f"# Kilns\n\n{hidden}\n{CALL}", "a.md")) == [SETUP]


def test_setup_of_both_kinds_is_kept_in_order():
    page = f"{TESTSETUP}\n.. invisible-code-block: python\n\n   a = 1\n\nSo::\n\n   a\n"
    assert setups(read(page, "a.rst")) == [(*SETUP, Setup("python", "a = 1"))]


@pytest.mark.parametrize(
    "text",
    [
        "Write `<!-- invisible-code-block: python -->`.",
        "<!-- Use an invisible-code-block: python\na = 1\n-->",
        "````markdown\n<!-- invisible-code-block: python\na = 1\n-->\n````",
        "```{testcleanup}\na = 1\n```",
    ],
)
def test_a_near_miss_is_no_setup(text):
    assert not any(setups(read(f"# Kilns\n\n{text}\n\n{CALL}", "a.md")))


def test_a_lone_testsetup_under_the_examples_runs_first():
    page = f"Kilns\n=====\n\n{RST_CALL}\n{RST_CALL}\n{TESTSETUP}"
    assert setups(read(page, "a.rst")) == [SETUP, ()]


def test_docstrings_and_the_page_that_shows_them_share_setup(tmp_path):
    module = (
        'def fire():\n    """Fire.\n\n    .. testsetup::\n\n       a = 1\n\n    >>> a\n    """\n'
    )
    page = f"Kilns\n=====\n\n{TESTSETUP}\n.. autofunction:: kiln.fire\n\nMore\n----\n\n{RST_CALL}"
    write(tmp_path, {"kiln/__init__.py": module, "docs/a.rst": page})
    assert setups(read_file(tmp_path / "docs")) == [(*SETUP, Setup("python", "a = 1"))] * 2


@pytest.mark.parametrize(
    ("conf", "expected"),
    [
        (CONF, SETUP),
        (f"doctest_global_setup: str = {CODE[:3]!r} {CODE[3:]!r}", SETUP),
        (f"doctest_global_setup = textwrap.dedent({CODE!r})\nraise SystemExit", SETUP),
        (f"doctest_global_setup = dedent({CODE!r})", SETUP),
        (f"{CONF}def broken(:", SETUP),
        (f"{CONF}doctest_global_setup = open('setup.txt').read()", ()),
        ("doctest_global_setup = f'import {name}'", ()),
        ("# doctest_global_setup = 'import kiln'", ()),
    ],
)
def test_global_setup_is_read_only_from_a_literal(tmp_path, conf, expected):
    write(tmp_path, {"conf.py": conf, "a.md": f"# Kilns\n\n{CALL}"})
    assert read_file(tmp_path).setup == expected


@pytest.mark.parametrize("source", ["", "docs", "docs/source/guide", "docs/source/guide/a.md"])
def test_global_setup_is_found_from_above_and_below(tmp_path, source):
    write(tmp_path, {"docs/source/conf.py": CONF, "docs/source/guide/a.md": f"# Kilns\n\n{CALL}"})
    assert read_file(tmp_path / source).setup == SETUP
    if not source.endswith(".md"):
        assert read_bytes(pack(tmp_path / source), name="docs", path="a.zip").setup == SETUP


def test_a_zip_has_its_own_global_setup(tmp_path):
    write(tmp_path, {"docs/conf.py": CONF, "docs/a.md": f"# Kilns\n\n{CALL}"})
    write(tmp_path, {"conf.py": "doctest_global_setup = 'import other'"})
    archive = shutil.make_archive(str(tmp_path / "site"), "zip", tmp_path, "docs")
    assert read_file(Path(archive)).setup == SETUP


def test_an_unrelated_conf_is_neither_used_nor_packed(tmp_path):
    write(tmp_path, {"conf.py": "KEY = 1", "site/conf.py": CONF, "docs/a.md": f"# Kilns\n\n{CALL}"})
    assert read_file(tmp_path / "docs").setup == ()
    assert not any("conf" in n for n in zipfile.ZipFile(io.BytesIO(pack(tmp_path))).namelist())


def test_old_docs_have_their_old_global_setup(tmp_path):
    (tmp_path / "conf.py").write_text(CONF)
    (tmp_path / "a.md").write_text(f"# Kilns\n\n{CALL}")
    git = ["git", "-C", tmp_path, "-c", "user.name=A", "-c", "user.email=a@example.com"]
    for command in ("init -q", "add .", "commit -qm Start"):
        subprocess.run([*git, *command.split()], check=True)
    (tmp_path / "conf.py").unlink()
    with open_revision("HEAD", tmp_path) as revision:
        assert revision.library.setup == SETUP
