"""Infer what a name means on a page that never defines it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from c7score.languages.javascript.exports import Exports
from c7score.languages.javascript.names import UNKNOWN, Import

_USUAL_SHARE = 0.9


class Guesses:
    def __init__(self, defined: Iterable[tuple[str, Import | None]], exports: Exports) -> None:
        self._exports = exports
        self._meanings: dict[str, list[Import | None]] = defaultdict(list)
        self.guess = cache(self._guess)
        for name, source in defined:
            self._meanings[name].append(source)

    def _guess(self, name: str) -> Import | None:
        meanings, exports = self._meanings[name], self._exports
        ours = sorted(each for each in meanings if each and each.module in exports.typed)
        if len(ours) < _USUAL_SHARE * len(meanings):
            return None
        found = exports.find(name) or (ours[0] if len({m for m, _ in ours}) == 1 else None)
        if found and exports.is_global(name):
            # Where the docs also import it from the library, it may be either.
            return UNKNOWN if ours else None
        return found
