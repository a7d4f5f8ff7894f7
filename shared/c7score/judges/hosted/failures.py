"""Turn a model service's failures into errors. The state machine retries by error class."""

from dataclasses import dataclass

from c7score.errors import (
    C7ScoreError,
    InputError,
    QuotaError,
    ServiceError,
    ThrottledError,
    TransientError,
)
from c7score.masking import mask
from c7score.settings import Settings

_QUOTED_LENGTH = 300
_RESUME = "Verdicts so far are cached, so the next run pays only for what is missing."


@dataclass(frozen=True, slots=True)
class Failures:
    label: str
    credential: str
    """The variable to check when access is refused."""
    address: str
    """The variable to check when the service cannot be reached."""
    settings: Settings

    def quote(self, detail: object) -> str:
        # Keys are removed before the text is cut, or half of one could be left.
        text = " ".join(mask(self.settings.without_keys(str(detail))).split())
        return "".join(filter(str.isprintable, text))[:_QUOTED_LENGTH].rstrip(".")

    def from_status(self, status: int, detail: object, wait: float | None = None) -> C7ScoreError:
        cause = f"{status}: {self.quote(detail)}" if detail else str(status)
        if status in (401, 403):
            return self.refused(cause)
        if status == 402:
            return self.quota("spending limit", detail, wait)
        if status == 404:
            return InputError(
                f"{self.label} was not found ({cause}). Check C7SCORE_MODEL and {self.address}."
            )
        if status == 429:
            when = f"in {_duration(wait)}" if wait else "later"
            return ThrottledError(
                f"{self.label} is limiting calls ({cause}). "
                f"Try again {when}, or lower C7SCORE_MODEL_CONCURRENCY.",
                wait,
            )
        if status in (408, 499) or status >= 500:
            return TransientError(f"{self.label} failed ({cause}). Try again later.", wait)
        return ServiceError(
            f"{self.label} refused the request ({cause}). Check the model and its options; "
            "if the prompt is too long for it, lower questionsPerCall or sampleSize."
        )

    def refused(self, detail: object) -> InputError:
        return InputError(
            f"{self.label} refused access ({self.quote(detail)}). Check {self.credential}."
        )

    def quota(self, kind: str, detail: object, wait: float | None) -> QuotaError:
        remedy = f"It resets in {_duration(wait)}." if wait else "Raise it, or wait for its reset."
        return QuotaError(
            f"{self.label} has used up its {kind} ({self.quote(detail)}). {remedy} {_RESUME}", wait
        )

    def timed_out(self) -> TransientError:
        return TransientError(
            f"{self.label} did not answer in {self.settings.timeout:g} s. "
            "Try again, or raise C7SCORE_TIMEOUT."
        )

    def unreachable(self, error: Exception) -> TransientError:
        return TransientError(
            f"the connection to {self.label} failed ({self.quote(error)}). "
            f"Check the network and {self.address}."
        )

    def malformed(self) -> TransientError:
        return TransientError(
            f"{self.label} sent a reply that is not its API's JSON. "
            f"Check {self.address} and any proxy."
        )

    def blocked(self, reason: object) -> ServiceError:
        return ServiceError(
            f"{self.label} blocked the request ({self.quote(reason)}). "
            "Look for what set it off in the questions and snippets, or choose another judge."
        )

    def window_too_small(self, cause: object) -> ServiceError:
        return ServiceError(
            f"{self.label} has too small a context window for the prompt ({self.quote(cause)}). "
            "Raise it (for Ollama, start the server with OLLAMA_CONTEXT_LENGTH=32768 or more), "
            "or lower questionsPerCall and sampleSize."
        )

    def cut_off(self, reason: object) -> TransientError:
        return TransientError(
            f"{self.label} cut its reply off ({self.quote(reason)}). "
            "Try again, or lower questionsPerCall or sampleSize."
        )


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
