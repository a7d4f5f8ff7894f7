"""Give a library's examples to the checker of each language that it has a package in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name

from c7score.code.tags import NO_LANGUAGE
from c7score.languages.check_cache import check_or_reuse
from c7score.languages.examples import Example
from c7score.languages.model import Checker, Outcome, Package
from c7score.languages.table import language_named
from c7score.runtime.work_cache import WorkCache
from c7score.snippets.model import Snippet
from c7score.snippets.violations import Violation


@dataclass
class ApiCheck:
    """The outcomes of all the checkers, less what is wrong on purpose or switched off."""

    checked: set[Example] = field(default_factory=set)
    violations: list[tuple[Snippet, Violation]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)
    public: set[str] = field(default_factory=set)
    shown: set[str] = field(default_factory=set)


def check_api(
    examples: Sequence[Example], packages: Sequence[Package], cache: WorkCache | None = None
) -> ApiCheck:
    names = sorted({each.language for each in packages})
    outcomes = [check_language(name, examples, packages, cache) for name in names]
    found = ApiCheck({example for outcome in outcomes for example in outcome.checked})
    causes = [problem for each in packages for problem in each.problems]
    for outcome in outcomes:
        for example, violations in outcome.violations.items():
            if example.wrong_on_purpose:
                found.checked.discard(example)
                continue
            kept = (
                each for each in violations if not example.ignores(each.rule, each.line_in_block)
            )
            found.violations += ((example.snippet, each) for each in dict.fromkeys(kept))
        causes += (why for each, why in outcome.obstacles.items() if not each.is_exempt)
        found.notes += outcome.notes
        found.public |= outcome.public
        found.shown |= outcome.shown
    if not (found.checked or causes or all(each.is_optional for each in packages)):
        causes = [
            f"{cause} To check syntax alone, pass --no-package."
            for cause in found.notes or [_nothing_checked(examples, packages)]
        ]
        found.notes = []
    found.obstacles = list(dict.fromkeys(causes))
    return found


def check_language(
    name: str,
    examples: Sequence[Example],
    packages: Sequence[Package],
    cache: WorkCache | None = None,
) -> Outcome:
    language = language_named(name)
    examples = [e for e in examples if e.tag in NO_LANGUAGE or language.tags.fullmatch(e.tag)]
    packages = [each for each in packages if each.language == name]

    def run() -> Outcome:
        # Imported only now, so that a run that finds its outcome in the cache starts sooner.
        checker: Checker = resolve_name(language.checker)
        return checker(examples, packages)

    if cache and language.affects_outcome:
        return check_or_reuse(run, examples, packages, cache, language.affects_outcome)
    return run()


def _nothing_checked(examples: Sequence[Example], packages: Sequence[Package]) -> str:
    if not examples:
        return "The docs have no code block, so nothing is checked. Give the pages with examples."
    return (
        f"No example that uses {', '.join(each.name for each in packages)} could be checked. "
        "Correct the examples' syntax, language tags and imports, or name the library that they "
        "use with --package."
    )
