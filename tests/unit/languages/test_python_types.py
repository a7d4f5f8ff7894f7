"""In each page below, `#! rule suggestion` marks the only lines that may be reported."""

import re
import sysconfig
import textwrap
from pathlib import Path

import pytest

from c7score.languages.checking import check_language
from c7score.languages.model import Package
from tests.checkers import example_of, marked, section_of, violations

LIBRARY = {
    "__init__.py": """
        from .core import *
        from .models import *
        from .shelves import *
    """,
    "core.py": """
        import enum
        from collections.abc import AsyncIterator, Callable
        from dataclasses import dataclass
        from pathlib import Path
        from typing import Literal, TypedDict, Unpack
        class Thread:
            colour = "red"
        class Twist(enum.Enum):
            LEFT = "left"
        class Loom:
            def __init__(self, width: int = 1, *, weave: Literal["plain", "twill"] = "plain"):
                self.weave = ALIASES.get(weave, weave)
            def load(self, thread: Thread):
                self.colour = thread.colour
            def reload(self, thread: Thread):
                if isinstance(thread, str):
                    thread = Thread()
                self.colour = thread.colour
            def watch(self, queue: str, callback: Callable[[], None]): ...
            def save(self, path: Path, twist: Twist, size: tuple[int, int], data: bytes): ...
            async def finish(self) -> list[Thread]: ...
            async def rows(self) -> AsyncIterator[int]: ...
        ALIASES = {"tabby": "plain"}
        def lenient(function: Callable[..., None]): ...
        @lenient
        def dye(*, minutes: int): ...
        def blend(*threads): ...
        def pattern(name, **threads: Thread):
            threads.pop("legacy", None)
        @dataclass
        class Bobbin:
            turns: int
        class Sizes(TypedDict, total=False):
            width: int
        class Options(Sizes, total=False):
            fringe: bool
        def weave(name="", **options: Unpack[Options]): ...
    """,
    "shelves.py": """
        class Bolt: ...
        class Roll:
            def __getitem__(self, at): ...
        class Box(dict): ...
        class Stock: ...
        class Shelf(Stock):
            def __iter__(self): ...
        def stock() -> Stock: ...
    """,
    "models.py": """
        from pydantic import BaseModel, ConfigDict, Field, model_validator
        class Yarn(BaseModel):
            length: int = 0
            ply: int = Field(1, alias="strands")
        class Wool(Yarn):
            sheep: str = ""
        class Open(BaseModel):
            model_config = ConfigDict(extra="allow")
        class Ajar(Open): ...
        class Camel(BaseModel):
            model_config = ConfigDict(alias_generator=str.upper)
        class Migrating(BaseModel):
            @model_validator(mode="before")
            def migrate(cls, data): ...
        class Custom(BaseModel):
            def __init__(self, **data): ...
    """,
}
PAGES = {
    "positional arguments": """
        from loom import *
        Loom(2, "twill")  #! unknown-argument
        Loom().load(a, b)  #! unknown-argument
        Bobbin(1, 2)  #! unknown-argument
        Bolt(1)  #! unknown-argument
        Loom(2, ...)
        Loom(2, *rest)
        Loom.load(first, thread)
        blend(a, b, c)
        dye(5)
    """,
    "literals that fail": """
        from loom import *
        Loom("wide")  #! wrong-argument
        Loom(3,
            weave="satin")  #! wrong-argument
        Loom().load("a, b")  #! wrong-argument
        Loom.load(Loom(), 5)  #! wrong-argument
        Loom().load({"colour": "red"})  #! wrong-argument
        Loom().watch("é, b", "rows")  #! wrong-argument
        pattern("a", mirrored=True)  #! wrong-argument
        Bobbin(turns="many")  #! wrong-argument
        Loom("80")  #! wrong-argument
        Loom().watch(["a"], print)  #! wrong-argument
    """,
    "literals that may work, or stand for something": """
        from loom import *
        Loom(2.5), Loom(None), Loom(...), Loom("WIDTH"), Loom("<width>")
        Loom(weave="tabby"), Loom(weave="TWILL"), Loom(weave="your_weave"), Loom(weave="...")
        Loom().reload("red")
        Loom().watch("a", "tasks.on_row")
        Loom().save("cloth.txt", "left", [1, 2], "data")
        pattern("a", legacy=True)
        dye(minutes="five")
        Yarn(length="long")
    """,
    "fields": """
        from loom import *
        Wool(lenght=2)  #! unknown-argument length
        Wool(2)  #! unknown-argument
        Wool(...)
        Wool(length=2, strands=2, sheep="a", **more)
        Ajar(any=1), Camel(ANY=1), Migrating(any=1), Custom(any=1)
        class Mine(Yarn): ...
        Mine(left_out=1)
        weave(name="a", width=2, fringe=True)
        weave(fring=True)  #! unknown-argument fringe
    """,
    "dropped coroutines": """
        from loom import *
        Loom().finish()
        async def main(group):
            Loom().finish()  #! missing-await
            await Loom().finish()
            group.create_task(Loom().finish())
    """,
    "coroutines": """
        import asyncio
        from loom import Loom
        async def main():
            cloth = Loom().finish()
            cloth.append(1)  #! missing-await
            cloth[0]  #! missing-await
            for thread in Loom().finish(): ...  #! missing-await
            cloth.close()
            (await cloth)[0]
            async for row in Loom().rows(): ...
            asyncio.sleep(1).result
    """,
    "collections": """
        from loom import *
        bolt = Bolt()
        for each in bolt: ...  #! not-a-collection
        [each for each in bolt]  #! not-a-collection
        print(len(bolt))  #! not-a-collection
        bolt[0]  #! not-a-collection
        Roll()[0] = 1  #! not-a-collection
        first, second = bolt  #! not-a-collection
        print(*bolt)  #! not-a-collection
        1 in bolt  #! not-a-collection
        list(Stock())  #! not-a-collection
        list(stock()), list(Roll()), 1 in Roll(), len(Box()), Box()["a"], list(Twist), len(5)
        async for each in Shelf(): ...
    """,
    "forgotten imports and typos": """
        from loom import Loom
        threads = blend(Loom())  #! undefined-name
        print(treads)  #! undefined-name threads
        json.dumps(threads)  #! undefined-name
    """,
    "a page that imports a standard module": "import json",
    "a name that a page keeps leaving out": """
        from loom import Loom
        Loom(Roll())
        ---
        from loom import Loom
        Loom(Roll())
    """,
    "fragments": """
        from loom import Loom
        weave(my_pattern)
        ---
        from loom import Loom
        socket.send(Loom())
        ---
        from loom import Loom
        user = loom2 = Loom()
        print(User)
        ---
        stock()
        ---
        from loom import Loom
        Bobbin(1)
        ---
        from loom import Bobbin
        ---
        from loom import Loom
        Bobbin(Thread())
    """,
}
_MARK = re.compile(r"  #! (\S+) ?(.*)")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    (root / "loom").mkdir()
    for name, code in LIBRARY.items():
        (root / "loom" / name).write_text(textwrap.dedent(code))
    return Package("python", "loom", "1.0", root, ("loom",), (Path(sysconfig.get_path("purelib")),))


def blocks(page):
    return textwrap.dedent(PAGES[page]).strip().split("\n---\n")


def found_in(package, *pages):
    examples = [example_of(code, "python", str(at)) for at, code in enumerate(pages)]
    return violations(check_language("python", examples, [package]))


@pytest.fixture(scope="module")
def outcome(package):
    examples = [
        each
        for page in PAGES
        for each in section_of([_MARK.sub("", code) for code in blocks(page)], "python", page)
    ]
    return check_language("python", examples, [package])


@pytest.mark.parametrize("page", PAGES)
def test_reports_the_marked_lines_and_no_others(outcome, page):
    expected = [each for code in blocks(page) for each in marked(code, _MARK)]
    found = [v for each, its in outcome.violations.items() if each.page == page for v in its]
    assert [(each.line_in_block, each.rule, each.suggestion) for each in found] == expected
    assert not any(each.is_inferred for each in found)


def test_with_no_near_name_the_help_lists_what_the_call_takes(package):
    keyword, position = found_in(package, "from loom import Loom\nLoom(speed=1)\nLoom(1, 2)")
    assert keyword.remedy.endswith("`Loom()` does take: `weave`, `width`.")
    assert position.message == "`Loom()` takes 1 positional argument, but is given 2"
    assert position.remedy.endswith("by name: `weave`.")


def test_a_name_that_the_docs_usually_leave_out_is_not_undefined(package):
    assert not found_in(package, "from loom import Loom\nblend(Loom())", "blend()")


def test_an_inferred_coroutine_is_a_warning_only_in_asynchronous_code(package):
    made = ["from loom import Loom\nmachine = Loom()"] * 3
    (found,) = found_in(package, *made, "machine.finish()[0]", "await a\nmachine.finish()[0]")
    assert (found.rule, found.line_in_block, found.is_inferred) == ("missing-await", 2, True)


def test_coroutines_that_the_library_makes_blocking_need_no_await(tmp_path):
    (tmp_path / "loom.py").write_text(
        "class Loom:\n    async def finish(self) -> list: ...\n"
        "for name, method in vars(Loom).items():\n"
        "    if iscoroutinefunction(method): setattr(Loom, name, blocking(method))\n"
    )
    package = Package("python", "loom", "1.0", tmp_path, ("loom",), ())
    assert not found_in(package, "from loom import Loom\nLoom().finish()[0]")
