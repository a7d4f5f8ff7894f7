"""Find the snippets that are copies or near copies of others."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from c7score.runtime.processes import in_second_process
from c7score.snippets.model import Snippet
from c7score.text.minhash import find_originals

LARGE_LIBRARY = 4_000_000
"""The characters of code from which a second process saves more time than it takes to start."""


class Copies:
    """One search for the llm metric and the duplicate rule, which run in different threads."""

    def __init__(self, snippets: Sequence[Snippet]) -> None:
        self.snippets = snippets
        self._lock = threading.Lock()
        self._found: dict[int, int] | None = None
        self._search: Callable[[], dict[int, int]] = lambda: find_copies(snippets)

    def find(self) -> dict[int, int]:
        with self._lock:
            if self._found is None:
                self._found = self._search()
            return self._found

    @contextmanager
    def search_in_background(self) -> Iterator[None]:
        """Search a large library on another core while the block runs."""
        if sum(len(block.code) for each in self.snippets for block in each.blocks) < LARGE_LIBRARY:
            yield
            return
        here = self._search
        try:
            with in_second_process(find_originals, _compared(self.snippets)) as self._search:
                yield
        finally:
            self._search = here


def find_copies(snippets: Sequence[Snippet]) -> dict[int, int]:
    """Map each copy's index to that of the first snippet of its group."""
    return find_originals(_compared(snippets))


def _compared(snippets: Sequence[Snippet]) -> list[str]:
    """Only the code counts: a second description of the same code adds no information."""
    return [snippet.code or snippet.text for snippet in snippets]
