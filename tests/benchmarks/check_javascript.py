"""`check` on Zustand's docs, beside the TypeScript compiler alone."""

import json
import re
import subprocess
import sys

from c7score.languages.javascript.download import find_compiler
from tests.benchmarks.timing import check_speed, timed, typical
from tests.conftest import ROOT

DOCSETS = ROOT.parent / "shared" / "docsets"
ZUSTAND = "zustand@5.0.15"
BLOCK = re.compile(r"^ *```(?:[jt]sx?|javascript|typescript)\b.*\n((?s:.*?))^ *```", re.MULTILINE)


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
    subprocess.run(["npm", "install", *flags, ZUSTAND], cwd=folder, check=True)
    return folder / "node_modules" / "zustand"


def measure(folder):
    if not DOCSETS.is_dir():
        print("check_javascript needs ../shared/docsets, which is absent.", file=sys.stderr)
        return
    package = install(folder)
    docs, bare = DOCSETS / "zustand" / "docs", bare_seconds(folder / "bare", "zustand")
    yield from check_speed(folder, "Zustand", docs, package, bare, 10)
