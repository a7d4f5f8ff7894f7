"""Judge 60 questions that all retrieve one section: a small one, and then one of 2 MB."""

from itertools import islice

from c7score.limits import MEGABYTE
from c7score.snippets.model import Block, Snippet
from tests.benchmarks.inputs import QUESTIONS, seed_snippets, varied, write_library
from tests.benchmarks.timing import Figure, run_command, typical

# A question that quotes a name is also checked against the whole of a section's code.
_ENDINGS = ("?", " in a script?", " and log the result?", " with `options`?")


def write_inputs(folder, length):
    """Return the command's arguments."""
    seeds = seed_snippets()
    asked = [line[:-1] + ending for line in QUESTIONS.splitlines() for ending in _ENDINGS]
    (folder / "asked.txt").write_text("\n".join(asked))
    code = "\n\n".join(each.code for each in islice(varied(seeds), 8000) if "```" not in each.code)
    block = Block("javascript", code[:length].rpartition("\n")[0])
    section = Snippet("Every recipe", " ".join(QUESTIONS.split()), "recipes.md", (block,))
    path = write_library(folder / f"docs-{length}.txt", [section, *seeds], 10)
    return "score", path, "--questions", "asked.txt", "--judge", "embedded", "--no-cache"


def measure(folder):
    def seconds(length):
        arguments = write_inputs(folder, length)
        return typical(lambda: run_command(folder, *arguments)[0])

    small, large = seconds(2000), seconds(2 * MEGABYTE)
    work = f"60 questions, a 2 MB section ({large:.1f} s) against a small one"
    yield Figure(work, large / small, "times", 2)
