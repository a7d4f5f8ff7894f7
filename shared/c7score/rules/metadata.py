"""Rules of the metadata metric: snippets about the project itself, not about using it."""

import re

from c7score.options import Metric
from c7score.rules.registry import Violation, explains, on_block, rule
from c7score.snippets.model import Format, Snippet

_CITATION_TAGS = frozenset({"bibtex", "biblatex", "ris", "mods", "marc", "csl json", "csl-json"})
_LICENCE_FILE = re.compile(
    r"(?:(?:un)?licen[cs]e|copying)(?:[-_.](?:mit|apache|bsd|l?gpl|lesser)[-\d.]*)?"
    r"(?:\.(?:md|mdx|markdown|txt|rst|html))?"
)
_LICENCE_PHRASES = [
    re.compile(phrase.replace(" ", r"\s++"))
    for phrase in (
        "permission is hereby granted",
        "permission to use, copy, modify",
        "redistribution and use in source and binary forms",
        'software is provided "as is"',
        "licensed under the apache license",
        "terms and conditions for use, reproduction",
        "general public license",
        "terms of the mozilla public",
        "unencumbered software released into the public domain",
    )
]
_COMMENT = re.compile(
    r"/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|^[ \t]*+(?:#|//|--|;|\*)[^\n]*+", re.S | re.M
)
_TREE_TITLE = re.compile(r"director(?:y|ies)|structure|workflow|filesystem")
# `|-` also opens a YAML block and divides a Markdown table, so a name must follow it.
_BRANCH = re.compile(r"[├└]|^[ \t|]*?\|-++ *+[^\s|:+-]", re.MULTILINE)


@rule("citation", Metric.METADATA, when="a block is tagged as BibTeX or another citation format")
def citation(snippet: Snippet) -> Violation | None:
    """A bibliography entry tells how to cite the project, not how to use it.

    Move it to a CITATION file, or to a page that is left out of indexing.
    """
    for block in snippet.blocks:
        if block.language.lower() in _CITATION_TAGS:
            return on_block(snippet, block, f"code block is a citation ({block.language})")
    return None


@rule(
    "license-text", Metric.METADATA, when="it comes from a licence file, or a block is licence text"
)
def license_text(snippet: Snippet) -> Violation | None:
    """Licence text fills an assistant's context and answers no question about the library.

    Link to the licence from the docs, and leave its file out of indexing.
    """
    file = snippet.source.partition("#")[0].partition("?")[0].rpartition("/")[2]
    if _LICENCE_FILE.fullmatch(file.lower()):
        return Violation("snippet comes from a licence file")
    for block in snippet.blocks:
        if _is_licence(block.code):
            return on_block(snippet, block, "code block is licence text")
    return None


def _is_licence(code: str) -> bool:
    if not _has_licence_phrase(code):
        return False
    # A licence header above real code does not make the block licence text.
    uncommented = _COMMENT.sub("", code)
    return not uncommented.strip() or _has_licence_phrase(uncommented)


def _has_licence_phrase(code: str) -> bool:
    lower = code.lower()
    return any(phrase.search(lower) for phrase in _LICENCE_PHRASES)


@rule(
    "directory-tree",
    Metric.METADATA,
    when="its title mentions structure, and a block is a tree (in ordinary documentation: the "
    "section has no other code, and hardly any text)",
    revision=2,
)
def directory_tree(snippet: Snippet) -> Violation | None:
    """A drawing of folders shows where files live, and nothing that an assistant can run.

    Show what goes in the files, and name each file in the text or in a comment.
    """
    if not _TREE_TITLE.search(snippet.title.lower()):
        return None
    trees = [block for block in snippet.blocks if _BRANCH.search(block.code)]
    if not trees or explains(snippet):
        return None
    if snippet.format is Format.DOCS and len(trees) < len(snippet.blocks):
        return None
    return on_block(snippet, trees[0], "code block is a directory tree")
