"""Tell a language model what a library is, so that it can write questions and queries."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from c7score.code.tags import NOT_CODE
from c7score.judges.protocol import Product
from c7score.masking import mask
from c7score.metrics.names import find_names
from c7score.snippets.model import Format, Library, Snippet, distinct
from c7score.sources.context7 import Context7

_MAX_TITLES = 80
_TITLE_LENGTH = 60
_FEW_PAGES = 20

_FOLDERS = frozenset({"doc", "docs", "documentation", "source", "src", "content"})


def describe(library: Library, context7: Context7) -> Product:
    if library.on_context7:
        title, summary = context7.summary(library.name)
        return Product(name=title, description=f"{summary} (Context7 id {library.name})".strip())
    entries = distinct(sorted(library.entries, key=lambda entry: entry.headings))
    names = find_names(entries)
    languages = (block.language.lower() for entry in entries for block in entry.blocks)
    sites = ("/".join(entry.source.split("/")[:5]) for entry in entries if "://" in entry.source)
    facts = []
    if definition := _definition(names, entries):
        facts.append(f'Its docs say: "{definition}"')
    if commonest := _commonest((each for each in languages if each not in NOT_CODE), 3):
        facts.append(f"Its examples are in {', '.join(sorted(commonest))}.")
    if commonest := _commonest(sites, 1):
        facts.append(f"It is documented at {commonest[0]}")
    name = " ".join(names) or _name_in_path(library.name)
    return Product(name=name, description=" ".join(facts), pages=_titles(entries))


def _name_in_path(name: str) -> str:
    """`flask/docs` is about flask."""
    path = PurePosixPath(name)
    own = (each.stem for each in (path, *path.parents) if each.stem.lower() not in _FOLDERS)
    return next(own, "").strip(".") or path.stem


def _definition(names: Sequence[str], entries: Sequence[Snippet]) -> str:
    """A sentence such as "Flask is a web framework.", from as near a page's top as there is one."""
    if not names:
        return ""
    name = "|".join(map(re.escape, names))
    pattern = re.compile(rf"(?is)(?:^|\n\n)[*`]*(?:{name})[*`]* is an? .{{10,200}}?\.(?!\S)")
    found = (
        (len(entry.headings), match.start(), match[0])
        for entry in entries
        if (match := pattern.search(entry.description[:1000]))
    )
    return " ".join(mask(min(found, default=(0, 0, ""))[2]).split())


def _titles(entries: Sequence[Snippet]) -> list[str]:
    """The largest pages' titles. Docs of a few long pages give their main headings too."""
    outlines = [
        (*entry.headings, entry.title) if entry.format is Format.DOCS else _page_of(entry)
        for entry in entries
    ]
    titles: list[str] = []
    for depth in range(3):
        sizes = Counter(each[depth] for each in outlines if len(each) > depth)
        largest = sorted(sizes, key=lambda title: (-sizes[title], title))
        titles += largest[: _MAX_TITLES - len(titles)]
        if len(titles) >= _FEW_PAGES:
            break
    shown = (" ".join(mask(title).split())[:_TITLE_LENGTH] for title in titles)
    return list(dict.fromkeys(filter(None, shown)))


def _page_of(entry: Snippet) -> tuple[str, str]:
    """Context7 gives a page's address, and not its title."""
    return PurePosixPath(re.split("[#?]", entry.source)[0]).stem, entry.title


def _commonest(values: Iterable[str], count: int) -> list[str]:
    return [value[:200] for value, _ in Counter(filter(None, values)).most_common(count)]
