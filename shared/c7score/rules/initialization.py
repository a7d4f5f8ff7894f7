"""Rules of the initialization metric: snippets that only import or install the library."""

import re

from c7score.options import Metric
from c7score.rules.registry import (
    RuleContext,
    Violation,
    Violations,
    explains,
    library_rule,
    on_block,
    rule,
)
from c7score.snippets.model import Format, Snippet

_IMPORT_TITLE = re.compile(r"import(?!an[tc])")
_INSTALL_TITLE = re.compile(r"install|initiali[sz]")
_FIRST_PAGE = re.compile(r"(?:^|/)(?:install|index|readme|quick|get|intro)[^/]*+$", re.IGNORECASE)


@rule(
    "bare-import",
    Metric.INITIALIZATION,
    when="its title mentions importing, and each block is one line with no `/` "
    "(in ordinary documentation: and the section has hardly any text)",
    revision=2,
)
def bare_import(snippet: Snippet) -> Violation | None:
    """An import on its own takes the place of a snippet that would show the import and its use.

    Follow the import with a first call, or merge it into the example that needs it.
    """
    if (
        _IMPORT_TITLE.search(snippet.title.lower())
        and _only_one_liners(snippet)
        and "/" not in snippet.code
        and not explains(snippet)
    ):
        return on_block(snippet, snippet.blocks[0], "snippet is only an import")
    return None


@library_rule(
    "bare-install",
    Metric.INITIALIZATION,
    when="its title mentions installing or initializing, and each block is one line "
    "(in ordinary documentation: and another such section has the same lines)",
    revision=2,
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
    # Of the sections with the same lines, one is needed. It is chosen by content, so page
    # order has no effect.
    needed: dict[str, Snippet] = {}
    for each in sorted((each for each in bare if each.format is Format.DOCS), key=_prominence):
        needed.setdefault(each.code, each)
    for snippet in bare:
        if snippet.format is not Format.DOCS:
            message = "snippet is only a one-line install or set-up step"
            yield snippet, on_block(snippet, snippet.blocks[0], message)
        elif (kept := needed[snippet.code]) is not snippet and not explains(snippet):
            message = f'section only repeats the set-up step of "{kept.title}"'
            found = on_block(snippet, snippet.blocks[0], message)
            yield snippet, found._replace(remedy="Link to that section instead.")


def _prominence(snippet: Snippet) -> tuple[bool, int, str]:
    return not _FIRST_PAGE.search(snippet.source), len(snippet.title.split()), snippet.content_hash


def _only_one_liners(snippet: Snippet) -> bool:
    return bool(snippet.blocks) and all("\n" not in block.code for block in snippet.blocks)
