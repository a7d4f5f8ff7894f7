"""Every expected failure. A message names the place, the cause and the remedy."""


class C7ScoreError(Exception):
    """The root of the errors that c7score raises on purpose."""

    exit_status = 2

    def __init__(self, *args: object) -> None:
        # Imported late, so that `--help` need not load it.
        from c7score.text.masking import mask

        super().__init__(*(mask(each) if isinstance(each, str) else each for each in args))


class InputError(C7ScoreError):
    """A file, an argument or a setting is wrong. Trying again will not help."""


class LimitError(InputError):
    """The input is past one of the limits in `c7score.limits`."""


class ServiceError(C7ScoreError):
    """An outside service failed."""

    exit_status = 3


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


def cannot_read(name: object, error: OSError) -> InputError:
    return InputError(f"{name} cannot be read: {error.strerror}.")
