"""Rules of the initialization metric: does the snippet stop before it uses the library?"""

import re

from c7score.options import Metric
from c7score.rules.registry import Breach, rule
from c7score.snippets.model import Snippet

_IMPORT_TITLE = re.compile(r"import(?!an[tc])")
_INSTALL_TITLE = re.compile(r"install|initiali[sz]")


@rule("bare-import", Metric.INITIALIZATION)
def bare_import(snippet: Snippet) -> Breach | None:
    """An import on its own takes the place of a snippet that would show the import and its use.

    Follow the import with a first call, or merge it into the example that needs it.
    """
    if (
        _IMPORT_TITLE.search(snippet.title.lower())
        and _only_one_liners(snippet)
        and "/" not in snippet.code
    ):
        return Breach("snippet is only an import")
    return None


@rule("bare-install", Metric.INITIALIZATION)
def bare_install(snippet: Snippet) -> Breach | None:
    """Assistants know how to install a package, so one-line set-up snippets crowd out better ones.

    Keep one installation section, and follow each set-up line with the first thing to run.
    """
    if _INSTALL_TITLE.search(snippet.title.lower()) and _only_one_liners(snippet):
        return Breach("snippet is only a one-line install or set-up step")
    return None


def _only_one_liners(snippet: Snippet) -> bool:
    return bool(snippet.blocks) and all("\n" not in block.code for block in snippet.blocks)
