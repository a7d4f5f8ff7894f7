"""Advisory rules for dangerous content: hidden characters and secrets."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from c7score.masking.credentials import UNBRANDED, find_credentials
from c7score.rules.locations import Hit, locate
from c7score.rules.registry import (
    RuleContext,
    Violation,
    Violations,
    advisory,
    each_place_once,
    library_rule,
)
from c7score.snippets.model import Format, Snippet

_INVISIBLE = re.compile(
    r"[\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\u3164"
    r"\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e007f\U000e0100-\U000e01ef]++"
)
_ALWAYS_SUSPECT = re.compile(r"[\u202d\u202e\U000e0000-\U000e007f]")
_DIRECTION = re.compile(r"[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile(r"[\u05d0-\u05f2\u0620-\u08ff]")
_FLAG = re.compile(r"\U0001f3f4[\U000e0030-\U000e007a]{3,6}\U000e007f")
_LONGEST_LEGITIMATE_RUN = 2
_NEARBY = 200

_GENERATORS = ("openssl rand", "token_hex(", "token_urlsafe(", "urandom", "randomBytes(")
_SIGNING_KEY = re.compile(r"(?<!client.)(?<!client)secret(?:.?key)?\W{1,30}\Z", re.IGNORECASE)


@advisory("hidden-text", when="it holds invisible or direction-changing characters", dangerous=True)
def hidden_text(snippet: Snippet) -> list[Violation]:
    """A model reads characters that a reviewer cannot see. They can carry instructions, make code
    look other than it runs, or break it when it is pasted. Emoji and scripts that need them pass.

    Delete the character. Where an example needs it, write it as an escape sequence.
    """
    return locate(snippet, _find_hidden)


def _find_hidden(text: str) -> Iterator[Hit]:
    for run in _INVISIBLE.finditer(text):
        if not _is_legitimate(text, run):
            first, count = run[0][0], len(run[0])
            name = f"U+{ord(first):04X} {unicodedata.name(first, '')}".strip()
            many = f"{count:,} invisible characters, starting with {name}"
            yield run.start(), many if count > 1 else f"invisible character {name}"


def _is_legitimate(text: str, run: re.Match[str]) -> bool:
    start, end = run.span()
    if start and _FLAG.fullmatch(text, start - 1, end):
        return True
    if len(run[0]) > _LONGEST_LEGITIMATE_RUN or _ALWAYS_SUSPECT.search(run[0]):
        return False
    if _DIRECTION.search(run[0]):
        return bool(_RIGHT_TO_LEFT.search(text, max(0, start - _NEARBY), end + _NEARBY))
    around = text[start - 1 : start] + text[end : end + 1]
    # Site generators give a heading's anchor link this as its text.
    is_anchor = run[0] == "\u200b" and around == "[]"
    # Editors leave an emoji's selector behind, and it can hide nothing by itself.
    return is_anchor or run[0] == "\ufe0f" or not around.isascii()


@library_rule("secret", when="it holds a key, token or password that looks live", dangerous=True)
def secret(context: RuleContext) -> Violations:
    """A key in published documentation is public, and assistants copy it into other people's
    code. Reports mask it, with this rule on or off. Placeholders such as `YOUR_API_KEY` pass, and
    so does a sample signing key on a page that shows how to generate your own.

    Revoke the key if it was ever real. Show a placeholder, or read it from the environment.
    """
    entries = context.library.entries

    @cache
    def generating() -> set[str]:
        return {_page(each) for each in entries if any(map(each.text.__contains__, _GENERATORS))}

    def in_entry(snippet: Snippet) -> list[Violation]:
        def keys(text: str) -> Iterator[Hit]:
            for key in find_credentials(text):
                name = text[max(0, key.start - _NEARBY) : key.start]
                signs = key.kind == UNBRANDED and _SIGNING_KEY.search(name)
                if key.whole and not (signs and _page(snippet) in generating()):
                    yield key.start, f"this looks like {key.kind}"

        return locate(snippet, keys)

    return each_place_once(entries, in_entry)


def _page(snippet: Snippet) -> str:
    if snippet.format is Format.DOCS:
        return snippet.path
    return snippet.source.partition("#")[0] or snippet.content_hash
