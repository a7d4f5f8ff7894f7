"""The one shape that every format is read into."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from c7score.results import SourceKind


class Format(StrEnum):
    EARLY = "early"  # TITLE: fields, with no source and no fences
    FIELDS = "fields"
    HEADINGS = "headings"
    JSON = "json"
    DOCS = "docs"  # a section of ordinary documentation


@dataclass(frozen=True, slots=True)
class Block:
    language: str
    code: str
    line: int = 0


class _HashSlot:
    """Room for the content hash outside the fields, so it is not stored, compared or copied."""

    __slots__ = ("_content_hash",)
    _content_hash: str


@dataclass(frozen=True, slots=True)
class Snippet(_HashSlot):
    """A titled example. With `prose` set it is text that can answer questions but has no rules."""

    title: str
    description: str = ""
    source: str = ""
    blocks: tuple[Block, ...] = ()
    path: str = ""
    line: int = 0
    format: Format = Format.HEADINGS
    prose: bool = False
    raw: str = field(default="", compare=False, repr=False)
    """The source text from `line` on, comments and all. Empty where there is none, as in JSON."""
    lead: int = field(default=0, compare=False)
    """How many lines of `raw` stand above `line`: front matter, and headings with no text."""
    cut_off: bool = field(default=False, compare=False)
    """The fence of a block never closes."""
    cut_block: int = field(default=-1, compare=False)
    """The index of that block."""
    expected_install: bool = False
    """Never set. Stored events have the field."""

    @property
    def code(self) -> str:
        return "\n\n".join(block.code for block in self.blocks)

    def line_of(self, block: Block) -> int:
        """Where a finding on a block points. A section can be long; a Context7 entry is not."""
        return (self.format is Format.DOCS and block.line) or self.line

    @property
    def caption(self) -> str:
        return f"{self.title}\n{self.description}".strip()

    @property
    def text(self) -> str:
        return "\n".join(part for part in (self.title, self.description, self.code) if part)

    @property
    def content_hash(self) -> str:
        """The same wherever the snippet stands, and in whichever format it is written."""
        if not hasattr(self, "_content_hash"):
            parts = [self.title, self.description]
            for block in self.blocks:
                parts += (block.language, block.code)
            digest = hashlib.blake2b("\0".join(parts).encode(), digest_size=16)
            object.__setattr__(self, "_content_hash", digest.hexdigest())
        return self._content_hash


@dataclass(frozen=True, slots=True)
class Library:
    """Everything read from one source. A Context7 id has no entries until it is searched."""

    name: str
    entries: tuple[Snippet, ...] = ()
    warnings: tuple[str, ...] = ()
    source: SourceKind = "file"

    @property
    def snippets(self) -> list[Snippet]:
        """The entries that the llm metric and the rules count: all but prose."""
        return [entry for entry in self.entries if not entry.prose]

    @property
    def on_context7(self) -> bool:
        return self.source == "context7"


def clean_source(text: str) -> str:
    """Keep the address alone: formatters put it in angle brackets."""
    return text.strip().partition("\n")[0].removeprefix("<").removesuffix(">")


def distinct(snippets: Iterable[Snippet]) -> list[Snippet]:
    """The first copy of each snippet, ordered by content hash and so by nothing in the file."""
    first: dict[str, Snippet] = {}
    for snippet in snippets:
        first.setdefault(snippet.content_hash, snippet)
    return [first[key] for key in sorted(first)]
