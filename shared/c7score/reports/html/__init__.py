"""The HTML report: one file that needs no network, and no script to be read."""

from c7score.metrics.diffs import not_compared
from c7score.reports.html.frame import page
from c7score.results import Comparison, Result

__all__ = ["render", "render_comparison"]


def render(result: Result) -> str:
    return page("result.html", result=result, not_compared=not_compared(result))


def render_comparison(comparison: Comparison) -> str:
    pairs = zip(*(result.questions for result in comparison.results), strict=True)
    widest_first = sorted(pairs, key=lambda pair: -abs(pair[0].score - pair[1].score))
    return page("comparison.html", comparison=comparison, pairs=widest_first)
