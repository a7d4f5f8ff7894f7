"""Parse a page only if it, or something that it looked up, has changed.

A reader learns of other files only through its `Includes`. So a page is kept with each call that
its reader made there, and a checksum of the answer. A later run makes the same calls, which gives
the same warnings and counts towards the same limits. If every answer is the same, so is the page.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import TypeAdapter

from c7score.errors import InputError, LimitError
from c7score.readers.docstrings.repository import Origin, PythonSources
from c7score.readers.documents import read_dump, read_page
from c7score.readers.includes import Selection
from c7score.runtime.work_cache import WorkCache, checksum
from c7score.snippets.model import Library
from c7score.snippets.places import Excerpt
from c7score.sources.including import Files, PageIncludes
from c7score.sources.trees import Tree

if TYPE_CHECKING:
    from c7score.readers.docstrings.modules import Module

_REPEATABLE = frozenset({"is_file", "shown", "children", "module", "root", "read"})
"""The calls that change nothing when they are made again."""


class _Call(NamedTuple):
    name: str
    arguments: list[Any]
    answer: str


class _KeptPage(NamedTuple):
    calls: list[_Call]
    library: Library


def read_folder_page(
    files: Files, page: str, name: str, source: str, kept: WorkCache | None
) -> Library:
    """Context7's snippets are quick to read, and are not kept."""
    text, path = files.text(page), files.tree.shown(page)
    if kept is None:
        dump = read_dump(text, name, path)
        return dump or read_page(text, path, source, PageIncludes(files, (page,)))
    key, calls = (
        kept.key("page", page, path, source, checksum(files.data[page])),
        _Calls(files, page),
    )
    if (old := _parse(kept.get(key))) and calls.replay(old.calls):
        return old.library
    if dump := read_dump(text, name, path):
        return dump
    library = read_page(text, path, source, _Includes(calls, 0, Origin(_Sources(calls), page)))
    if calls.is_complete:
        with suppress(ValueError):  # JSON cannot hold every name of a file.
            kept.put(key, _adapter().dump_json(_KeptPage(calls.made, library)))
    return library


@cache
def _adapter() -> TypeAdapter[_KeptPage]:
    return TypeAdapter(_KeptPage)


def _parse(data: bytes | None) -> _KeptPage | None:
    try:
        return _adapter().validate_json(data) if data else None
    except ValueError:
        return None


class _Calls:
    """Makes and records the calls of one page."""

    def __init__(self, files: Files, page: str) -> None:
        self.files = files
        self.made: list[_Call] = []
        self.is_complete = True
        """Whether `made` holds all that the page depends on."""
        self._includes = [PageIncludes(files, (page,))]
        self._moves: list[AbstractContextManager[None]] = []
        self._replayed: deque[Any] = deque()
        self._asked: dict[tuple[Any, ...], Any] = {}

    def replay(self, calls: list[_Call]) -> bool:
        """Stop at the first answer that differs.

        The reader would have made just these calls so far. When it does, it is handed their
        answers, so that nothing is warned of or counted twice.
        """
        for name, arguments, old in calls:
            answer = self._record(name, arguments)
            if name in _REPEATABLE:
                self._asked[name, *arguments] = answer
            else:
                self._replayed.append(answer)
            if self.made[-1].answer != old:
                return False
        return True

    def make(self, name: str, *arguments: Any) -> Any:
        if name not in _REPEATABLE:
            return self._replayed.popleft() if self._replayed else self._record(name, [*arguments])
        if (name, *arguments) not in self._asked:
            self._asked[name, *arguments] = self._record(name, [*arguments])
        return self._asked[name, *arguments]

    def _record(self, name: str, arguments: list[Any]) -> Any:
        own: Callable[..., Any] | None = getattr(self, f"_{name}", None)
        answer = content = (own or getattr(self.files.python, name))(*arguments)
        if name == "module" and answer:
            content = answer.path, _text_checksum(self.files.text(answer.path))
        elif name == "read":
            # The warning for a file that cannot be read goes to whichever page asks first.
            self.is_complete &= answer is not None
        self.made.append(_Call(name, arguments, checksum(ascii(content).encode())[:32]))
        return answer

    def _code(self, at: int, target: str, selection: Selection, line: int) -> Excerpt | None:
        return self._includes[at].code(target, selection, line)

    def _page(
        self, at: int, target: str, selection: Selection, line: int
    ) -> tuple[Excerpt, int] | None:
        found = self._includes[at].page(target, selection, line)
        if found is None:
            return None
        self._includes.append(found[1])
        return found[0], len(self._includes) - 1

    def _warn(self, at: int, line: int, message: str) -> None:
        self._includes[at].warn(line, message)

    def _read(self, path: str) -> str | None:
        try:
            return self.files.text(path) if self.files.tree.is_file(path) else None
        except LimitError:
            raise
        except InputError:
            return None

    def _may_include(self, length: int) -> bool:
        return self.files.may_repeat(length)

    def _start_move(self, page: str, path: str) -> None:
        self._moves.append(self.files.python.warnings_moved(page, path))
        self._moves[-1].__enter__()

    def _end_move(self, has_failed: bool) -> None:
        failure = (InputError, InputError(""), None) if has_failed else (None, None, None)
        self._moves.pop().__exit__(*failure)


@lru_cache(maxsize=256)
def _text_checksum(text: str) -> str:
    return checksum(text.encode(errors="surrogatepass"))


@dataclass(frozen=True)
class _Includes:
    calls: _Calls
    at: int
    start: Origin

    def code(self, target: str, selection: Selection, line: int) -> Excerpt | None:
        found: Excerpt | None = self.calls.make("code", self.at, target, dict(selection), line)
        return found

    def page(
        self, target: str, selection: Selection, line: int
    ) -> "tuple[Excerpt, _Includes] | None":
        found = self.calls.make("page", self.at, target, dict(selection), line)
        return (found[0], _Includes(self.calls, found[1], self.start)) if found else None

    def warn(self, line: int, message: str) -> None:
        self.calls.make("warn", self.at, line, message)

    def origin(self) -> Origin:
        return self.start


@dataclass(frozen=True)
class _Files:
    """What is reached through `tree` or `text` is not recorded, so the page is not kept."""

    calls: _Calls

    @property
    def tree(self) -> Tree:
        self.calls.is_complete = False
        return self.calls.files.tree

    def text(self, path: str) -> str:
        self.calls.is_complete = False
        return self.calls.files.text(path)

    def may_include(self, text: str) -> bool:
        return bool(self.calls.make("may_include", len(text)))


class _Sources(PythonSources):
    def __init__(self, calls: _Calls) -> None:
        super().__init__(_Files(calls), calls.files.warnings)
        self._make, self._shared = calls.make, calls.files.python
        self.settings = self._shared.settings

    def is_file(self, path: str) -> bool:
        found = bool(self._make("is_file", path))
        if path in self.settings:  # Another page has read them, so this one will not.
            self._make("read", path)
        return found

    def shown(self, path: str) -> str:
        return str(self._make("shown", path))

    def children(self, folder: str) -> tuple[list[str], list[str]]:
        folders, files = self._make("children", folder)
        return folders, files

    def text(self, path: str) -> str | None:
        self._make("read", path)
        return self._shared.text(path)

    def module(self, stem: str) -> "Module | None":
        found: Module | None = self._make("module", stem)
        return found

    def root(self, name: str, near: str) -> str | None:
        found: str | None = self._make("root", name, near)
        return found

    def report_missing(self, name: str, page: str, line: int) -> None:
        self._make("report_missing", name, page, line)

    @contextmanager
    def warnings_moved(self, page: str, path: str) -> Iterator[None]:
        self._make("start_move", page, path)
        has_failed = True
        try:
            yield
            has_failed = False
        finally:
            self._make("end_move", has_failed)
