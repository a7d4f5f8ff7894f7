"""What an MDX page imports and exports (partials, files, strings), and where it uses them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from c7score.limits import MEGABYTE
from c7score.readers.includes import relative
from c7score.readers.markdown.dialects.base import Ahead, Dialect, Page
from c7score.readers.markdown.dialects.jsx import STRING, literal
from c7score.readers.parts import Part

PAGE_SUFFIXES = (".mdx", ".md")
PARTIAL = {"partial": "yes"}
"""Selects a whole file as a part of the page, with its headings."""
_STATEMENT = re.compile(
    r"(?:import(?:\s++(?P<name>[\w$]++)\s*+,?)?"
    r"\s*+(?:\{(?P<named>[^{}]*+)\}|\*\s*+as\s++(?P<all>[\w$]++))?"
    r"""\s*+from\s*+["'](?P<module>[^"'\n]++)["']"""
    r"""(?P<text> *+with *+\{ *+type: *+["']text["'] *+\})?"""
    r"|export const (?P<constant>[\w$]++)\s*+=\s*+"
    rf"(?P<string>(?:String\.raw|dedent|outdent)?(?:{STRING})(?:\.trim\w*+\(\))?))"
    r"[; \t]*+(?://[^\n]*+)?(?:$|(?=import ))",
    re.MULTILINE,
)
_NAMED = re.compile(r"([\w$]++)(?:\s++as\s++([\w$]++))?")
# Astro calls a page's default export `Content`.
_WHOLE = frozenset({"default", "Content"})
_ALIAS = re.compile(r"(?:@site|@|~)/")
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


@dataclass
class Names:
    partials: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    strings: dict[str, tuple[str, int]] = field(default_factory=dict)
    """Each with the line that it starts on."""
    components: dict[str, str] = field(default_factory=dict)
    """The other exports of pages. Only running them would tell what they show."""
    used: set[str] = field(default_factory=set)
    """The names that were expanded, or warned of."""
    _repeated: int = 0

    def may_repeat(self, text: str) -> bool:
        """A short tag can show a long string, so without a limit a small page could be huge."""
        self._repeated += len(text)
        return self._repeated <= MEGABYTE


def raw_file(module: str) -> str | None:
    """The file whose text this imports: `!!raw-loader!./a.py` in webpack, `./a.py?raw` in Vite."""
    loaders, _, rest = module.rpartition("!")
    is_raw = "raw-loader" in loaders or "raw" in rest.partition("?")[2].split("&")
    return _path(module) if is_raw else None


def _path(module: str) -> str:
    """An alias names a folder above the page, and includes are looked for in each of those."""
    path = module.rpartition("!")[2].partition("?")[0]
    alias = _ALIAS.match(path)
    rest = path[alias.end() :] if alias else path
    return f"/{rest}" if alias and rest.startswith(".") else rest


def _claim(ahead: Ahead) -> int | None:
    found = ahead.match(_STATEMENT)
    return found.end() if found else None


def _read(text: str, line: int, page: Page) -> Iterable[Part]:
    names, at = page.state(Names), 0
    while found := _STATEMENT.match(text, at):
        at, module = found.end(), found["module"]
        if found["constant"]:
            first = line + text.count("\n", 0, found.start("string"))
            names.strings[found["constant"]] = literal(found["string"]) or "", first
        elif found["text"] or raw_file(module):
            names.files |= {
                name: _path(module) for name, is_whole in _imported_names(found) if is_whole
            }
        elif module.endswith(PAGE_SUFFIXES):
            for name, is_whole in _imported_names(found):
                (names.partials if is_whole else names.components)[name] = _path(module)
    return ()


def _imported_names(statement: re.Match[str]) -> Iterator[tuple[str, bool]]:
    """Each name that an import gives, and whether it stands for the whole file."""
    if statement["name"]:
        yield statement["name"], True
    if namespace := statement["all"]:
        yield namespace, False
        yield from ((f"{namespace}.{each}", True) for each in _WHOLE)
    for exported, own in _NAMED.findall(statement["named"] or ""):
        yield own or exported, exported in _WHOLE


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
    # What an `mdx-code-block` holds is run, so its fence lines are removed.
    text = _LIVE_FENCE.sub(lambda found: f"{found[2]}\n", text)
    for found, at in _uses(text, line):
        name = (found["tag"] or found["value"]).partition(".")[0]
        if name in unread and (found["tag"] or name in names.files):
            page.includes.warn(
                at,
                f"{name[:60]} is imported from {unread.pop(name)[:200]!r}, but this use of it "
                "was not understood. Any code that it stands for was not read.",
            )


DIALECT = Dialect(
    r"import |export const ",
    _claim,
    _read,
    is_hoisted=True,
    inline=partials_in,
    finish=_warn_of_unread,
)
