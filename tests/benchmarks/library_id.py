"""Score a library id on 15 questions, with Context7 answering in 0.3 s and the model in 2.0 s."""

from tests.benchmarks.timing import RUNS, Figure, run_command, typical
from tests.formats import snippet
from tests.standins.context7 import Context7
from tests.standins.gemini import Gemini


def measure(folder):
    snippets = [
        snippet(
            f"Set up feature{n % 15}, way {n}", f"client.feature{n % 15}(way={n}, fast=True)\n" * 9
        )
        for n in range(150)
    ]
    (folder / "asked.txt").write_text("".join(f"What is feature{n}?\n" for n in range(15)))
    with Context7({"/acme/widgets": snippets}, delay=0.3) as context7, Gemini(delay=2.0) as gemini:
        arguments = ("score", "/acme/widgets", "--questions", "asked.txt", "--no-cache")
        variables = context7.environment | gemini.environment
        seconds = typical(lambda: run_command(folder, *arguments, **variables)[0])
    yield Figure("a library id, 15 questions, slow stand-ins", seconds, "s", 2.9)
    yield Figure("  its calls to Context7", len(context7.requests) / RUNS, "calls", 17)
    yield Figure("  its calls to the model", len(gemini.requests) / RUNS, "calls", 6)
