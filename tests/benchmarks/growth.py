"""Score ten times the snippets, up to the limits on their number and on a file's size."""

from itertools import cycle

from c7score.limits import MAX_SNIPPETS
from tests.benchmarks.inputs import seed_snippets, varied, write_library, write_questions
from tests.benchmarks.timing import Figure, run_command

# Entries up to this long make 100,000 snippets just under 50 MB.
_LONGEST = 600


def measure(folder):
    snippets, questions = seed_snippets(_LONGEST), write_questions(folder)

    def score(grow, size):
        path = write_library(folder / "docs.txt", grow(snippets), size)
        return run_command(folder, "score", path, "--questions", questions, "--format", "json").cpu

    for kind, grow in (("varied", varied), ("duplicate", cycle)):
        tenth, whole = (score(grow, size) for size in (MAX_SNIPPETS // 10, MAX_SNIPPETS))
        work = f"100,000 {kind} snippets ({whole:.1f} s) against 10,000"
        yield Figure(work, whole / tenth, "times", 12)
