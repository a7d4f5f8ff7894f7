"""After any edit to the docs, a run with the cache gives what a run without it does."""

import random

import pytest

from c7score.languages.check_cache import memories
from c7score.languages.checking import check_language
from c7score.languages.examples import examples_of, with_setup
from c7score.languages.model import Package
from c7score.languages.python import checker
from c7score.runtime.work_cache import WorkCache
from c7score.snippets.model import Block, Format, Library, Snippet

LIBRARY = {
    "__init__.py": "from .core import Kiln, Shelf, Pot",
    "core.py": """
class Pot:
    def glaze(self): ...
class Shelf:
    def __call__(self):
        return Pot()
class Kiln:
    def fire(self, heat: int): ...
    def cool(self): ...
    def shelf(self):
        return Shelf()
""",
    "broken.py": "def (",
    "remote.py": "from absent import Base\nclass Remote(Base): ...",
}
# Each pair is a block, and an edit to another page that changes its verdict.
ACROSS_PAGES = {
    "import": ("Oven().fyre()", "from kiln import Kiln as Oven"),
    "instance": ("oven.fyre()", "import kiln\n" + "oven = kiln.Kiln()\n" * 3),
    "assigned": ("Kiln().colour", "thing.colour = 1"),
    "doubtful": ("kiln.Wheel", "def make():\n    kiln = 1"),
    "undefined": ("from kiln import Kiln\nKiln(), Shelf()", "Shelf = 1"),
    "annotated": ("from kiln import Shelf\nShelf()().glase()", "thing.__call__"),
}
BLOCKS = [
    *(block for pair in ACROSS_PAGES.values() for block in pair),
    "from kiln import Kiln\noven = Kiln()",
    "from kiln import Pot as oven",
    "oven.fire()\noven.cool()\noven.shelf().tilt()",
    "class Mine(Kiln):\n    def run(self):\n        self.fyre()",
    "import kiln.broken",
    "from kiln.remote import Remote\nRemote().start()",
    "from kiln import *",
    "not Python (",
]
PREAMBLES = [{}, {"python": "from kiln import Kiln; oven: Kiln"}, {"python": "oven = Pot"}]


@pytest.fixture
def run(tmp_path):
    (tmp_path / "src" / "kiln").mkdir(parents=True)
    for name, code in LIBRARY.items():
        (tmp_path / "src" / "kiln" / name).write_text(code)
    package = Package("python", "kiln", "1", tmp_path / "src", ("kiln",))
    cache = WorkCache(tmp_path / "cache")

    def run(pages, preamble=PREAMBLES[0], *, cached, line=1):
        """A page is a list of sections, each a list of blocks."""
        snippets = tuple(
            Snippet(
                "Firing",
                blocks=tuple(Block("python", code, line=line + at) for code in section),
                format=Format.DOCS,
                path=f"{name}.md",
            )
            for name, sections in pages.items()
            for at, section in enumerate(sections)
        )
        examples = with_setup(examples_of(Library("kiln", snippets)), (), preamble)
        found = check_language("python", examples, [package], memories(cache if cached else None))
        verdicts = [found.verdicts.get(each) for each in examples]
        return verdicts, found.notes, found.public, found.declarations

    return run


@pytest.mark.parametrize("fact", ACROSS_PAGES)
def test_an_edit_to_one_page_reaches_the_pages_that_rely_on_it(run, fact):
    block, edit = ACROSS_PAGES[fact]
    before = run({"a": [[block]], "b": [["pass"]]}, cached=True)
    after = run(edited := {"a": [[block]], "b": [[edit]]}, cached=True)
    assert after[0][0] != before[0][0]
    assert after == run(edited, cached=False)


def test_only_the_edited_page_is_judged_again(run, monkeypatch):
    judged, write = [], checker.write_module
    run({"a": [[BLOCKS[0]]], "b": [["Kiln().fyre()"]]}, cached=True)
    monkeypatch.setattr(checker, "write_module", lambda *e: judged.append(e[0]) or write(*e))
    run({"a": [["pass"], ["Kiln().cool()"]], "b": [["Kiln().fyre()"]]}, cached=True, line=9)
    assert {each.example.page for each in judged} == {"a.md"}


@pytest.mark.parametrize("seed", range(2))
def test_a_run_after_random_edits_equals_a_cold_run(run, seed):
    chance = random.Random(seed)
    pages = {name: [chance.sample(BLOCKS, 2) for _ in range(2)] for name in "abcd"}
    preamble = PREAMBLES[0]
    for line in range(1, 9):
        assert run(pages, preamble, cached=True, line=line) == run(
            pages, preamble, cached=False, line=line
        )
        sections = pages[chance.choice("abcd")]
        section = chance.choice(sections)
        match chance.randrange(6):
            case 0:
                preamble = chance.choice(PREAMBLES)
            case 1:
                sections.append(section[1:])
                del section[1:]
            case 2:
                section.insert(0, chance.choice(BLOCKS))
            case _:
                section[-1:] = chance.sample(BLOCKS, chance.randrange(2))
