"""Each data set comes twice: our own files, and the real ones in ../shared. See data/README.md."""

import json
import os
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from c7score.sources.files import read_file
from tests import formats

ROOT = Path(__file__).parent.parent
OWN = ROOT / "tests" / "data"
REAL = ROOT.parent / "shared"
_SITES = {"larkspur": "https://larkspur.example", "node-recipes": "https://recipes.example"}


def real_run(name):
    return pytest.param("real", marks=pytest.mark.real_data(name))


def only_real(name):
    """Decorate a test of a fact about the real files, such as a published figure."""
    return pytest.mark.parametrize(name, [real_run(name)], indirect=True)


def is_left_out(test):
    """Outside CI, a run on real files is dropped where they are absent."""
    if os.environ.get("CI", "").lower() in ("true", "1"):
        return False
    return any(not (REAL / mark.args[0]).is_dir() for mark in test.iter_markers("real_data"))


def real_folder(name):
    if not (REAL / name).is_dir():
        pytest.fail(f"CI needs the real files, and ../shared/{name} is absent", pytrace=False)
    return REAL / name


def own_snippets(library):
    """A Markdown guide's sections, as Context7 would serve them."""
    sections = read_file(OWN / "corpus" / f"markdown-{library}.md").snippets
    return [replace(each, source=f"{_SITES[library]}/guide#{each.line}") for each in sections]


def write_own_data(folder):
    """Copy our data sets, and add the files that are made from others."""
    shutil.copytree(OWN, folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "examples/tidewatch.txt", folder / "corpus/tides.txt")
    shutil.copytree(ROOT / "examples/tidewatch-docs", folder / "docsets/tidewatch/docs")
    expected = json.loads((OWN / "corpus/expected.json").read_text())
    for library in _SITES:
        snippets = own_snippets(library)
        for write in formats.WRITERS:
            text = write(snippets)
            name = f"{write.__name__}-{library}.{'json' if text[0] in '[{' else 'txt'}"
            (folder / "corpus" / name).write_text(text, encoding="utf-8")
            expected[name] = expected[f"markdown-{library}.md"]
    (folder / "corpus/expected.json").write_text(json.dumps(expected))
    return folder


@dataclass(frozen=True)
class Documented:
    """A library in a corpus. Each question maps to a pattern that its answers match, or to ""."""

    name: str
    path: Path
    questions: dict


def libraries_in(corpus):
    """One library for each part that a test needs, whichever corpus it is given."""
    asked = json.loads((OWN / "questions.json").read_text())
    node = asked["legacy-nodejs.txt"]
    if corpus.parent == REAL:
        parts = {
            "python": ("FastMCP", "legacy-fastmcp.txt", asked["legacy-fastmcp.txt"]),
            "javascript": ("Node.js", "legacy-nodejs.txt", node),
            "other": ("React", "legacy-react.txt", {}),
        }
    else:
        larkspur = json.loads((OWN / "larkspur-questions.json").read_text())
        parts = {
            "python": ("Larkspur", "legacy-larkspur.txt", larkspur),
            "javascript": ("Node.js", "legacy-node-recipes.txt", node),
            "other": ("Tidewatch", "tides.txt", {}),
        }
    return {
        part: Documented(name, corpus / file, questions)
        for part, (name, file, questions) in parts.items()
    }
