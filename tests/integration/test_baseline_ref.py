"""`--baseline-ref` finds the old docs wherever they were, or says that it has not."""

import shutil
from pathlib import Path

import pytest

from c7score.cli.formats import RENDERERS
from tests.integration.test_gates import CSV, NEAREST, PAGES, git

pytestmark = pytest.mark.usefixtures("embedded")

LOCAL = ("-c", "protocol.file.allow=always")


def write(folder, pages=PAGES):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, text in pages.items():
        Path(folder, name).write_text(text)


def commit(folder="."):
    git("-C", folder, "add", "-A")
    git("-C", folder, "commit", "--allow-empty", "-m", "Change")


def move(old, new):
    Path(new).parent.mkdir(parents=True, exist_ok=True)
    Path(old).rename(new)


def add_submodule(path):
    write("../upstream")
    git("init", "../upstream")
    commit("../upstream")
    git(*LOCAL, "submodule", "add", Path("../upstream").resolve(), path)
    commit()


@pytest.fixture
def gate(cli, tmp_path, monkeypatch):
    Path("asked.txt").write_text(f"{CSV}\n{NEAREST}\n")
    write("project", {"README.md": "# Tides\n\nA client for tide tables. Ask us anything.\n"})
    monkeypatch.chdir("project")
    git("init")
    commit()

    def run(source="docs", revision="HEAD", *flags):
        asking = ("--questions", tmp_path / "asked.txt")
        return cli("score", source, *asking, "--baseline-ref", revision, *flags)

    return run


def assert_answer_lost(outcome):
    assert outcome.status == 1, outcome.err
    assert f'Gate failed: "{CSV}" fell' in outcome.err


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize(
    ("old", "new"), [("guide", "docs"), ("site/docs", "web/docs"), ("docs", "docs/en gb")]
)
def test_a_renamed_folder_is_followed(gate, old, new, committed):
    write(old)
    commit()
    git("tag", "base")
    move(old, "aside")
    move("aside", new)
    assert "Gate passed" in gate(new, "base", "--tolerance", "0").err
    Path(new, "export.md").unlink()
    move(f"{new}/stations.md", f"{new}/nearby.md")
    Path(new, "nearby.md").write_text(PAGES["stations.md"] + "\nIt asks the server once.\n" * 9)
    if committed:
        commit()
    assert_answer_lost(gate(new, "base"))


@pytest.mark.parametrize("held", [{".gitkeep": ""}, {"index.md": "# Docs\n\nSee the guide.\n"}])
def test_a_folder_that_is_moved_onto_a_placeholder_is_followed(gate, held):
    write("guide")
    write("docs", held)
    commit()
    shutil.rmtree("docs")
    move("guide", "docs")
    Path("docs/export.md").unlink()
    assert_answer_lost(gate())


def test_a_renamed_and_edited_file_is_followed(gate):
    write("old", {"all.md": "\n".join(PAGES.values())})
    commit()
    shutil.rmtree("old")
    write("new", {"manual.md": PAGES["stations.md"] + "\nThat is all.\n"})
    assert_answer_lost(gate("new/manual.md"))


def test_pages_that_stayed_behind_are_not_in_the_baseline(gate):
    write(".")
    commit()
    move("stations.md", "docs/stations.md")
    assert "Gate passed" in gate("docs", "HEAD", "--tolerance", "0").err


@pytest.mark.parametrize("absolute", [False, True])
def test_a_link_leads_where_it_led_then(gate, absolute):
    write("v1")
    Path("docs").symlink_to(Path("v1").resolve() if absolute else "v1")
    commit()
    write("v2", {"stations.md": PAGES["stations.md"]})
    Path("v1/export.md").unlink()
    assert_answer_lost(gate())
    Path("docs").unlink()
    Path("docs").symlink_to("v2")
    assert_answer_lost(gate())


def test_a_link_left_at_the_old_name_hides_nothing(gate):
    write("guide")
    commit()
    move("guide", "docs")
    Path("guide").symlink_to("docs")
    Path("docs/export.md").unlink()
    assert_answer_lost(gate())


def test_a_move_that_cannot_be_traced_exits_2(gate):
    write("guide")
    commit()
    shutil.rmtree("guide")
    write("docs", {"index.md": "# Welcome\n\nEvery word here is new.\n"})
    outcome = gate()
    assert (outcome.status, "guide/export.md is gone" in outcome.err) == (2, True)


def test_docs_that_git_ignores_exit_2(gate):
    Path(".gitignore").write_text("docs\n")
    write("docs")
    outcome = gate()
    assert (outcome.status, "git ignores it" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("submodule", "source"), [("docs", "docs"), ("docs/api", "docs"), ("docs", "docs/export.md")]
)
def test_a_submodule_is_read_at_the_commit_that_the_revision_records(gate, submodule, source):
    add_submodule(submodule)
    assert "Gate passed" in gate(source, "HEAD", "--tolerance", "0").err
    Path(submodule, "export.md").write_text(PAGES["misc.md"])
    commit(submodule)
    assert_answer_lost(gate(source))
    commit(submodule)
    commit()
    assert_answer_lost(gate(source, "HEAD~1"))


def test_a_renamed_submodule_is_followed(gate):
    add_submodule("guide")
    git("mv", "guide", "docs")
    Path("docs/export.md").unlink()
    assert_answer_lost(gate())


def test_a_removed_submodule_counts_in_the_baseline(gate):
    write("docs", {"misc.md": PAGES["misc.md"]})
    add_submodule("docs/api")
    git("rm", "docs/api")
    assert_answer_lost(gate())
    shutil.rmtree(".git/modules")
    outcome = gate()
    assert (outcome.status, "submodule docs/api" in outcome.err) == (2, True)


def test_inside_a_submodule_the_revision_is_its_own(gate, monkeypatch):
    add_submodule("docs")
    monkeypatch.chdir("docs")
    Path("export.md").unlink()
    commit()
    assert_answer_lost(gate(".", "HEAD~1"))


@pytest.mark.parametrize("held", [{}, {".gitkeep": ""}])
def test_every_report_says_that_nothing_was_compared(gate, held):
    write("docs", held)
    commit()
    write("docs")
    write("out", {})
    also = [f"--also={form}=out/report.{form}" for form in RENDERERS["score"]]
    outcome = gate("docs", "HEAD", *also, "--report-folder", "out")
    assert outcome.status == 0
    files = list(Path("out").glob("re*"))
    assert len(files) == len(RENDERERS["score"]) + 2
    for text in (outcome.out, outcome.err, *(file.read_text() for file in files)):
        assert "Nothing was compared: docs held no docs at HEAD." in text
        assert "gate passed" not in text.lower()
    assert gate("docs", "HEAD", "--fail-under", "100").status == 1


README = {"README.md": "# Guide\n\nRead these pages in order.\n\nStart with the stations.\n"}
CONTRIBUTING = {"contributing.md": "# Contributing\n\nOpen a pull request.\n\nAdd a test.\n"}
REWRITTEN = "Gauges\n======\n\nLook one up::\n\n    tides.gauge('harbour')\n"


def merge_and_lose_a_page(extra):
    write("guide", PAGES | extra)
    write("docs", CONTRIBUTING)
    commit()
    Path("guide/export.md").unlink()
    for name in ("stations.md", "misc.md"):
        move(f"guide/{name}", f"docs/{name}")


def test_a_merged_folder_is_followed_though_a_link_is_left(gate):
    merge_and_lose_a_page({})
    shutil.rmtree("guide")
    Path("guide").symlink_to("docs")
    assert_answer_lost(gate())


def test_a_merged_folder_is_followed_though_a_notice_is_left(gate):
    merge_and_lose_a_page(README)
    Path("guide/README.md").write_text("# Moved\n\nSee docs.\n")
    assert_answer_lost(gate())


def test_a_merged_folder_is_followed_though_its_pages_change_format(gate):
    merge_and_lose_a_page({})
    for name in ("stations", "misc"):
        Path(f"docs/{name}.md").unlink()
        Path(f"docs/{name}.rst").write_text(REWRITTEN)
    assert_answer_lost(gate())


def test_notes_that_a_release_gathers_into_the_docs_are_no_lost_pages(gate):
    notes = {
        "1.fix.md": "# Fix\n\nTides no longer run backwards.\n",
        "2.md": "# Doc\n\nMore.\n",
    }
    write("docs", PAGES)
    write("changelog.d", notes)
    commit()
    shutil.rmtree("changelog.d")
    write("docs", {"latest.md": notes["1.fix.md"]})
    assert gate().status == 0


def test_a_page_deleted_from_a_partly_merged_folder_exits_2(gate):
    merge_and_lose_a_page(README)
    outcome = gate()
    assert (outcome.status, "guide/export.md is gone" in outcome.err) == (2, True)


@pytest.mark.parametrize(("removed", "status"), [(PAGES, 2), (README, 0)])
def test_new_pages_beside_a_removed_folder_exit_2_unless_it_held_just_a_readme(
    gate, removed, status
):
    write("other", removed)
    write("docs", CONTRIBUTING)
    commit()
    shutil.rmtree("other")
    assert gate().status == 0
    write("docs", {"gauges.rst": REWRITTEN})
    assert gate().status == status


@pytest.mark.parametrize(
    ("deleted", "added", "status"),
    [(PAGES, "gauges.rst", 2), (["stations.md"], "stations.rst", 2), (["misc.md"], "new.rst", 0)],
)
def test_new_docs_that_may_replace_deleted_pages_exit_2(gate, deleted, added, status):
    write("guide", PAGES | README)
    commit()
    for name in deleted:
        Path("guide", name).unlink()
    write("docs", {added: REWRITTEN})
    assert gate().status == status
