"""`c7score check` on Python docs: how many seeded renames it finds, and how fast it is."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

from ty import find_ty_bin

from c7score.languages.checking import check_language
from c7score.languages.examples import examples_of
from c7score.languages.model import Package
from c7score.sources.files import read_file
from tests.benchmarks.timing import Figure, check_speed, timed, typical
from tests.datasets import REAL

RELEASES = {
    "flask": ("3.1.3", ("flask",)),
    "attrs": ("26.1.0", ("attrs", "attr")),
    "marshmallow": ("3.23.0", ("marshmallow",)),
}
RULES = {
    "import": "unknown-import",
    "attribute": "unknown-attribute",
    "keyword": "unknown-argument",
}
ROUNDS = 3
_PYTHON = {"python", "py", "pycon", "doctest", "", "text", "default"}


def measure(folder):
    if not (REAL / "docsets").is_dir():
        print("check_python needs ../shared/docsets, which is absent.")
        return
    site = install_releases(folder / "site-packages")
    yield from _recall(site)
    yield from _speed(folder, site)


def install_releases(site):
    uv = shutil.which("uv")
    installer = [uv, "pip"] if uv else [sys.executable, "-m", "pip"]
    options = ["--python", sys.executable] if uv else ["--disable-pip-version-check"]
    pins = [f"{name}=={version}" for name, (version, _) in RELEASES.items()]
    subprocess.run(
        [*installer, "install", *options, "-q", "--only-binary", ":all:", "--target", site, *pins],
        env=os.environ | {"UV_PYTHON_DOWNLOADS": "never"},
        check=True,
    )
    return site


def _docs(name):
    return REAL / "docsets" / name / "docs"


def _recall(site):
    seeded, found, accepted = Counter(), Counter(), 0
    for name, (version, modules) in RELEASES.items():
        package = Package("python", name, version, site, modules, (site,))
        examples = examples_of(read_file(_docs(name)))
        # A block that is wrong on purpose is never reported, so it is not seeded either.
        uses = [
            use for use in _uses(site, modules, examples) if not examples[use[0]].wrong_on_purpose
        ]
        accepted += sum(use[1] not in RULES for use in uses)
        chance = random.Random(0)
        chance.shuffle(uses)
        for kind in RULES:
            left = [use for use in uses if use[1] == kind]
            for _ in range(ROUNDS):
                # One to a block, or for imports one to a page, lest one rename hide another.
                apart = {examples[use[0]].page if kind == "import" else use[0]: use for use in left}
                left = [use for use in left if use not in apart.values()]
                hits = _renames_found(examples, apart.values(), package, chance)
                seeded.update({kind: len(apart), name: len(apart)})
                found.update({kind: hits, name: hits})
    for part in (*RULES, *RELEASES):
        print(f"  {part}: {found[part]} of {seeded[part]} seeded renames found")
    print(f"  not seeded: {accepted} keywords of functions that accept any name")
    total = sum(seeded[kind] for kind in RULES)
    share = 100 * sum(found[kind] for kind in RULES) / total
    yield Figure(f"Python: {total} seeded renames, found on their line", share, "%", 90, True)


def _uses(site, modules, examples):
    blocks = [(each.page, each.code if each.tag in _PYTHON else "") for each in examples]
    finder = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("python_names.py")],
        input=json.dumps({"modules": modules, "blocks": blocks}),
        env={"PYTHONPATH": str(site)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(finder.stdout)


def _renames_found(examples, uses, package, chance):
    """The new names are random letters, so no likeness to the old one helps."""
    changed, seeds = list(examples), []
    for number, kind, start, end in uses:
        code, name = examples[number].code, "".join(chance.choices(ascii_lowercase, k=9))
        changed[number] = _with_code(examples[number], code[:start] + name + code[end:])
        seeds.append((changed[number], code.count("\n", 0, start) + 1, RULES[kind], name))
    found = check_language("python", changed, [package]).violations if seeds else {}
    return sum(
        any(
            (v.line_in_block, v.rule) == (line, rule) and name in v.message
            for v in found.get(e, ())
        )
        for e, line, rule, name in seeds
    )


def _with_code(example, code):
    blocks = list(example.snippet.blocks)
    blocks[example.index] = replace(example.block, code=code)
    return replace(example, snippet=replace(example.snippet, blocks=tuple(blocks)))


def _speed(folder, site):
    command = _bare_checker(folder / "bare", site)
    bare = typical(lambda: timed(command, (1,), cwd=folder / "bare", env={}).cpu)
    yield from check_speed(folder, "Flask", _docs("flask"), "flask", bare, 20, PYTHONPATH=str(site))


def _bare_checker(folder, site):
    """The command that runs ty on each page's Python blocks, joined, less prompts and output."""
    folder.mkdir()
    pages = {}
    for example in examples_of(read_file(_docs("flask"))):
        if example.tag in ("python", "pycon"):
            typed = re.findall(r"^(?:>>>|\.\.\.) (.*)", example.code, re.MULTILINE)
            code = "\n".join(typed) if ">>> " in example.code else example.code
            pages.setdefault(example.page, []).append(code)
    for number, blocks in enumerate(pages.values()):
        (folder / f"page{number}.py").write_text("\n".join(blocks), "utf-8")
    return [find_ty_bin(), "check", "--output-format", "concise", "--extra-search-path", site]
