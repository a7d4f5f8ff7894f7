"""Give a library's examples to the checker of each language that it has a package in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name

from c7score.languages.check_cache import check_or_reuse
from c7score.languages.examples import DocExample
from c7score.languages.model import Checker, Example, Language, Misuse, Outcome, Package
from c7score.runtime.threads import thread_pool
from c7score.runtime.work_cache import WorkCache

CHECKERS = {
    Language.PYTHON: "c7score.languages.python.checker:check",
    Language.JAVASCRIPT: "c7score.languages.javascript.checker:check",
}


@dataclass
class ApiCheck:
    """The outcomes of all the checkers, less what is wrong on purpose or switched off."""

    checked: set[Example] = field(default_factory=set)
    misuses: list[tuple[DocExample, Misuse]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)
    public: set[str] = field(default_factory=set)
    shown: set[str] = field(default_factory=set)


def check_api(
    examples: Sequence[DocExample], packages: Sequence[Package], cache: WorkCache | None = None
) -> ApiCheck:
    by_example = {each.example: each for each in examples}

    def check(language: Language) -> Outcome:
        own = [each for each in packages if each.language is language]
        # Only Python's outcome is kept: a node_modules can be too large to compare on each run.
        if cache and language is Language.PYTHON:
            return check_or_reuse(_checker(language), list(by_example), own, cache)
        return _checker(language)(list(by_example), own)

    with thread_pool() as pool:
        outcomes = list(pool.map(check, sorted({each.language for each in packages})))
    checked = {example for outcome in outcomes for example in outcome.checked}
    found = ApiCheck(checked)
    causes = [problem for each in packages for problem in each.problems]
    for outcome in outcomes:
        for misuse in dict.fromkeys(outcome.misuses):
            example = by_example[misuse.example]
            if example.wrong_on_purpose:
                checked.discard(misuse.example)
            elif not example.ignores(misuse.rule, misuse.line):
                found.misuses.append((example, misuse))
        causes += (why for each, why in outcome.obstacles.items() if not by_example[each].is_exempt)
        found.notes += outcome.notes
        found.public |= outcome.public
        found.shown |= outcome.shown
    if not (checked or causes or all(each.is_optional for each in packages)):
        causes = [
            f"{cause} To check syntax alone, pass --no-package."
            for cause in found.notes or [_nothing_checked(examples, packages)]
        ]
        found.notes = []
    found.obstacles = list(dict.fromkeys(causes))
    return found


def _nothing_checked(examples: Sequence[DocExample], packages: Sequence[Package]) -> str:
    if not examples:
        return "The docs have no code block, so nothing is checked. Give the pages with examples."
    return (
        f"No example that uses {', '.join(each.name for each in packages)} could be checked. "
        "Correct the examples' syntax, language tags and imports, or name the library that they "
        "use with --package."
    )


def _checker(language: Language) -> Checker:
    """It is imported only if it is called."""

    def check(examples: Sequence[Example], packages: Sequence[Package]) -> Outcome:
        checker: Checker = resolve_name(CHECKERS[language])
        return checker(examples, packages)

    return check
