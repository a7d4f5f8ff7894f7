"""Choose between a folder's source pages and its HTML, so that no page is read twice."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from c7score.errors import InputError
from c7score.readers.html.pages import EMPTY, TEMPLATE, is_html, skip_reason, wording
from c7score.sources.omissions import Omission
from c7score.sources.trees import Tree
from c7score.text.decoding import decode

_MARKUP_SHARE = 10
_COPIES = re.compile(r"(?:^|.*?/)(?:_sources|_downloads|_static|_images|static\.files)/")
_LISTINGS = re.compile(r"(?:^|.*?/)_modules/")
_ABOUT_THE_REPOSITORY = re.compile(
    r"(?:readme|contributing|security|agents|claude|authors|support)\.\w+|llms.*\.txt", re.I
)
_DOCS_FOLDER = re.compile(r"(?:^|/)(?:docs?|documentation|manual|site)/", re.IGNORECASE)
_MDBOOK = "generated using mdBook"
_TITLE = re.compile(r"<title>[^<]*+")
_BESIDE_SOURCES = "HTML beside source pages, which are read instead. Give its folder to read it"
_COPY = "a built site's copy of its pages or assets"


def counted_size(path: str, size: int) -> int:
    """How much of a file counts towards the size limit: a site is mostly markup and navigation."""
    return size // _MARKUP_SHARE if is_html(path) else size


def choose(tree: Tree, start: str, pages: list[str]) -> tuple[list[str], list[Omission]]:
    """The pages to read, and the rest."""
    built = [page for page in pages if is_html(page)]
    if not built:
        return pages, []
    prefix = f"{start}/" if start else ""
    names = {page: page.removeprefix(prefix) for page in pages}
    copies = {page for page in pages if _COPIES.match(names[page])}
    built = [page for page in built if page not in copies]
    others = [page for page in pages if not is_html(page) and page not in copies]
    if _is_site(tree, prefix, built, others):
        stems = {_stem(page) for page in built}
        copies |= {page for page in others if _stem(page) in stems or _is_llms_file(page)}
        wanted = built
    elif all(_ABOUT_THE_REPOSITORY.fullmatch(posixpath.basename(page)) for page in others):
        wanted = [page for page in built if not others or _DOCS_FOLDER.search(names[page])]
    else:
        wanted = []
    reasons = dict.fromkeys(copies, _COPY) | dict.fromkeys(built, _BESIDE_SOURCES)
    for page in wanted:
        listed = _LISTINGS.match(names[page])
        if reason := "a source listing" if listed else _reason(tree, page):
            reasons[page] = reason
        else:
            del reasons[page]
    reasons |= dict.fromkeys(_repeated_homes(tree, [p for p in wanted if p not in reasons]), _COPY)
    kept = [page for page in pages if page not in reasons]
    return kept, _by_folder(reasons, kept, prefix)


def _is_site(tree: Tree, prefix: str, built: list[str], others: list[str]) -> bool:
    """Whether the folder is a generator's output. Some publish each page as Markdown too."""
    if tree.is_file(f"{prefix}crates.js"):
        return True
    home = f"{prefix}index.html"
    if home not in built or _reason(tree, home) in (TEMPLATE, EMPTY):
        return False
    stems = {_stem(page) for page in built}
    own = [page for page in others if _stem(page) not in stems and not _is_llms_file(page)]
    return len(built) > 2 * len(own)


def _stem(page: str) -> str:
    """The same for guide.html, guide/index.html, guide.md and guide.html.md."""
    return re.sub(r"(?:/index)?(?:\.html?)?(?:\.\w+)?$", "", f"/{page}", count=1)


def _is_llms_file(page: str) -> bool:
    return posixpath.basename(page).startswith("llms-")


def _repeated_homes(tree: Tree, pages: list[str]) -> Iterator[str]:
    """mdBook writes its first chapter again as index.html."""
    for home in pages:
        if posixpath.basename(home) != "index.html" or _MDBOOK not in (own := _text(tree, home)):
            continue
        folder, words = home.removesuffix("index.html"), wording(own)
        title = found[0] if (found := _TITLE.search(own)) else ""
        chapters = (_text(tree, page) for page in pages if page.startswith(folder) and page != home)
        if any(title in text and wording(text) == words for text in chapters):
            yield home


def _reason(tree: Tree, page: str) -> str | None:
    text = _text(tree, page)
    return skip_reason(text, page) if text else None


def _text(tree: Tree, page: str) -> str:
    try:
        return decode(tree.read(page), page)
    except InputError:
        return ""  # Reading the page gives the warning.


def _by_folder(reasons: dict[str, str], kept: list[str], prefix: str) -> list[Omission]:
    """One entry for a folder whose several pages are all left out for one reason."""
    within: dict[str, set[str | None]] = defaultdict(set)
    counts: Counter[str] = Counter()
    for page in [*reasons, *kept]:
        for folder in _folders(page, prefix):
            within[folder].add(reasons.get(page))
            counts[folder] += 1
    omissions = set()
    for page, reason in reasons.items():
        whole = (up for up in _folders(page, prefix) if counts[up] > 1 and len(within[up]) == 1)
        path = next(whole, page)
        omissions.add(Omission(path.rstrip("/"), reason, counts[path] or 1))
    return sorted(omissions)


def _folders(page: str, prefix: str) -> Iterable[str]:
    return (page[: at + 1] for at in range(len(prefix), len(page)) if page[at] == "/")
