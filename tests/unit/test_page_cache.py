"""Pages that come from the cache are what a run without it reads, whatever has been edited."""

import random
from dataclasses import asdict

import pytest

from c7score.errors import InputError, LimitError
from c7score.runtime.work_cache import WorkCache
from c7score.sources import files, folders, including
from c7score.sources.files import read_file

BINARY = b"\0\xff\0\0\x81"
MODULE = '''"""Tides."""
from .moon import *
def high():
    """The next high tide.

    >>> high()

    .. literalinclude:: code.py
    """
def bare(): ...
'''
AUTODOC = "{0}\n=====\n\n.. automodule:: tides\n\n.. autofunction:: absent.{0}\n"
SUMMARY = "S\n=====\n\n.. autosummary::\n   :toctree: out\n   :recursive:\n\n   tides\n"
FOUND = 'def A():\n    """Found after all."""\n'
# The first version of each file is the one to start with. None is no file.
VERSIONS = {
    "docs/a.rst": [AUTODOC.format("A"), "A\n=====\n\nNo more.\n\n.. include:: part.rst\n", None],
    "docs/b.rst": [AUTODOC.format("B") + "\n.. include:: part.rst\n"],
    "docs/c.rst": [
        "C\n=====\n\n.. include:: no.txt\n\n.. literalinclude:: code.py\n   :lines: 2\n"
    ],
    "docs/d.md": ['# D\n\n```python\n--8<-- "code.py"\n```\n\n::: tides\n'],
    "docs/e.rst": [SUMMARY + "\n.. autofunction:: absent.A\n"],
    "docs/f.rst": ["F\n=====\n\nText.\n\n.. include:: titled.rst\n"],
    "docs/titled.rst": ["Titled\n======\n\nA page, unless it is ignored.\n"],
    "docs/part.rst": ["Part.\n\n.. literalinclude:: code.py\n", "Part\n====\n\nA page.\n", None],
    "docs/no.txt": [None, "Here now.\n"],
    "docs/code.py": ["a = 1\nb = 2\n", "a = 1\nb = 3\n", BINARY, None],
    "docs/conf.py": [
        "autodoc_default_options = {'members': True}",
        "autodoc_default_options = {'members': True, 'undoc-members': True}",
        "doctest_global_setup = 'import tides'",
        BINARY,
        None,
    ],
    ".gitignore": [None, "titled.rst\n"],
    "mkdocs.yml": [
        None,
        "plugins:\n- mkdocstrings:\n    handlers:\n      python:\n        options:\n"
        "          show_if_no_docstring: true\n",
    ],
    "code.py": ["above = 1\nabove = 2\n", None],
    "src/tides/__init__.py": [
        MODULE,
        MODULE.replace("high", "ebbs"),
        MODULE + "x = '''",
        BINARY,
        None,
    ],
    "src/tides/moon.py": [None, 'def phase():\n    """Of the moon."""\n'],
    "src/tides/sun.py": [None, '"""The sun."""\n'],
    "absent.py": [None, FOUND],
    "packages/other/absent/__init__.py": [None, FOUND.replace("all", "a search")],
}
EDITS = [(name, at) for name, each in VERSIONS.items() for at in range(1, len(each))]


@pytest.fixture
def cache(tmp_path):
    return WorkCache(tmp_path / "cache")


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project" / ".git").mkdir(parents=True)
    for name, versions in VERSIONS.items():
        write(tmp_path / "project" / name, versions[0])
    return tmp_path / "project"


@pytest.fixture
def parsed(monkeypatch):
    pages, read = [], folders.read_page
    for module in (files, folders):
        monkeypatch.setattr(module, "read_page", lambda *args: pages.append(args[2]) or read(*args))
    return pages


def write(path, content):
    path.unlink(missing_ok=True)
    if content is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def outcome(docs, cache=None):
    try:
        # `asdict` also gives the fields that equality leaves out, and `repr` their types.
        return repr(asdict(read_file(docs, cache=cache)))
    except InputError as error:
        return str(error)


def assert_same(docs, cache):
    assert outcome(docs, cache) == outcome(docs, cache) == outcome(docs)


@pytest.mark.parametrize(("name", "version"), [each for each in EDITS if each[0] != "code.py"])
def test_pages_follow_an_edit_to_anything_that_they_depend_on(project, cache, name, version):
    before = outcome(project / "docs", cache)
    write(project / name, VERSIONS[name][version])
    assert outcome(project / "docs") != before
    assert_same(project / "docs", cache)
    write(project / name, VERSIONS[name][0])
    assert outcome(project / "docs", cache) == before


@pytest.mark.parametrize("source", ["docs", "docs/b.rst", "src"])
def test_pages_follow_a_series_of_edits(project, cache, source):
    chance = random.Random(source)
    for _ in range(40):
        name = chance.choice(EDITS)[0]
        write(project / name, chance.choice(VERSIONS[name]))
        assert outcome(project / source, cache) == outcome(project / source)


def test_a_linked_page_follows_its_link(project, cache):
    for place in ("one", "two"):
        write(project / place / "page.md", '# Linked\n\n```python\n--8<-- "near.py"\n```\n')
        write(project / place / "near.py", f"{place} = 1\n")
        write(project / "docs/linked.md", None)
        (project / "docs/linked.md").symlink_to(project / place / "page.md")
        assert f"{place} = 1" in outcome(project / "docs", cache)


def test_paths_are_shown_as_this_run_was_given_them(project, cache, monkeypatch):
    monkeypatch.chdir(project)
    for docs in (project / "docs", (project / "docs").relative_to(project), project):
        assert_same(docs, cache)


def test_only_the_edited_page_is_parsed_again(project, cache, parsed):
    for source in ("docs", "docs/b.rst"):
        read_file(project / source, cache=cache)
    parsed.clear()
    write(project / "docs/d.md", "# D\n\nEdited.\n")
    for source in ("docs", "docs/b.rst"):
        read_file(project / source, cache=cache)
    assert parsed == ["d.md"]


def test_kept_pages_count_towards_the_limit_on_repeated_text(project, cache, monkeypatch):
    read_file(project / "docs", cache=cache)
    with monkeypatch.context() as patch:
        patch.setattr(including, "MAX_SOURCE_BYTES", 1000)
        assert "repeat far more" in outcome(project / "docs")
        assert_same(project / "docs", cache)
    assert_same(project / "docs", cache)


def test_what_kept_pages_include_counts_towards_the_size_limit(project, cache, monkeypatch):
    write(project / "docs/code.py", "a = 1\n" * 2000)
    read_file(project / "docs", cache=cache)
    monkeypatch.setattr("c7score.limits.MAX_SOURCE_BYTES", 10_000)
    with pytest.raises(LimitError):
        read_file(project / "docs", cache=cache)
