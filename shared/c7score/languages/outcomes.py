"""What a language's checker learns of each example, and how certain that is."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from c7score.code.syntax.mistakes import Mistake
from c7score.languages.examples import EVERY_PAGE, Example
from c7score.languages.model import Package
from c7score.snippets.violations import Use, Violation

DEPRECATED = "deprecated-api"
UNDEFINED = "undefined-name"
# A reason completes "it is unchecked, because".
DOES_NOT_PARSE = "it does not parse"
COMMAND = "its command"
"""The start of every reason that concerns a shell command."""
ON_A_PARAMETER = "it uses only parameters of no known type"
NO_USE = "it has no use of the library"


@dataclass
class Verdict:
    violations: list[Violation] = field(default_factory=list)
    resolved: set[Use] = field(default_factory=set)
    """The imports, attributes and calls that were compared with the API, right or wrong."""
    unresolved: set[Use] = field(default_factory=set)
    """Those that are or may be the library's, and could not be compared."""
    on_parameters: set[Use] = field(default_factory=set)
    """Those whose owner is a parameter of a function in the block."""
    undefined: dict[str, set[str]] = field(default_factory=dict)
    """The names that nothing gives a meaning, each with the attributes that are read from it."""
    shown: set[str] = field(default_factory=set)
    """The public names that it uses."""
    reason: str = ""
    """Why it is unchecked, even if some use was resolved."""
    obstacle: str = ""
    """The cause and the remedy, where a fault in the checker or the library prevented a check."""
    syntax_error: Mistake | None = None
    """One that the language's own parser found."""

    @property
    def mistakes(self) -> list[Violation]:
        """The misuses of the library."""
        return [each for each in self.violations if each.rule not in (DEPRECATED, UNDEFINED)]

    @property
    def why_unchecked(self) -> str:
        """Empty if it is checked."""
        if self.mistakes:
            return ""
        if self.obstacle:
            return "the checker met an obstacle"
        if self.reason or self.resolved:
            return self.reason
        if self.undefined:
            return f"nothing says what `{min(self.undefined)}` is"
        if self.unresolved and self.unresolved <= self.on_parameters:
            return ON_A_PARAMETER
        if self.unresolved:
            return f"the owner of `{min(self.unresolved).name}` has no known type"
        return NO_USE


@dataclass
class Outcome:
    verdicts: defaultdict[Example, Verdict] = field(default_factory=lambda: defaultdict(Verdict))
    notes: list[str] = field(default_factory=list)
    """Why examples went unchecked, and what to do about it. One sentence or two for each cause."""
    public: set[str] = field(default_factory=set)
    """The public classes and functions, as in `flask.Flask`."""
    declarations: dict[str, str] = field(default_factory=dict)
    """For an undefined name, the line of a preamble that would give it a type."""

    @property
    def checked(self) -> set[Example]:
        return {example for example, its in self.verdicts.items() if not its.why_unchecked}

    @property
    def violations(self) -> dict[Example, list[Violation]]:
        return {each: its.violations for each, its in self.verdicts.items() if its.violations}


Checker = Callable[[Sequence[Example], Sequence[Package]], Outcome]
"""It gets the packages in its language, and the examples and set-up that may be in it."""


def mark_inferred(
    outcome: Outcome, guessing: set[Example], check_strictly: Callable[[set[str]], Outcome]
) -> None:
    """A mistake is certain if it is found again when every inferred name is left unknown.

    `guessing` are the examples that rest on an inferred name, themselves or through another.
    `check_strictly` checks the pages that it is given without such names.
    """
    doubted = {each: its for each, its in outcome.verdicts.items() if each in guessing}
    if not (pages := {each.page for each, its in doubted.items() if its.mistakes}):
        return
    strict = check_strictly(pages | {EVERY_PAGE})
    for example, verdict in doubted.items():
        again = strict.verdicts[example].mistakes
        certain = {(each.rule, each.use) for each in again if not each.is_inferred}
        verdict.violations = [
            each._replace(
                is_inferred=each in verdict.mistakes and (each.rule, each.use) not in certain
            )
            for each in verdict.violations
        ]


def mark_newly_broken(outcome: Outcome, before: Outcome) -> None:
    """A use that was right against the old code is an error, whatever bound its name."""
    for example, verdict in outcome.verdicts.items():
        old = before.verdicts[example]
        failed = {(each.rule, each.use, each.line_in_block) for each in old.violations}
        verdict.violations = [
            each._replace(is_inferred=False)
            if each.use in old.resolved and (each.rule, each.use, each.line_in_block) not in failed
            else each
            for each in verdict.violations
        ]


def drop_mere_guesses(outcome: Outcome) -> None:
    """With no second sign, a mistake on an inferred name may as well show a wrong inference."""
    for example, verdict in outcome.verdicts.items():
        for each in verdict.mistakes:
            if each.is_inferred and (example.may_show_others or not each.has_second_sign):
                verdict.violations.remove(each)
                verdict.resolved.discard(each.use)
                verdict.unresolved.add(each.use)
                verdict.reason = f"its use of `{each.use.name}` could not be confirmed"
