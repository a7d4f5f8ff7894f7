"""A rule is one function: its check, its message and, as its docstring, its explanation."""

import inspect
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from c7score.errors import InputError
from c7score.options import Metric
from c7score.results import Finding
from c7score.snippets.model import Snippet


class Violation(NamedTuple):
    message: str
    line: int = 0
    """Where to look, when that is not the snippet's first line."""


Check = Callable[[Snippet], Violation | None]
Scan = Callable[[Snippet], Iterable[Violation]]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    metric: Metric | None
    reason: str
    remedy: str
    check: Check | None = None
    """None where the verdict needs a judge, or the whole library."""
    revision: int = 1
    when: str = ""
    """Completes "a snippet breaks it when"."""
    scan: Scan | None = None
    """An advisory rule's check, which reads prose too and may find several violations."""

    def finding(self, snippet: Snippet, violation: Violation) -> Finding:
        return Finding(
            rule=self.name,
            metric=self.metric,
            title=snippet.title,
            path=snippet.path,
            line=violation.line or snippet.line,
            message=violation.message,
            remedy=self.remedy,
            snippet=snippet.content_hash,
        )


RULES: dict[str, Rule] = {}


def register(rule: Rule) -> Rule:
    RULES[rule.name] = rule
    return rule


def rule(name: str, metric: Metric, revision: int = 1, *, when: str) -> Callable[[Check], Check]:
    """Register a check. Its docstring has two paragraphs: why it matters, then the remedy.

    Raise `revision` when a check's verdicts change: it is part of every result's fingerprint.
    """

    def decorate(check: Check) -> Check:
        register(Rule(name, metric, *_explanation(check), check, revision, when))
        return check

    return decorate


def advisory(name: str, when: str) -> Callable[[Scan], Scan]:
    """Register a check that changes no score, with a docstring like a scored rule's."""

    def decorate(scan: Scan) -> Scan:
        register(Rule(name, None, *_explanation(scan), when=when, scan=scan))
        return scan

    return decorate


def check_rule_names(names: Iterable[str], place: str = "disabled_rules") -> None:
    for name in names:
        if name not in RULES:
            raise InputError(
                f"{place}: there is no rule called {name[:60]!r}. "
                f"The rules are {', '.join(sorted(RULES))}."
            )


def enabled(disabled: Collection[str]) -> list[Rule]:
    check_rule_names(disabled)
    return [rule for rule in RULES.values() if rule.name not in disabled]


def _explanation(check: Check | Scan) -> tuple[str, str]:
    reason, _, remedy = (inspect.getdoc(check) or "").partition("\n\n")
    return " ".join(reason.split()), " ".join(remedy.split())
