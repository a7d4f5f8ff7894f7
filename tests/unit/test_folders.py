import io
import json
import shutil
import zipfile

import pytest

from c7score import limits
from c7score.errors import InputError, LimitError
from c7score.sources.files import read_bytes, read_file
from c7score.sources.folders import pack
from tests.formats import current, snippet

PAGE = "# Title\n\nText.\n\n```py\ngo()\n```\n"


@pytest.fixture
def repo(tmp_path):
    def write(files):
        root = tmp_path / "repo"
        (root / ".git").mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return root

    return write


def sources(path):
    return sorted({each.source for each in read_file(path).entries})


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return read_bytes(packed.getvalue(), name="docs", path="docs.zip")


def test_changelogs_archives_translations_and_ignored_files_are_skipped(repo):
    kept = ["a.md", "en/a.md", "go/a.md", "history.md", "sub/keep.tmp.md"]
    skipped = ["CHANGELOG.md", "LICENSE.md", "a.fr.md", "fr/a.md", "i18n/de/a.md", "archive/a.md"]
    skipped += ["node_modules/a.md", "built/a.md", "sub/x.tmp.md", "requirements.txt"]
    ignores = {".gitignore": "built/\n*.tmp.md\n", "sub/.gitignore": "!keep.tmp.md\n"}
    root = repo(dict.fromkeys(kept + skipped, PAGE) | ignores)
    assert sources(root) == kept
    assert sources(root / "built") == sources(root / "archive") == ["a.md"]


def test_context7_json_chooses_the_files_from_above_the_folder_too(repo):
    config = {"folders": ["docs"], "excludeFolders": ["drafts"], "excludeFiles": ["todo.md"]}
    names = ["README.md", "src/a.md", "docs/legacy/a.md", "docs/drafts/a.md", "docs/todo.md"]
    root = repo(dict.fromkeys(names, PAGE) | {"context7.json": json.dumps(config)})
    assert sources(root) == ["README.md", "docs/legacy/a.md"]
    assert sources(root / "docs") == ["legacy/a.md"]


def test_includes_are_followed_and_a_packed_folder_reads_the_same(repo):
    root = repo(
        {
            "src/a.py": "x = 1\n# --8<-- [start:go]\ndef go():\n    pass\n# --8<-- [end:go]\n",
            "src/unused.py": "",
            "NOTE.md": "A note.\n",
            "docs/a.md": '# A\n\n--8<-- "NOTE.md"\n\n```py\n--8<-- "src/a.py:go"\n```\n',
            "docs/b.rst": "B\n=\n\nB\n==\n\n.. literalinclude:: ../src/a.py\n   :pyobject: go\n",
        }
    )
    library = read_file(root / "docs")
    assert [each.code for each in library.snippets] == ["def go():\n    pass"] * 2
    assert (library.snippets[0].description, library.warnings) == ("A note.", ())
    packed = pack(root / "docs")
    assert "src/unused.py" not in zipfile.ZipFile(io.BytesIO(packed)).namelist()
    again = read_bytes(packed, name="docs", path="docs.zip").entries
    assert [(e.content_hash, e.source) for e in again] == [
        (e.content_hash, e.source) for e in library.entries
    ]


def test_nothing_outside_the_repository_is_read(repo, tmp_path):
    outside = tmp_path / "outside.md"
    outside.write_text("# Private\n\nprivate\n")
    targets = ["../outside.md", str(outside), "link.md", "up/outside.md", ".git/config", "a.md"]
    page = PAGE + "".join(f'\n--8<-- "{target}"\n' for target in targets)
    root = repo({"a.md": page, ".git/config": "private"})
    (root / "link.md").symlink_to(outside)
    (root / "up").symlink_to(tmp_path)
    library = read_file(root)
    assert not any("private" in each.text for each in library.entries)
    assert sum("was not followed" in each for each in library.warnings) == len(targets)


def test_includes_that_multiply_are_stopped(repo):
    files = {f"{n}.inc": f'--8<-- "{n + 1}.inc"\n' * 10 for n in range(9)}
    library = read_file(repo(files | {"9.inc": "Text.", "a.md": PAGE + '--8<-- "0.inc"\n'}))
    assert any("repeat far more" in each for each in library.warnings)


def test_an_unreadable_file_is_a_warning_and_a_dump_is_still_a_dump(repo):
    files = {"a.md": PAGE, "b.md": "\0" * 50, "c.ipynb": "{", "d.txt": current([snippet()])}
    library = read_file(repo(files))
    assert [each.format for each in library.entries] == ["docs", "headings"]
    assert ["was skipped" in each for each in library.warnings] == [True, True]


def test_a_folder_reads_the_same_wherever_it_lies(examples, tmp_path):
    moved = shutil.copytree(examples / "tidewatch-docs", tmp_path / "archive" / "old")
    here, there = read_file(examples / "tidewatch-docs").entries, read_file(moved).entries
    assert [(e.content_hash, e.source) for e in here] == [(e.content_hash, e.source) for e in there]
    assert there[0].path == (moved / "alerts.md").as_posix()


def test_a_zip_gives_member_paths_and_obeys_its_gitignore():
    files = {"top/a.md": PAGE, "top/b.md": PAGE, "top/.gitignore": "b.md", "../c.md": PAGE}
    library = zipped(files)
    assert [each.path for each in library.entries] == ["top/a.md"]
    assert "lies outside" in library.warnings[0]


def test_a_zip_is_refused_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SOURCE_BYTES", 5000)
    with pytest.raises(LimitError, match="unpacked"):
        zipped({"a.md": "a" * 5001})


def test_a_folder_without_pages_says_what_was_expected(repo):
    with pytest.raises(InputError, match="holds no documentation"):
        read_file(repo({"a.py": "go()"}))
