"""Rules that hold examples to the library's real API. A type checker finds their violations."""

from collections.abc import Callable

from c7score.options import Metric
from c7score.rules.registry import RuleContext, Violations, in_example, library_rule

Explained = Callable[[], None]


def _api_rule(name: str, metric: Metric | None, when: str) -> Callable[[Explained], Explained]:
    def decorate(explained: Explained) -> Explained:
        def check(context: RuleContext) -> Violations:
            for example, misuse in context.api.misuses if context.packages else ():
                if misuse.rule == name:
                    yield in_example(example, misuse.line, misuse.message, misuse.suggestion)

        check.__doc__ = explained.__doc__
        library_rule(name, metric, when=when, needs_package=True)(check)
        return explained

    return decorate


@_api_rule("unknown-import", Metric.LLM, "it imports a module or a name that the library lacks")
def unknown_import() -> None:
    """The example fails on this line, and so does the code that an assistant writes from it.

    Import the name from where it is now, or rewrite the example around what replaced it.
    """


@_api_rule(
    "unknown-attribute", Metric.LLM, "it uses a function, method or field that the library lacks"
)
def unknown_attribute() -> None:
    """An assistant trusts a name that it reads in the docs, and repeats it in users' code.

    Use the present name, or rewrite the example around what replaced it.
    """


@_api_rule("unknown-argument", Metric.LLM, "it passes an argument or option that is not taken")
def unknown_argument() -> None:
    """The call fails, or the option silently does nothing.

    Use the argument's present name, or leave it out.
    """


@_api_rule("missing-argument", Metric.LLM, "a call leaves out an argument that is required")
def missing_argument() -> None:
    """An assistant copies the call as it is shown, and the call fails.

    Pass the argument, or write `...` to show that the call is shortened.
    """


@_api_rule("deprecated-api", None, "it uses something that the library marks as deprecated")
def deprecated_api() -> None:
    """The example works today, but teaches assistants to write code that will stop working.

    Show the replacement.
    """
