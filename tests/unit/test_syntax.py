import pytest

from c7score.code.python_source import definition
from c7score.code.syntax.blocks import syntax_error
from c7score.snippets.model import Block
from c7score.text.indentation import dedent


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
        ("js", "const a = run({\\n  b: 1\n})"),
        ("python", "import os\ndef run(job):\\n    return job"),
    ],
)
def test_sure_errors_are_reported(language, code):
    assert syntax_error(Block(language, code))


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "def run(job: Job) -> None"),
        ("python", "text = 'if a:\\n    b'  # or {\\n  c\nrun(text)"),
        ("js", "const a = '{\\n  b'\nconst c = /[\\n  ]/"),
        ("php", "use App\\news;\n$a = (\\now());"),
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
        ("python", "    size=6, wait=20"),
        ("python", "size=6,\nwait=20,"),
        ("python", "- size = 5\n+ size = 6"),
        ("python", "run(int count, str name)"),
        ("python", "run(1)\nIt's done (at last]"),
        ("json", '{\n-  "a": 5\n+  "a": 6\n}'),
        ("json", '{"port": PORT}'),
        ("json", '{"port": $PORT, "name": string}'),
        ("json", "{NAME: 1}"),
    ],
)
def test_fragments_and_signatures_are_not_errors(language, code):
    assert syntax_error(Block(language, code)) is None


@pytest.mark.parametrize(
    "code",
    [
        'print(f"{row["name"]} is {", ".join(tags)}")',
        'print(f"{\n    total\n} in all")',
        'page = t"<p>{row["name"]}</p>"',
        "try:\n    run()\nexcept KeyError, OSError:\n    stop()",
        "type Pair[T = int] = tuple[T, T]\ndef first[T](pair: Pair[T]) -> T:\n    return pair[0]",
    ],
)
def test_newer_python_passes_on_every_interpreter(code):
    assert syntax_error(Block("python", code)) is None
    assert syntax_error(Block("python", f"{code}\nrun(1,, 2)")).line == code.count("\n") + 2


@pytest.mark.parametrize(
    ("language", "code", "message", "line"),
    [
        ("python", "import os\nif os.name\n    run()", "Python: expected ':'", 2),
        ("python", '"""a\nb"""\na = run(1\nb = 2', "Python: '(' was never closed", 3),
        ("python", "run(\n  a=1\n  b=2)", "Python: invalid syntax. Perhaps you forgot a comma?", 2),
        ("json", '{\n  "a": 1,\n}', "JSON: Illegal trailing comma", 2),
        ("json", '{\n  "a": True\n}', "JSON: Expecting value", 2),
        ("js", "/* a\n */\nrun([1);", "')' closes '['", 3),
    ],
)
def test_an_error_has_one_message_and_line(language, code, message, line):
    error = syntax_error(Block(language, code))
    assert (error.message, error.line) == (message, line)
    assert str(error) == f"{message} (line {line} of the block)"


def test_a_definition_is_found_in_source_of_any_python():
    method = ["    @cached", "    def run[T](self):", '        return """', 'def no(): """']
    code = "\n".join(["class Job:", "    def runner(self): ...", *method, "", "# End", "x = 1"])
    assert definition(code, "Job.run") == method
    assert definition(code, "run") is definition(code, "no") is None


def test_only_spaces_and_tabs_are_indentation():
    assert dedent("  a\n \n    b") == "a\n\n  b"
    assert dedent("  a\n\xa0\n  b") == "  a\n\xa0\n  b"
