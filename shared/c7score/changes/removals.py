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
_STUB = re.compile(
    r"pass|return|raise|throw|new|NotImplemented\w*+|None|null|nil|(?i:true|false)|\W*+"
)
_NEAR = 200
_WIDE = 8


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
    uses = _within(old, new, uses)
    renames = dict(_renames(before, after, uses))
    if renames:
        # One of two that were renamed at once may use the other.
        renames |= _renames(before, after, uses, frozenset([*renames, *renames.values()]))
    added = frozenset(after.keys() - before.keys())
    for name, member in before.items():
        if name.startswith("_") and not name.endswith("__"):
            continue
        if name not in after and not name.startswith("_") and member.is_exported:
            yield Removal(name, member.kind, owners, renames.get(name, ""), added, new or old)
        now = after.get(renames.get(name, name))
        if member.members and not (now and now.text == member.text):
            names = dict.fromkeys([*owners, name, renames.get(name, name)])
            yield from removals(member, now, uses, tuple(names))


def _within(old: Definition, new: Definition | None, uses: tuple[str, str]) -> tuple[str, str]:
    """The code that may use their members. Only its body uses a function's parameters."""
    if new and old.kind is Kind.FUNCTION:
        return old.text.removeprefix(old.signature), new.text.removeprefix(new.signature)
    return uses


def _by_name(owner: Definition | None) -> dict[str, Definition]:
    """Of a function's overloads, the last is the one that is implemented."""
    members = owner.members if owner else []
    defined = {each.name for each in members if each.text}
    return {each.name: each for each in members if each.text or each.name not in defined}


def _renames(
    before: dict[str, Definition],
    after: dict[str, Definition],
    uses: tuple[str, str],
    known: frozenset[str] = frozenset(),
) -> Iterator[tuple[str, str]]:
    """The two names have the same place if they lie between the same neighbours."""
    olds, news = list(before), list(after)
    for tag, a, b, c, d in SequenceMatcher(None, olds, news, autojunk=False).get_opcodes():
        left = [each for each in olds[a:b] if each not in after and tag == "replace"]
        came = [each for each in news[c:d] if each not in before]
        pairs = [(x, y) for x in left for y in came if _is_same(before[x], after[y], uses, known)]
        if len(left) == len(came) and set(zip(left, came, strict=True)) <= set(pairs):
            pairs = list(zip(left, came, strict=True))
        count = Counter(name for pair in pairs for name in pair)
        yield from ((x, y) for x, y in pairs if count[x] == count[y] == 1)


def _is_same(
    old: Definition, new: Definition, uses: tuple[str, str], known: frozenset[str]
) -> bool:
    """A place and a signature may be shared by chance, so the code must bear the rename out.

    A body that is only nearly the same does not: `start` and `stop` may differ in one token.
    """
    if old.kind != new.kind or new.name.startswith("_") or len(old.members) != len(new.members):
        return False
    names = known | {old.name, new.name}
    names = names.union(*_renames(_by_name(old), _by_name(new), _within(old, new, uses), names))
    head = _masked(old.signature, names)
    if head != _masked(new.signature, names):
        return False
    if old.kind in (Kind.TYPE, Kind.FUNCTION):
        body = _masked(old.text, names)
        if body != _masked(new.text, names):
            return False
        if not all(map(_STUB.fullmatch, body[len(head) :])):
            return True
    # A value that is now negated, or in another unit, has other neighbours.
    elif _around(uses[0], old.name, names, 1) != _around(uses[1], new.name, names, 1):
        return False
    # A stub or a declaration says little, so a use elsewhere or the name itself must agree.
    then, today = (
        _around(code.replace(each.text, ""), each.name, names, _WIDE)
        for code, each in zip(uses, (old, new), strict=True)
    )
    return bool(then & today) or old.kind is Kind.FLAG or is_respelling(old.name, new.name)


def _masked(code: str, names: frozenset[str]) -> list[str]:
    return ["" if each in names else each for each in _TOKEN.findall(code)]


def _around(code: str, name: str, names: frozenset[str], width: int) -> Counter[tuple[str, ...]]:
    """The tokens on both sides of each use."""
    return Counter(
        (*_masked(left, names)[-width:], *_masked(right, names)[:width])
        for left, right in _sides(code, name)
    )


@lru_cache(maxsize=256)
def _sides(code: str, name: str) -> list[tuple[str, str]]:
    spans = (each.span() for each in whole(name).finditer(code))
    return [(code[max(0, a - _NEAR) : a], code[b : b + _NEAR]) for a, b in spans]
