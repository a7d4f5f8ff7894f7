"""The advisory rule for duplicate entries."""

from c7score.rules.copies import find_copies
from c7score.rules.parallels import needless_copies
from c7score.rules.registry import RuleContext, Violation, Violations, library_rule
from c7score.snippets.model import Snippet

DUPLICATE = "duplicate"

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
        for copy, original in needless_copies(entries, copies):
            yield copy, _repeats(copy, original)


def _repeats(copy: Snippet, original: Snippet) -> Violation:
    tokens = max(1, round(len(copy.code or copy.text) / _CHARACTERS_PER_TOKEN))
    place = f"{original.path}:{original.line}" if original.line else original.source
    return Violation(
        f'{"text" if copy.prose else "code"} repeats "{original.title}"'
        f"{f' ({place})' if place else ''}, wasting about {tokens:,} token{'s' * (tokens > 1)}"
    )
