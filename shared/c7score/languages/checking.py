"""Give a library's examples to the checker of each language that it has a package in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name

from c7score.code.tags import NO_LANGUAGE, SHELL, TOML
from c7score.languages.check_cache import ExampleChecker, Memories, Memory, check_or_reuse
from c7score.languages.declarations import suggestions
from c7score.languages.examples import Example, Role
from c7score.languages.model import Package, canonical, earlier_code
from c7score.languages.outcomes import (
    DOES_NOT_PARSE,
    Checker,
    Outcome,
    Verdict,
    drop_mere_guesses,
    mark_newly_broken,
)
from c7score.languages.table import LANGUAGES, language_named, languages
from c7score.snippets.model import Snippet
from c7score.snippets.violations import Violation


@dataclass
class ApiCheck:
    """The outcomes of all the checkers, less what is wrong on purpose or switched off."""

    verdicts: dict[Example, Verdict] = field(default_factory=dict)
    violations: list[tuple[Snippet, Violation]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)
    public: set[str] = field(default_factory=set)
    shown: set[str] = field(default_factory=set)
    commands: set[Example] = field(default_factory=set)
    """The blocks that were checked as shell."""

    def add(self, outcome: Outcome) -> list[Verdict]:
        """Returns the verdicts that count."""
        kept = []
        for example, verdict in outcome.verdicts.items():
            if example.role is Role.PREAMBLE:
                self.obstacles += _preamble_faults(example, verdict)
            if example.is_setup:
                continue
            self.shown |= verdict.shown
            if example.exemption:
                continue
            kept.append(verdict)
            reported = (
                v for v in verdict.violations if not example.ignores(v.rule, v.line_in_block)
            )
            self.violations += ((example.snippet, each) for each in dict.fromkeys(reported))
            self.obstacles += filter(None, [verdict.obstacle])
            # An untagged block may go to several checkers.
            if self.why_unchecked(example):
                self.verdicts[example] = verdict
        self.notes += outcome.notes
        self.public |= outcome.public
        return kept

    def why_unchecked(self, example: Example) -> str:
        """Empty if it is checked."""
        if verdict := self.verdicts.get(example):
            return verdict.why_unchecked
        return example.exemption or "it is not in the library's language"


def check_api(
    examples: Sequence[Example], packages: Sequence[Package], memory_of: Memories
) -> ApiCheck:
    found = ApiCheck(obstacles=[problem for each in packages for problem in each.problems])
    found.obstacles += _unknown_preambles(examples)
    advice: list[str] = []
    has_looked = False
    for name in sorted({each.language for each in packages}):
        outcome = check_language(name, examples, packages, memory_of)
        advice += suggestions(name, found.add(outcome), outcome.declarations)
        commands = _check_commands(name, examples, packages)
        found.add(commands)
        found.commands |= commands.checked
        # Sound commands do not make up for code examples that could not be checked.
        has_looked |= _has_looked(outcome) or (_has_looked(commands) and not outcome.notes)
    if not (has_looked or found.obstacles or all(each.is_optional for each in packages)):
        found.obstacles = [
            f"{cause} To check syntax alone, pass --no-package."
            for cause in found.notes or [_nothing_checked(examples, packages)]
        ]
        found.notes = []
    found.notes += advice
    found.obstacles = list(dict.fromkeys(found.obstacles))
    return found


def _has_looked(outcome: Outcome) -> bool:
    # A note names what to install, and a name made at run time has no remedy.
    return any(
        not its.why_unchecked
        or (its.resolved and not outcome.notes and its.reason != DOES_NOT_PARSE)
        for example, its in outcome.verdicts.items()
        if not example.is_setup
    )


def _check_commands(name: str, examples: Sequence[Example], packages: Sequence[Package]) -> Outcome:
    packages = [each for each in packages if each.language == name]
    tags, sign = SHELL | NO_LANGUAGE | TOML, _command_sign(packages)
    blocks = [e for e in examples if e.tag in tags and not e.is_setup and sign.search(e.code)]
    if not (blocks and (path := language_named(name).shell_checker)):
        return Outcome()
    checker: Checker = resolve_name(path)
    return _spare_outdated(checker(blocks, packages), packages)


def _command_sign(packages: Sequence[Package]) -> re.Pattern[str]:
    """Most docs have no such line, and their check is spared loading another checker."""
    signs = []
    for each in packages:
        name = canonical(each.name).split("_")
        spelled = "[-_.]+".join(map(re.escape, name))
        signs += [rf"(?i:{spelled} ?\[|\[tool\.{spelled}\])"]
        signs += (f"-m {re.escape(module)}" for module in each.modules + each.removed_modules)
        signs += (rf"{re.escape(script)}(?:@latest)? " for script, _ in each.scripts)
    return re.compile("|".join(signs))


def check_language(
    name: str,
    examples: Sequence[Example],
    packages: Sequence[Package],
    memory_of: Memories | None = None,
) -> Outcome:
    language = language_named(name)
    examples = [e for e in examples if e.tag in NO_LANGUAGE or language.tags.fullmatch(e.tag)]
    packages = [each for each in packages if each.language == name]

    def against(code: Sequence[Package]) -> Outcome:
        memory = memory_of(tuple(code)) if memory_of else Memory()

        def run() -> Outcome:
            # Imported only now, so that a run that finds its outcome in the cache starts sooner.
            checker: ExampleChecker = resolve_name(language.checker)
            return checker(examples, code, memory)

        return check_or_reuse(run, examples, memory)

    outcome = against(packages)
    is_doubted = any(each.is_inferred for its in outcome.violations.values() for each in its)
    if is_doubted and (before := earlier_code(packages)):
        mark_newly_broken(outcome, against(before))
    drop_mere_guesses(outcome)
    return _spare_outdated(outcome, packages)


def _spare_outdated(outcome: Outcome, packages: Sequence[Package]) -> Outcome:
    for example, verdict in outcome.verdicts.items():
        if verdict.mistakes and any(example.may_be_outdated(p.name, p.version) for p in packages):
            verdict.violations, verdict.reason = [], "it may be meant for an older release"
    return outcome


def _unknown_preambles(examples: Sequence[Example]) -> Iterator[str]:
    return (
        f"The setting preamble.{each.tag[:60]} names no language that is checked. "
        f"Use {' or '.join(LANGUAGES)}."
        for each in examples
        if each.role is Role.PREAMBLE
        and not any(its.tags.fullmatch(each.tag) for its in languages())
    )


def _preamble_faults(preamble: Example, verdict: Verdict) -> Iterator[str]:
    faults = [f"on line {each.line_in_block}, {each.message}" for each in verdict.mistakes]
    faults += (f"`{name}` is not defined" for name in sorted(verdict.undefined))
    faults += [DOES_NOT_PARSE] * (verdict.reason == DOES_NOT_PARSE)
    return (f"The setting preamble.{preamble.tag} is wrong: {each}. Fix it." for each in faults)


def _nothing_checked(examples: Sequence[Example], packages: Sequence[Package]) -> str:
    if all(each.is_setup for each in examples):
        return "The docs have no code block, so nothing is checked. Give the pages with examples."
    return (
        f"No example that uses {', '.join(each.name for each in packages)} could be checked. "
        "Correct the examples' syntax, language tags and imports, or name the library that they "
        "use with --package."
    )
