"""Count what a library holds."""

from c7score.results import Counts
from c7score.snippets.model import Format, Library, Snippet


def count(library: Library) -> Counts:
    snippets = len(library.snippets)
    return Counts(
        snippets=snippets,
        prose=len(library.entries) - snippets,
        blocks=sum(len(entry.blocks) for entry in library.entries),
        pages=len(set(map(_page, library.entries))),
    )


def _page(entry: Snippet) -> str:
    """A docstring or a Context7 snippet stands in one file, and belongs to another page."""
    page = entry.source if entry.format is Format.DOCS else entry.source.partition("#")[0]
    return page or entry.path
