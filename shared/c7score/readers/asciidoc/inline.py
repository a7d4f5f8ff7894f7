"""Take the markup out of prose, and the callouts out of code."""

import html
import re

from c7score.readers.asciidoc.attributes import Attributes

_PASSED = re.compile(
    r"`\+([^`\n]{1,500}?)\+`|\+\+\+([^+\n]++)\+\+\+|pass:[a-z,]{0,40}+\[([^\[\]\n]*+)\]"
    r"|(?<![\w+])\+\+?([^\s+`][^+`\n]*+)(?<! )\+\+?(?![\w+])"
)
_MONOSPACE = re.compile(r"(`[^`\n]++`)")
_ANCHOR = re.compile(r"\[\[[\w:][^\[\]\n]*+\]\]|\(\(\([^()\n]*+\)\)\)|\[[.#][\w.#-]++\](?=[#*_`])")
_MACRO = re.compile(
    r"(?<![\w/])(xref|link|mailto|image|icon|kbd|btn|menu|footnote|anchor|indexterm2?|javadoc"
    r"|https?|ftp):([^\s\[\]]{0,500}+)\[([^\[\]]*+)\]"
)
_UNSET_LINK = re.compile(r"\{[\w-]++\}[^\s\[\]{]*+\[([^\[\]]++)\]")
_REFERENCE = re.compile(r"<<([\w#/.:][^<>,]*+)(?:, *+([^<>]++))?>>")
_EMPHASIS = [
    re.compile(
        rf"{mark}{mark}([^{mark}\n]++){mark}{mark}"
        rf"|(?<![\w{mark}\\]){mark}(?!\s)([^{mark}\n]++)(?<!\s){mark}(?!\w)"
    )
    for mark in (r"\*", "_", "#")
]
_ENTITY = re.compile(r"&#?\w{2,8};")
_KEPT = re.compile("\ue000(\\d{1,9})\ue001")
_CALLOUTS = re.compile(
    r"(?:(?://|#|--|;;|%) ?)?(?<![\w\\])(?:(?:<(?:\d\d?|\.)>|<!-- ?<?(?:\d\d?|\.)>? ?-->) *+)++$"
    r"|/\* ?<(?:\d\d?|\.)> ?\*/$"
)
_CALLOUT_ROOM = 80


def plain(text: str, attributes: Attributes) -> str:
    """The words that a reader sees. Inline code keeps its backticks, as in the other formats."""
    kept: list[str] = []

    def keep(literal: str) -> str:
        kept.append(literal)
        return f"\ue000{len(kept) - 1}\ue001"

    def restore(marked: str) -> str:
        return _KEPT.sub(lambda found: kept[int(found[1])], marked)

    def passed(found: re.Match[str]) -> str:
        return keep(f"`{found[1]}`" if found[1] else found[2] or found[3] or found[4] or "")

    text = _PASSED.sub(passed, text.replace("\ue000", ""))
    text = attributes.expand(text).replace("``", "`")
    text = re.sub(r"\"`(\w[^`\n]*+)`\"", r'"\1"', _ANCHOR.sub("", text))
    text = _MONOSPACE.sub(lambda found: keep(restore(found[0])), text)
    text = _UNSET_LINK.sub(r"\1", _MACRO.sub(_macro_text, text))
    text = without_emphasis(_REFERENCE.sub(lambda found: found[2] or found[1], text))
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), re.sub(r"(?m) \+$", "", text))
    return restore(text).strip()


def without_emphasis(text: str) -> str:
    for pattern in _EMPHASIS:
        text = pattern.sub(lambda found: found[1] or found[2], text)
    return text


def without_callouts(line: str) -> str:
    found = _CALLOUTS.search(line, max(0, len(line) - _CALLOUT_ROOM))
    return line[: found.start()].rstrip() if found else line


def _macro_text(found: re.Match[str]) -> str:
    name, target = found[1], found[2]
    label = re.split(r"(?:^|,) ?(?:window|role|opts)=", found[3])[0].removesuffix("^").strip('"')
    if name in ("image", "icon", "anchor", "indexterm"):
        return ""
    if name == "menu":
        return f"{target} > {label}" if label else target
    if name == "footnote":
        return label and f" ({label})"
    if name in ("http", "https", "ftp"):
        return label or f"{name}:{target}"
    return label or target.replace(".adoc", "")
