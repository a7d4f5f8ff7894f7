"""Find a name that a block forgot to import, or misspelt. Most undefined names are placeholders."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from c7score.languages.javascript import names
from c7score.languages.javascript.compiler import Json
from c7score.languages.javascript.names import REQUIRED, WHOLE, Import
from c7score.languages.javascript.review import Review
from c7score.languages.javascript.tree import Kind
from c7score.languages.outcomes import UNDEFINED
from c7score.snippets.violations import Violation

_UNDEFINED = {2304, 2552}
_LIKENESS = 0.88
_VALUE = 111551  # The flags of a symbol that exists as the code runs.
_OF_TEST_RUNNERS = {"describe", "expect", "it", "test"}


def undefined_names(review: Review, diagnostics: list[Json]) -> Iterator[Violation]:
    unit = review.unit
    imports = [each for each in unit.own.values() if each]
    if not any(each.module in review.exports.typed for each in imports):
        return
    undefined = unit.used - unit.page.defined
    # A block that imports one name only introduces it, and one with elisions is an excerpt.
    if len(imports) > 1 and unit.fragment.code == unit.example.code:
        yield from _unimported(review, undefined, imports)
    unused = unit.own.keys() - unit.references.keys()
    for each in diagnostics:
        word = review.words.get(each["end"])
        if each["code"] in _UNDEFINED and word and word.text in undefined:
            undefined.remove(word.text)
            # That nothing uses the like name shows that it was meant.
            if meant := min((own for own in unused if _is_typo(word.text, own)), default=""):
                yield review.at(word, UNDEFINED, f"`{word.text}` is not defined", meant)


def _unimported(review: Review, undefined: set[str], imports: list[Import]) -> Iterator[Violation]:
    """One export that is left out is a slip, and several are a choice."""
    exports = review.exports
    listed = {each.module for each in imports if each.name not in (REQUIRED, WHOLE, "default")}
    missing = {
        name: module
        for module in sorted(listed, reverse=True)
        for name in undefined & exports.typed.get(module, {}).keys()
        if not exports.is_global(name) and name not in _OF_TEST_RUNNERS
    }
    for name, module in missing.items() if len(missing) == 1 else ():
        word = next(e for e in review.nodes if e.text == name and names.is_reference(e))
        is_tag = word.parent.kind in (Kind.JSX_OPENING, Kind.JSX_SELF_CLOSING) and name.islower()
        symbol = review.program.resolve(review.program.symbol_at(word))
        # A type whose name is one plain word, such as `User`, is as often the reader's own.
        is_type = name.istitle() and not exports.typed[module][name]["flags"] & _VALUE
        if not (is_tag or is_type or review.workspace.is_from_example(symbol)):
            found = review.at(word, UNDEFINED, f"`{name}` is used, but is not imported")
            yield found._replace(remedy=f"Add it to the import from `{module}`.")


def _is_typo(written: str, name: str) -> bool:
    """Names that differ at either end are others, as with `Queue` and `queue`, or `user1`."""
    has_same_ends = written[0] == name[0] and written[-1].lower() == name[-1].lower()
    likeness = SequenceMatcher(None, written.lower(), name.lower()).ratio()
    return has_same_ends and (likeness >= _LIKENESS or sorted(written) == sorted(name))
