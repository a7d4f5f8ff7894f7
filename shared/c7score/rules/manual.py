"""The rules' documentation, made from the text that stands beside each check."""

from c7score.options import Metric
from c7score.rules.registry import RULES, Rule

REGENERATE = "c7score rules --markdown > docs/rules.md"

_INTRODUCTION = f"""\
<!-- Generated from the rules' own text. To update: {REGENERATE} -->

# Rules

A scored rule counts towards one of the [metrics](metrics.md), and reads only snippets with code. An
advisory rule costs no points, and reads prose too; some fail `check`. `c7score rules` lists
them, and `c7score rules NAME` explains one.

To switch rules off, name them in the settings, or in the option `disabledRules`:

```toml
disabled_rules = ["duplicate", "short-code"]
```

Every snippet passes a rule that is off. Switching off a scored rule changes the result's
fingerprint, so that it is not compared with results that had the rule on.

| rule | metric | a snippet breaks it when |
|---|---|---|
"""


def ordered() -> list[Rule]:
    metrics = [*Metric, None]
    return sorted(RULES.values(), key=lambda rule: metrics.index(rule.metric))


def kind(rule: Rule) -> str:
    return rule.metric or "advisory"


def paragraphs(rule: Rule) -> list[str]:
    effect = f"Counts towards the {rule.metric} metric" if rule.metric else "Changes no score"
    return [
        f"{effect}. A snippet breaks it when {rule.when}.",
        f"Why: {rule.reason}",
        f"Remedy: {rule.remedy}",
    ]


def markdown() -> str:
    rules = ordered()
    rows = [f"| [`{rule.name}`](#{rule.name}) | {kind(rule)} | {rule.when} |\n" for rule in rules]
    sections = ["\n\n".join([f"\n## {rule.name}", *paragraphs(rule)[1:]]) + "\n" for rule in rules]
    return "".join([_INTRODUCTION, *rows, *sections])
