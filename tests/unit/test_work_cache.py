"""What comes from the cache is what a run without it gives, whatever has been edited."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from c7score.languages import check_cache
from c7score.languages.model import Example, Language, Misuse, Outcome, Package
from c7score.pipeline.check import check_library
from c7score.runtime.work_cache import WorkCache
from c7score.sources import including, page_cache
from c7score.sources.files import read_file
from tests.datasets import ROOT

EXAMPLES = ROOT / "examples"
MODULE = '''"""Tides."""
def high():
    """The next high tide.

    >>> high()

    .. literalinclude:: code.py
    """
def bare(): ...
'''
AUTODOC = "{0}\n=====\n\n.. automodule:: tides\n\n.. autofunction:: absent.{0}\n"
VERSIONS = {
    "docs/a.rst": [AUTODOC.format("A"), "A\n=====\n\nNo more.\n\n.. include:: part.rst\n"],
    "docs/b.rst": [AUTODOC.format("B") + "\n.. include:: part.rst\n"],
    "docs/c.rst": [
        "C\n=====\n\n.. include:: no.txt\n\n.. literalinclude:: code.py\n   :lines: 2\n"
    ],
    "docs/d.md": ['# D\n\n```python\n--8<-- "code.py"\n```\n\n::: tides\n'],
    "docs/part.rst": ["Part.\n\n.. literalinclude:: code.py\n", "Part\n====\n\nA page.\n", None],
    "docs/code.py": ["a = 1\nb = 2\n", "\nc = 3\n", b"\0\xff\0\0\x81", None],
    "code.py": ["above = 1\nabove = 2\n", None],
    "docs/conf.py": [
        "autodoc_default_options = {'members': True}",
        "autodoc_default_options = {'members': True, 'undoc-members': True}",
        b"\0\xff\0\0\x81",
        None,
    ],
    "src/tides/__init__.py": [MODULE, MODULE.replace("high", "low"), MODULE + "x = '''", None],
    "absent.py": ['def A():\n    """Found after all."""\n', None],
}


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
    pages, read = [], page_cache.read_page
    monkeypatch.setattr(page_cache, "read_page", lambda *args: pages.append(args[2]) or read(*args))
    return pages


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def assert_same(docs, cache):
    # `asdict` also gives the fields that equality leaves out.
    assert asdict(read_file(docs, cache)) == asdict(read_file(docs))


@pytest.mark.parametrize("seed", range(3))
def test_pages_follow_edits_to_includes_docstrings_and_settings(project, cache, seed):
    chance = random.Random(seed)
    for _ in range(40):
        name = chance.choice(list(VERSIONS))
        write(project / name, chance.choice(VERSIONS[name]))
        assert_same(project / "docs", cache)


def test_our_own_docs_follow_seeded_edits(tmp_path, cache):
    docs, chance = shutil.copytree(EXAMPLES / "tidewatch-docs", tmp_path / "docs"), random.Random(0)
    for _ in range(8):
        page = chance.choice(sorted(docs.iterdir()))
        lines = page.read_text().splitlines(keepends=True)
        del lines[chance.randrange(len(lines))]
        page.write_text("".join(lines))
        assert_same(docs, cache)


def test_only_the_edited_page_is_parsed_again(project, cache, parsed):
    read_file(project / "docs", cache)
    parsed.clear()
    write(project / "docs/d.md", "# D\n\nEdited.\n")
    read_file(project / "docs", cache)
    assert parsed == ["d.md"]


def test_kept_pages_count_towards_the_limit_on_repeated_text(project, cache, monkeypatch):
    read_file(project / "docs", cache)
    monkeypatch.setattr(including, "MAX_SOURCE_BYTES", 1000)
    assert any("repeat far more" in each for each in read_file(project / "docs").warnings)
    assert_same(project / "docs", cache)


def test_a_damaged_entry_is_a_miss(project, cache, tmp_path):
    read_file(project / "docs", cache)
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b"tide", b"time"))
    assert_same(project / "docs", cache)


def test_an_unwritable_cache_is_a_miss(project):
    assert_same(project / "docs", WorkCache(project / "code.py" / "cache"))


def test_the_oldest_entries_make_room(tmp_path):
    for number in range(100):
        (cache := WorkCache(tmp_path / "cache", 10_000)).put(str(number), b"x" * 500)
    assert sum(each.stat().st_size for each in (tmp_path / "cache").iterdir()) <= 10_000
    assert (cache.get("0"), cache.get("99")) == (None, b"x" * 500)


def test_concurrent_runs_see_whole_entries(tmp_path):
    def run(number):
        cache = WorkCache(tmp_path / "cache")
        cache.put("key", bytes([number]) * 100_000)
        return cache.get("key")

    with ThreadPoolExecutor(4) as pool:
        assert all(value == value[:1] * 100_000 for value in pool.map(run, range(40)))


@pytest.mark.parametrize("settling_time", [60, -60])
def test_examples_are_checked_again_only_after_a_change(
    tmp_path, cache, monkeypatch, settling_time
):
    monkeypatch.setattr(check_cache, "SETTLING_TIME", settling_time)
    root, site, runs = tmp_path / "src", tmp_path / "site", []
    write(root / "tides.py", "a = 1")
    write(site / "base" / "core.py", "b = 1")
    package = Package(Language.PYTHON, "tides", "1", root, ("tides",), (site,), is_project=True)

    def outcome(examples):
        misuse = Misuse(examples[0], 1, "unknown-import", "no", "yes")
        return Outcome({*examples}, [misuse], ["A note."], {"a", "b"}, {"a"})

    def is_checked(code="import tides"):
        before, examples = len(runs), [Example(code, "python", "a.md")]
        found = check_cache.check_or_reuse(
            lambda given, _: runs.append(1) or outcome(given), examples, [package], cache
        )
        assert found == outcome(examples)
        return len(runs) > before

    assert [is_checked(), is_checked(), is_checked("import tide")] == [True, False, True]
    for path, content in [
        (root / "tides.py", "a = 22"),
        (site / "base" / "core.py", "b = 22"),
        (site / "base-stubs" / "core.pyi", "b: int"),
        (site / "base" / "core.py", None),
    ]:
        write(path, content)
        assert [is_checked(), is_checked()] == [True, False]


def test_a_wheel_is_known_wherever_and_whenever_it_is_unpacked(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(check_cache, "SETTLING_TIME", -60)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    runs = []
    for name, code in [("first", "a = 1"), ("same", "a = 1"), ("other", "a = 2")]:
        write(tmp_path / name / "tides.py", code)
        package = Package(Language.PYTHON, "tides", "1", tmp_path / name, ("tides",))
        check_cache.check_or_reuse(
            lambda _, given: runs.append(given[0].root.name) or Outcome(), [], [package], cache
        )
    assert runs == ["first", "other"]


def test_a_rename_in_the_package_breaks_examples_that_had_passed(tmp_path, cache):
    root = shutil.copytree(EXAMPLES / "tidewatch-package" / "src", tmp_path / "src")
    packages = [Package(Language.PYTHON, "tidewatch", "1", root, ("tidewatch",))]
    library = read_file(EXAMPLES / "tidewatch-docs", cache)
    before = check_library(library, packages, [], cache)
    assert check_library(library, packages, [], cache) == before
    for module in root.rglob("*.py"):
        module.write_text(module.read_text().replace("def ", "def new_"))
    after = check_library(library, packages, [], cache)
    assert after.examples.broken > before.examples.broken
    assert check_library(library, packages, [], cache) == check_library(library, packages, [])
