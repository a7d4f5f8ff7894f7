"""How steps tell a runner how far they are, without knowing who watches."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called, from any thread, with a task's name, the units done so far and the units in all."""


def silent(task: str, done: int, total: int) -> None:
    """The progress display of a run that nobody watches."""
