"""Tell Gemini's refusals apart: a quota, throttling, or a key that has no Search."""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta, timezone
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from c7score.errors import C7ScoreError
from c7score.judges.hosted.failures import Failures
from c7score.runtime.retries import retry_after

if TYPE_CHECKING:
    from google.genai import errors

_SEARCH = re.compile("search|grounding", re.IGNORECASE)


def translate(error: "errors.APIError", failures: Failures) -> C7ScoreError:
    detail, body = error.message or "", str(error.details)
    if error.code == 429 and "PerDay" in body:
        return failures.quota("daily quota", detail, _until_quota_resets())
    if error.code == 429 and "spending cap" in body:
        return failures.quota("spending limit", detail, None)
    return failures.from_status(error.code, detail, _wait(error))


def refuses_search(error: "errors.APIError") -> bool:
    """A key without Search gets a 429 like throttling's, but with no delay and no quota named."""
    body = str(error.details)
    if error.code != 429:
        return error.code in (400, 403) and bool(_SEARCH.search(str(error.message)))
    if "PerDay" in body:
        return bool(_SEARCH.search(body))
    explained = any(each in body for each in ("RetryInfo", "QuotaFailure", "spending cap"))
    return not explained and _wait(error) is None


def _wait(error: "errors.APIError") -> float | None:
    """The delay in the body, else the one in the header."""
    with suppress(KeyError, TypeError, AttributeError):
        details = error.details["error"]["details"]
        delays = (each["retryDelay"] for each in details if "retryDelay" in each)
        if delay := retry_after(next(delays, "").removesuffix("s")):
            return delay
    return retry_after(getattr(error.response, "headers", {}).get("retry-after"))


def _until_quota_resets() -> float:
    """Daily quotas reset at midnight, Pacific time, whatever delay the reply suggests."""
    try:
        now = datetime.now(ZoneInfo("America/Los_Angeles"))
    except ZoneInfoNotFoundError:
        now = datetime.now(timezone(timedelta(hours=-8)))
    midnight = datetime.combine(now.date() + timedelta(days=1), time(), now.tzinfo)
    return midnight.timestamp() - now.timestamp()
