"""What an MDX page imports and exports: partials, the text of files, and strings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from c7score.limits import MEGABYTE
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
    loaders, _, query = _parts(module)
    return _path(module) if "raw-loader" in loaders or "raw" in query.split("&") else None


def _parts(module: str) -> tuple[str, str, str]:
    loaders, _, rest = module.rpartition("!")
    path, _, query = rest.partition("?")
    return loaders, path, query


def _path(module: str) -> str:
    """An alias names a folder above the page, and includes are looked for in each of those."""
    path = _parts(module)[1]
    alias = _ALIAS.match(path)
    rest = path[alias.end() :] if alias else path
    return f"/{rest}" if alias and rest.startswith(".") else rest


def _claim(ahead: Ahead) -> int | None:
    found = _STATEMENT.match(ahead.text, ahead.start, ahead.end)
    return found.end() if found else None


def _read(text: str, line: int, page: Page) -> Iterable[Part]:
    names, at = page.state(Names), 0
    while found := _STATEMENT.match(text, at):
        at, module = found.end(), found["module"]
        if found["constant"]:
            first = line + text.count("\n", 0, found.start("string"))
            names.strings[found["constant"]] = literal(found["string"]) or "", first
        elif found["text"] or raw_file(module):
            names.files |= {name: _path(module) for name, is_whole in _bound(found) if is_whole}
        elif module.endswith(PAGE_SUFFIXES):
            for name, is_whole in _bound(found):
                (names.partials if is_whole else names.components)[name] = _path(module)
    return ()


def _bound(statement: re.Match[str]) -> Iterator[tuple[str, bool]]:
    """Each name that an import gives, and whether it stands for the whole file."""
    if statement["name"]:
        yield statement["name"], True
    if namespace := statement["all"]:
        yield namespace, False
        yield from ((f"{namespace}.{each}", True) for each in _WHOLE)
    for exported, own in _NAMED.findall(statement["named"] or ""):
        yield own or exported, exported in _WHOLE


DIALECT = Dialect(r"import |export const ", _claim, _read, is_hoisted=True)
