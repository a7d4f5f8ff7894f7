"""Rules of the formatting metric: incomplete snippets, and blocks that are not code."""

import re

from c7score.options import Metric
from c7score.rules.registry import Violation, rule
from c7score.snippets.model import Block, Format, Snippet

MIN_WORDS = 5
_PLACEHOLDERS = frozenset({"", "untitled", "no description", "unknown"})
_LONGEST_PLACEHOLDER = max(map(len, _PLACEHOLDERS)) + 1
_NOT_LANGUAGES = frozenset({"none", "console"})
_SHELLS = frozenset(
    {"bash", "sh", "shell", "zsh", "fish", "console", "shell-session", "shellsession", "terminal"}
    | {"powershell", "pwsh", "ps1", "ps1con", "cmd", "bat", "batch", "doscon", "sh-session"}
)
_COMMAND = re.compile(r"[$>] |(?:pipx?|uvx?|npm|npx|yarn|pnpm|python3?|conda|brew|cargo|git|make) ")
_NAME = re.compile(r"[^\W_]+")
_MARKUP = re.compile(r"(?:markdown|mdx?|rst|myst)\b", re.IGNORECASE)
_BULLET = re.compile(r"\n[ \t]*+[◯•☐□]")
_FIRST_ITEM = re.compile(r"\n[ \t]*+1\. ")
_SECOND_ITEM = re.compile(r"\n[ \t]*+2\. ")


@rule(
    "missing-field",
    Metric.FORMATTING,
    when="its title, description, source, language or code is absent or a placeholder",
)
def missing_field(snippet: Snippet) -> Violation | None:
    """Search finds a snippet by its title and description, and an assistant needs its language,
    its code and a source to cite. A placeholder such as "No description" counts as missing.

    Give the example a heading, a sentence on what it does, and a fence with a language tag.
    """
    fields = [("title", snippet.title), ("description", snippet.description)]
    if snippet.format is not Format.EARLY:
        fields.append(("source", snippet.source))
    for block in snippet.blocks:
        fields += ("language", block.language), ("code", block.code)
    if not snippet.blocks:
        fields.append(("code", ""))
    missing = [
        name
        for name, value in fields
        if len(value) <= _LONGEST_PLACEHOLDER and value.lower().rstrip(".") in _PLACEHOLDERS
    ]
    if missing:
        faulty = (block for block in snippet.blocks if not (block.language and block.code))
        first = next(faulty, None) if missing[0] in ("language", "code") else None
        return Violation(
            f"snippet has no {' or '.join(dict.fromkeys(missing))}",
            snippet.line_of(first) if first else 0,
        )
    return None


@rule(
    "short-code",
    Metric.FORMATTING,
    when="a block has fewer than 5 words (in ordinary documentation: all of a "
    "section's code, unless it is a shell command)",
)
def short_code(snippet: Snippet) -> Violation | None:
    """An assistant cannot learn how a thing is used from a block of under five words.

    Show the whole call with realistic arguments, or fold the block into a fuller example.
    """
    if snippet.format is Format.DOCS:
        # Count identifiers too, since a complete call may contain few spaces.
        short = _is_short(snippet.code) and len(_NAME.findall(snippet.code)) < MIN_WORDS
        if snippet.blocks and short and not any(map(_is_command, snippet.blocks)):
            message = f"section's code has fewer than {MIN_WORDS} words"
            return Violation(message, snippet.line_of(snippet.blocks[0]))
    elif any(_is_short(block.code) for block in snippet.blocks):
        return Violation(f"code block has fewer than {MIN_WORDS} words")
    return None


def _is_short(code: str) -> bool:
    return len(code.split(maxsplit=MIN_WORDS)) < MIN_WORDS


def _is_command(block: Block) -> bool:
    language = block.language.lower()
    return language in _SHELLS or (language in ("", "text") and bool(_COMMAND.match(block.code)))


@rule(
    "language-tag",
    Metric.FORMATTING,
    when="a tag holds a space, or is `none` or, outside ordinary documentation, `console`",
)
def language_tag(snippet: Snippet) -> Violation | None:
    """A tag that holds a space, or is `none` or `console`, does not tell an assistant which
    language it is reading.

    Tag the block with the language's one-word name, such as `python` or `bash`.
    """
    for block in snippet.blocks:
        if snippet.format is Format.DOCS and block.language.lower() == "console":
            continue
        if " " in block.language or block.language.lower() in _NOT_LANGUAGES:
            message = f"language tag '{block.language[:60]}' is not a language's name"
            return Violation(message, snippet.line_of(block))
    return None


@rule("list-as-code", Metric.FORMATTING, when="a block is a bulleted or numbered list")
def list_as_code(snippet: Snippet) -> Violation | None:
    """A bulleted or numbered list inside a fence is served as if it could be run.

    Move the list out of the fence, or write its items as comments beside real code.
    """
    for block in snippet.blocks:
        if snippet.format is Format.DOCS and _MARKUP.match(block.language):
            continue  # A sample of markup may well be a list.
        code = block.code
        bulleted = not code.isascii() and _BULLET.search("\n" + code)
        numbered = "2. " in code and _FIRST_ITEM.search("\n" + code) and _SECOND_ITEM.search(code)
        if (bulleted or numbered) and block.language.upper() != "APIDOC":
            return Violation("code block is a list, not code", snippet.line_of(block))
    return None
