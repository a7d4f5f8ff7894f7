"""The code blocks of a library's docs, and what their surroundings say about checking them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from c7score.code.comments import SWITCHABLE, comments_in, switched_off
from c7score.code.intent import is_wrong, lead_in, wrong_lines
from c7score.code.syntax.blocks import SyntaxCheck
from c7score.code.syntax.mistakes import Mistake
from c7score.code.tags import MARKDOWN
from c7score.readers.markdown.reader import comments
from c7score.readers.parts import ADDRESS
from c7score.snippets.model import Block, Format, Library, Snippet
from c7score.snippets.violations import Violation, in_block


@dataclass(eq=False)
class _Page:
    snippets: list[Snippet] = field(default_factory=list)

    @cached_property
    def switched_off(self) -> frozenset[str]:
        return switched_off(self._comments(), page=True)

    def _comments(self) -> Iterator[str]:
        for snippet in self.snippets:
            yield from snippet.comments
            if snippet.format is not Format.DOCS:
                yield from (each.text for each in comments(snippet.description, 0))
            for block in snippet.blocks:
                yield from _code_comments(block)


@dataclass(eq=False)
class Example:
    """A code block as it was written, prompts and output included."""

    snippet: Snippet
    index: int
    """Of the block in the snippet."""
    page: str
    """The examples of one page come in order, and may build on each other."""
    _page: _Page = field(repr=False)
    _syntax: SyntaxCheck = field(repr=False)

    @property
    def block(self) -> Block:
        return self.snippet.blocks[self.index]

    @property
    def code(self) -> str:
        return self.block.code

    @property
    def tag(self) -> str:
        return self.block.language.lower()

    def violation(self, rule: str, line: int, message: str, suggestion: str = "") -> Violation:
        """At a `line` of its code, counted from 1."""
        found = in_block(self.snippet, self.block, message, line)
        return found._replace(
            suggestion=suggestion, rule=rule, block=self.index, line_in_block=line
        )

    @cached_property
    def wrong_on_purpose(self) -> bool:
        """The whole block is. Where only some lines are, `ignores` spares those."""
        return is_wrong(self.snippet, self.index)

    @property
    def is_exempt(self) -> bool:
        """Whether the docs mean it to go unchecked."""
        off = self._switched_off
        may_not_parse = "invalid-syntax" in off and self.syntax_error() is not None
        return off == SWITCHABLE or may_not_parse or self.wrong_on_purpose

    def ignores(self, rule: str, line: int) -> bool:
        """Whether a comment switches the rule off, or this line of the block is meant to fail."""
        return rule in self._switched_off or line in self._wrong_lines

    def syntax_error(self) -> Mistake | None:
        return self._syntax.error_in(self.block)

    @cached_property
    def _wrong_lines(self) -> frozenset[int]:
        return wrong_lines(self.block.code)

    @cached_property
    def _switched_off(self) -> frozenset[str]:
        own = [self.block.comment, *_code_comments(self.block)]
        if self.snippet.format is not Format.DOCS:
            # Context7's descriptions keep their markup.
            prose = lead_in(self.snippet, self.index).rstrip()
            own += (each.text for each in comments(prose, 0) if prose.endswith(each.text))
        return switched_off(own, page=False) | self._page.switched_off


def examples_of(library: Library) -> list[Example]:
    """Every code block, in page order. Context7's snippets stand alone, so each is a page."""
    found = []
    pages: dict[str, _Page] = defaultdict(_Page)
    syntax = SyntaxCheck([block for snippet in library.entries for block in snippet.blocks])
    for number, snippet in enumerate(library.entries):
        name = snippet.path if snippet.format is Format.DOCS else f"{snippet.path}#{number}"
        page = pages[name]
        page.snippets.append(snippet)
        found += [Example(snippet, at, name, page, syntax) for at in range(len(snippet.blocks))]
    return found


def _code_comments(block: Block) -> list[str]:
    """In a sample of Markdown, a comment is what the sample shows."""
    if ADDRESS not in block.code or block.language.lower() in MARKDOWN:
        return []
    return [each.text for each in comments_in(block.code)]
