"""Errors for files that hold no snippets, such as an error page that was saved by mistake."""

import html
import re

from c7score.errors import InputError
from c7score.masking import mask
from c7score.readers.formats import format_names
from c7score.readers.html.pages import ERROR_PAGE, skip_reason

_HTML = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_HEADLINE = re.compile(r"<(?:title|h1)\b[^<>]*+>([^<]++)", re.IGNORECASE)
_MESSAGE_LINES = 3
_QUOTE_LENGTH = 160


def quote(text: str) -> str:
    words = " ".join(mask(text[: _QUOTE_LENGTH * 4]).split())
    words = "".join(character for character in words if character.isprintable())
    return f'"{words[:_QUOTE_LENGTH]}..."' if len(words) > _QUOTE_LENGTH else f'"{words}"'


def reject_html(text: str, path: str) -> None:
    if _HTML.match(text):
        headline = _HEADLINE.search(text)
        named = f" ({quote(html.unescape(headline[1]))})" if headline else ""
        raise InputError(
            f"{path} is an HTML page{named}, not snippets. Check the library id and save it again."
        )


def reject_page(text: str, path: str) -> None:
    """Refuse an HTML page that is not documentation."""
    reason = skip_reason(text, path)
    if reason == ERROR_PAGE:
        reject_html(text, path)
    if reason:
        raise InputError(
            f"{path} is an HTML page that is not documentation: {reason}. "
            "Give the folder of the built site, or one of its other pages."
        )


def no_snippets(text: str, path: str) -> InputError:
    text = text.strip()
    if not text:
        return InputError(f"{path} is empty. Save the library's snippets in it and try again.")
    if text.count("\n") < _MESSAGE_LINES:
        return InputError(
            f"{path} is a short message ({quote(text)}), not snippets. "
            "If that is an error, deal with it and save the snippets again."
        )
    return InputError(
        f"{path} holds no snippets. Expected Context7's text or JSON, or {format_names()} "
        "with text or code under the headings."
    )
