"""Find the snippets that are copies or near copies of others."""

import threading
from collections.abc import Sequence

from c7score.snippets.model import Snippet
from c7score.text.minhash import find_originals


class Copies:
    """One search for the llm metric and the duplicate rule, which run in different threads."""

    def __init__(self, snippets: Sequence[Snippet]) -> None:
        self.snippets = snippets
        self._lock = threading.Lock()
        self._found: dict[int, int] | None = None

    def find(self) -> dict[int, int]:
        with self._lock:
            if self._found is None:
                self._found = find_copies(self.snippets)
            return self._found


def find_copies(snippets: Sequence[Snippet]) -> dict[int, int]:
    """Map each copy's index to that of the first snippet of its group."""
    # Only the code counts: a second description of the same code adds no information.
    return find_originals([snippet.code or snippet.text for snippet in snippets])
