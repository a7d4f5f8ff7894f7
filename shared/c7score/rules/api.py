"""Rules that check examples against the library's API. The languages' checkers find violations."""

from c7score.languages.prose.claims import UNKNOWN_REFERENCE, WRONG_SIGNATURE
from c7score.options import Metric
from c7score.results import Level
from c7score.rules.registry import RuleContext, Violations, register


def _register(name: str, metric: Metric | None, level: Level = "note", **texts: str) -> None:
    def check(context: RuleContext) -> Violations:
        is_of_prose = name in (UNKNOWN_REFERENCE, WRONG_SIGNATURE)
        found = context.prose if is_of_prose else context.api.violations
        return ((snippet, each) for snippet, each in found if each.rule == name)

    register(
        name, metric, **texts, check=check, needs_package=True, unscored_level=level, revision=2
    )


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
    "wrong-argument",
    Metric.LLM,
    when="it passes a value of a kind that the library does not take there",
    reason="The call fails or misbehaves, and an assistant copies the form of the value.",
    remedy="Pass a value of the type that the library declares.",
)
_register(
    "missing-await",
    Metric.LLM,
    when="it uses a coroutine or a promise as if it were its result",
    reason="The example fails on this line, and teaches that the call is not asynchronous.",
    remedy="Put `await` before the call.",
)
_register(
    "not-a-collection",
    Metric.LLM,
    when="it loops over, indexes or measures one of the library's objects that does not allow it",
    reason="The example fails on this line, and so does the code that an assistant writes from it.",
    remedy="Use the attribute or the method that now gives the items.",
)
_register(
    "unknown-command",
    Metric.LLM,
    when=(
        "a shell example has a flag, a subcommand, a module or an extra that the library lacks. A "
        "key of `[tool.NAME]` that its source never mentions is a warning"
    ),
    reason="The command fails, or pip installs the library without what the page goes on to use.",
    remedy="Use the present name, or leave it out.",
)
_register(
    "undefined-name",
    None,
    "warning",
    when="a block that writes out its imports uses a name that nothing defines",
    reason="It looks ready to run, so an assistant copies it whole, and it fails.",
    remedy="Import or define the name, or correct its spelling.",
)
_register(
    "unknown-reference",
    None,
    "error",
    when="its prose names a module, a member or an argument that the library lacks",
    reason="An assistant trusts a name that it reads in a sentence as much as one in an example.",
    remedy="Use the present name, or rewrite the sentence around what replaced it.",
)
_register(
    "wrong-signature",
    None,
    "error",
    when="it documents a parameter that the function lacks, or a default that it does not have",
    reason="An assistant writes its calls from the signature that the docs give.",
    remedy="Give the parameters and the defaults as the code has them.",
)
_register(
    "deprecated-api",
    None,
    when="it uses something that the library marks as deprecated",
    reason="The example works today, but teaches assistants to write code that will stop working.",
    remedy="Show the replacement.",
)
