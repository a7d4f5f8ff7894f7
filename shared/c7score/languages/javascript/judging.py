"""Judge the pages that have changed, and take the verdicts of the others from earlier runs.

The program always holds every page, since a package that one imports may add to the types of all.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from c7score.languages.check_cache import Table
from c7score.languages.examples import EVERY_PAGE
from c7score.languages.javascript.basis import Basis
from c7score.languages.javascript.compiler import Compiler
from c7score.languages.javascript.docs import Docs
from c7score.languages.javascript.exports import Exports
from c7score.languages.javascript.guesses import Guesses
from c7score.languages.javascript.names import Import
from c7score.languages.javascript.pages import link
from c7score.languages.javascript.review import Context
from c7score.languages.javascript.shapes import Shapes
from c7score.languages.javascript.verdicts import judge, mark_unread, untyped_modules
from c7score.languages.javascript.workspace import Workspace
from c7score.languages.outcomes import Verdict
from c7score.model import digest


@dataclass
class JudgedPage:
    files: dict[str, str] = field(default_factory=dict)
    guessed: dict[str, Import | None] = field(default_factory=dict)
    modules: set[str] = field(default_factory=set)
    untyped: set[str] = field(default_factory=set)
    """The library's modules that it uses, and that promise no types."""
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    """By the number of the example."""
    basis: str | None = None


@dataclass
class Judge:
    compiler: Compiler
    workspace: Workspace
    docs: Docs
    known: Table[JudgedPage]
    since: float | None
    """When the run began. None if nothing is kept."""

    def pages(
        self, wanted: Collection[str], exports: Exports
    ) -> tuple[dict[str, JudgedPage], Context]:
        guesses = Guesses(self.docs.defined, exports)
        conditions = exports.options["customConditions"]
        keys = {page: digest(key, conditions) for page, key in self.docs.keys.items()}
        keys = {page: key for page, key in keys.items() if page in wanted or page == EVERY_PAGE}
        kept = {
            page: old
            for page, key in keys.items()
            if (old := self.known.get(key))
            and all(guesses.guess(name) == meaning for name, meaning in old.guessed.items())
        }
        judged, context = self._judge(list(keys), kept, exports, guesses)
        for page, its in judged.items():
            is_hindered = any(each.obstacle for each in its.verdicts.values())
            if its.basis and its is not kept.get(page) and page != EVERY_PAGE and not is_hindered:
                self.known.put(keys[page], its)
        return judged, context

    def _judge(
        self, pages: list[str], kept: dict[str, JudgedPage], exports: Exports, guesses: Guesses
    ) -> tuple[dict[str, JudgedPage], Context]:
        changed = {page for page in pages if page not in kept}
        fragments = self.docs.fragments(changed)
        units = link(fragments, exports, guesses)
        guessing = {unit.example.page for unit in units if unit.is_guessing} | {EVERY_PAGE}
        strict = link([each for each in fragments if each.example.page in guessing], exports, None)
        judged = {page: kept.get(page) or JudgedPage() for page in pages}
        for unit in units:
            its = judged[unit.example.page]
            its.files[unit.file], its.guessed = unit.text, unit.page.guessed
            its.modules |= unit.modules

        files = {file: text for its in judged.values() for file, text in its.files.items()}
        # In a program of their own, the compiler would work out the library's types anew.
        files |= {unit.file: unit.text for unit in strict}
        context = self._open(files, exports)
        basis = Basis(context, self.since) if self.since else None
        if basis and any(its.basis != basis.of(its.modules) for its in kept.values()):
            return self._judge(pages, {}, exports, guesses)

        outcome = judge(context, units, strict)
        mark_unread(outcome, [e for page in changed for e in self.docs.pages[page]], fragments)
        for unit in units:
            untyped = untyped_modules(context, unit)
            judged[unit.example.page].untyped |= {
                m for m, of in untyped if not of.promises_types(m)
            }
        for page in changed:
            its, examples = judged[page], enumerate(self.docs.pages[page])
            its.verdicts = {n: outcome.verdicts[e] for n, e in examples if e in outcome.verdicts}
            its.basis = basis.of(its.modules) if basis else None
        return judged, context

    def _open(self, files: dict[str, str], exports: Exports) -> Context:
        workspace = self.workspace
        program = self.compiler.open("examples", files | workspace.ambient, exports.options)
        missing = workspace.missing_dependencies(program)
        return Context(program, workspace, exports, Shapes(program, workspace), missing)
