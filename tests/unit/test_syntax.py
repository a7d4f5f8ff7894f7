import shutil

import pytest

from c7score.code.syntax.blocks import SyntaxCheck
from c7score.errors import CheckerError
from c7score.snippets.model import Block


def syntax_error(block):
    return SyntaxCheck([block]).error_in(block)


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
        ("python", "total = 1 +\nrun(total)"),
        ("python", "job = run(retries=3, job)"),
        ("python", "from os import (path,, sep)"),
        ("python", "import os\n    run(os)"),
        ("python", "run(a=1, ...)\nif ready:\n    stop(1,, 2)"),
        ("python", "print 'a: %s' % (a)"),
        ("python", "from kiln import Pot, Lid Cone"),
        ("pycon", ">>> pot = Pot(lid=lid))"),
        ("python", "with open('a') file:\n    file.read()"),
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
        ("python", "except KeyError:\n    return None\nfinally:\n    stop()"),
        ("python", "import os\n# In your class:\n    def run(self):\n        await stop()"),
        ("python", "try:\n    run()"),
        ("python", "import os\n@app.route('/')"),
        ("python", "run(job: Job, *, wait: int = 3)"),
        ("python", "job = run(\n    retries=3,\n    ...\n)"),
        ("python", "key = <your key>\ntoken = # yours"),
        ("python", "Job(day=2020-01-01, owner=<User: 3>)"),
        ("python", "def render(\n    text: str,\n    *,\n    # ... more options"),
        ("python", 'client = Client(\n    host="a",\n    [port=80],\n)'),
        ("python", "print(settings.dump())\nversion=1.2.3"),
        ("python", 'import os\ntext = """The start of'),
        ("python", "x = " + "a." * 9000),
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
        ("python", "import os\nif os.name\n    run()", "Python: Expected `:`, found newline", 2),
        ("python", '"""a\nb"""\na = run(1\nb = 2', "Python: '(' was never closed", 3),
        ("python", "run(\n  a=1\n  b=2)", "Python: Expected `,`, found identifier", 2),
        ("json", '{\n  "a": 1,\n}', "JSON: Illegal trailing comma", 2),
        ("json", '{\n  "a": True\n}', "JSON: Expecting value", 2),
        ("js", "/* a\n */\nrun([1);", "')' closes '['", 3),
    ],
)
def test_an_error_has_one_message_and_line(language, code, message, line):
    error = syntax_error(Block(language, code))
    assert (error.message, error.line) == (message, line)


def test_ty_runs_once_and_only_for_blocks_that_do_not_parse(monkeypatch):
    import ty

    program, runs = ty.find_ty_bin(), []
    monkeypatch.setattr(ty, "find_ty_bin", lambda: runs.append(1) or program)
    assert syntax_error(Block("python", "run(1)")) is None
    assert not runs
    blocks = [Block("python", "run(1,, 2)"), Block("pycon", ">>> a = 1\n>>> b = = 2")]
    check = SyntaxCheck(blocks)
    assert [check.error_in(block).line for block in blocks] == [1, 2]
    assert len(runs) == 1


@pytest.mark.parametrize("program", ["no-such-program", "false"])
def test_a_ty_that_cannot_run_is_no_pass(program, monkeypatch):
    monkeypatch.setattr("ty.find_ty_bin", lambda: shutil.which(program) or program)
    with pytest.raises(CheckerError, match=r"ty (cannot be started|failed)"):
        syntax_error(Block("python", "run(1,, 2)"))
