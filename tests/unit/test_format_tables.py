"""A new input or report format needs one module, and one line in its table."""

import json
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

from c7score.cli.formats import RENDERERS, write_report
from c7score.errors import InputError
from c7score.readers import formats
from c7score.readers.parts import Heading, code
from c7score.results import QAResult, Usage
from c7score.sources.files import read_bytes, read_file
from c7score.sources.folders import pack
from c7score.sources.ids import locate

PAGE = "TOPIC Open a tide table\nRUN tide.open('bay')\nTOPIC Close it\nRUN tide.close()\n"


def read_toy(text, path, includes):
    for number, line in enumerate(text.splitlines(), 1):
        kind, _, rest = line.partition(" ")
        yield Heading(1, rest, number) if kind == "TOPIC" else code("python", rest, number)


TOY = formats.PageFormat("Toy", (".toy",), read_toy)


@pytest.fixture
def toy_format(monkeypatch):
    monkeypatch.setitem(sys.modules, "toy", sys.modules[__name__])
    monkeypatch.setattr(formats, "FORMATS", [*formats.FORMATS, "toy:TOY"])


@pytest.mark.usefixtures("toy_format")
def test_a_registered_format_is_read_from_a_file_a_folder_and_a_zip(tmp_path):
    (tmp_path / "guide.toy").write_text(PAGE)
    zipped = read_bytes(pack(tmp_path), name="docs", path="docs.zip")
    for library in (read_file(tmp_path / "guide.toy"), read_file(tmp_path), zipped):
        assert [(each.title, each.line, each.code) for each in library.snippets] == [
            ("Open a tide table", 1, "tide.open('bay')"),
            ("Close it", 3, "tide.close()"),
        ]


@pytest.mark.usefixtures("toy_format")
def test_a_registered_format_is_known_to_paths_and_messages(tmp_path):
    assert locate("/docs/guide.toy") == Path("/docs/guide.toy")
    with pytest.raises(InputError, match="notebooks or Toy"):
        read_file(tmp_path)


@pytest.mark.parametrize("suffix", [*sorted(formats.source_suffixes()), ".QMD", ".zip", ".html"])
def test_a_missing_document_is_not_taken_for_a_library_id(suffix):
    with pytest.raises(InputError, match="file not found"):
        read_file(locate(f"/docs/guide{suffix}"))


def test_a_library_id_may_look_like_a_file_name():
    assert locate("/vercel/next.js") == "/vercel/next.js"


def test_every_renderer_in_the_table_exists():
    for renderers in RENDERERS.values():
        assert all(callable(resolve_name(f"c7score.{each}")) for each in renderers.values())


def test_json_escapes_controls_and_keeps_their_values(tmp_path):
    answer = QAResult(score=1, explanation="é\u202e", judge="j", model="m", usage=Usage())
    write_report("qa", "json", answer, tmp_path / "answer.json")
    text = (tmp_path / "answer.json").read_text(encoding="utf-8")
    assert ("\u202e" in text, json.loads(text)["explanation"]) == (False, answer.explanation)
