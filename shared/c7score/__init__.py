"""Grade how well documentation snippets serve an AI coding assistant."""

from importlib import import_module
from typing import TYPE_CHECKING

from c7score.errors import C7ScoreError, InputError, PendingRepliesError, QuotaError, ServiceError

if TYPE_CHECKING:
    from c7score.answers.pinning import PinResult
    from c7score.api import check_examples, compare_libraries, get_score, pin_answers, score_qa
    from c7score.options import LlmOptions, Options, Prompts, ReportOptions, Weights
    from c7score.results import CheckResult, Comparison, QAResult, Result

__all__ = [
    "C7ScoreError",
    "CheckResult",
    "Comparison",
    "InputError",
    "LlmOptions",
    "Options",
    "PendingRepliesError",
    "PinResult",
    "Prompts",
    "QAResult",
    "QuotaError",
    "ReportOptions",
    "Result",
    "ServiceError",
    "Weights",
    "check_examples",
    "compare_libraries",
    "get_score",
    "pin_answers",
    "score_qa",
]


def __getattr__(name: str) -> object:
    """Load the API on first use: the command and every Lambda import this package too."""
    if name in __all__:
        for module in ("options", "results", "api"):
            if found := getattr(import_module(f"c7score.{module}"), name, None):
                return found
    raise AttributeError(f"module 'c7score' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
