"""A rule is one function: its check, its message and, as its docstring, its explanation."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from c7score.options import Metric
from c7score.results import Finding
from c7score.snippets.model import Snippet


class Breach(NamedTuple):
    message: str
    line: int = 0
    """Where to look, when that is not the snippet's first line."""


Check = Callable[[Snippet], Breach | None]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    metric: Metric | None
    reason: str
    remedy: str
    check: Check | None = None
    """None where the verdict needs a judge, or the whole library."""
    revision: int = 1

    def finding(self, snippet: Snippet, breach: Breach) -> Finding:
        return Finding(
            rule=self.name,
            metric=self.metric,
            title=snippet.title,
            path=snippet.path,
            line=breach.line or snippet.line,
            message=breach.message,
            remedy=self.remedy,
            snippet=snippet.content_hash,
        )


RULES: dict[str, Rule] = {}


def register(rule: Rule) -> Rule:
    RULES[rule.name] = rule
    return rule


def rule(name: str, metric: Metric | None, revision: int = 1) -> Callable[[Check], Check]:
    """Register a check. Its docstring has two paragraphs: why it matters, then the remedy.

    Raise `revision` when a check's verdicts change: it is part of every result's fingerprint.
    """

    def decorate(check: Check) -> Check:
        reason, _, remedy = (inspect.getdoc(check) or "").partition("\n\n")
        reason, remedy = " ".join(reason.split()), " ".join(remedy.split())
        register(Rule(name, metric, reason, remedy, check, revision))
        return check

    return decorate
