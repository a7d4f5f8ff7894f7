"""The pages of the docs. One that has not changed is parsed only if it must be judged again."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from c7score.languages.check_cache import Table
from c7score.languages.examples import EVERY_PAGE, Example
from c7score.languages.javascript import names
from c7score.languages.javascript.compiler import Compiler
from c7score.languages.javascript.fragments import Fragment, parse
from c7score.languages.javascript.names import Import
from c7score.model import digest


@dataclass
class Outline:
    """What a page contributes to the check of the others."""

    modules: set[str] = field(default_factory=set)
    defined: list[tuple[str, Import | None]] = field(default_factory=list)


class Docs:
    def __init__(
        self, compiler: Compiler, examples: Sequence[Example], known: Table[Outline]
    ) -> None:
        self._compiler = compiler
        self._fragments: dict[str, list[Fragment]] = defaultdict(list)
        self.pages: dict[str, list[Example]] = {EVERY_PAGE: []}
        for each in examples:
            self.pages.setdefault(each.page, []).append(each)
        shared = _content(self.pages[EVERY_PAGE])
        self.keys = {page: digest(page, shared, _content(its)) for page, its in self.pages.items()}
        """Each changes with the page, and with the set-up of all pages."""
        new = [page for page, key in self.keys.items() if known.get(key) is None]
        self.fragments(new)
        for page in new:
            known.put(self.keys[page], _outline(self._fragments[page]))
        outlines = [known.rows[key] for key in self.keys.values()]
        self.imported = {module for each in outlines for module in each.modules}
        self.defined = [pair for each in outlines for pair in each.defined]

    def fragments(self, pages: Collection[str]) -> list[Fragment]:
        unread = [
            each for page in pages if page not in self._fragments for each in self.pages[page]
        ]
        for fragment in parse(self._compiler, unread):
            self._fragments[fragment.example.page].append(fragment)
        return [each for page in self.pages if page in pages for each in self._fragments[page]]


def _content(examples: Sequence[Example]) -> str:
    """All that the checker reads of them, the prose of their sections included."""
    sections = {id(each.snippet): each.snippet for each in examples}
    numbers = {key: number for number, key in enumerate(sections)}
    return digest(
        [(each.title, each.path, each.text, bool(each.cut_off)) for each in sections.values()],
        [(numbers[id(e.snippet)], e.index, e.code, e.tag, e.role) for e in examples],
        [each.may_show_others for each in examples],
    )


def _outline(fragments: Sequence[Fragment]) -> Outline:
    statements = (statement for each in fragments if each.parses for statement in each.statements)
    return Outline(
        {word.text for each in fragments for word in each.words if names.is_module_name(word)},
        [pair for each in statements for pair in names.defined(each)],
    )
