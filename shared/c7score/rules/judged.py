"""Rules of the llm metric. The judge gives the verdicts, on a sample of the snippets."""

from c7score.options import Metric
from c7score.rules.registry import register

UNCLEAR = register(
    "unclear",
    Metric.LLM,
    reason="An assistant picks a snippet by its title and description, and is misled when "
    "they do not say what the code does.",
    remedy="Say what this code does, in the names that it uses.",
    when="the judge finds that its title and description do not match its code",
)

INVALID_SYNTAX = register(
    "invalid-syntax",
    Metric.LLM,
    reason="An assistant copies a syntax error along with the code. Fragments, "
    "signatures and elisions are not errors.",
    remedy="Fix the code, or tag the block with the language that it is really in.",
    when="the judge finds a syntax error in its code",
)
