"""Expand an imported partial wherever its tag stands, and warn of imports that were not shown."""

import re
from collections.abc import Iterator

from c7score.readers.includes import relative
from c7score.readers.markdown.dialects.base import Dialect, Page
from c7score.readers.markdown.dialects.mdx_modules import PARTIAL, Names
from c7score.readers.parts import Part

# Fences, code spans and comments are matched too, so that a tag that is only quoted is skipped.
_USE = re.compile(
    r"^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+$"
    r"(?:\n(?![ \t>]*+(?P=fence))[^\n]*+)*+(?:\n[^\n]*+)?"
    r"|``[^`\n](?:[^`\n]|`(?!`))*+``|`[^`\n]++`|\\."
    r"|<!--.*?(?:-->|\Z)|\{/\*.*?(?:\*/|\Z)"
    r"|<(?P<tag>[\w$.]++)(?=[\s/>])|\{\s*+(?P<value>[\w$]++)",
    re.DOTALL | re.MULTILINE,
)
_LIVE_FENCE = re.compile(
    r"^[ \t>]*+(`{3,}+)mdx-code-block *+$((?:\n(?![ \t>]*+\1)[^\n]*+)*+)(?:\n[^\n]*+)?", re.M
)


def include_partial(name: str, line: int, page: Page) -> Iterator[Part]:
    names = page.state(Names)
    names.used |= {name, name.partition(".")[0]}
    target = names.partials[name]
    return page.include(target, {**PARTIAL, **relative(target)}, line)


def partials_in(text: str, line: int, page: Page) -> Iterator[Part]:
    partials = page.state(Names).partials
    for found, at in _uses(text, line) if partials else ():
        if found["tag"] in partials:
            yield from include_partial(found["tag"], at, page)


def _uses(text: str, line: int) -> Iterator[tuple[re.Match[str], int]]:
    counted = 0
    for found in _USE.finditer(text):
        if found["tag"] or found["value"]:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            yield found, line


def _warn_of_unread(text: str, line: int, page: Page) -> None:
    names = page.state(Names)
    imports = names.components | names.partials | names.files
    unread = {
        name: target
        for name, target in imports.items()
        if name not in names.used and not target.endswith(".svg")
    }
    if not unread:
        return
    # What an `mdx-code-block` holds is run, so its marks are taken away.
    text = _LIVE_FENCE.sub(lambda found: f"{found[2]}\n", text)
    for found, at in _uses(text, line):
        name = (found["tag"] or found["value"]).partition(".")[0]
        if name in unread and (found["tag"] or name in names.files):
            page.includes.warn(
                at,
                f"{name[:60]} is imported from {unread.pop(name)[:200]!r}, but this use of it "
                "was not understood. Any code that it stands for was not read.",
            )


DIALECT = Dialect(inline=partials_in, finish=_warn_of_unread)
