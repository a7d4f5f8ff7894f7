"""Compare two outlines of a file: which definitions left, and which only took another name."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from c7score.changes.outline import Definition, Kind
from c7score.text.spelling import is_respelling, whole

_TOKEN = re.compile(r"--\w[\w-]*+|\w++|(?!,\s*+[)\]}])\S")
_SAME_BODY = 0.8
_MAX_TOKENS = 400
_NEAR = 80


@dataclass(frozen=True)
class Removal:
    name: str
    kind: Kind
    owners: tuple[str, ...]
    """The classes and functions that held it, outermost first, by their old and new names."""
    new: str
    """Its new name, if that is sure."""
    added: frozenset[str]
    """The names that its owner gained."""
    owner: Definition
    """Its class, function or module as it is now, or was, if that left too."""


def removals(
    old: Definition, new: Definition | None, uses: tuple[str, str], owners: tuple[str, ...] = ()
) -> Iterator[Removal]:
    """`uses` is the old and the new code of all the files that changed."""
    before, after = _by_name(old), _by_name(new)
    if new and old.kind is Kind.FUNCTION:
        uses = old.text, new.text
    renames = dict(_renames(before, after, uses))
    added = frozenset(after.keys() - before.keys())
    for name, member in before.items():
        if name.startswith("_") and not name.endswith("__"):
            continue
        if name not in after and not name.startswith("_"):
            yield Removal(name, member.kind, owners, renames.get(name, ""), added, new or old)
        now = after.get(renames.get(name, name))
        if member.members and not (now and now.text == member.text):
            names = dict.fromkeys([*owners, name, renames.get(name, name)])
            yield from removals(member, now, uses, tuple(names))


def _by_name(owner: Definition | None) -> dict[str, Definition]:
    """Of a function's overloads, the last is the one that is implemented."""
    members = owner.members if owner else []
    defined = {each.name for each in members if each.text}
    return {each.name: each for each in members if each.text or each.name not in defined}


def _renames(
    before: dict[str, Definition], after: dict[str, Definition], uses: tuple[str, str]
) -> Iterator[tuple[str, str]]:
    """The two names have the same place if they lie between the same neighbours."""
    olds, news = list(before), list(after)
    for tag, a, b, c, d in SequenceMatcher(None, olds, news, autojunk=False).get_opcodes():
        left = [each for each in olds[a:b] if each not in after and tag == "replace"]
        came = [each for each in news[c:d] if each not in before]
        pairs = [(x, y) for x in left for y in came if _is_same(before[x], after[y], uses)]
        if len(left) == len(came) and set(zip(left, came, strict=True)) <= set(pairs):
            pairs = list(zip(left, came, strict=True))
        count = Counter(name for pair in pairs for name in pair)
        yield from ((x, y) for x, y in pairs if count[x] == count[y] == 1)


def _is_same(old: Definition, new: Definition, uses: tuple[str, str]) -> bool:
    """A place and a signature may be shared by chance, so the code must bear the rename out."""
    names = {old.name, new.name}
    if old.kind != new.kind or new.name.startswith("_"):
        return False
    if _masked(old.signature, names) != _masked(new.signature, names):
        return False
    if old.kind not in (Kind.TYPE, Kind.FUNCTION):
        then, today = (_neighbours(code, old.name) + _neighbours(code, new.name) for code in uses)
        return then == today
    was, now = (_masked(each.text, names)[:_MAX_TOKENS] for each in (old, new))
    head = len(_masked(old.signature, names))
    bodies = SequenceMatcher(None, was[head:], now[head:], autojunk=False)
    return is_respelling(old.name, new.name) or bodies.ratio() >= _SAME_BODY


def _masked(code: str, names: set[str]) -> list[str]:
    return ["" if each in names else each for each in _TOKEN.findall(code)]


@lru_cache(maxsize=256)
def _neighbours(code: str, name: str) -> Counter[tuple[str, ...]]:
    """What stands around each use. It differs if a value is now negated, or in another unit."""
    found: Counter[tuple[str, ...]] = Counter()
    for use in whole(name).finditer(code):
        before = _TOKEN.findall(code, max(0, use.start() - _NEAR), use.start())[-1:]
        found[(*before, *_TOKEN.findall(code, use.end(), use.end() + _NEAR)[:1])] += 1
    return found
