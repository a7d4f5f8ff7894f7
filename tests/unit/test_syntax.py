import pytest

from c7score.snippets.model import Block
from c7score.syntax.blocks import syntax_error


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "def run(job)\n    return job"),
        ("python", "items = [run(1], 2)"),
        ("python", "name = 'open\nrun(name)"),
        ("python", "a = run(1\nb = run(2)"),
        ("python", "x = = add(3, 4)"),
        ("python", "add(3,, 4)"),
        ("python", "def add(a, b:"),
        ("python", "def add(a, b:\n    return a + b"),
        ("python", "def add(a, b):\nreturn a + b"),
        ("python", "import os\nrun(1))"),
        ("js", "const a = = 1;"),
        ("js", "const a = run(`${b}`, ...rest;\nstop();"),
        ("js", "const a = run(b / 2\nconst c = 2"),
        ("js", "function run(a) {\n  if (a) {\n    stop();\n  return a;\n}\nrun(1);"),
        ("json", '{"a": 1,, "b": 2}'),
        ("js", "run({ a: 1 );"),
        ("js", r"const a = 1;\nrun(a);"),
    ],
)
def test_sure_errors_are_reported(language, code):
    assert syntax_error(Block(language, code))


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "def run(job: Job) -> None"),
        ("python", "Client.get(url, *, timeout=None) -> Response"),
        ("python", ">>> run(1\n... )\nit's done"),
        ("python", "    return run(a=1, ...)"),
        ("python", r"text = 'a:\nb'"),
        ("json", '"key": {"a": 1}'),
        ("json", '{"a": 1, ...}'),
        ("json", '{\n  // why\n  "a": 1\n}'),
        ("js", "});\nrun(() => {"),
        ("js", "text.replace(/[(]/g, ']')"),
        ("python", "range(start[, stop[, step]]) -> range"),
        ("python", "class Job:\n    def run(self):\n    def stop(self):"),
        ("python", "if ready:\n    # your code\nrun()"),
        ("python", "    timeout=3,\n)\nrun('a = = b')"),
        ("js", "for (\n  let i = 0;\n  i < 3;\n  i++\n) {}"),
        ("js", "run({\n  a: 1,\n}, {\n  b: 2,"),
        ("js", "switch (a) {\n  // which\ncase 1:\n  run();"),
        ("ts", "function run(job: { a: string; b: number }): void"),
        ("java", "try (var a = open(); var b = open()) {\n  run();\n}"),
        ("ruby", "((]"),
    ],
)
def test_fragments_and_signatures_are_not_errors(language, code):
    assert syntax_error(Block(language, code)) is None
