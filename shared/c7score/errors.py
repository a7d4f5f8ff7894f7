"""Every expected failure. A message names the place, the cause and the remedy."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from c7score.masking import mask


class C7ScoreError(Exception):
    """The root of the errors that c7score raises on purpose."""

    exit_status = 2

    def __init__(self, *args: object) -> None:
        super().__init__(*(mask(each) if isinstance(each, str) else each for each in args))


class InputError(C7ScoreError):
    """A file, an argument or a setting is wrong. Trying again will not help."""


class EncodingError(InputError):
    """Text that cannot be read for certain. Skipping it would hide what it says."""


class LimitError(InputError):
    """The input is past one of the limits in `c7score.limits`."""


class ServiceError(C7ScoreError):
    """An outside service failed."""

    exit_status = 3


class CheckerError(ServiceError):
    """A type checker could not be run to its end, so no gate could look."""

    exit_status = 2


class TransientError(ServiceError):
    """An outside service failed, perhaps temporarily: a 5xx, a timeout, an unusable reply."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class ThrottledError(TransientError):
    """An outside service asked us to slow down."""


class QuotaError(ServiceError):
    """A daily quota or a spending limit is used up, so a short wait will not help."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class PendingRepliesError(C7ScoreError):
    """The `agent` judge has written prompts. Answer them, and make the same call again."""

    exit_status = 4

    def __init__(
        self,
        pending: Mapping[Path, Path],
        rejected: Iterable[tuple[Path, str]] = (),
        command: str = "",
    ) -> None:
        self.pending = dict(sorted(pending.items()))
        """Each prompt's file, and the file to write its reply in."""
        self.rejected = sorted(set(rejected))
        """Each reply that could not be used, with the reason."""
        self.command = command
        """The command that resumes the run, if it is not the one that started it."""
        bad = "".join(f" {path} was rejected: {reason}." for path, reason in self.rejected)
        super().__init__(
            f"the agent judge awaits replies to {', '.join(map(str, self.pending))}. "
            f"Write each reply to the file that its prompt names, and run this again.{bad}"
        )

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.pending, self.rejected, self.command)

    def merge(self, *others: "PendingRepliesError") -> "PendingRepliesError":
        errors = (self, *others)
        return PendingRepliesError(
            {prompt: reply for each in errors for prompt, reply in each.pending.items()},
            (rejection for each in errors for rejection in each.rejected),
            self.command,
        )


def cannot_read(name: object, error: OSError) -> InputError:
    return InputError(f"{name} cannot be read: {error.strerror}.")
