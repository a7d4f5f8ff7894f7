"""Which earlier code gives a name its meaning in an example, and whether that is certain."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from c7score.languages.examples import EVERY_PAGE, Example


class Code(Protocol):
    """An example, or a part of one, as a language's checker has read it."""

    @property
    def example(self) -> Example: ...

    @property
    def used(self) -> Collection[str]:
        """The names that it reads before it has bound them."""

    @property
    def bound(self) -> Mapping[str, Hashable]:
        """The names that it leaves for later code, each with what it imports, or else falsy."""


C = TypeVar("C", bound=Code)


class Origin(NamedTuple, Generic[C]):
    code: C
    is_certain: bool


def origins(codes: Sequence[C]) -> Iterator[tuple[C, dict[str, Origin[C]]]]:
    """Each code, page by page, with the other code that binds each name that it uses.

    A name with no origin is left to the checker's guesses.
    """
    pages: dict[str, list[C]] = {EVERY_PAGE: []}
    for code in codes:
        pages.setdefault(code.example.page, []).append(code)
    declared = {name: each for each in pages[EVERY_PAGE] for name in each.bound}
    for page, its in pages.items():
        yield from _on_page(its, {} if page == EVERY_PAGE else declared)


def _on_page(codes: list[C], declared: dict[str, C]) -> Iterator[tuple[C, dict[str, Origin[C]]]]:
    imports = _only_imported(codes)
    latest: dict[str, C] = {}
    continued: set[str] = set()
    before = None
    for code in codes:
        if not _continues(code, before, continued):
            continued.clear()
        found = {}
        for name in code.used:
            last, setup = latest.get(name), declared.get(name)
            is_imported = name in imports and not code.example.may_show_others
            if last and (name in continued or is_imported or last.example.is_setup):
                found[name] = Origin(last, True)
            # A variable that is declared for all pages outranks one from another section.
            elif setup and not (last and (setup.bound[name] or last.bound[name])):
                found[name] = Origin(setup, True)
            elif source := last or (name not in code.bound and imports.get(name)):
                found[name] = Origin(source, is_imported)
        yield code, found
        latest |= dict.fromkeys(code.bound, code)
        if not code.example.is_setup:
            continued.update(code.bound)
            before = code.example


def _only_imported(codes: list[C]) -> dict[str, C]:
    """The names that have one import, and no other meaning, on the whole page."""
    meanings: defaultdict[str, dict[Hashable, C]] = defaultdict(dict)
    for code in codes:
        for name, imported in code.bound.items():
            meanings[name].setdefault(imported, code)
    single = {name: all_.popitem() for name, all_ in meanings.items() if len(all_) == 1}
    return {name: code for name, (imported, code) in single.items() if imported}


def _continues(code: Code, before: Example | None, names: set[str]) -> bool:
    """Whether it stands in the same section, and needs a name from the examples just above."""
    if code.example.is_setup or code.example is before:
        return True
    is_same_section = before is not None and before.snippet is code.example.snippet
    return is_same_section and not names.isdisjoint(code.used)
