"""Each folder of the real cases gives the right value that its EXPECT.txt states."""

import re
import shlex
from pathlib import Path

import pytest

from c7score.sources.files import read_file
from tests.datasets import only_real

pytestmark = pytest.mark.usefixtures("embedded")


class Case:
    def __init__(self, cli):
        expect = Path("EXPECT.txt").read_text(encoding="utf-8")
        arguments = shlex.split(re.search(r"^Command .*?: c7score (.+)", expect, re.MULTILINE)[1])
        self.result = cli(*arguments).json
        self.snippets = read_file(Path(arguments[1])).snippets
        self.counts = self.result["counts"]
        self.sizes = self.counts["snippets"], self.counts["prose"]
        self.rules = [finding["rule"] for finding in self.result["findings"]]
        self.skipped = [each["path"] for each in self.result["skipped"]]

    def has(self, snippets):
        return self.counts["snippets"] == snippets

    def warns(self, *words):
        return any(all(word in each for word in words) for each in self.result["warnings"])

    def first_holds(self, path):
        return Path(path).read_text(encoding="utf-8").strip() in self.snippets[0].code

    def __repr__(self):
        return f"{self.counts}, {self.rules}, {self.skipped}, {self.result['warnings']}"


def has_anchored_code(case):
    text = Path("examples/fire.rs").read_text(encoding="utf-8")
    anchored = re.search(r"ANCHOR:.*?\n(.*?)\n[^\n]*ANCHOR_END", text, re.DOTALL)[1]
    return case.snippets[0].code.split() == anchored.split()


RIGHT = {
    "agent-notice": lambda c: "prompt-injection" in c.rules,
    "annotations-as-code": lambda c: c.counts["blocks"] == 1 and "list-as-code" not in c.rules,
    "ansi-heading": lambda c: c.has(2),
    "asciidoc-in-folder": lambda c: c.has(3),
    "asciidoc-one-file": lambda c: c.has(2),
    "echo-in-a-string": lambda c: c.result["questions"][0]["score"] < 30,
    "false-secret": lambda c: c.has(1) and "secret" not in c.rules,
    "false-syntax-json-diff": lambda c: c.has(1) and "invalid-syntax" not in c.rules,
    "false-syntax-json-placeholder": lambda c: c.has(1) and "invalid-syntax" not in c.rules,
    "false-syntax-kwargs": lambda c: c.has(1) and "invalid-syntax" not in c.rules,
    "fastapi-include": lambda c: c.has(2) and c.first_holds("docs_src/fire.py"),
    "hidden-folder-named": lambda c: c.has(2),
    "html-pre": lambda c: c.sizes == (2, 0),
    "hugo-highlight": lambda c: (
        c.sizes == (2, 0)
        and c.snippets[0].title == "Fire the kiln"
        and [block.language for block in c.snippets[0].blocks] == ["python"]
    ),
    "mdbook-include": lambda c: has_anchored_code(c) and c.warns("examples/gone.rs"),
    "mdx-closing-fence": lambda c: c.has(2) and "truncated" not in c.rules,
    "mdx-code-component": lambda c: c.has(3),
    "mdx-partial": lambda c: (
        c.sizes == (2, 0) and c.snippets[0].title == "Fire the kiln" and not c.rules
    ),
    "raw-loader": lambda c: c.has(2) and c.first_holds("docs/fire.py"),
    "silent-exclude": lambda c: (
        c.has(1) and "plugins" in c.skipped and c.warns('"plugins"', "docs/plugins/glaze.md")
    ),
    "silent-folder-skips": lambda c: c.has(4) and c.skipped == ["archive"],
    "syntax-only-sampled": lambda c: c.rules.count("invalid-syntax") == 15,
    "tag-swallows-page": lambda c: (
        {"a.mdx", "b.mdx"} <= {each.path for each in c.snippets} and c.warns("c.md:", "comment")
    ),
    "translations-beside-root": lambda c: c.has(1) and c.skipped == ["es", "fr", "zh"],
    "vitepress-include": lambda c: c.has(3),
}


@only_real("cases")
def test_every_real_case_gives_its_right_value(cases, cli, monkeypatch):
    assert sorted(each.name for each in cases.iterdir() if each.is_dir()) == sorted(RIGHT)
    wrong = {}
    for name, is_right in RIGHT.items():
        monkeypatch.chdir(cases / name)
        case = Case(cli)
        if not is_right(case):
            wrong[name] = case
    assert not wrong, "\n".join(f"{name}: {case}" for name, case in wrong.items())
