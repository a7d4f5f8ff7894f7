"""Mask the secrets in every string of a result, so that no report has to."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from c7score.masking import mask
from c7score.model import Model

M = TypeVar("M", bound=Model)


def masked(result: M) -> M:
    # Paths, messages and remedies repeat from finding to finding.
    return cast(M, _walk(result, cache(mask)))


def _walk(value: Any, hide: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        hidden = hide(value)
        return value if hidden == value else hidden
    if isinstance(value, list | tuple):
        return type(value)(_walk(item, hide) for item in value)
    if isinstance(value, Model):
        fields = vars(value).items()
        changed = {name: new for name, old in fields if (new := _walk(old, hide)) is not old}
        return value.model_copy(update=changed) if changed else value
    return value
