"""Read Markdown, with the extensions of MDX, MkDocs and MyST."""

import html
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from textwrap import dedent
from typing import TYPE_CHECKING, Any, TypeVar, cast

from c7score.code.tags import MARKDOWN
from c7score.readers.directives import read_directive
from c7score.readers.formats import PageFormat
from c7score.readers.hidden import is_read
from c7score.readers.includes import Includes, Selection
from c7score.readers.markdown.dialects import dialects
from c7score.readers.markdown.dialects.base import Fence, Page
from c7score.readers.markdown.dialects.filling import MARKDOWN_SUFFIXES
from c7score.readers.markdown.dialects.unknown import warn_of_unknown
from c7score.readers.markdown.labels import Labels
from c7score.readers.parts import (
    MAX_DEPTH,
    PLAIN,
    Code,
    Comment,
    Heading,
    Part,
    Text,
    code,
    included,
    labelled,
)
from c7score.readers.rst import reader as rst

if TYPE_CHECKING:
    from markdown_it.token import Token

T = TypeVar("T")

_FRONT_MATTER = re.compile(
    r"\n*+---\n(?=[\w\"'-]++:|#[^\n]*+\n\w++:)(.*?\n)(?:---|\.\.\.)$", re.S | re.M
)
_TOML_FRONT_MATTER = re.compile(r"\n*+\+{3}\n(?=[\w-]++ *+=)(.*?\n)\+{3}$", re.S | re.M)
_MAX_FRONT_MATTER, _MAX_YAML = 8000, 200_000
# llms-ctx files open each page with a tag, on the line of its first heading.
_PAGE_TAG = re.compile(r"<doc title=[^<>\n]*+>(?=#++ )")
_DIRECTIVE = re.compile(r"\{([a-z][\w:-]*+)\}\s*+(.*+)")
_EXECUTABLE = frozenset({"python", "r", "julia", "bash", "sql", "ojs"})
_LANGUAGE = re.compile(r"\{?\s*+\.?([\w+#-]++)(?!=)")
_DIAGRAMS = frozenset({"mermaid", "math", "plantuml", "dot"})
_FENCED = re.compile(r"^ *+(?:```|~~~|\{\{< ?/ ?(?:highlight|code)|\{% endhighlight)", re.MULTILINE)
_LIST_ITEM = re.compile(r" *+1\. ")
_ANNOTATION = re.compile(r"\(1\)")
_EMPHASIS = re.compile(r"`[^`]++`|\\.|(\*{1,3}+)(?=\S)((?:[^*`]|`[^`]++`)++)(?<=[^\s\\])\1")
_STRUCK = dict.fromkeys(("<del>", "</del>", "<s>", "</s>"), "~~")
_MARKUP = re.compile(
    r"(?:\{[\w:]++\})?(`[^`\n]++`)|<!--.*?(?:-->|\Z)|\{/\*.*?(?:\*/\}|\Z)|\{:? ?[#.][\w .#-]++\}"
    r"|!\[[^][]*+\]\([^()]*+\)|\[((?:[^][!]|!(?!\[))*+)\](?:\([^()]*+\)|\[[^][]*+\])"
    r"|</?[A-Za-z][\w.-]*+(?:\s[^<>]*+)?/?>|^\[[^][\n]++\]: \S[^\n]*+|^Source: https?://\S++$",
    re.DOTALL | re.MULTILINE,
)
# Code spans are matched too, so that a comment that is only quoted is skipped.
_COMMENT = re.compile(
    r"`[^`\n]++`|(<!--.*?(?:-->|\Z)|\{/\*.*?(?:\*/\}|\Z)"
    r"|^% *+invisible-code-block[^\n]*+(?:\n%[^\n]*+)*+|^(?:%|\[[^][\n]++\]: (?:#|<>) )[^\n]*+)",
    re.DOTALL | re.MULTILINE,
)
_COMMENT_MARKS = ("<!--", "{/*", "%", "]: ")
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


FORMAT = PageFormat("Markdown", MARKDOWN_SUFFIXES, read_markdown, headings=_HEADINGS)
MDX_FORMAT = PageFormat("MDX", (".mdx",), partial(read_markdown, mdx=True), headings=_HEADINGS)


def _find_front_matter(text: str) -> re.Match[str] | None:
    front = _FRONT_MATTER.match(text) or _TOML_FRONT_MATTER.match(text)
    # Front matter that was left open would run to a rule further down the page.
    return None if front and front.re is _FRONT_MATTER and "\n```" in front[1] else front


def _front_matter(front: re.Match[str]) -> dict[str, object]:
    text = front[1][:_MAX_FRONT_MATTER]
    if front.re is _FRONT_MATTER:
        return read_yaml(text) or {}
    try:
        return tomllib.loads(text)
    except (RecursionError, ValueError):
        return {}


def read_yaml(text: str) -> dict[str, Any] | None:
    """None if it is not a mapping."""
    import yaml  # Slow to import, and many sites have no front matter.

    try:
        # The base loader builds strings, lists and mappings, and nothing else.
        fields = yaml.load(text[:_MAX_YAML], yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError, ValueError):
        return None
    return fields if isinstance(fields, dict) else None


def _plain(text: str) -> str:
    """What a reader sees: no comments, tags, images or link addresses."""
    if "\\" in text:
        # As an entity, an escaped character is not taken for markup.
        text = _ESCAPE.sub(lambda found: f"&#{ord(found[1])};" if found[1] else found[0], text)
    for _ in range(2 if "[![" in text else 1):
        text = _MARKUP.sub(lambda found: found[1] or found[2] or _STRUCK.get(found[0], ""), text)
    return html.unescape(text).strip()


def _title(text: str) -> str:
    if "*" in text and (plain := _plain(text)).strip("*") != plain:
        for _ in range(2):  # One kind of emphasis may hold the other.
            text = _EMPHASIS.sub(lambda found: found[2] or found[0], text)
    return " ".join(_plain(text).split())


@dataclass(frozen=True)
class Markdown:
    mdx: bool = False
    language: str = PLAIN
    depth: int = 0
    states: dict[type, Any] = field(default_factory=dict, compare=False)

    def page(self, text: str, first: int, includes: Includes) -> Iterator[Part]:
        if front := _find_front_matter(text):
            first, text = first + front[0].count("\n"), text[front.end() :]
        page = _Page(replace(self, states={}), includes)
        yield from page.parts(text, first)
        for dialect in dialects():
            if dialect.finish:
                dialect.finish(text, first, page)

    def parts(self, text: str, first: int, includes: Includes) -> Iterator[Part]:
        from c7score.readers.markdown.blocks import parser  # markdown-it is slow to import.

        if self.depth > MAX_DEPTH:
            includes.warn(first, "this is nested too deeply, so any code in it was read as prose.")
            yield Text(text, first)
            return
        inner = replace(self, depth=self.depth + 1)
        wrapped, annotated, level, labels = False, False, 0, Labels()
        tokens = parser(self.mdx).parse(text + "\n")
        _hoist(tokens, first, _Page(inner, includes))
        for token in tokens:
            if token.map is None:
                continue
            line, content = first + token.map[0], token.content
            label = labels.feed(token.type, content)
            if token.type in ("comment", "warning"):
                yield from _comment_or_warning(token, line, includes)
                continue
            if token.type == "fence":
                yield from labelled(inner._fence(token, line, includes), label)
            elif token.type == "dialect":
                parts = token.meta["dialect"].read(content, line, _Page(inner, includes))
                yield from labelled(parts, label)
            elif token.type == "code_block":
                is_nested = wrapped or (annotated and bool(_LIST_ITEM.match(content)))
                yield from labelled(inner._indented(content, line, includes, is_nested), label)
            elif token.type == "inline" and level:
                yield Heading(level, _title(content), line)
                yield from comments(content, line)
            elif content:
                yield from inner._text(token, line, includes)
            # A heading in a quote or a list is a label, and starts no section.
            level = int(token.tag[1]) if token.type == "heading_open" and not token.level else 0
            # MkDocs Material explains the marks in a block with a list, which is often indented.
            annotated = token.type == "fence" and bool(_ANNOTATION.search(content))
            is_tag = token.type == "wrapper" or (token.type == "dialect" and "\n" not in content)
            wrapped = (is_tag and not content.startswith(("</", "("))) or (
                token.type == "inline"
                and (content.startswith((": ", "[^", "<")) or "\n: " in content)
            )

    def _indented(
        self, text: str, line: int, includes: Includes, is_nested: bool
    ) -> Iterable[Part]:
        if is_nested or _FENCED.search(text):
            return self.parts(dedent(text), line, includes)
        return self._code(Fence(PLAIN, "", text, line - 1), includes)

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
            found = list(parts)
            if cut_off and not any(isinstance(part, Code) for part in found):
                includes.warn(line, f"this {{{name[:40]}}} block is never closed.")
            for part in found:
                yield part._replace(cut_off=True) if cut_off and isinstance(part, Code) else part
        elif info == "mdx-code-block":
            yield from self.parts(body, line + 1, includes)
        else:
            tag = _LANGUAGE.match(info)
            language = tag[1] if tag else ""
            # An unclosed fence swallows the next block's opening fence, and closes with that block.
            if language.lower() not in MARKDOWN:
                cut_off |= any(mark.startswith(token.markup) for mark in _OPENING.findall(body))
            if language not in _DIAGRAMS or cut_off:
                yield from self._code(Fence(language, info, body, line, cut_off), includes)

    def _code(self, fence: Fence, includes: Includes) -> Iterable[Part]:
        for dialect in dialects():
            if dialect.fence and (parts := dialect.fence(fence, _Page(self, includes))) is not None:
                return parts
        return [code(fence.language, fence.body, fence.line + 1, fence.cut_off, fence.info)]

    def _text(self, token: "Token", line: int, includes: Includes) -> Iterator[Part]:
        text = token.content
        if text.startswith("<summary") or (token.type == "inline" and not _MODULE_LINE.match(text)):
            yield Text(_plain(text), line)
        yield from comments(text, line)
        whole = token.meta.get("whole", text)
        warn_of_unknown(whole, line, includes)
        for dialect in dialects() if "<" in whole else ():
            if dialect.inline:
                yield from dialect.inline(whole, line, _Page(self, includes))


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


def _hoist(tokens: "list[Token]", first: int, page: Page) -> None:
    for token in tokens:
        if token.type == "dialect" and token.map and token.meta["dialect"].is_hoisted:
            token.meta["dialect"].read(token.content, first + token.map[0], page)


def _comment_or_warning(token: "Token", line: int, includes: Includes) -> Iterator[Comment]:
    if token.type == "warning":
        includes.warn(line, token.content)
    return comments(token.content, line)


def comments(text: str, line: int) -> Iterator[Comment]:
    """Those that are read, in the syntax of HTML, MDX, MyST or an empty link."""
    for found in _COMMENT.findall(text) if any(mark in text for mark in _COMMENT_MARKS) else ():
        if found and is_read(found):
            yield Comment(found, line)
