"""The HTML report: one file that needs no network, and no script to be read."""

from c7score.reports.html.frame import page
from c7score.results import Comparison, Result

__all__ = ["render", "render_comparison"]


def render(result: Result) -> str:
    return page("result.html", result=result)


def render_comparison(comparison: Comparison) -> str:
    widest_first = sorted(comparison.questions, key=lambda each: -abs(each.difference))
    answers = [{each.question: each for each in result.questions} for result in comparison.results]
    return page("comparison.html", comparison=comparison, gaps=widest_first, answers=answers)
