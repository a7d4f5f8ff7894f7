"""What an MDX page imports and exports: partials, the text of files, and strings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from c7score.limits import MEGABYTE
from c7score.snippets.dialects.base import Ahead, Dialect, Page
from c7score.snippets.dialects.jsx import STRING, literal
from c7score.snippets.parts import Part

PAGE_SUFFIXES = (".mdx", ".md")
PARTIAL = {"partial": "yes"}
"""Selects a whole file as a part of the page, with its headings."""
_STATEMENT = re.compile(
    r"(?:import\s++(?:\{\s*+default\s++as\s++)?(?P<name>[\w$]++)\s*+(?:,\s*+\{[^{}]*+\}|\})?"
    r"""\s*+from\s*+["'](?P<module>[^"'\n]++)["']"""
    r"""(?P<text> *+with *+\{ *+type: *+["']text["'] *+\})?"""
    r"|export const (?P<constant>[\w$]++)\s*+=\s*+"
    rf"(?P<string>(?:String\.raw|dedent|outdent)?(?:{STRING})(?:\.trim\w*+\(\))?))"
    r"[; \t]*+(?://[^\n]*+)?(?:$|(?=import ))",
    re.MULTILINE,
)
_ALIAS = re.compile(r"(?:@site|@|~)/")


@dataclass
class Names:
    partials: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    strings: dict[str, tuple[str, int]] = field(default_factory=dict)
    """Each with the line that it starts on."""
    _used: int = 0

    def may_repeat(self, text: str) -> bool:
        """A short tag can show a long string, so without a limit a small page could be huge."""
        self._used += len(text)
        return self._used <= MEGABYTE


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
    return path[alias.end() :] if alias else path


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
            names.files[found["name"]] = _path(module)
        elif module.endswith(PAGE_SUFFIXES):
            names.partials[found["name"]] = _path(module)
    return ()


DIALECT = Dialect(r"import |export const ", _claim, _read)
