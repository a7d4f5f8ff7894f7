"""`check` on Zustand's and Pino's docs: its speed, and how many seeded renames it finds.

The names to rename are found in the pages' text, from the lists below, with no help from the
checker. Every JavaScript or TypeScript block counts, even one that does not parse or is spared.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter

from c7score.languages.javascript.download import find_compiler
from tests.benchmarks.timing import COMMAND, Figure, check_speed, timed, typical
from tests.conftest import ROOT

DOCSETS = ROOT.parent / "shared" / "docsets"
RELEASES = {"zustand": "5.0.15", "pino": "10.3.1"}
SEEDS = (1, 2)
ATTRIBUTES = {
    "zustand": "getState setState subscribe getInitialState persist rehydrate hasHydrated "
    "onHydrate onFinishHydration clearStorage getOptions setOptions devtools cleanup",
    "pino": "trace debug info warn error fatal child bindings flush isLevelEnabled levels "
    "levelVal destination transport multistream stdSerializers stdTimeFunctions symbols",
}
TAKE_OPTIONS = {
    "zustand": "persist devtools createJSONStorage setOptions",
    "pino": "pino require('pino') transport multistream",
}
BLOCK = re.compile(r"^ *```(?:[jt]sx?|javascript|typescript)\b.*\n((?s:.*?))^ *```", re.MULTILINE)
TEXT = re.compile(r"//.*|/\*(?s:.*?)\*/|'(?!pino'|zustand)[^'\n]*'|\"[^\"\n]*\"|`[^`]*`")


def imports(code, library):
    forms = (
        rf"import (?:type )?\{{([^}}]*)\}} from '{library}[/']",
        rf"\{{([^{{}}]*)\}} = require\('{library}[/']",
    )
    for found in (each for form in forms for each in re.finditer(form, code)):
        for name in re.finditer(r"(?:^|,)\s*(?:type )?(\w+)", found[1]):
            yield found.start(1) + name.end()


def attributes(code, library):
    names = "|".join(ATTRIBUTES[library].split())
    return (found.end() for found in re.finditer(rf"(?<!console)(?<!\.)\.(?:{names})\b", code))


def options(code, library):
    """The keys of an object that is written as an argument of one of the library's functions."""
    functions, opened = tuple(TAKE_OPTIONS[library].split()), []
    for found in re.finditer(r"[][(){}]|(?<=[{,])\s*\w+(?=:| ?\()", code):
        if found[0] in "([{":
            is_call = found[0] == "(" and code[: found.start()].endswith(functions)
            opened.append("call" if is_call else found[0])
        elif found[0] in ")]}":
            del opened[-1:]
        elif opened[-2:] == ["call", "{"]:
            yield found.end()


def seed(docs, library, sites, chance):
    """Rename one name in each block that has any. Yield each page, line and new name."""
    for page in sorted(docs.rglob("*.md")):
        text = page.read_text()
        for block in reversed(list(BLOCK.finditer(text))):
            code = TEXT.sub(lambda found: " " * len(found[0]), block[1])
            if ends := list(sites(code, library)):
                at = block.start(1) + chance.choice(ends)
                ending = chance.choice(["Now", "All", "Of", "2"])
                name = re.search(r"\w+$", text[at - 40 : at])[0] + ending
                text = text[:at] + ending + text[at:]
                yield page.relative_to(docs).as_posix(), text.count("\n", 0, at) + 1, name
        page.write_text(text)


def check(docs, package):
    arguments = [COMMAND, "check", docs, "--package", package, "--format", "json"]
    done = subprocess.run(arguments, cwd=package.parent, capture_output=True, check=False)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def recall(folder, library, package):
    seeded, found = Counter(), Counter()
    for number in SEEDS:
        for sites in (imports, attributes, options):
            docs = shutil.copytree(DOCSETS / library / "docs", folder / "docs")
            renames = list(seed(docs, library, sites, random.Random(number)))
            findings = check(docs, package)["findings"]
            shutil.rmtree(docs)
            for page, line, name in renames:
                hit = any(
                    each["path"].endswith(page) and each["line"] == line and name in each["message"]
                    for each in findings
                )
                seeded[sites.__name__] += 1
                found[sites.__name__] += hit
                if not hit and os.environ.get("SHOW_MISSES"):
                    print(f"  missed {page}:{line} {name}")
    print(f"{library}:", ", ".join(f"{found[kind]} of {n} {kind}" for kind, n in seeded.items()))
    return 100 * found.total() / seeded.total()


def bare_seconds(folder, library):
    """What the compiler takes with its defaults, on each block that parses, as a module."""
    folder.mkdir()
    pages = sorted((DOCSETS / library / "docs").rglob("*.md"))
    for number, code in enumerate(
        code for page in pages for code in BLOCK.findall(page.read_text())
    ):
        (folder / f"{number}.tsx").write_text(code)
    settings = {"noEmit": True, "jsx": "preserve", "moduleDetection": "force", "skipLibCheck": True}
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": settings}))

    command = [find_compiler(), "--noCheck"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    for name in set(re.findall(r"^(\d+\.tsx)\(", done.stdout, re.MULTILINE)):
        (folder / name).unlink()
    return typical(lambda: timed(command[:1], (1, 2), cwd=folder).cpu)


def install(folder):
    (folder / "package.json").write_text("{}")
    flags = ["--silent", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
    releases = [f"{name}@{version}" for name, version in RELEASES.items()]
    subprocess.run(["npm", "install", *flags, *releases], cwd=folder, check=True)
    return {name: folder / "node_modules" / name for name in RELEASES}


def measure(folder):
    if not DOCSETS.is_dir():
        print("check_javascript needs ../shared/docsets, which is absent.", file=sys.stderr)
        return
    packages = install(folder)
    for library, package in packages.items():
        share = recall(folder, library, package)
        yield Figure(f"Seeded renames found in {library}'s docs", share, "%", 80, at_least=True)

    docs, bare = DOCSETS / "zustand" / "docs", bare_seconds(folder / "bare", "zustand")
    yield from check_speed(folder, "Zustand", docs, packages["zustand"], bare, 10)
