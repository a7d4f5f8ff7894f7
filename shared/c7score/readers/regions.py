"""Find the part of an included file that is named by marker comments or a heading."""

import re

_MARK = re.compile(
    r"\bANCHOR(?P<anchor_end>_END)?: *+(?P<anchor>[\w-]++)"
    r"|(?:# ?|#pragma |// ?|:: ?|REM )(?P<end>[Ee]nd ?)?[Rr]egion\b(?: ++(?P<name>\w[\w.-]*+))?"
    r"(?= *+(?:-->|\*/)?$)"
    r"|\[ *+(?:start|(?P<section_end>end)) *+: *+(?P<section>[\w-]++) *+\]"
)
_HEADING = re.compile(r"(#{1,6}) ++(.*+)")


def region(lines: list[str], name: str) -> list[int] | None:
    """The indexes of the lines between the marks, without the marks of other regions."""
    kept: list[int] = []
    inside, found, depth = False, False, 0
    for number, line in enumerate(lines):
        mark = _MARK.search(line)
        if mark is None:
            if inside:
                kept.append(number)
            continue
        named = mark["anchor"] or mark["name"] or mark["section"]
        if not (mark["anchor_end"] or mark["end"] or mark["section_end"]):
            depth = depth + 1 if inside else 0
            if named == name:
                inside = found = True
        elif named == name or not (named or depth):
            inside = False
        else:
            depth = max(0, depth - 1)
    return kept if found else _under_heading(lines, name)


def _under_heading(lines: list[str], anchor: str) -> list[int] | None:
    first, level, fenced = 0, 0, False
    for number, line in enumerate(lines):
        fenced ^= line.startswith(("```", "~~~"))
        if fenced or not (heading := _HEADING.match(line)):
            continue
        if len(heading[1]) <= level:
            return list(range(first, number))
        slug = "-".join(re.findall(r"\w++", heading[2].lower()))
        if not level and (slug == anchor or f"{{#{anchor}}}" in line):
            first, level = number + 1, len(heading[1])
    return list(range(first, len(lines))) if level else None
