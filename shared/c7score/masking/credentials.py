"""Find text that is very likely a real key, by its prefix or by its name and its randomness."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_PREFIXES = {
    "AKIA|ASIA": ("an AWS access key", 16),
    "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_": ("a GitHub token", 36),
    "glpat-": ("a GitLab token", 20),
    "AIza": ("a Google API key", 35),
    "GOCSPX-": ("a Google client secret", 28),
    "sk-": ("an API key", 32),
    "gsk_": ("a Groq key", 40),
    "ctx7sk-": ("a Context7 key", 32),
    "sk_live_|rk_live_|whsec_": ("a Stripe key", 24),
    "xox[abeprs]-|xapp-": ("a Slack token", 24),
    r"hooks\.slack\.com/services/\w{8,12}/\w{8,12}/": ("a Slack webhook", 24),
    "hf_": ("a Hugging Face token", 34),
    "npm_": ("an npm token", 36),
    "pypi-": ("a PyPI token", 60),
    r"SG\.[\w-]{22}\.": ("a SendGrid key", 43),
}
"""Each prefix's kind of key, and the minimum length of a complete key after the prefix."""

_PREFIXED = re.compile(rf"({'|'.join(_PREFIXES)})([\w-]{{8,}}+)", re.ASCII)
_VALUE = r"([\w+/.~-]{16,}+=*+)"
_ASSIGNMENT = r"""["'`\]]{0,2} {0,20}(?::=|=>|[:=]) {0,20}["'`]?"""
_NAMES = {
    "key": (_ASSIGNMENT, ("api", "secret", "access", "private", "account")),
    "token": (_ASSIGNMENT, ("api", "auth", "access", "refresh", "bot")),
    "secret": (_ASSIGNMENT, ("",)),
    "password": (_ASSIGNMENT, ("",)),
    "bearer": (" ", ("",)),
}
"""By the last word of a key's name: what leads to the value, and the words that may come before."""
# Each starts with a fixed word, which the engine finds many times faster than one of several.
_NAMED = [
    (re.compile(name + link + _VALUE, re.ASCII), kinds) for name, (link, kinds) in _NAMES.items()
]
_IN_ADDRESS = re.compile(r"://[\w.%-]{0,64}+:([\w%+.~!$*=-]{12,}+)@", re.ASCII)
_PRIVATE = re.compile(
    r"PRIVATE KEY(?: BLOCK)?-----(?:[\s\"'+,>]|\\[nr]|[A-Z][\w-]{1,20}: [^\n\\]{1,80}){1,200}+"
    r"([A-Za-z0-9+/=]{16,}+(?:(?:[\s\"',>]|\\[nr]){1,80}+[A-Za-z0-9+/=]++)*+)"
)
_PLACEHOLDER = re.compile(
    r"example|sample|your|placeholder|dummy|changeme|redacted|secret|password|[-_]here"
    r"|x{4}|xxx0|0{5}|123456|abcdef|\.\.\."
)
_CHANGES, _CHANGES_AFTER_PREFIX = 0.22, 0.12
_SHORTEST_VALUE = 20
_SHORTEST_PRIVATE = 60
UNBRANDED = "a credential"
"""The kind of a key that is known only by the name that it is assigned to."""


class Credential(NamedTuple):
    start: int
    end: int
    kind: str
    whole: bool


def find_credentials(text: str) -> list[Credential]:
    """Return the credentials in order, with overlapping ones merged."""
    keys: list[Credential] = []
    for key in sorted([*_prefixed(text), *_named(text), *_private(text)]):
        if keys and key.start < keys[-1].end:
            last = keys.pop()
            kind = key.kind if key.whole else last.kind
            key = Credential(last.start, max(last.end, key.end), kind, last.whole or key.whole)
        keys.append(key)
    return keys


def _prefixed(text: str) -> Iterator[Credential]:
    for match in _PREFIXED.finditer(text):
        prefix, body = match.groups()
        before = text[max(0, match.start() - 2) : match.start()]
        # "task-" ends in "sk-", but an escaped line break or a URL's escape may lead up to a key.
        in_a_word = before[-1:].isascii() and before[-1:].isalpha() and before[0] != "\\"
        if in_a_word and prefix == "sk-":
            continue
        kind, length = next(v for pattern, v in _PREFIXES.items() if re.fullmatch(pattern, prefix))
        if prefix in ("AKIA", "ASIA"):
            # Sixteen capitals and digits are too few for the randomness test.
            is_real = len(body) <= length and body.isalnum() and body.isupper()
            is_real = is_real and not in_a_word and not is_placeholder(body)
        else:
            is_real = looks_random(body, _CHANGES_AFTER_PREFIX)
        if is_real:
            yield Credential(*match.span(2), kind, len(body) >= length)


def _named(text: str) -> Iterator[Credential]:
    # One byte a character, so that offsets hold: `str.lower` can change a text's length.
    lower = text.encode("ascii", "replace").lower().decode()
    for pattern, kinds in _NAMED:
        for match in pattern.finditer(lower):
            start, end = match.span(1)
            value = text[start:end]
            named = lower[max(0, match.start() - 10) : match.start()].rstrip("_ -").endswith(kinds)
            if named and looks_random(value) and any(map(str.isdigit, value)):
                # Sample JSON Web Tokens, Stripe's test keys and public keys are meant to be shown.
                is_public = value.startswith(("eyJ", "sk_test_", "pk_", "phc_"))
                yield Credential(
                    start, end, UNBRANDED, len(value) >= _SHORTEST_VALUE and not is_public
                )
    for match in _IN_ADDRESS.finditer(text):
        if looks_random(match[1]):
            yield Credential(*match.span(1), "a password in an address", True)


def _private(text: str) -> Iterator[Credential]:
    for match in _PRIVATE.finditer(text):
        opens = "BEGIN" in text[max(0, match.start() - 20) : match.start()]
        if opens and len(set(match[1])) > 8:
            yield Credential(*match.span(1), "a private key", len(match[1]) >= _SHORTEST_PRIVATE)


def is_placeholder(value: str) -> bool:
    # In a long key, a short word can appear by chance.
    return len(set(value)) < 6 or bool(_PLACEHOLDER.search(value[:48].lower()))


def looks_random(value: str, share: float = _CHANGES) -> bool:
    """Random text switches between digits, upper and lower case more often than words do."""
    classes = [c.isdigit() + 2 * c.isupper() for c in value[:200] if c.isalnum()]
    # A capital that starts a word is no sign of randomness.
    changes = sum(a != b and (a, b) != (2, 0) for a, b in pairwise(classes))
    return changes >= max(2, share * len(classes)) and not is_placeholder(value)
