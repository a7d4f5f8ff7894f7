"""Rules that check examples against the library's API. The languages' checkers find violations."""

from c7score.options import Metric
from c7score.rules.registry import RuleContext, Violations, register


def _register(name: str, metric: Metric | None, *, when: str, reason: str, remedy: str) -> None:
    def check(context: RuleContext) -> Violations:
        return ((snippet, each) for snippet, each in context.api.violations if each.rule == name)

    texts = {"when": when, "reason": reason, "remedy": remedy}
    register(name, metric, **texts, check=check, needs_package=True, revision=2)


_register(
    "unknown-import",
    Metric.LLM,
    when="it imports a module or a name that the library lacks",
    reason="The example fails on this line, and so does the code that an assistant writes from it.",
    remedy="Import the name from where it is now, or rewrite the example around what replaced it.",
)
_register(
    "unknown-attribute",
    Metric.LLM,
    when="it uses a function, method or field that the library lacks",
    reason="An assistant trusts a name that it reads in the docs, and repeats it in users' code.",
    remedy="Use the present name, or rewrite the example around what replaced it.",
)
_register(
    "unknown-argument",
    Metric.LLM,
    when="it passes an argument or option that is not taken",
    reason="The call fails, or the option silently does nothing.",
    remedy="Use the argument's present name, or leave it out.",
)
_register(
    "missing-argument",
    Metric.LLM,
    when="a call leaves out an argument that is required",
    reason="An assistant copies the call as it is shown, and the call fails.",
    remedy="Pass the argument, or write `...` to show that the call is shortened.",
)
_register(
    "deprecated-api",
    None,
    when="it uses something that the library marks as deprecated",
    reason="The example works today, but teaches assistants to write code that will stop working.",
    remedy="Show the replacement.",
)
