"""Score 650 snippets on 15 questions with the embedded judge: afresh, again, and after an edit."""

import json
import shutil

from tests.benchmarks.inputs import seed_snippets, varied, write_library, write_questions
from tests.benchmarks.timing import Figure, run_command, typical


def measure(folder):
    path = write_library(folder / "docs.txt", varied(seed_snippets()), 650)
    arguments = ("score", path, "--questions", write_questions(folder), "--judge", "embedded")

    def again():
        return run_command(folder, *arguments)[0]

    def afresh():
        shutil.rmtree(folder / "cache", ignore_errors=True)
        return again()

    def edited():
        """An edit to a snippet that answers a question, so that the model has to be loaded."""
        title = f"TITLE: {next(answers)['title']}"
        text = path.read_text(encoding="utf-8")
        assert title in text
        path.write_text(text.replace(title, f"{title} again", 1), encoding="utf-8")
        return again()

    work = "the embedded judge, 650 snippets, 15 questions, empty cache"
    yield Figure(work, typical(afresh), "s", 8)
    yield Figure("  the same again", typical(again), "s", 1.5)
    run_command(folder, *arguments, "--format", "json", "--output", "result.json")
    questions = json.loads((folder / "result.json").read_bytes())["questions"]
    answers = (question["evidence"][0] for question in questions)
    yield Figure("  after editing one snippet", typical(edited), "s", 1.5)
