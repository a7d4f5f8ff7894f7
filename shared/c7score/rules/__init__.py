"""The rules. Importing a module of rules registers them."""

from importlib import import_module

from c7score.rules.registry import RULES, Rule, RuleContext, check_rule_names, enabled

__all__ = ["RULES", "Rule", "RuleContext", "check_rule_names", "enabled"]

for _module in (
    "duplicate",
    "formatting",
    "hidden",
    "initialization",
    "injection",
    "judged",
    "metadata",
    "secret",
    "truncated",
):
    import_module(f"{__name__}.{_module}")
