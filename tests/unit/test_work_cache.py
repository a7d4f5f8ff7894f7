"""What comes from the cache is what a run without it gives, whatever has been edited."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from c7score.languages import code_state
from c7score.languages.check_cache import check_or_reuse, memories
from c7score.languages.model import Package
from c7score.languages.outcomes import Outcome, Verdict
from c7score.options import Options
from c7score.pipeline.check import check_library
from c7score.runtime.work_cache import WorkCache
from c7score.snippets.violations import Use
from c7score.sources.files import read_file
from tests.checkers import example_of
from tests.datasets import ROOT

EXAMPLES = ROOT / "examples"


@pytest.fixture
def cache(tmp_path):
    return WorkCache(tmp_path / "cache")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    if text is not None:
        path.write_text(text)


def test_a_damaged_entry_is_a_miss(cache, tmp_path):
    cache.put("key", b"high tide")
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b"tide", b"time"))
    assert cache.get("key") is None


def test_an_unwritable_cache_is_a_miss(tmp_path):
    (tmp_path / "file").touch()
    (cache := WorkCache(tmp_path / "file" / "cache")).put("key", b"high tide")
    assert cache.get("key") is None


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
    monkeypatch.setattr(code_state, "SETTLING_TIME", settling_time)
    root, site, runs = tmp_path / "src", tmp_path / "site", []
    write(root / "tides.py", "a = 1")
    write(site / "base" / "core.py", "b = 1")
    package = Package("python", "tides", "1", root, ("tides",), (site,), is_project=True)

    def outcome(examples):
        use = Use(1, "tides")
        found = examples[0].violation("unknown-import", 1, "no", "yes")
        verdict = Verdict(
            [found._replace(use=use, is_inferred=True)], {use}, undefined={"x": {"y"}}
        )
        return Outcome({examples[0]: verdict}, ["A note."], {"a", "b"}, {"x": "x: X"})

    def is_checked(code="import tides"):
        before, examples = len(runs), [example_of(code, "python", "a.md")]
        found = check_or_reuse(
            lambda: runs.append(1) or outcome(examples), examples, memories(cache)((package,))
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
    monkeypatch.setattr(code_state, "SETTLING_TIME", -60)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    runs = []
    for name, code in [("first", "a = 1"), ("same", "a = 1"), ("other", "a = 2")]:
        write(tmp_path / name / "tides.py", code)
        package = Package("python", "tides", "1", tmp_path / name, ("tides",))
        check_or_reuse(
            lambda name=name: runs.append(name) or Outcome(), [], memories(cache)((package,))
        )
    assert runs == ["first", "other"]


def test_a_rename_in_the_package_breaks_examples_that_had_passed(tmp_path, cache):
    root = shutil.copytree(EXAMPLES / "tidewatch-package" / "src", tmp_path / "src")
    packages = [Package("python", "tidewatch", "1", root, ("tidewatch",))]
    library = read_file(EXAMPLES / "tidewatch-docs")
    before = check_library(library, packages, Options(), cache)
    assert check_library(library, packages, Options(), cache) == before
    for module in root.rglob("*.py"):
        module.write_text(module.read_text().replace("def ", "def new_"))
    after = check_library(library, packages, Options(), cache)
    assert len(after.findings) > len(before.findings)
    assert check_library(library, packages, Options(), cache) == check_library(
        library, packages, Options()
    )


def test_a_cached_finding_follows_its_block_down_the_page(tmp_path, cache):
    write(tmp_path / "src" / "tides.py", "a = 1")
    packages = [Package("python", "tides", "1", tmp_path / "src", ("tides",))]
    lines = []
    for prose in ("", "More.\n\n"):
        write(tmp_path / "a.md", f"# Tides\n\n{prose}```python\nfrom tides import b\n```\n")
        result = check_library(read_file(tmp_path / "a.md"), packages, Options(), cache)
        lines += [each.line for each in result.findings]
    assert lines == [4, 6]
