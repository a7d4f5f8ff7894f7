"""The whole `score` command, again after one page has been edited."""

import json
import random
import re
import shutil
import time
from itertools import count

from c7score.languages.check_cache import SETTLING_TIME
from c7score.sources.files import read_file
from tests.benchmarks.check_python import install_releases, wheel_of
from tests.benchmarks.timing import Figure, run_command, typical
from tests.datasets import REAL, ROOT

ANSWERS = 30
PAGES, SECTIONS = 100, 100
_WORDS = "cache client cursor header limit option queue reply retry route session token".split()  # noqa: SIM905


def measure(folder):
    yield from _with_package(folder)
    yield _long_lists(folder)


def _with_package(folder):
    if (REAL / "docsets").is_dir():
        name, source = "Flask's docs", REAL / "docsets" / "flask" / "docs"
        site = install_releases(folder / "site-packages")
        package, variables = wheel_of("flask", site, folder), {"PYTHONPATH": str(site)}
    else:
        name, source = "the example's docs", ROOT / "examples" / "tidewatch-docs"
        package, variables = ROOT / "examples" / "tidewatch-package", {}
    docs = shutil.copytree(source, folder / "docs", copy_function=shutil.copyfile)
    (folder / "answers.toml").write_text(_answer_key(docs), "utf-8")
    page = max(sorted(docs.glob("*.[rm][sd]*")), key=lambda each: each.stat().st_size)
    time.sleep(SETTLING_TIME)  # As for anyone who did not install the package a moment ago.
    flags = ["--package", package, "--answers", "answers.toml"]
    prose = _after_edits(folder, page, "\nEdit number {}.\n", flags, variables)
    result = json.loads((folder / "result.json").read_text("utf-8"))
    assert result["examples"]["checked"]
    yield Figure(f"{name}, package and key, after editing a page", prose, "s", 1.5)
    block = "\n::\n\n    edit = {}\n" if page.suffix == ".rst" else "\n```python\nedit = {}\n```\n"
    code = _after_edits(folder, page, block, flags, variables)
    print(f"  after editing an example, which has all of them checked again: {code:.2f} s")


def _answer_key(docs):
    """Seeded lines of prose and code are the quotes, and their headings the questions."""
    lines = [
        (entry, line.strip())
        for entry in read_file(docs).entries
        for line in f"{entry.description}\n{entry.code}".split("\n")
        if len(line.strip()) > 40
    ]
    key = "schemaVersion = 1\n"
    for number, (entry, line) in enumerate(random.Random(0).sample(lines, ANSWERS), 1):
        words = " ".join(re.findall(r"[a-z]{4,}", line)[:4])
        fields = {"question": f"{number}. {entry.title}: {words}?", "page": entry.source}
        key += "\n[[answers]]\n"
        for name, value in (fields | {"quote": line}).items():
            key += f"{name} = {json.dumps(value, ensure_ascii=False)}\n"
    return key


def _long_lists(folder):
    place, chance = folder / "lists", random.Random(0)
    (docs := place / "docs").mkdir(parents=True)

    def words():
        return " ".join(chance.choices(_WORDS, k=5))

    for page in range(PAGES):
        sections = []
        for number in range(SECTIONS):
            title = f"Option {page}.{number}"
            items = "".join(f"- {words()}\n\n  - {words()}\n  - {words()}\n\n" for _ in range(3))
            code = f"Set it::\n\n    client.configure(option={number}, page={page})\n"
            sections.append(f"{title}\n{'=' * len(title)}\n\n{items}1. {words()}\n\n{code}")
        (docs / f"page{page}.rst").write_text("\n".join(sections), "utf-8")
    seconds = _after_edits(place, docs / "page50.rst", "\nEdit number {}.\n", [], {})
    work = f"{PAGES * SECTIONS:,} list-heavy sections, after editing 1 of {PAGES} pages"
    return Figure(work, seconds, "s", 3)


def _after_edits(folder, page, addition, flags, variables):
    numbers, text = count(), page.read_text("utf-8")
    arguments = ["score", "docs", *flags, "--format", "json", "--output", "result.json"]

    def seconds():
        page.write_text(text + addition.format(next(numbers)), "utf-8")
        return run_command(folder, *arguments, **variables)[0]

    seconds()
    return typical(seconds)
