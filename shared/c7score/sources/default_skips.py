"""What is left out by default: the folders that tools make, and what Context7 skips too."""

import posixpath
import re
from collections.abc import Collection

from c7score.sources.trees import Tree

CHANGELOG = "a changelog, skipped by default"
TRANSLATION = "a translation, skipped by default"
_LICENCE = "a licence or code of conduct, skipped by default"
_OLD = "old docs by the folder's name, skipped by default"

# In lower case, names such as history or licenses may well be pages about a feature.
_FILES = {
    CHANGELOG: re.compile(r"(?i:change-?log)|CHANGES|HISTORY|NEWS|RELEASE[-_]?NOTES"),
    _LICENCE: re.compile(
        r"(?i:(?:un)?licen[cs]e(?:-(?:mit|apache|bsd).*)?|code[-_]of[-_]conduct)"
        r"|LICEN[CS]ES|COPYING"
    ),
}
_AGE = "(?:archived?|archives|deprecated|legacy|previous|outdated|superseded)"
_FOLDERS = {
    # Context7 finds these words anywhere in a name, and so drops `get-previous-order` too.
    _OLD: re.compile(rf"(?i:old|{_AGE}(?:[-_.].*)?|.*[-_.]{_AGE})"),
    CHANGELOG: re.compile(r"(?i:change-?logs?(?:\.d)?|release[-_]?notes|newsfragments)"),
    _LICENCE: re.compile(r"LICEN[CS]ES"),
    TRANSLATION: re.compile(r"(?i:zh(?:[-_]\w+)?|pt[-_]br)"),
}
_MAYBE_CHANGELOG = re.compile(r"changes|release[-_]?notes", re.IGNORECASE)
_RELEASE = re.compile(r"^(?:[#=]{1,4} ++)?\[?(?:version |release |v)?\d++[.-]\d", re.I | re.M)
_INCLUDED_CHANGELOG = re.compile(r"(?:include|8<).{0,80}(?:CHANGE|HISTORY|NEWS|RELEASE)")

_CODES = "ar|de|es|fa|fr|he|hi|it|ja|ko|nl|pl|pt|ru|sv|th|tr|uk|vi|zh"
_REGION = "(?:[-_](?:[a-z]{2}|han[st]))?"
_TRANSLATED_FILE = re.compile(rf"(.+)([._-](?:{_CODES}){_REGION})(\.\w+)")
# These end ordinary names too: deploy-it, say-hi, search-es, editor-vi.
_DOUBTFUL = re.compile(r"[_-](?:ar|es|fa|he|hi|it|pl|sv|th|tr|uk|vi)")
_LANGUAGE = re.compile(rf"(?:{_CODES}|bn|cn|da|el|fi|hu|id|jp|nb|ro|ur){_REGION}", re.IGNORECASE)
_MORE_CODES = (
    "af|am|az|be|bg|bn|bs|ca|cn|cs|cy|da|el|en|eo|et|eu|fi|ga|gl|gu|hr|hu|hy|id|is|jp|ka|kk|km|kn|"
    "kr|ku|ky|lo|lt|lv|mk|ml|mn|mr|ms|my|nb|ne|nn|no|pa|ro|si|sk|sl|sq|sr|sw|ta|te|tl|tw|ua|ur|uz|yo"
)
_ANY_LANGUAGE = re.compile(rf"(?:{_CODES}|{_MORE_CODES})(?:[-_][a-z]{{2,4}})?", re.IGNORECASE)
_ENGLISH = re.compile(r"en(?:[-_]\w\w)?", re.IGNORECASE)
_TRANSLATIONS = frozenset({"i18n", "l10n", "locale", "locales", "translations"})
_FRONT_PAGES = frozenset({"index", "_index", "readme"})

_TOOL_FOLDERS = re.compile(
    r"node_modules|site-packages|__pycache__|_build"
    r"|\.(?:git|hg|svn|jj|c7score|venv|tox|nox|eggs|pixi|conda|direnv|hypothesis|ipynb_checkpoints"
    r"|.*cache|yarn|pnpm-store|npm|next|nuxt|output|svelte-kit|astro|docusaurus|vitepress|vuepress"
    r"|turbo|vercel|netlify|changeset|terraform|gradle|build|dart_tool|bundle|doctrees|quarto"
    r"|idea|vscode)",
    re.IGNORECASE,
)
_TOOL_FILES = ("pyvenv.cfg", "conda-meta/history", "CACHEDIR.TAG")
_TEMPLATE = re.compile(
    r"(?:^|/)\.git(?:hub|lab|ea)/(?:issue|pull_request|merge_request|discussion)_template", re.I
)


def file_reason(name: str, siblings: Collection[str]) -> str | None:
    """`siblings` are the names of the files beside it, in lower case."""
    if _is_translated(name.lower(), siblings):
        return TRANSLATION
    stem = posixpath.splitext(name)[0]
    return next((reason for reason, names in _FILES.items() if names.fullmatch(stem)), None)


def _is_translated(name: str, siblings: Collection[str]) -> bool:
    found = _with_original(name, siblings)
    if not found or not _DOUBTFUL.fullmatch(found[2]) or found[1] in _FRONT_PAGES:
        return bool(found)
    # A doubtful ending needs a second translation: of this page, or into this language.
    others = (_with_original(each, siblings) for each in siblings if each != name)
    return any(other and (other[1] == found[1] or other[2] == found[2]) for other in others)


def _with_original(name: str, siblings: Collection[str]) -> re.Match[str] | None:
    found = _TRANSLATED_FILE.fullmatch(name)
    return found if found and found[1] + found[3] in siblings else None


def may_be_changelog(name: str) -> bool:
    return bool(_MAYBE_CHANGELOG.fullmatch(posixpath.splitext(name)[0]))


def lists_releases(text: str) -> bool:
    return len(_RELEASE.findall(text)) > 1 or bool(_INCLUDED_CHANGELOG.search(text))


def folder_reason(path: str, siblings: Collection[str]) -> str | None:
    parent, name = posixpath.split(path)
    if posixpath.basename(parent).lower() in _TRANSLATIONS and _ANY_LANGUAGE.fullmatch(name):
        return None if _ENGLISH.fullmatch(name) else TRANSLATION
    if is_language(name) and any(map(_ENGLISH.fullmatch, siblings)):
        return TRANSLATION
    return next((reason for reason, names in _FOLDERS.items() if names.fullmatch(name)), None)


def is_language(name: str) -> bool:
    return bool(_LANGUAGE.fullmatch(name))


def is_translation(pages: int, mirrored: Collection[str], siblings: Collection[str]) -> bool:
    """Whether a folder such as `es` is Spanish, given those of its pages that its parent has too.

    It may be about Elasticsearch, and any folder has an index.
    """
    stems = {posixpath.splitext(page)[0].lower() for page in mirrored}
    has_evidence = bool(stems - _FRONT_PAGES) or sum(map(is_language, siblings)) > 1
    return has_evidence and len(mirrored) * 2 >= pages > 0


def is_tool_folder(tree: Tree, path: str) -> bool:
    """A virtual environment is known by its files: `api/venv` may be about one."""
    name = posixpath.basename(path)
    if _TOOL_FOLDERS.fullmatch(name):
        return True
    is_suspect = name.startswith(".") or "env" in name.lower()
    return is_suspect and any(tree.is_file(f"{path}/{mark}") for mark in _TOOL_FILES)


def is_template(page: str) -> bool:
    """Whether it is the form for a new issue or pull request."""
    return bool(_TEMPLATE.search(page))
