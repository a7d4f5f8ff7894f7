"""The compiler's parse errors are reported where they show a slip, once for each block."""

import pytest

from c7score import check_examples
from tests.unit.languages.test_javascript import package

SLIPS = {
    "f({\n  a: 1\n  b: 2\n  c: 3\n})": (3, "a comma is missing before this line"),
    "f({\n  a: 1;\n})": (2, "expected ',', found ';'"),
    "import { a } 'kiln'\na()": (1, "expected 'from', found ''kiln''"),
    "import a from 'kiln\na()": (1, "unterminated string literal"),
    "f([1, 2)\ng()": (1, "')' closes '['"),
    "f('a)\ng()": (1, "unterminated string literal"),
    "f(1, 'a\");": (1, "unterminated string literal"),
    "f(g(1)));\nh()": (1, "')' closes nothing"),
    "import { a } from 'kiln'\na({ b = 1 })": (2, "expected ':', found '='"),
    "a.b = async (c: C) {\n  f(c)\n}": (1, "expected '=>', found '{'"),
    "const a = <b>c</i>": (1, "expected corresponding JSX closing tag for 'b'"),
    "f(1,, 2)": (1, "a comma is doubled"),
    "f().then((x) => {\n  g(x)\n}": (1, "'(' is never closed"),
    "import { a } form 'kiln'": (1, "expected 'from', found 'form'"),
    "import a form 'kiln'": (1, "expected 'from', found 'form'"),
}
FRAGMENTS = [
    "f({\n  a: 1,\n  ...\n  b: 2\n})",
    "f(a, ...\n  b)",
    "a: 1,\nb() {}",
    "private a = 1\nb() {}",
    "const result = useThing(\n  selector: Selector\n)",
    "function compose(Exchange[]): Exchange",
    "<A />\n<B />",
    "[ Post { id: 1 }, Post { id: 2 } ]",
    "function f(a: ?string) {}",
    "f({\n  a: 1 // [!code --]\n  a: 2 // [!code ++]\n})",
    "const a = {{ value }}",
    "f({\n  a: 1,",
    "f({\n  ...more settings\n})",
    "f(String name)",
    "f({\n  a: string\n  b: number\n})",
    "f()\n> [ 1 2 ]",
    "  g(1))",
    "It isn't code",
    "f({ a = 1 })",
]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("syntax")
    kiln = package(
        folder,
        "kiln",
        {"package.json": {}, "index.js": "", "index.d.ts": "export declare const a: any"},
    )
    (folder / "docs").mkdir()
    codes = [*SLIPS, *FRAGMENTS]
    for number, code in enumerate(codes):
        (folder / "docs" / f"{number}.md").write_text(f"```js\n{code}\n```\n")
    findings = check_examples(folder / "docs", package=kiln.root).findings
    return {
        code: [(e.line - 1, e.message, e.level) for e in findings if e.path.endswith(f"/{n}.md")]
        for n, code in enumerate(codes)
    }


@pytest.mark.parametrize("code", SLIPS)
def test_a_slip_is_one_warning(found, code):
    assert found[code] == [(*SLIPS[code], "warning")]


@pytest.mark.parametrize("code", FRAGMENTS)
def test_a_fragment_is_spared(found, code):
    assert found[code] == []
