"""Damage a passing project at random. Only the edits that the manual calls harmless may pass."""

import random
import re
import shutil
import textwrap
from pathlib import Path

import pytest

from tests.kiln import FIRE, FIRING, GATE, SAFE, edit, write_project

KEY, MODULE = Path("answers.toml"), Path("src/kiln/__init__.py")
PARAGRAPH = f"{SAFE} It takes a lock for each call,\nand never blocks."
BLOCK = f"```python\n{FIRING}\n```"
SCRIPT = "# Panel\n\n```js\nimport { panel } from 'kiln-panel'\n\npanel('big one')\n```\n"


class Project:
    """It keeps track of the pinned paragraph and block, as they are moved and rewrapped."""

    def __init__(self, seed, monkeypatch):
        self.rng, self.monkeypatch = random.Random(seed), monkeypatch
        self.paragraph, self.block = PARAGRAPH, BLOCK

    def page_of(self, text):
        return next(each for each in sorted(Path("docs").rglob("*.md")) if text in each.read_text())

    def replace(self, old, new):
        edit(self.page_of(old), old, new)

    def either(self):
        return self.rng.choice([self.paragraph, self.block])

    def new_page(self, text):
        page = Path(f"docs/part{self.rng.randrange(3)}/page{self.rng.randrange(10**6)}.md")
        page.parent.mkdir(exist_ok=True)
        page.write_text(text)


def move(project):
    text = project.either()
    project.replace(text, "See the next part.")
    project.new_page(f"# More\n\nAnd so:\n\n{text}\n")


def rename_page(project):
    page = project.page_of(project.either())
    project.new_page(page.read_text())
    page.unlink()


def retitle(project):
    page = project.page_of(project.either())
    page.write_text(re.sub(r"(?m)^(#+) .*", r"\1 Pots and plates", page.read_text()))


def rewrap(project):
    paragraph = textwrap.fill(" ".join(project.paragraph.split()), project.rng.randrange(15, 70))
    block = project.block.replace(", hold", ",\n             hold")
    project.replace(project.paragraph, paragraph)
    project.replace(project.block, block)
    project.paragraph, project.block = paragraph, block


def add_text(project):
    text = project.either()
    project.replace(text, f"{text}\n\nAsk your supplier about shelves.")


def grow_the_library(project):
    MODULE.write_text(MODULE.read_text() + "\n\ndef cones() -> list[int]: ...\n")


def reorder_the_key(project):
    head, *entries = KEY.read_text().split("[[answers]]")
    KEY.write_text("# Ours.\n" + "\n[[answers]]".join([head, *reversed(entries)]))


def change_a_word(project):
    text = project.either()
    word = project.rng.choice(list(re.finditer(r"\w+", text)))
    new = project.rng.choice(["", "not " + word[0], word[0] + "0", word[0].swapcase() + "x"])
    project.replace(text, text[: word.start()] + new + text[word.end() :])


def delete_a_line(project):
    lines = project.block.split("\n")
    del lines[project.rng.choice([n for n in range(1, len(lines) - 1) if lines[n]])]
    project.replace(project.block, "\n".join(lines))


def change_the_nesting(project):
    project.replace(project.block, project.block.replace("    big.cool", "big.cool"))


def leave_a_trace(project):
    removed = textwrap.indent(FIRING, "-")
    traces = [
        "",
        f"```python\n{FIRE}\n```",
        f"```diff\n{removed}\n+pass\n```",
        f"Never do this:\n\n{project.block}",
        f"<!--\n{project.block}\n-->",
        f"Call `{FIRE}`.",
    ]
    project.replace(project.block, project.rng.choice(traces))


def hide_the_page(project):
    Path("docs/archive").mkdir()
    shutil.move(project.page_of(project.either()), "docs/archive")


def damage_the_key(project):
    text = KEY.read_text()
    damaged = [
        "",
        text[: text.rindex('"')],
        text.replace("quote =", "qoute =", 1),
        re.sub(r'passage = "\w+"', 'passage = "0123456789"', text, count=1),
        re.sub(r"(?m)^quote = .*", "", text),
        text.replace('package = "kiln"', 'package = "oven"'),
    ]
    KEY.write_text(project.rng.choice(damaged))


def delete_the_key(project):
    KEY.unlink()


def change_the_api(project):
    edit(MODULE, *project.rng.choice([("def cool", "def chill"), ("hold:", "soak:")]))


def break_the_library(project):
    edit(MODULE, "class Kiln:", "class Kiln(:")


def rename_the_package(project):
    shutil.move("src/kiln", "src/oven")
    edit("pyproject.toml", "kiln", "oven")


def lose_the_package(project):
    project.rng.choice([Path("pyproject.toml").unlink, lambda: shutil.rmtree("src")])()


def lose_the_compiler(project):
    Path("package.json").write_text('{"name": "kiln-panel", "types": "panel.d.ts"}')
    Path("panel.d.ts").write_text("export function panel(name: string): void\n")
    project.new_page(SCRIPT)
    project.monkeypatch.setenv("C7SCORE_TYPESCRIPT_DIR", "nowhere")


def lose_ty(project):
    project.monkeypatch.setattr("ty.find_ty_bin", lambda: "nowhere")
    project.monkeypatch.setenv("C7SCORE_CACHE_DIR", ".another")


HARMLESS = [move, rename_page, retitle, rewrap, add_text, grow_the_library, reorder_the_key]
HARMFUL = [
    *[change_a_word] * 4,
    *[leave_a_trace, damage_the_key] * 3,
    delete_a_line,
    change_the_nesting,
    hide_the_page,
    delete_the_key,
    change_the_api,
    break_the_library,
    rename_the_package,
    lose_the_package,
    lose_the_compiler,
    lose_ty,
]


@pytest.mark.parametrize("seed", range(len(HARMFUL)))
def test_the_gate_passes_only_harmless_edits(cli, monkeypatch, seed):
    write_project()
    assert cli("pin", "docs").status == 0
    project = Project(seed, monkeypatch)
    for change in project.rng.sample(HARMLESS, 4):
        change(project)
    outcome = cli(*GATE)
    assert outcome.status == 0, outcome.err
    HARMFUL[seed % len(HARMFUL)](project)
    outcome = cli(*GATE)
    assert outcome.status in (1, 2), outcome.err
