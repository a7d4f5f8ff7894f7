"""Ten times the snippets, up to the limits on their number and on a file's size."""

from itertools import count, cycle

from c7score.limits import MAX_SNIPPETS
from c7score.snippets.model import Block, Snippet
from tests.benchmarks.inputs import seed_snippets, varied, write_library, write_questions
from tests.benchmarks.timing import Figure, run_command

# Entries up to this long make 100,000 snippets just under 50 MB.
_LONGEST = 600


def measure(folder):
    snippets, questions = seed_snippets(_LONGEST), write_questions(folder)

    def score(grow, size):
        path = write_library(folder / "docs.txt", grow(snippets), size)
        return run_command(
            folder, "score", path, "--questions", questions, "--format", "json", "--no-cache"
        )

    for kind, grow in (("varied", varied), ("duplicate", cycle)):
        tenth, _ = score(grow, MAX_SNIPPETS // 10)
        seconds, memory = score(grow, MAX_SNIPPETS)
        work = f"100,000 {kind} snippets ({seconds:.1f} s) against 10,000"
        yield Figure(work, seconds / tenth, "times", 12)
        yield Figure("  peak memory", memory, "MB", 1000)
    _, memory = score(_faulty, MAX_SNIPPETS)
    yield Figure("100,000 snippets with five findings each, peak memory", memory, "MB", 1000)


def _faulty(_):
    """With an emoji, which makes Python hold a text at four bytes a character."""
    blocks = (Block("Console Output", "pip install thing"), Block("python", "import thing"))
    for number in count():
        yield Snippet(f"Install it \N{ROCKET} {number}", "All about the thing. " * 14, "", blocks)
