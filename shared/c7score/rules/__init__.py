"""The rules. Every module in this package is imported here, which registers its rules."""

from importlib import import_module
from pkgutil import iter_modules

from c7score.rules.registry import RULES, Rule, RuleContext, check_rule_names, enabled

__all__ = ["RULES", "Rule", "RuleContext", "check_rule_names", "enabled"]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
