"""The callback through which steps report progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called, from any thread, with a task's name, the units done so far and the total."""


def silent(task: str, done: int, total: int) -> None:
    """Discard progress reports."""
