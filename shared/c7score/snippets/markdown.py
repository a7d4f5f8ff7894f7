"""Read Markdown, with the extensions of MDX, MkDocs and MyST."""

import html
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from c7score.snippets import rst
from c7score.snippets.dialects import dialects
from c7score.snippets.dialects.base import Dialect, Fence
from c7score.snippets.directives import read_directive
from c7score.snippets.fences import MARKDOWN
from c7score.snippets.formats import PageFormat
from c7score.snippets.includes import Includes, Selection
from c7score.snippets.labels import Labels
from c7score.snippets.parts import (
    ADDRESS,
    MAX_DEPTH,
    PLAIN,
    Code,
    Comment,
    Heading,
    Part,
    Text,
    code,
    included,
    included_code,
    labelled,
)
from c7score.snippets.places import Excerpt, excerpt, join
from c7score.text.indentation import dedent

if TYPE_CHECKING:
    from markdown_it.token import Token

T = TypeVar("T")

_FRONT_MATTER = re.compile(
    r"\n*+---\n(?=[\w\"'-]++:|#[^\n]*+\n\w++:)(.*?\n)(?:---|\.\.\.)$", re.S | re.M
)
_TOML_FRONT_MATTER = re.compile(r"\n*+\+{3}\n(?=[\w-]++ *+=)(.*?\n)\+{3}$", re.S | re.M)
_MAX_FRONT_MATTER = 8000
# llms-ctx files open each page with a tag, on the line of its first heading.
_PAGE_TAG = re.compile(r"<doc title=[^<>\n]*+>(?=#++ )")
_DIRECTIVE = re.compile(r"\{([a-z][\w:-]*+)\}\s*+(.*+)")
_EXECUTABLE = frozenset({"python", "r", "julia", "bash", "sql", "ojs"})
_LANGUAGE = re.compile(r"\{?\s*+\.?([\w+#-]++)(?!=)")
_DIAGRAMS = frozenset({"mermaid", "math", "plantuml", "dot"})
_FENCED = re.compile(r"^ *+(?:```|~~~)", re.MULTILINE)
_INCLUDE = re.compile(
    r"""^([ \t]*+)(?:-++8<-++ ++["']([^\n"']++)["']|\{!>? *+([^\n!]++)!\})$"""
    r"|^([ \t]*+)-++8<-++\n((?:[ \t]*+[\w./;:-][^\n<]*+\n|\n){1,200}+)[ \t]*+-++8<-++$",
    re.MULTILINE,
)
_MARKUP = re.compile(
    r"(?:\{[\w:]++\})?(`[^`\n]++`)|<!--.*?(?:-->|\Z)|\{/\*.*?(?:\*/\}|\Z)|\{:? ?[#.][\w .#-]++\}"
    r"|!\[[^][]*+\]\([^()]*+\)|\[((?:[^][!]|!(?!\[))*+)\](?:\([^()]*+\)|\[[^][]*+\])"
    r"|</?[A-Za-z][\w.-]*+(?:\s[^<>]*+)?/?>|^\[[^][\n]++\]: \S[^\n]*+|^Source: https?://\S++$",
    re.DOTALL | re.MULTILINE,
)
# Code spans are matched too, so that a comment that is only quoted is skipped.
_COMMENT = re.compile(
    r"`[^`\n]++`|(<!--.*?(?:-->|\Z)|\{/\*.*?(?:\*/\}|\Z)|^(?:%|\[[^][\n]++\]: (?:#|<>) )[^\n]*+)",
    re.DOTALL | re.MULTILINE,
)
_ESCAPE = re.compile(r"`[^`\n]++`|\\([!-/:-@\[-`{-~])")
_OPENING = re.compile(r"^ {0,3}(`{3,}+|~{3,}+)\w[^`\n]*+$", re.MULTILINE)
_MODULE_LINE = re.compile(
    r"""import (?:[{*'"]|\w++(?:,| from ))|export (?:const|default|function) """
)
# Fenced blocks and comments are matched too, so that headings inside them are skipped.
_HEADINGS = re.compile(
    r"\n(?: {0,3}(`{3,}+|~{3,}+)[^\n]*+(?:\n(?! {0,3}\1)[^\n]*+)*+\n?|<!--.*?(?:-->|\Z)"
    r"|(?P<heading>#{1,6} |\n\w[^\n]*+\n[-=]{3,}+(?=\n)))",
    re.DOTALL,
)


def read_markdown(text: str, path: str, includes: Includes, mdx: bool = False) -> Iterator[Part]:
    reader = Markdown(mdx)
    if front := _find_front_matter(text):
        fields = _front_matter(front)
        kernel = fields.get("kernelspec")
        if isinstance(kernel, dict) and isinstance(kernel.get("language"), str):
            reader = replace(reader, language=kernel["language"])
        if isinstance(title := fields.get("title"), str):
            yield Heading(0, " ".join(title.split()), 1)
        if isinstance(description := fields.get("description"), str):
            yield Text(description.strip(), 1)
    if "<doc title=" in text:
        text = "\n".join(_PAGE_TAG.split(line)[-1] for line in text.split("\n"))
    yield from reader.page(text, 1, includes)


FORMAT = PageFormat("Markdown", (".md", ".markdown", ".qmd"), read_markdown, headings=_HEADINGS)
MDX_FORMAT = PageFormat("MDX", (".mdx",), partial(read_markdown, mdx=True), headings=_HEADINGS)


def _find_front_matter(text: str) -> re.Match[str] | None:
    return _FRONT_MATTER.match(text) or _TOML_FRONT_MATTER.match(text)


def _front_matter(front: re.Match[str]) -> dict[str, object]:
    import tomllib

    import yaml

    text = front[1][:_MAX_FRONT_MATTER]
    try:
        if front.re is _TOML_FRONT_MATTER:
            return tomllib.loads(text)
        # The base loader builds strings, lists and mappings, and nothing else.
        fields = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _plain(text: str) -> str:
    """What a reader sees: no comments, tags, images or link addresses."""
    if "\\" in text:
        # As an entity, an escaped character is not taken for markup.
        text = _ESCAPE.sub(lambda found: f"&#{ord(found[1])};" if found[1] else found[0], text)
    for _ in range(2 if "[![" in text else 1):
        text = _MARKUP.sub(lambda found: found[1] or found[2] or "", text)
    return html.unescape(text).strip()


@dataclass(frozen=True)
class Markdown:
    mdx: bool = False
    language: str = PLAIN
    depth: int = 0
    states: dict[type, Any] = field(default_factory=dict, compare=False)

    def page(self, text: str, first: int, includes: Includes) -> Iterator[Part]:
        if front := _find_front_matter(text):
            first, text = first + front[0].count("\n"), text[front.end() :]
        return replace(self, states={}).parts(text, first, includes)

    def parts(self, text: str, first: int, includes: Includes) -> Iterator[Part]:
        from c7score.snippets.markdown_blocks import parser

        if self.depth > MAX_DEPTH:
            yield Text(text, first)
            return
        inner = replace(self, depth=self.depth + 1)
        wrapped, level, labels = False, 0, Labels()
        for token in parser(self.mdx).parse(text + "\n"):
            if token.map is None:
                continue
            line, content = first + token.map[0], token.content
            label = labels.feed(token.type, content)
            if token.type == "comment":
                yield from comments(content, line)
                continue
            if token.type == "fence":
                yield from labelled(inner._fence(token, line, includes), label)
            elif token.type == "dialect":
                parts = token.meta["dialect"].read(content, line, _Page(inner, includes))
                yield from labelled(parts, label)
            elif token.type == "code_block":
                if self.mdx or wrapped or _FENCED.search(content):
                    yield from labelled(inner.parts(dedent(content), line, includes), label)
                else:
                    yield code(PLAIN, content, line)
            elif token.type == "inline" and level:
                yield Heading(level, " ".join(_plain(content).strip("*").split()), line)
                yield from comments(content, line)
            elif content:
                yield from inner._text(token, line, includes)
            # A heading in a quote or a list is a label, and starts no section.
            level = int(token.tag[1]) if token.type == "heading_open" and not token.level else 0
            wrapped = (token.type == "wrapper" and not content.startswith(("</", "("))) or (
                token.type == "inline"
                and (content.startswith((": ", "[^", "<")) or "\n: " in content)
            )

    def _fence(self, token: "Token", line: int, includes: Includes) -> Iterator[Part]:
        assert token.map is not None
        info, body = token.info.strip(), token.content
        cut_off = token.map[1] - token.map[0] - body.count("\n") < 2
        directive = _DIRECTIVE.fullmatch(info)
        if directive and directive[1] == "eval-rst":
            yield from rst.Rst(depth=self.depth).parts(body, line + 1, includes)
        elif directive and directive[1] not in _EXECUTABLE:
            name = directive[1]
            default = "python" if name == "code-cell" and self.language == PLAIN else self.language
            parts = read_directive(name, directive[2], body, line, includes, self.page, default)
            for part in parts:
                yield part._replace(cut_off=True) if cut_off and isinstance(part, Code) else part
        elif info == "mdx-code-block":
            yield from self.parts(body, line + 1, includes)
        else:
            tag = _LANGUAGE.match(info)
            language = tag[1] if tag else ""
            # An unclosed fence swallows the next block's opening fence, and closes with that block.
            if language.lower() not in MARKDOWN:
                cut_off |= any(mark.startswith(token.markup) for mark in _OPENING.findall(body))
            fence = Fence(language, info, body, line, cut_off)
            if (filled := _fill(fence, _Page(self, includes))) is not None:
                yield from filled
            elif _INCLUDE.search(body):
                if (source := join(_expand(body, line + 1, includes))).text.strip():
                    yield included_code(language, source, cut_off, info)
            elif language not in _DIAGRAMS or cut_off:
                yield code(language, body, line + 1, cut_off, info)

    def _text(self, token: "Token", line: int, includes: Includes) -> Iterator[Part]:
        text = token.content
        if text.startswith("<summary") or (token.type == "inline" and not _MODULE_LINE.match(text)):
            yield Text(_plain(_INCLUDE.sub("", text)), line)
        yield from comments(text, line)
        for found in _INCLUDE.finditer(text):
            for target, selection in _targets(found):
                if page := includes.page(target, selection, line):
                    yield from included(self.page(page[0].text, 1, page[1]), page[0], line)


@dataclass(frozen=True)
class _Page:
    reader: Markdown
    includes: Includes

    @property
    def mdx(self) -> bool:
        return self.reader.mdx

    def state(self, kind: type[T]) -> T:
        if kind not in self.reader.states:
            self.reader.states[kind] = kind()
        return cast("T", self.reader.states[kind])

    def parts(self, text: str, line: int) -> Iterator[Part]:
        return self.reader.parts(text, line, self.includes)

    def include(self, target: str, selection: Selection, line: int) -> Iterator[Part]:
        if page := self.includes.page(target, selection, line):
            reader = replace(self.reader, mdx=self.mdx or target.endswith(".mdx"))
            yield from included(reader.page(page[0].text, 1, page[1]), page[0], line)


@cache
def _fillers() -> list[tuple[re.Pattern[str], Dialect]]:
    return [(re.compile(each.fence_hint), each) for each in dialects() if each.fence]


def _fill(fence: Fence, page: _Page) -> Iterable[Part] | None:
    whole = f"{fence.info}\n{fence.body}"
    for hint, dialect in _fillers():
        if dialect.fence and hint.search(whole):
            if (parts := dialect.fence(fence, page)) is not None:
                return parts
    return None


def comments(text: str, line: int) -> Iterator[Comment]:
    """Those addressed to c7score, in the syntax of HTML, MDX, MyST or an empty link."""
    for found in _COMMENT.findall(text) if ADDRESS in text else ():
        if ADDRESS in found:
            yield Comment(found, line)


def _expand(body: str, line: int, includes: Includes) -> Iterator[Excerpt]:
    """The pieces of a fence: its own lines, and what each include stands for."""
    start = 0
    for found in _INCLUDE.finditer(body):
        if found.start() > start:
            yield excerpt(body[start : found.start() - 1], "", line)
        line += body.count("\n", start, found.start())
        indent = (found[1] or found[4] or "")[:40]
        sources = (includes.code(target, selection, line) for target, selection in _targets(found))
        yield from [
            source._replace(text=textwrap.indent(source.text.rstrip(), indent))
            for source in sources
            if source and source.text
        ] or [excerpt("", "", line)]
        line, start = line + found[0].count("\n") + 1, found.end() + 1
    yield excerpt(body[start:], "", line)


def _targets(found: re.Match[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """`file`, `file:3:9` or `file:section`. A leading semicolon disables an entry."""
    for written in (found[2] or found[3] or found[5]).split("\n"):
        target, _, part = written.strip().partition(":")
        if part.startswith("//"):
            yield written.strip(), {}
        elif part[:1].isalpha():
            yield target, {"section": part}
        elif target and not target.startswith(";"):
            yield target, {"lines": f"{part}:" if part.isdecimal() else part} if part else {}
