"""Rules of the llm metric. The judge gives the verdicts, on a sample of the snippets."""

from c7score.options import Metric
from c7score.rules.registry import RuleContext, Violations, in_example, library_rule, register

UNCLEAR = register(
    "unclear",
    Metric.LLM,
    reason="An assistant picks a snippet by its title and description, and is misled when "
    "they do not say what the code does.",
    remedy="Say what this code does, in the names that it uses.",
    when="the judge finds that its title and description do not match its code",
)

INVALID_SYNTAX = "invalid-syntax"


@library_rule(
    INVALID_SYNTAX,
    Metric.LLM,
    when="its code has a syntax error. Every block is checked. With a judge, its sample is scored",
)
def invalid_syntax(context: RuleContext) -> Violations:
    """An assistant copies a syntax error along with the code. Fragments, signatures and elisions
    are not errors.

    Fix the code, or tag the block with the language that it is really in.
    """
    for example in context.examples:
        verdict = context.api.verdicts.get(example)
        mistake = example.syntax_error() or (verdict.syntax_error if verdict else None)
        if mistake and not (
            example.wrong_on_purpose or example.ignores(INVALID_SYNTAX, mistake.line)
        ):
            yield in_example(example, mistake.line, mistake.message)
