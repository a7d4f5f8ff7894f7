"""The text rules. Importing a module of rules registers them."""

from c7score.rules import (
    duplicate,
    formatting,
    hidden,
    initialization,
    injection,
    judged,
    metadata,
    secret,
    truncated,
)
from c7score.rules.registry import RULES, Rule, check_rule_names, enabled

__all__ = [
    "RULES",
    "Rule",
    "check_rule_names",
    "duplicate",
    "enabled",
    "formatting",
    "hidden",
    "initialization",
    "injection",
    "judged",
    "metadata",
    "secret",
    "truncated",
]
