"""The rules. Every module in this package is imported here, which registers its rules."""

from importlib import import_module
from pkgutil import iter_modules

from c7score.rules.registry import (
    RULES,
    Rule,
    RuleContext,
    breaks_example,
    check_rule_names,
    enabled,
    is_misuse,
)

__all__ = [
    "RULES",
    "Rule",
    "RuleContext",
    "breaks_example",
    "check_rule_names",
    "enabled",
    "is_misuse",
]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
