"""The text rules. Importing a module of rules registers them."""

from c7score.rules import formatting, initialization, judged, metadata
from c7score.rules.registry import RULES, Rule

__all__ = ["RULES", "Rule", "formatting", "initialization", "judged", "metadata"]
