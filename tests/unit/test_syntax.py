import pytest

from c7score.judges.syntax import syntax_error
from c7score.snippets.model import Block


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "def run(job)\n    return job"),
        ("python", "items = [run(1], 2)"),
        ("python", "name = 'open\nrun(name)"),
        ("python", "a = run(1\nb = run(2)"),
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
        ("ruby", "((]"),
    ],
)
def test_fragments_and_signatures_are_not_errors(language, code):
    assert syntax_error(Block(language, code)) is None
