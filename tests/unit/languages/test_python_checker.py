"""In each page below, `#! rule suggestion` marks the only lines that may be reported."""

import re
import textwrap

import pytest

from c7score.errors import ServiceError
from c7score.languages.checking import check_language
from c7score.languages.model import Package
from tests.checkers import example_of, marked, section_of, violations

LIBRARY = {
    "kettle/__init__.py": """
        from . import parts as parts
        from .core import Bag, Kettle, Path, Recipe, Urn, brew, heat, simmer, steep
        from .remote import Remote
        session = Kettle("shared")
        def __getattr__(name):
            if name == "Boiler":
                warnings.warn("Use Kettle", DeprecationWarning)
                return Kettle
            raise AttributeError(name)
    """,
    "kettle/core.py": """
        import warnings
        from dataclasses import dataclass
        from typing import overload
        class Kettle:
            def __init__(self, name, *, litres=1):
                self.name = name
            def boil(self, degrees=100): ...
            async def refill(self) -> "Kettle": ...
            def spare(self) -> "Kettle | Path": ...
        class Urn(Kettle):
            def __init__(self, taps=1, **kwargs):
                super().__init__("urn", **kwargs)
        class Path: ...
        class Bag:
            def __init__(self, **values):
                self.__dict__.update(values)
        @dataclass
        class Recipe:
            leaves: str
        def brew(tea, minutes=3) -> Kettle: ...
        def heat(**options): ...
        def simmer():
            warnings.warn("Use brew", DeprecationWarning)
        @overload
        def steep(tea: str, *, strong: bool = ...) -> str: ...
        @overload
        def steep(tea: int, *, strong: bool = ...) -> int: ...
        def steep(tea, *, strong=False): ...
    """,
    "kettle/parts.py": "class Spout: ...\ndef first[T](items: list[T]) -> T: ...",
    "kettle/remote.py": "from teapots import Client\nclass Remote(Client):\n  def ping(self): ...",
    "kettle/cups.py": """
        from typing import Callable, NamedTuple, TypeVar
        F = TypeVar("F")
        class Cup:
            def rinse(self):
                return self
            def __enter__(self):
                return self
            def __exit__(self, *error): ...
        class Size(NamedTuple):
            height: int
        def any_cup() -> Cup: ...
        def new_cup():
            return Cup()
        def cup_or_size(small):
            if small:
                return Size(1)
            return Cup()
        def renamed(old, new) -> Callable[[F], F]: ...
        @renamed("ml", "volume")
        def fill(volume): ...
    """,
    "kettle/mugs.py": """
        from .cups import Cup as Base
        class Beaker(Base): ...
        class Mug(Beaker):
            handle = True
    """,
    "kettle/lazy.py": "def __getattr__(name):\n    return name",
    "kettle/_fast.abi3.so": "",
}
PAGES = {
    "imports": """
        from kettle import (
            Kettle,
            Ketle,  #! unknown-import Kettle
        )
        import kettle.prats  #! unknown-import kettle.parts
        from kettle.brew import tea  #! unknown-import
        from kettle.parts import Spuot, first  #! unknown-import Spout
        from kettle.lazy import anything
        from kettle import my_plugin
        from elsewhere import nothing
    """,
    "attributes": """
        import kettle
        kettle.boil_the_water()  #! unknown-attribute
        print("é", kettle.parts.Spuot)  #! unknown-attribute Spout
        (kettle.brew("green")
            .boill())  #! unknown-attribute boil
    """,
    "arguments": """
        from kettle import *
        Kettle("a",
            liters=2)  #! unknown-argument litres
        Kettle("a").boil(degree=90)  #! unknown-argument degrees
        steep("a", stong=True)  #! unknown-argument strong
        Urn(taps=2, litres=9, colour="red")  #! unknown-argument
        Recipe(leafs="a")  #! unknown-argument leaves
        brew()  #! missing-argument
        heat(anything=1)
        brew(*given)
        brew(minutes=2, ...)
    """,
    "nested statements": """
        import kettle
        def serve(guest):
            if guest.early:
                pass
            elif guest is None:
                pass
            elif guest:
                match guest:
                    case "a":
                        kettle.brew("a").pour()  #! unknown-attribute
            else:
                if late:
                    kettle.brew("a").pour()  #! unknown-attribute
    """,
    "deprecations": """
        import kettle
        kettle.simmer()  #! deprecated-api
        kettle.Boiler  #! deprecated-api
    """,
    "prompts and their output": """
        >>> import kettle
        >>> for tea in teas:
        ...     kettle.brew(tea).pour()  #! unknown-attribute
        <kettle.nothing at 0x1>
        ...
    """,
    "blocks that build on each other": """
        pot = kettle.Kettle("a")
        raise SystemExit
        ---
        this is ( not Python
        ---
        def use():
            pot.boil()
            pot.pour()  #! unknown-attribute
        full = await pot.refill()
        full.pour()  #! unknown-attribute
        ---
        pot = open("tea")
        pot.pour()
    """,
    "imports left out": """
        Kettle("a").pour()  #! unknown-attribute
        session.close()
        session.boill()  #! unknown-attribute boil
    """,
    "a name that the docs use for two things": """
        from kettle import session
        ---
        def query():
            session = database.connect()
    """,
    "the example's own classes": """
        from kettle import Kettle
        class Plain: ...
        Plain().pour(hot=True)
        class Mine(Kettle):
            def pour(self):
                self.defined_elsewhere()
                self.boill()  #! unknown-attribute boil
        Mine("a").pour()
        Mine("a").context  #! unknown-attribute
        class Elided(Kettle):
            ...
        Elided("a").whistle()
    """,
    "what is not certain": """
        import kettle, pathlib
        pathlib.Path().pour()
        kettle.brew("a").spare().pour()
        kettle.Bag(size=1).size
        made = kettle.brew("a")
        made.label = "mine"
        made.label
        [made.upper() for made in names]
        hasattr(made, "lid") and made.lid
        made = ...
        made.pour()
    """,
    "a value that may be of a subclass": """
        from kettle.cups import Cup, any_cup
        any_cup().handle
        any_cup().lid  #! unknown-attribute
        Cup().handle  #! unknown-attribute
        Cup.handle  #! unknown-attribute
        cup = Cup()
        ---
        cup.handle  #! unknown-attribute
        cup = any_cup()
        cup.handle
    """,
    "names bound by code that does not parse": """
        a = b = c = d = host = kettle.Kettle("a")
        ---
        a = other.connect(
            host=<HOST>,
        )
        with other.connect(<HOST>) as b:
            b.cursor()
        for c, _ in other.rows(<QUERY>):
            c.cursor()
        ---
        d = other.connect(host=<HOST>
        ---
        a.cursor(), b.cursor(), d.cursor()
        host.cursor()  #! unknown-attribute
    """,
    "a keyword that a decorator keeps": """
        from kettle.cups import fill
        fill(ml=1)
        fill(1, colour="red")  #! unknown-argument
    """,
    "results without an annotation": """
        from kettle.cups import Cup, cup_or_size, new_cup
        new_cup().lid  #! unknown-attribute
        Cup().rinse().lid  #! unknown-attribute
        with Cup() as cup:
            cup.lid  #! unknown-attribute
        cup_or_size(True).height
    """,
    "elided arguments": """
        import kettle
        kettle.brew(minutes="#1...")  #! missing-argument
        kettle.brew() # and so on...  #! missing-argument
        kettle.brew(
            # the tea
            minutes=1,
        )
    """,
    "attributes that classes set on themselves": """
        import kettle
        class Unrelated(Exception):
            def __init__(self):
                self.colour = 1
        class Mine(kettle.Kettle):
            def __init__(self):
                self.whistle = 1
        kettle.brew("a").colour  #! unknown-attribute
        kettle.brew("a").whistle
    """,
    "named tuples": """
        from kettle.cups import Size
        Size(height=1)._replace(height=2)
        Size(heigth=1)  #! unknown-argument height
    """,
    "newer syntax": """
        import kettle
        type Tea = str
        def first[T](items: list[T]):
            print(f"{items["a"]}")
            kettle.pour()  #! unknown-attribute
    """,
    "a misspelt library": """
        import kittle  #! unknown-import kettle
        kittle.brew("a")
    """,
    "a misspelt import of a library that is then used": """
        import kittle  #! unknown-import kettle
        kettle.brew("a")
    """,
    "other packages with a like name": """
        from kettler import Recipe
        import settle
        settle.accounts()
    """,
}
_MARK = re.compile(r"  #! (\S+) ?(\S*)")


def check(examples, packages):
    return check_language("python", examples, packages)


def on_pages(outcome, pages):
    return [v for each, its in outcome.violations.items() if each.page in pages for v in its]


def write_library(root):
    for name, code in LIBRARY.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(textwrap.dedent(code))
    return Package("python", "kettle", "1.0", root, ("kettle",), (root,))


def blocks(page):
    return textwrap.dedent(PAGES[page]).strip().split("\n---\n")


OTHERS = {
    "untagged": example_of("import kettle\nkettle.pour()", "", "untagged"),
    "output": example_of("done", "text", "output"),
    "go": example_of("kettle.Pour()", "go", "go"),
    "invalid": example_of("def (", "python", "invalid"),
    "inherited": example_of("import kettle\nkettle.Remote().send()", "python", "inherited"),
    "defined": example_of("import kettle\nkettle.Remote.ping", "python", "defined"),
    "compiled": example_of("from kettle._fast import go", "python", "compiled"),
    "deep": example_of("import kettle\nkettle" + ".a()" * 400, "python", "deep"),
}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    examples = [
        each
        for page in PAGES
        for each in section_of([_MARK.sub("", code) for code in blocks(page)], "python", page)
    ]
    return check([*examples, *OTHERS.values()], [write_library(tmp_path_factory.mktemp("site"))])


@pytest.mark.parametrize("page", PAGES)
def test_reports_the_marked_lines_and_no_others(outcome, page):
    expected = [each for code in blocks(page) for each in marked(code, _MARK)]
    found = on_pages(outcome, [page])
    assert [(each.line_in_block, each.rule, each.suggestion) for each in found] == expected


def test_only_python_with_a_certain_verdict_counts_as_checked(outcome):
    checked = {name for name, example in OTHERS.items() if example in outcome.checked}
    assert checked == {"untagged", "defined"}
    assert [each.message for each in on_pages(outcome, OTHERS)] == ["`kettle` has no `pour`"]


def test_one_note_names_what_is_missing(outcome):
    (note,) = outcome.notes
    assert note.startswith("2 Python blocks are unchecked. The library needs teapots,")
    assert "kettle._fast" in note


def test_coverage_counts_use_and_not_a_namesake(outcome):
    shown = {name for verdict in outcome.verdicts.values() for name in verdict.shown}
    assert {"kettle.Kettle", "kettle.brew", "kettle.Remote"} <= shown
    missing = {"kettle.Path", "kettle.parts.Spout"}
    assert missing <= outcome.public - shown
    assert not {"kettle.session", "kettle.core.Kettle"} & outcome.public


def test_a_variable_that_the_docs_keep_making_is_known_on_other_pages(tmp_path):
    examples = [example_of('pot = Kettle("a")', "python", str(page)) for page in range(3)]
    examples.append(example_of("pot.pour()", "python", "alone"))
    (misuse,) = violations(check(examples, [write_library(tmp_path)]))
    assert misuse.message == "`Kettle` has no attribute `pour`"


def test_nothing_is_run_and_no_settings_are_read(tmp_path, monkeypatch):
    package, mark = write_library(tmp_path), tmp_path / "ran"
    code = f"import pathlib; pathlib.Path({str(mark)!r}).touch()\n"
    for name in ("start.pth", "sitecustomize.py", "kettle/parts.py"):
        (tmp_path / name).write_text(code)
    (tmp_path / "ty.toml").write_text('[rules]\nall = "ignore"')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TY_CONFIG_FILE", str(tmp_path / "ty.toml"))
    example = example_of(code + "import kettle\nkettle.brew()  # type: ignore", "python", "page")
    assert [each.rule for each in violations(check([example], [package]))] == ["missing-argument"]
    assert not mark.exists()


@pytest.mark.parametrize(
    ("program", "message"),
    [("exec /bin/sleep 60", "did not finish"), ("echo no memory >&2; exit 2", "no memory")],
)
def test_a_failure_of_ty_is_an_error_and_not_a_pass(tmp_path, monkeypatch, program, message):
    (ty := tmp_path / "ty").write_text(f"#!/bin/sh\n{program}\n")
    ty.chmod(0o755)
    monkeypatch.setattr("ty.find_ty_bin", lambda: str(ty))
    monkeypatch.setattr("c7score.code.ty_command.TIME_LIMIT", 0.1 if "sleep" in program else 60)
    with pytest.raises(ServiceError, match=message):
        check([OTHERS["untagged"]], [write_library(tmp_path)])
