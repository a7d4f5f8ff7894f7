"""The advisory rule for needless copies, as opposed to code that is alike on purpose."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from c7score.code.kinds import is_program
from c7score.rules.copies import find_copies
from c7score.rules.registry import RuleContext, Violation, Violations, library_rule
from c7score.snippets.model import Format, Snippet
from c7score.text.terms import STOP_WORDS

DUPLICATE = "duplicate"

_WORD = re.compile(r"\w++")
_COMMENT = re.compile(r"(?<!\S)(?:#|//) [^\n]*+")
_SET_UP = re.compile(r"\s*+(?:import|from|use|using|package|#include)\b|.*\brequire\(|\W*+$")
_STYLE_WORDS = frozenset({"async", "await", "import", "require", "interface", "type"})
"""Where only one of two examples has such a word, they are in two styles of the language."""
_ALIASES = {
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), "javascript"),
    **dict.fromkeys(("ts", "tsx"), "typescript"),
    **dict.fromkeys(("sh", "shell", "console", "zsh"), "bash"),
    "py": "python",
    "yml": "yaml",
}
_MIN_LINES = 4
_MIN_LETTERS = 3
_CHARACTERS_PER_TOKEN = 4
_MIN_PROSE = 200
"""In characters. It is normal for pages to share short notes, such as "Added in version 2"."""


@library_rule(
    DUPLICATE,
    when="its code, or a long passage of prose, repeats an earlier entry's and shows nothing new",
)
def duplicate(context: RuleContext) -> Violations:
    """Search returns copies together, so they use up an assistant's context and push out other
    answers. Copies of code also lower the llm metric, with this rule on or off. Deliberate
    parallels are not reported: code that differs in what its text is about, in its language or in
    its style (sync and async, `import` and `require`), and a listing that grows. Nor are, in
    ordinary documentation, included files, commands, output and a few lines of set-up.

    Keep one copy and link to it, or cut this one down to what differs.
    """
    prose = [e for e in context.library.entries if e.prose and len(e.description) >= _MIN_PROSE]
    for entries, copies in ((context.snippets, context.copies.find()), (prose, find_copies(prose))):
        for copy, original in _needless_copies(entries, copies):
            yield copy, _repeats(copy, original)


def _repeats(copy: Snippet, original: Snippet) -> Violation:
    tokens = max(1, round(len(copy.code or copy.text) / _CHARACTERS_PER_TOKEN))
    place = f"{original.path}:{original.line}" if original.line else original.source
    return Violation(
        f'{"text" if copy.prose else "code"} repeats "{original.title}"'
        f"{f' ({place})' if place else ''}, wasting about {tokens:,} token{'s' * (tokens > 1)}"
    )


class _Entry:
    def __init__(self, snippet: Snippet) -> None:
        self.snippet = snippet
        self.body = snippet.code or snippet.description
        tags = (block.language.lower() for block in snippet.blocks)
        self.languages = frozenset(_ALIASES.get(tag, tag) for tag in tags)

    @cached_property
    def words(self) -> frozenset[str]:
        body = self.body if self.snippet.prose else _COMMENT.sub("", self.body)
        return _words(body)

    @cached_property
    def subject(self) -> frozenset[str]:
        """The words that say what the entry is about."""
        each = self.snippet
        text = " ".join((*each.headings, each.title if each.prose else each.caption))
        return _words(text)


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def _needless_copies(
    entries: Sequence[Snippet], copies: Mapping[int, int]
) -> Iterator[tuple[Snippet, Snippet]]:
    """Each copy that could go, with the entry that it repeats. `copies` is from `find_copies`."""
    originals = {index: _Entry(entries[index]) for index in set(copies.values())}
    # Only the snippets are kept: every copy's words would take more memory than the library.
    first = {(each.body, each.languages): each.snippet for _, each in sorted(originals.items())}
    for index, group in copies.items():
        copy = _Entry(entries[index])
        # A deliberate variant of its group's first entry may itself be copied word for word.
        original = first.get((copy.body, copy.languages))
        if original is None:
            first[copy.body, copy.languages] = copy.snippet
            if _is_parallel(copy, originals[group]):
                continue
            original = entries[group]
        if not _must_repeat(copy) and not _shares_example(copy, original):
            yield copy.snippet, original


def _is_parallel(copy: _Entry, original: _Entry) -> bool:
    if copy.languages != original.languages:
        return True
    added, dropped = copy.words - original.words, original.words - copy.words
    if _is_about(original, dropped) or _is_about(copy, added):
        return True  # They differ in the very thing that they are about.
    if copy.snippet.prose:
        return any(f"`{word}" in copy.body.lower() for word in added)
    one, other = copy.snippet, original.snippet
    same_page = one.format is Format.DOCS and one.path == other.path
    # A tutorial's listing grows, or changes from one step to the next.
    next_step = bool(added) and (not dropped or same_page)
    return next_step or not _STYLE_WORDS.isdisjoint(added | dropped)


def _is_about(entry: _Entry, words: frozenset[str]) -> bool:
    return any(
        len(word) >= _MIN_LETTERS and word not in STOP_WORDS and word in entry.subject
        for word in words
    )


def _shares_example(copy: _Entry, other: Snippet) -> bool:
    """One example may serve the reference sections of several names that it uses."""
    one = copy.snippet
    if one.format is not Format.DOCS or one.title == other.title:
        return False
    return one.title.lower().strip("`()").rpartition(".")[2] in copy.words


def _must_repeat(entry: _Entry) -> bool:
    """A page has to stand alone, so it repeats set-up lines, commands and their output.

    What it includes from another file is written only once already.
    """
    snippet = entry.snippet
    if snippet.format is not Format.DOCS:
        return False
    if snippet.prose:
        return 0 < len(snippet.raw) < len(snippet.description)
    written = (
        block
        for block in snippet.blocks
        if is_program(block) and all(span.path in ("", snippet.path) for span in block.spans)
    )
    lines = (line for block in written for line in block.code.split("\n"))
    return sum(not _SET_UP.match(line) for line in lines) < _MIN_LINES
