"""The pages and folders that were left out, as a result lists them and warns of them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from c7score.results import Skipped
from c7score.snippets.model import Snippet
from c7score.sources.trees import Tree

MAX_SKIPPED = 200
PACKAGE = "a Python package beside pages. Give its folder to read all its docstrings"
SCRIPTS = "code beside pages. Give its folder or file to read its JSDoc examples"


class Omission(NamedTuple):
    path: str
    reason: str
    pages: int = 1
    advice: str = ""
    """Set if the user probably wants it read. The omission is then also a warning."""
    first_page: str = ""
    """In a folder."""


def without_documented(
    omissions: Iterable[Omission], entries: Iterable[Snippet], tree: Tree
) -> list[Omission]:
    """A package is not left out if the pages show its docstrings."""
    paths = {entry.path for entry in entries}
    return [
        each
        for each in omissions
        if each.reason != PACKAGE
        or not any(path.startswith(f"{tree.shown(each.path)}/") for path in paths)
    ]


def skipped(omissions: Iterable[Omission], tree: Tree, name: str) -> tuple[Skipped, ...]:
    """By path. Past the limit, each reason keeps its largest, and a last entry counts the rest."""
    by_reason: dict[str, list[Omission]] = defaultdict(list)
    for each in sorted(omissions, key=lambda each: (-each.pages, each.path)):
        by_reason[each.reason].append(each)
    ranked = sorted(pair for group in by_reason.values() for pair in enumerate(group))
    listed = [
        Skipped(path=tree.shown(each.path), reason=each.reason, pages=each.pages)
        for each in sorted(each for _, each in ranked[:MAX_SKIPPED])
    ]
    if rest := [each.pages for _, each in ranked[MAX_SKIPPED:]]:
        reason = f"{len(rest):,} more pages or folders, too many to list"
        listed.append(Skipped(path=name, reason=reason, pages=sum(rest)))
    return tuple(listed)


def omission_warnings(omissions: Iterable[Omission], tree: Tree) -> list[str]:
    groups: dict[tuple[str, str], list[Omission]] = defaultdict(list)
    for each in sorted(omissions):
        if each.advice:
            groups[each.reason, each.advice].append(each)
    warnings = []
    for (reason, advice), group in groups.items():
        first = tree.shown(group[0].first_page or group[0].path)
        more = sum(each.pages for each in group) - 1
        subject = f"{first} and {more:,} more were" if more > 0 else f"{first} was"
        warnings.append(f"{subject} left out: {reason}. {advice}")
    return warnings
