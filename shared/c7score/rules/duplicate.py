"""The advisory rule against copies. Finding them takes the whole library."""

from c7score.rules.registry import Rule, Violation, register
from c7score.snippets.model import Snippet

_CHARACTERS_PER_TOKEN = 4

DUPLICATE = register(
    Rule(
        "duplicate",
        None,
        reason="Search returns copies together, so they use up an assistant's context and push "
        "out other answers. Copies of code also lower the llm metric, with this rule on or off.",
        remedy="Keep one copy and link to it, or cut this one down to what differs.",
        when="its code, or a long passage of prose, is much the same as an earlier entry's",
    )
)


def repeats(copy: Snippet, original: Snippet) -> Violation:
    tokens = max(1, round(len(copy.code or copy.text) / _CHARACTERS_PER_TOKEN))
    place = f"{original.path}:{original.line}" if original.line else original.source
    return Violation(
        f'{"text" if copy.prose else "code"} repeats "{original.title}"'
        f"{f' ({place})' if place else ''}, wasting about {tokens:,} token{'s' * (tokens > 1)}"
    )
