"""Rules of the initialization metric: snippets that only import or install the library."""

import re

from c7score.options import Metric
from c7score.rules.registry import RuleContext, Violation, Violations, library_rule, rule
from c7score.snippets.model import Format, Snippet

_IMPORT_TITLE = re.compile(r"import(?!an[tc])")
_INSTALL_TITLE = re.compile(r"install|initiali[sz]")
_FIRST_PAGE = re.compile(r"(?:^|/)(?:install|index|readme|quick|get|intro)[^/]*+$", re.IGNORECASE)


@rule(
    "bare-import",
    Metric.INITIALIZATION,
    when="its title mentions importing, and each block is one line with no `/`",
)
def bare_import(snippet: Snippet) -> Violation | None:
    """An import on its own takes the place of a snippet that would show the import and its use.

    Follow the import with a first call, or merge it into the example that needs it.
    """
    if (
        _IMPORT_TITLE.search(snippet.title.lower())
        and _only_one_liners(snippet)
        and "/" not in snippet.code
    ):
        return Violation("snippet is only an import", snippet.line_of(snippet.blocks[0]))
    return None


@library_rule(
    "bare-install",
    Metric.INITIALIZATION,
    when="its title mentions installing or initializing, and each block is one line; "
    "ordinary documentation may have one such installation section",
)
def bare_install(context: RuleContext) -> Violations:
    """Assistants know how to install a package, so one-line set-up snippets crowd out better ones.

    Keep one installation section, and follow each set-up line with the first thing to run.
    """
    bare = [
        each
        for each in context.snippets
        if _INSTALL_TITLE.search(each.title.lower()) and _only_one_liners(each)
    ]
    # One installation section is allowed. It is chosen by content, so page order has no effect.
    exempt = min(
        (each for each in bare if each.format is Format.DOCS and "install" in each.title.lower()),
        key=lambda each: (
            not _FIRST_PAGE.search(each.source),
            len(each.title.split()),
            each.content_hash,
        ),
        default=None,
    )
    message = "snippet is only a one-line install or set-up step"
    for snippet in bare:
        if snippet is not exempt:
            yield snippet, Violation(message, snippet.line_of(snippet.blocks[0]))


def _only_one_liners(snippet: Snippet) -> bool:
    return bool(snippet.blocks) and all("\n" not in block.code for block in snippet.blocks)
