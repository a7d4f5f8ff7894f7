"""A library with its packages, checked against them only if the cache lacks the outcome."""

from collections.abc import Sequence

from c7score.languages.checking import check_api
from c7score.languages.model import Package
from c7score.rules import RuleContext
from c7score.runtime.work_cache import WorkCache
from c7score.snippets.model import Library


def with_packages(
    library: Library, packages: Sequence[Package], cache: WorkCache | None
) -> RuleContext:
    context = RuleContext(library, packages)
    if packages and cache:
        context.api = check_api(context.examples, packages, cache)
    return context
