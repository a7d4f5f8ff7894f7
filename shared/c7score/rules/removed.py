"""The rule for names that a change to the code left behind in the docs."""

from c7score.rules.registry import RuleContext, Violations, library_rule


@library_rule(
    "removed-name",
    when="it has a name, a flag or a key that left the library since `--baseline-ref`",
    needs_package=True,
    unscored_level="error",
)
def removed_name(context: RuleContext) -> Violations:
    """An assistant goes on using a name for as long as the docs have it.

    Use the present name, or say in this sentence that the old one was removed.
    """
    if context.change:
        # Imported only now, so that a run with no baseline pays nothing for it.
        from c7score.changes.stale import stale_names

        yield from stale_names(
            context.change, context.library, context.examples, context.api.violations
        )
