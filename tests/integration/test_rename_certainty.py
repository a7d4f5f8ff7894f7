"""What counts as a rename, whose a name is, and what `--fix` must leave alone."""

from pathlib import Path

import pytest

from c7score.changes.change import CodeChange
from tests import kiln
from tests.integration.test_renames import CODE, MODULE, block, change, found, page

__all__ = ["change"]

FLAG = 'parser.add_argument(\n    "--dry-run",\n    help="Do nothing.",\n)\n'
TORCH = {"src/kiln/torch.py": "class Torch:\n    fire = glaze = 1\n"}


def compare(tmp_path, old, new, file="a.py"):
    for folder, text in (("old", old), ("new", new)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / file).write_text(text)
    return CodeChange(tmp_path / "new", tmp_path / "old", [file], [file], [])


def replaced(text, words):
    for old, new in words.items():
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def start(x):\n    x.on = 1\n    x.tell(x.a, x.b)\n", {"start": "stop", "1": "0"}),
        ("def save(x):\n    return json.dumps(x)\n", {"save": "load", "dumps": "loads"}),
        ("def log(x):\n    return x.read()\n", {"log": "log_size", "read()": "size"}),
        ("class GlazeError(Exception):\n    pass\n", {"GlazeError": "DoorError"}),
        ("RETRIES = 3\n", {"RETRIES": "TIMEOUT"}),
        ("def f(loud):\n    if loud:\n        print(1)\n", {"loud": "strict", "print": "exit"}),
        (FLAG, {"--dry-run": "--color", "Do nothing": "Use colours"}),
    ],
)
def test_something_else_in_the_same_place_is_no_rename(tmp_path, code, words):
    name = next(iter(words))
    result = compare(tmp_path, code, replaced(code, words))
    assert (name in result.removed, result.new_name(name)) == (True, "")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def a(x):\n    x.go()\ndef b(x):\n    a(x)\n", {" a(": " c(", " b(": " d("}),
        ("class A:\n    def b(self):\n        go()\n", {" A:": " C:", " b(": " d("}),
        ("class Aa(Exception):\n    pass\ndef f():\n    raise Aa(1)\n", {"Aa": "Bb"}),
        ("def aa(bb):\n    return go(bb)\n", {"aa": "cc", "bb": "dd"}),
        ("def aa(x): return x.go()\n", {"aa": "cc"}),
        ("TOP = 3\ndef f(x):\n    return x > TOP\n", {"TOP": "PEAK"}),
        (FLAG, {"--dry-run": "--pretend"}),
    ],
)
def test_renames_that_the_code_bears_out(tmp_path, code, words):
    result = compare(tmp_path, code, replaced(code, words))
    expected = {old.strip(" (:"): new.strip(" (:") for old, new in words.items()}
    assert {name: result.new_name(name) for name in expected} == expected


def test_what_a_module_never_exported_has_not_left_the_library(tmp_path):
    old = "function toArray() {}\nfunction toList() {}\nexport { toList }\nexport const toSet = 1\n"
    assert set(compare(tmp_path, old, "", "a.ts").removed) == {"toList", "toSet"}


def test_a_member_that_left_its_class_is_stale_though_another_class_has_one(cli, change):
    text = page("To fire it, call `Kiln.fire` or `Kiln#fire`, like `Torch.fire`.")
    change(text, "def fire", "def bake", TORCH)
    assert cli("check", "docs", "--no-package", "--fix").status == 0
    expected = replaced(text, {"Kiln.fire": "Kiln.bake", "#fire": "#bake"})
    assert Path("docs/page.md").read_text() == expected


@pytest.mark.parametrize(("base", "count"), [("Torch", 0), ("Base", 0), ("Pot", 1)])
def test_a_member_is_not_stale_if_a_base_class_could_supply_it(cli, change, base, count):
    files = TORCH | {"src/kiln/pots.py": "class Pot:\n    size = 1\n"}
    new = f"class Kiln({base}):\n    def bake"
    change(page("Call `Kiln.fire`."), "class Kiln:\n    def fire", new, files)
    assert len(found(cli, "--no-package")) == count


def test_a_renamed_module_is_fixed_after_its_package(cli, change):
    code = block("from kiln.shelves import stack\nshelves = stack()", "python")
    text = page(f"`kiln.shelves` fills shelves.\n\n{code}")
    change(text, "glaze", "glaze", {"src/kiln/shelves.py": "def stack(): ...\n"})
    Path("src/kiln/shelves.py").rename("src/kiln/racks.py")
    assert cli("check", "docs", "--fix").status == 0
    assert Path("docs/page.md").read_text() == text.replace("kiln.shelves", "kiln.racks")


@pytest.mark.parametrize("files", [None, TORCH])
def test_an_ordinary_word_is_kept_in_strings_comments_and_keywords(cli, change, files):
    code = 'from kiln import glaze\nglaze("a glaze")  # glaze it\ndict(glaze=1)'
    change(text := page(block(code, "python")), "glaze", "coat", files)
    assert cli("check", "docs", "--fix").status == 0
    assert Path("docs/page.md").read_text() == text.replace("glaze", "coat", 2)


def test_a_link_follows_its_renamed_heading(cli, change):
    text = page("See [this](#cool_downminutes).\n\n## cool_down(minutes)\n\nIt waits.")
    change(text, "cool_down", "chill")
    assert cli("check", "docs", "--fix").status == 0
    assert Path("docs/page.md").read_text() == text.replace("cool_down", "chill")


def test_a_read_only_file_is_left_and_the_others_are_fixed(cli, change):
    text = page("Call `cool_down`.")
    change({"a.md": text, "b.md": page("Use `cool_down`.")}, "cool_down", "chill")
    Path("docs/a.md").chmod(0o444)
    outcome = cli("check", "docs", "--fix")
    assert (outcome.status, Path("docs/a.md").read_text()) == (1, text)
    assert "chill" in Path("docs/b.md").read_text()
    assert "by hand: the file is read-only" in outcome.err
    assert "--fix" not in outcome.out


def test_a_name_does_not_excuse_itself(cli, change):
    files = {CODE: MODULE.replace("cool_down", "rename_pot")}
    change(
        page("`rename_pot` returns the previous name, if the pot has no lid."),
        "rename_pot",
        "label",
        files,
    )
    assert found(cli) == [("removed-name", "label")]


def test_the_docs_of_another_release_keep_their_names(cli, change):
    text = page(f"Call `cool_down`.\n\n{block('from kiln import glaze', 'python')}")
    change({}, "cool_down", "chill", {"docs/versions/0.14.0/use.md": text})
    kiln.edit(CODE, "glaze", "coat")
    assert found(cli) == []


def test_the_diff_names_the_file_behind_a_link(cli, change):
    change({}, "cool_down", "chill", {"real.md": page("Call `cool_down`.")})
    Path("docs/link.md").symlink_to("../real.md")
    assert cli("check", "docs", "--diff").out.startswith("--- a/real.md\n")


def test_an_example_that_already_has_the_new_name_is_left(cli, change):
    code = "from kiln import glaze\ncoat = glaze(1)\nglaze(2)"
    change(text := page(block(code, "python")), "glaze", "coat")
    outcome = cli("check", "docs", "--fix")
    assert (outcome.status, Path("docs/page.md").read_text()) == (1, text)
    assert "rename `glaze` by hand" in outcome.err
