"""Set two results side by side, and say whether the gap is more than the choice of questions."""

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

_NOISE = frozenset(
    {"com", "org", "net", "io", "dev", "www", "site", "website", "llms", "llmstxt", "txt", "full"}
    | {"doc", "docs", "documentation", "api", "reference", "guide", "readthedocs", "github"}
    | {"en", "latest", "stable", "js", "py", "python"}
)
_AFFIX = re.compile(r"^docs|(?<=...)(?:docs|js)$")
_NEARLY = 0.92
_CATALOGUES = ("websites", "llmstxt")
_SMALLEST_GAP = 0.5


def check_same_product(first: Library, second: Library, options: Options) -> None:
    """A file's name may say nothing, so a file also goes by what its snippets call the library."""
    if options.allow_different_products:
        return
    (own, known), (other, other_known) = _spellings(first), _spellings(second)
    alike = any(SequenceMatcher(None, a, b).ratio() >= _NEARLY for a in own for b in other)
    if known and other_known and not alike:
        raise InputError(
            f"{first.name} and {second.name} do not seem to document the same "
            "product, so one set of questions cannot be fair to both. To compare them anyway, "
            "pass --allow-different-products (the option allowDifferentProducts)."
        )


def compare(first: Result, second: Result) -> Comparison:
    questions = [
        QuestionDifference(
            question=one.question,
            scores=(one.score, other.score),
            difference=one.score - other.score,
        )
        for one, other in zip(first.questions, second.questions, strict=True)
    ]
    difference = interval = winner = None
    if first.average_score is not None and second.average_score is not None:
        difference = first.average_score - second.average_score
        noise = _noise(first, second, [question.difference for question in questions])
        if noise is not None:
            interval = (difference - noise, difference + noise)
            if abs(difference) > max(noise, _SMALLEST_GAP):
                winner = (first if difference > 0 else second).library
    return Comparison(
        results=(first, second),
        difference=difference,
        interval=interval,
        too_close_to_call=winner is None,
        winner=winner,
        questions=questions,
    )


def _noise(first: Result, second: Result, differences: list[float]) -> float | None:
    """Half the interval. Pairing cancels how hard each question is."""
    weight = first.method.weights.question
    paired = margin(differences) if weight else 0
    if paired is None:
        return None
    return math.hypot(weight * paired, *_sampling_margins(first), *_sampling_margins(second))


def _sampling_margins(result: Result) -> list[float]:
    """From Context7, the other four metrics are shares in a sample, and so uncertain too."""
    if result.source != "context7":
        return []
    return [
        result.method.weights.of(metric) * 100 * share_margin(score / 100, result.counts.snippets)
        for metric in (Metric.LLM, *RULE_METRICS)
        if (score := result.scores.of(metric)) is not None
    ]


def _spellings(library: Library) -> tuple[set[str], bool]:
    """What the product may be called, and whether that is known well enough to refuse on."""
    if library.on_context7:
        _, owner, name, *_ = library.name.split("/")
        fallback = name.lower() if owner in _CATALOGUES else _plain(owner) or owner.lower()
        return {_plain(name.partition("@")[0]) or fallback}, True
    names = find_names(distinct(library.entries))
    spellings = [*names, "".join(names), "".join(names[::-1]), PurePosixPath(library.name).stem]
    return set(filter(None, map(_plain, spellings))), bool(names)


def _plain(name: str) -> str:
    words = re.findall(r"[^\W_]+", name.lower())
    kept = [word for word in words if word not in _NOISE and not re.fullmatch(r"v?\d+", word)]
    return _AFFIX.sub("", "".join(kept))
