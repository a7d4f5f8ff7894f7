"""No output replaces an input, and none of our own files is read as docs."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from c7score.cli.formats import RENDERERS
from c7score.sources.files import read_bytes, read_file
from c7score.sources.folders import pack

QUOTE = "tide.connect(timeout=10, retries=3)"
PAGE = f"# Units\n\nSet a timeout.\n\n```python\nimport tide\n{QUOTE}\n```\n"
KEY = f'[[answers]]\nquestion = "How do I set a timeout?"\nquote = "{QUOTE}"\n'
FILES = {
    "pyproject.toml": '[project]\nname = "tide"\nversion = "1"\n',
    "c7score.toml": "# Nothing yet.\n",
    ".env": "# Nothing yet.\n",
    "src/tide/__init__.py": "def connect(timeout, retries): ...\n",
    "src/tide/empty.py": "",
    "docs/units.md": PAGE,
    "docs/index.md": '# Tide\n\nStart here.\n\n--8<-- "parts/start.txt"\n',
    "docs/archive/old.md": "# Old\n",
    "parts/start.txt": "Install it first.\n",
    "answers.toml": KEY,
}
SCORE = ("score", "docs", "--answers", "answers.toml")
OLD_REPORTS = Path(__file__).parent.parent / "data" / "old-reports.json"


@pytest.fixture(autouse=True)
def _project(_own_folder):
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def assert_refused(outcome, cause="one of the inputs"):
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
    assert {name: Path(name).read_text() for name in FILES} == FILES


def pages(library):
    return {Path(entry.path).name for entry in library.entries}


@pytest.mark.parametrize("name", FILES)
def test_no_input_can_be_the_output(cli, name):
    assert_refused(cli(*SCORE, "--output", name))


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("name", ["docs/units.md", "parts/start.txt", "answers.toml"])
def test_a_link_to_an_input_is_that_input(cli, link, name):
    link(name, "out.json")
    assert_refused(cli(*SCORE, "--also", "json=out.json"))


@pytest.mark.parametrize(
    "command",
    [
        "check docs --output docs/units.md",
        "check docs/index.md --output parts/start.txt",
        "pin docs --judge agent --answers docs/archive/old.md",
        "pin docs --judge agent --answers c7score.toml",
        "questions docs --judge agent --refresh --output docs/units.md",
        "calibrate labels.jsonl --docs docs --output docs/units.md",
        "calibrate . --output docs/units.md",
    ],
)
def test_every_command_keeps_its_inputs(cli, command):
    assert_refused(cli(*command.split()))


def test_a_package_that_is_named_is_kept(cli):
    with zipfile.ZipFile("tide-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tide/__init__.py", "")
    shutil.copytree("src", "other")
    assert_refused(cli(*SCORE, "--package", wheel.filename, "--output", wheel.filename))
    assert_refused(cli("check", "docs", "--package", "other", "--output", "other/tide/empty.py"))


@pytest.mark.parametrize(
    "flags",
    [
        "--output out.txt --also json=docs/../out.txt",
        "--output result.json --report-folder .",
        "--also text=result-docs.txt --report-folder .",
    ],
)
def test_two_outputs_cannot_share_a_file(cli, flags):
    assert_refused(cli(*SCORE, *flags.split()), "two outputs")


def test_the_report_folder_does_not_change_the_baseline(cli):
    cli(*SCORE, "--format", "json", "--output", "result.json")
    assert_refused(cli(*SCORE, "--baseline", "result.json", "--report-folder", "."))


@pytest.mark.parametrize(
    ("name", "old"), [("result.json", "stale"), ("docs/result.json", "{}"), ("docs/new.md", "")]
)
def test_a_stale_or_empty_file_is_replaced(cli, name, old):
    Path(name).write_text(old)
    assert cli(*SCORE, "--format", "json", "--output", name).status == 0
    assert json.loads(Path(name).read_text())["library"] == "docs"


@pytest.mark.parametrize(
    ("report", "format_"),
    [(report, each) for report in ("score", "check", "compare") for each in RENDERERS[report]],
)
def test_a_report_in_the_docs_is_skipped_replaced_and_refused_by_name(cli, report, format_):
    command = {
        "score": SCORE,
        "check": ("check", "docs"),
        "compare": ("compare", "docs", *SCORE[1:]),
    }
    for _ in range(2):
        assert cli(*command[report], "--format", format_, "--output", "docs/report.md").status == 0
    skipped = {each.path: each.reason for each in read_file(Path("docs")).skipped}
    assert skipped["docs/report.md"] == "a c7score report"
    assert_refused(cli("check", "docs/report.md"), "is a c7score report, not documentation")


@pytest.mark.parametrize("above", ["", "---\ntitle: Score\n---\n", "Checking examples.\n"])
def test_a_redirected_report_does_not_revive_a_lost_answer(cli, above):
    report = cli(*SCORE, "--format", "markdown").out
    Path("docs/report.md").write_text(above + report, "utf-16")
    Path("docs/units.md").write_text(PAGE.replace(QUOTE, "print()"))
    outcome = cli(*SCORE, "--format", "json")
    assert outcome.status == 1
    assert "docs/report.md" in [each["path"] for each in outcome.json["skipped"]]


def test_the_files_of_earlier_releases_are_skipped_in_a_folder_and_in_a_zip():
    old = json.loads(OLD_REPORTS.read_text()) | {"key": KEY}
    for name, text in old.items():
        Path(f"docs/{name}.md").write_text(text)
    zipped = Path(shutil.make_archive("docs", "zip", "docs")).read_bytes()
    sent = [read_bytes(data, name="docs", path="docs.zip") for data in (zipped, pack(Path("docs")))]
    for library in (read_file(Path("docs")), *sent):
        assert pages(library) == {"index.md", "units.md"}
        assert sum("c7score" in each.reason for each in library.skipped) == len(old)


def test_the_agents_prompts_are_not_docs(cli):
    Path("asked.txt").write_text("How do I connect?\n")
    assert cli("score", "docs", "--questions", "asked.txt", "--judge", "agent").status == 4
    prompt = next(Path(".c7score/exchange").glob("*.prompt"))
    assert_refused(cli("check", prompt), "agent judge, not documentation")


def test_an_included_report_is_not_read(cli):
    cli(*SCORE, "--format", "markdown", "--output", "parts/report.md")
    Path("docs/units.md").write_text('# Units\n\nOur score:\n\n--8<-- "parts/report.md"\n')
    library = read_file(Path("docs"))
    assert not any("timeout" in entry.text for entry in library.entries)
    assert "is a c7score report" in library.warnings[0]


def test_a_report_is_not_read_at_the_baseline_revision(cli):
    broken = "\n```python\nimport tide\ntide.gone()\n```\n"
    Path("docs/report.md").write_text(
        cli(*SCORE, "--format", "markdown").out + "\n# Gone\n" + broken
    )
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "old"]):
        subprocess.run([*git, *arguments], check=True)
    Path("docs/report.md").write_text("# Gone\n" + broken)
    assert cli("check", "docs", "--baseline-ref", "HEAD").status == 1


def test_a_report_does_not_hide_the_built_site_beside_it(cli):
    Path("site").mkdir()
    Path("site/units.html").write_text(f"<h1>Units</h1><p>Set a timeout.</p><pre>{QUOTE}</pre>")
    cli(*SCORE, "--format", "markdown", "--output", "site/report.md")
    assert pages(read_file(Path("site"))) == {"units.html"}


@pytest.mark.parametrize("format_", RENDERERS["score"])
@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("ci.md", "# CI\n\nIt prints:\n\n````\n{}````\n"),
        ("ci.adoc", "= CI\n\nSo:\n\n----\n{}----\n"),
    ],
)
def test_a_page_that_quotes_a_report_is_read(cli, format_, name, frame):
    Path("docs", name).write_text(frame.format(cli(*SCORE, "--format", format_).out))
    assert name in pages(read_file(Path("docs")))


def test_a_page_about_c7score_is_read():
    Path("docs/ci.md").write_text("## c7score: our gate\n\n**Run it** often.\n\n```sh\nmake\n```\n")
    assert "ci.md" in pages(read_file(Path("docs")))
