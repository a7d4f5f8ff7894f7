"""Decode a file in any common encoding, and normalize its text. Every reader starts here."""

import codecs
import json
import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from c7score.errors import EncodingError, InputError, cannot_read

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a zip archive or an Office file",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"{\\rtf": "a rich-text (RTF) file",
}
_PROBE = 8192
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")
_MAX_CONTROL_SHARE = 0.02
_COLOUR = re.compile(r"\x1b\[[\d;:]*+[mK]")
# Colour on the markup itself means that a terminal's output was saved. In a sample it is kept.
_COLOURED_MARKUP = re.compile(
    rf"^(?:{_COLOUR.pattern})++(?:#{{2,6}}+(?:{_COLOUR.pattern})*+ |```|-{{32}}"
    r"|(?:TITLE|DESCRIPTION|SOURCE|Source|LANGUAGE|CODE):)",
    re.MULTILINE,
)
_ACCENT_RUN = re.compile(r"([^\x00-\x7f\w]{32})")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_JSON_START = r'(?:\{\s*+["}]|\[\s*+(?:[{"\]]|\[\s*+[\[{"\]]))'
_BEFORE_JSON = re.compile(rf"\s*+(?P<title>(?:[^\n]++\n\s*+){{0,3}}?)(?={_JSON_START})")


def decode(data: bytes, name: str) -> str:
    """Read UTF-8, UTF-16, UTF-32 or Windows-1252, preserving line numbers."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}, a binary format. Save it as plain text.")
    if not data or data in _MARKS:
        return ""  # UnicodeDammit would log a warning.
    text, is_unicode = _guess(data)
    probe = text[:_PROBE]
    if not is_unicode and data.startswith(_MARKS):
        raise _damaged(name)
    if len(_CONTROL.findall(probe)) > max(1, len(probe) * _MAX_CONTROL_SHARE) or "\0\0" in probe:
        raise InputError(f"{name} is a binary file, not text. Check that it is the right file.")
    if not is_unicode and _is_mostly_utf8(data):
        raise _damaged(name)
    if "\x1b" in text and _COLOURED_MARKUP.search(text):
        text = _COLOUR.sub("", text)
    return tidy(text.removesuffix("\x1a"))


def _guess(data: bytes) -> tuple[str, bool]:
    """The text, and whether it was in one of Unicode's encodings."""
    # UTF-8, or UTF-16 with no byte order mark.
    likely = json.detect_encoding(data)
    if likely == "utf-8":
        with suppress(UnicodeDecodeError):
            return data.decode(), True
    from bs4.dammit import UnicodeDammit  # Slow to import.

    # Latin-1 reads any bytes.
    read = UnicodeDammit(data, user_encodings=[likely, "windows-1252", "latin-1"])
    return read.unicode_markup or "", (read.original_encoding or "").startswith("utf")


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd")


def _damaged(name: str) -> EncodingError:
    return EncodingError(
        f"{name} mixes two encodings, or is cut inside a character. Save it again as UTF-8."
    )


def read_if_present(path: Path) -> str | None:
    try:
        return decode(path.read_bytes(), str(path))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise cannot_read(path, error) from None


def tidy(text: str) -> str:
    """Normalize byte order marks, line ends, spaces and combining accents."""
    text = text.lstrip("\ufeff").replace("\n\ufeff", "\n")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = "\n".join([line.rstrip(" \t") for line in text.replace("\xa0", " ").split("\n")])
    if unicodedata.is_normalized("NFC", text):
        return text
    # Sorting a run of accents takes quadratic time, so one longer than any language's is cut up.
    return "".join([unicodedata.normalize("NFC", piece) for piece in _ACCENT_RUN.split(text)])


def replace_surrogates(text: str) -> str:
    """JSON and JavaScript allow half of a surrogate pair, which UTF-8 cannot encode."""
    return text.encode(errors="replace").decode()


def find_json(text: str, *markers: str) -> str | None:
    """Return the JSON in `text`, preserving line numbers, or None if it is not JSON.

    JSON under a title or in a fence counts only if it holds a marker: a page may open with JSON.
    """
    before = _BEFORE_JSON.match(text)
    if before is None or not before["title"]:
        return text if before else None
    body = text[before.end() :].rstrip().removesuffix("```").rstrip()
    if not body.endswith(("]", "}")) or not any(marker in body for marker in markers):
        return None
    return "\n" * before[0].count("\n") + body


def parse_json(text: str, name: str) -> Any:
    try:
        data = json.loads(text, strict=False)
        if _ESCAPED_SURROGATE.search(text):
            # Half of a pair is valid JSON, but no UTF-8 output could hold it.
            data = json.loads(_SURROGATE.sub("\ufffd", json.dumps(data, ensure_ascii=False)))
    except RecursionError:
        raise InputError(f"{name} is JSON that is nested too deeply to read.") from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno}). "
            "Fix it there, or save it again if it was cut off."
        ) from None
    except ValueError:
        raise InputError(f"{name} is JSON with a number too long to read.") from None
    return data
