"""The code blocks of a library's docs, and what their surroundings say about checking them."""

from dataclasses import dataclass

from c7score.packages.model import Example
from c7score.snippets.model import Block, Format, Library, Snippet
from c7score.syntax.blocks import syntax_error
from c7score.syntax.mistakes import Mistake


@dataclass(eq=False)
class DocExample:
    example: Example
    snippet: Snippet
    index: int

    @property
    def block(self) -> Block:
        return self.snippet.blocks[self.index]

    @property
    def wrong_on_purpose(self) -> bool:
        return False

    def ignores(self, rule: str, line: int) -> bool:
        return False

    def syntax_error(self) -> Mistake | None:
        return syntax_error(self.block)


def examples_of(library: Library) -> list[DocExample]:
    """Every code block, in page order."""
    found = []
    for number, snippet in enumerate(library.entries):
        page = snippet.path if snippet.format is Format.DOCS else f"{snippet.path}#{number}"
        for index, block in enumerate(snippet.blocks):
            example = Example(block.code, block.language.lower(), page)
            found.append(DocExample(example, snippet, index))
    return found
