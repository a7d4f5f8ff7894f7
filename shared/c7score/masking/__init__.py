"""Hide whatever may be a credential, in prompts, reports, error messages and logs.

Hiding a harmless value costs little, so this goes much further than the `secret` rule.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from c7score.masking.credentials import find_credentials, is_placeholder, looks_random

MASK = "[masked]"

_SHORTEST_KEY = 12
_SHORTEST_PASSWORD = 4
_LONGEST_PLAIN_KEY = 32

# The patterns below are slow, and each needs one of these before the value.
_HINT = re.compile(
    r"(?:key|token|secret|pass|pwd|auth|credential|sig|bearer|basic|bot |://|-[a-z]{0,5}[up]|eyj)"
    rf"(?s:.{{{_SHORTEST_PASSWORD}}})"
)
_VALUE = r"""(?:"(?P<double>(?:[^"\\\n]|\\.)++)"|'(?P<single>[^'\n]++)'|`(?P<tick>[^`\n]++)`
    |\\"(?P<escaped>[^"\\\n]++)\\"|["'`]?(?P<bare>(?:[^\s"'`<]|<(?!/))++))"""
_NAMED = re.compile(
    rf"""(?:(?P<password>pass(?:word|wd|phrase)|pwd|(?<![a-z])pass|secret)
        |key|token|credentials?|auth(?:orization)?|signature|(?<![a-z])sig)
    (?:[_-](?:base|id|key|value|v?\d)|(?-i:(?:_[A-Z\d]{{1,20}}+){{1,3}}+(?==)))?
    (?P<link>\\?["'`]?\]?(?::\ [\w\[\]|]{{1,20}}+\ (?==))?[ \t]{{0,20}}+(?::=|=>|[:=])[ \t]{{0,20}}+
        |["']?[(,]\ ?(?=["'])|>|(?:\ (?:is|was|provided):?)?[ \t]++)
    (?=(?:(?:bearer|token|basic|bot|api-?key)\ )?{_VALUE})""",
    re.IGNORECASE | re.VERBOSE,
)
# However the two are joined, a long random word soon after such a name is a key.
_NEAR_NAME = re.compile(
    r"(?:key|token|secret|passw|credential|auth(?!or\b))(?=.{0,40}?(?<![\w+/])([\w+-]{20,}+))",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_HEADER = re.compile(
    r"""(?P<header>authorization\W{1,8}+)?\b(?:bearer|token|basic|bot|api-?key)[ ]++
    (?P<value>[\w+/.~:-]{8,}+=*+)""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
# In each of these, the group is a password whatever it looks like.
_PASSWORDS = [
    re.compile(pattern)
    for pattern in (
        r"""://[^\s/:@"']{0,128}+:(?!\d{1,5}/)([^\s"']{1,200})@(?=[\w\[])""",
        r"""(?<!\S)(?:-[a-zA-Z]{0,5}[uU] |-u|--(?:proxy-)?user[ =])"""
        r"""["']?[^\s:"']*+:(?!\d{1,5}\b|//)([^\s"']++)""",
        r"""(?i:auth)(?: ?[=:] ?)?\(["'][^"'\n]{0,128}+["'], ?["']([^"'\n]++)["']""",
        r"""\b(?:mysql\w{0,8}|sshpass|docker login)\b[^\n]{0,200}? -p ?"""
        r"""["']?(?!\d+:\d)([^\s"'-][^\s"']*+)""",
    )
]
# Some services take the key as the user's name, and a JSON Web Token needs no name at all.
_KEYS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"""(?<!\S)(?:-u ?|--user[ =])["']?([\w-]++):""",
        r"://([\w-]++)(?::[^\s/@]{0,200}+)?@",
        r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+[\w.-]*+)",
    )
]
_VARIABLE = re.compile(
    r"\$\{.*|\$\(.*|\$[A-Z_][A-Z\d_]*+|\$[a-z_]++|\{.*\}|\{\{.*|<.*>|%\w++%|%s|\[masked.*|\W++"
    r"|[A-Z]++(?:_[A-Z\d]++)++"
)
_CODE = re.compile(
    r"[&*$]?(?:[A-Za-z_]\w*+(?:\??\.|::|->))*+[A-Za-z_]\w*+(?:[(\[<](?:.*[)\]>])?)?[)\]}:]*+"
    r"|[\w.]++[(\[][\w.]++="
)
_ARN = re.compile(r"\barn:aws[\w/+=.@:-]++")
_WORDS = re.compile(r"[A-Za-z_ .-]++")
_KEY_TEXT = re.compile(r"[\w+/.~:%|-]++=*+", re.ASCII)

Span = tuple[int, int]


def mask(text: str) -> str:
    """Part of a key is masked too, since a quotation may have been cut."""
    return _hide(text, _spans(text))


def mask_together(texts: Sequence[str]) -> list[str]:
    """For the parts of one text: a sentence may name the key that the next block holds."""
    spans, masked, at = _spans("\n".join(texts)), [], 0
    for text in texts:
        end = at + len(text)
        masked.append(
            _hide(text, ((max(0, a - at), b - at) for a, b in spans if a < end and b > at))
        )
        at = end + 1
    return masked


def _spans(text: str) -> list[Span]:
    spans = [(key.start, key.end) for key in find_credentials(text)]
    if _HINT.search(text.lower()):
        # A secret's ARN only names it. Blanks keep every offset.
        rest = _ARN.sub(lambda arn: " " * len(arn[0]), text)
        spans += [*_named_values(rest), *_near_names(rest), *_headers(rest), *_positional(rest)]
    return sorted(spans)


def _hide(text: str, spans: Iterable[Span]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in spans:
        if start >= position:
            pieces += text[position:start], MASK
        position = max(position, end)
    return "".join(pieces) + text[position:]


def _named_values(text: str) -> Iterator[Span]:
    """Values after a name such as `token`: in code, a variable, a flag, a header or a sentence."""
    position = 0
    while found := _NAMED.search(text, position):
        group = found.lastgroup or "bare"
        start, value = found.start(group), found[group]
        if group == "bare":
            value = value.rstrip(",;")
        is_flag = text[max(0, found.start() - 30) : found.start()].rpartition(" ")[2][:2] == "--"
        in_prose = found["link"][0] in " \t" and not is_flag and "=" not in found["link"]
        is_variable = found["link"] == "=" and (is_flag or found[0].isupper())
        quoted = group != "bare" or is_variable
        key = _KEY_TEXT.match(value)
        if found["password"] and not in_prose and _is_password(value, quoted=quoted):
            yield start, start + len(value)
        elif key and _is_key(key[0].rstrip(".:"), strictly=in_prose or not quoted):
            yield start, start + len(key[0].rstrip(".:"))
        # A short value may hold the next name. Reading a long one again would be quadratic.
        position = found.end() if len(value) < 1000 else start + len(value)


def _near_names(text: str) -> Iterator[Span]:
    for found in _NEAR_NAME.finditer(text):
        if any(map(str.isdigit, found[1][:200])) and looks_random(found[1]):
            yield found.span(1)


def _headers(text: str) -> Iterator[Span]:
    for found in _HEADER.finditer(text):
        value = found["value"]
        if _is_password(value, quoted=True) if found["header"] else _is_key(value, strictly=True):
            yield found.span("value")


def _positional(text: str) -> Iterator[Span]:
    for pattern in _PASSWORDS:
        yield from (f.span(1) for f in pattern.finditer(text) if _is_password(f[1], quoted=True))
    for pattern in _KEYS:
        yield from (f.span(1) for f in pattern.finditer(text) if _is_key(f[1], strictly=True))


def _is_password(value: str, *, quoted: bool) -> bool:
    if len(value) < _SHORTEST_PASSWORD or _VARIABLE.fullmatch(value):
        return False
    if _WORDS.fullmatch(value):
        is_name = re.search("(?i)pass|token|key|^(?:none|null|true|false)$", value)
        return quoted and not is_name and not is_placeholder(value)
    # `hunter2` could be a variable, but is more often a password.
    return quoted or not _CODE.fullmatch(value) or value.replace("_", "").isalnum()


def _is_key(value: str, *, strictly: bool) -> bool:
    """`strictly` is for places where a name in the code, or a word, is as likely as a value."""
    if len(value) < _SHORTEST_KEY or _VARIABLE.fullmatch(value) or len(set(value)) < 6:
        return False
    if value.startswith(("http:", "https:", "./", "~/")):
        return False
    if looks_random(value):
        return True
    digits = sum(map(str.isdigit, value[:200]))
    return (
        digits > 3
        if strictly
        else digits > 1 or (value.isalpha() and len(value) >= _LONGEST_PLAIN_KEY)
    )
