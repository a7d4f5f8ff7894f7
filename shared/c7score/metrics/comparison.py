"""Compare two results, and test whether their difference is significant."""

import math
import re
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from c7score.errors import InputError
from c7score.metrics.intervals import margin, share_margin
from c7score.metrics.names import find_names
from c7score.options import RULE_METRICS, Metric, Options
from c7score.results import Comparison, QuestionDifference, Result
from c7score.snippets.model import Library, distinct

_GENERIC_WORDS = frozenset(
    {"com", "org", "net", "io", "dev", "www", "site", "website", "llms", "llmstxt", "txt", "full"}
    | {"doc", "docs", "documentation", "api", "reference", "guide", "readthedocs", "github"}
    | {"en", "latest", "stable", "js", "py", "python"}
)
_AFFIX = re.compile(r"^docs|(?<=...)(?:docs|js)$")
_SIMILAR = 0.92
_CATALOGUES = ("websites", "llmstxt")
MIN_DIFFERENCE = 0.5


def check_same_product(first: Library, second: Library, options: Options) -> None:
    """A file's name may mean nothing, so the names in its snippets are compared too."""
    if options.allow_different_products:
        return
    (own, known), (other, other_known) = _product_names(first), _product_names(second)
    alike = any(SequenceMatcher(None, a, b).ratio() >= _SIMILAR for a in own for b in other)
    if known and other_known and not alike:
        raise InputError(
            f"{first.name} and {second.name} do not seem to document the same "
            "product, so one set of questions cannot be fair to both. To compare them anyway, "
            "pass --allow-different-products (the option allowDifferentProducts)."
        )


def compare(first: Result, second: Result) -> Comparison:
    questions = [
        QuestionDifference(
            question=a.question, scores=(a.score, b.score), difference=a.score - b.score
        )
        for a, b in zip(first.questions, second.questions, strict=True)
        if a.score is not None and b.score is not None
    ]
    difference = interval = winner = None
    is_whole = not (first.partial or second.partial)
    if is_whole and first.average_score is not None and second.average_score is not None:
        difference = first.average_score - second.average_score
        spread = _difference_margin(first, second, [question.difference for question in questions])
        if spread is not None:
            interval = (difference - spread, difference + spread)
            if abs(difference) > max(spread, MIN_DIFFERENCE):
                winner = (first if difference > 0 else second).library
    return Comparison(
        results=(first, second),
        difference=difference,
        interval=interval,
        too_close_to_call=winner is None,
        winner=winner,
        questions=questions,
    )


def _difference_margin(first: Result, second: Result, differences: list[float]) -> float | None:
    """Half the interval's width. Pairing by question cancels differences in difficulty."""
    weight = first.method.weights.question
    paired = margin(differences) if weight else 0
    if paired is None:
        return None
    return math.hypot(weight * paired, *_sampling_margins(first), *_sampling_margins(second))


def _sampling_margins(result: Result) -> list[float]:
    """From Context7, the other four metrics are measured on a sample, so they have margins too."""
    if result.source != "context7":
        return []
    return [
        result.method.weights.of(metric) * 100 * share_margin(score / 100, result.counts.snippets)
        for metric in (Metric.LLM, *RULE_METRICS)
        if (score := result.scores.of(metric)) is not None
    ]


def _product_names(library: Library) -> tuple[set[str], bool]:
    """The product's possible names, and whether they are certain enough to refuse a comparison."""
    if library.on_context7:
        _, owner, name, *_ = library.name.split("/")
        fallback = name.lower() if owner in _CATALOGUES else _normalize(owner) or owner.lower()
        return {_normalize(name.partition("@")[0]) or fallback}, True
    names = find_names(distinct(library.entries))
    spellings = [*names, "".join(names), "".join(names[::-1]), PurePosixPath(library.name).stem]
    return set(filter(None, map(_normalize, spellings))), bool(names)


def _normalize(name: str) -> str:
    words = re.findall(r"[^\W_]+", name.lower())
    kept = [w for w in words if w not in _GENERIC_WORDS and not re.fullmatch(r"v?\d+", w)]
    return _AFFIX.sub("", "".join(kept))
