"""The library is found from folders and manifests alone."""

import json
import os
from pathlib import Path

import pytest

from c7score.errors import InputError
from c7score.languages.finding import open_packages

PROJECT = '[project]\nname = "Tide-Watch"\nversion = "1.2"\n'
SITE = "lib/python3.12/site-packages"


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    write({"repo/.git/HEAD": "", "repo/docs/index.md": ""}, tmp_path)
    monkeypatch.chdir(tmp_path / "repo")
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)


def write(files, folder=Path()):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))


def install(prefix, name, version, files, requires=""):
    info = f"{SITE}/{name.replace('-', '_')}-{version}.dist-info"
    metadata = f"Name: {name}\nVersion: {version}\n{requires}\nAbout it.\n"
    record = "".join(f"{file},,\n" for file in files)
    write({"pyvenv.cfg": "", f"{info}/METADATA": metadata, f"{info}/RECORD": record}, Path(prefix))
    write(dict.fromkeys(files, ""), Path(prefix, SITE))
    return Path(prefix, info)


def find(given=None, docs="docs"):
    with open_packages(given, Path(docs)) as packages:
        return packages


def layout(given=None, docs="docs"):
    return [(os.path.relpath(each.root), *each.modules) for each in find(given, docs)]


@pytest.mark.parametrize(
    ("settings", "files", "expected"),
    [
        ("", "src/tide_watch/__init__.py", ("src", "tide_watch")),
        ("", "tide_watch/__init__.py other/__init__.py", (".", "tide_watch")),
        ("", "tide_watch.py release.py", (".", "tide_watch")),
        ("", "tides/__init__.py release.py", (".", "tides")),
        ("", "src/tide/watch/__init__.py", ("src", "tide.watch")),
        ("", "src/acme/sea/tides/__init__.py", ("src", "acme.sea.tides")),
        ("", "src/tide_watch/__init__.py src/tw/__init__.py", ("src", "tide_watch", "tw")),
        ('hatch.build.targets.wheel.packages = ["code/tw"]', "code/tw/a.py", ("code", "tw")),
        ('setuptools.packages.find.where = ["code"]', "code/tw/__init__.py", ("code", "tw")),
        ('setuptools.packages.find.include = ["t*"]', "tw/a.py x/__init__.py", (".", "tw")),
        ('setuptools.packages = ["tw", "tw.io"]', "tw/__init__.py tw/io/a.py", (".", "tw")),
        ('setuptools.package-dir = {tw = "code/tw"}', "code/tw/a.py", ("code", "tw")),
        ('setuptools.py-modules = ["tw"]', "tw.py other.py", (".", "tw")),
        ('poetry.packages = [{include = "tw", from = "code"}]', "code/tw/a.py", ("code", "tw")),
        ('flit.module.name = "acme.tw"', "acme/tw.py", (".", "acme.tw")),
        ('pdm.build.package-dir = "code"', "code/tw/__init__.py", ("code", "tw")),
        ('uv.build-backend = {module-root = "", module-name = "tw"}', "tw/a.py", (".", "tw")),
        ('maturin.python-source = "py"', "py/tw/__init__.pyi src/lib.rs", ("py", "tw")),
        ("setuptools = {packages = 3, package-dir = [1]}", "tw/__init__.py", (".", "tw")),
    ],
)
def test_modules_are_found_where_the_build_back_end_looks(settings, files, expected):
    write({"pyproject.toml": f"{PROJECT}[tool]\n{settings}", "tests/__init__.py": ""})
    write(dict.fromkeys(files.split(), ""))
    assert layout() == layout(".") == [expected]
    assert [(p.name, p.version, p.origin) for p in find()] == [
        ("Tide-Watch", "1.2", "pyproject.toml")
    ]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (
            "setup.py",
            "open('ran', 'w')\nN = 'tides'\nsetup(name=N, packages=find_packages('code'))",
        ),
        (
            "setup.cfg",
            "[metadata]\nname = tides # ours\n[options]\npackage_dir =\n  = code\npackages = find:",
        ),
    ],
)
def test_setuptools_files_are_read_and_never_run(file, text):
    write({file: text, "code/tw/__init__.py": "open('ran', 'w')\n__version__ = '3.1'\n"})
    assert [(p.name, p.version, p.modules) for p in find()] == [("tides", "3.1", ("tw",))]
    assert not Path("ran").exists()


def test_nothing_is_taken_from_above_the_repository():
    write({"../pyproject.toml": PROJECT, "../tide_watch/__init__.py": ""})
    assert find() == []
    write({"pyproject.toml": f"{PROJECT}[tool.setuptools.packages.find]\nwhere = ['..']"})
    assert find() == []


def test_a_uv_workspace_gives_its_members_and_a_members_docs_give_that_member():
    write({"pyproject.toml": "[tool.uv.workspace]\nmembers = ['libs/*']\nexclude = ['libs/old']"})
    for name in ("core", "extra", "old"):
        write({f"libs/{name}/pyproject.toml": f"project.name = '{name}'"})
        write({f"libs/{name}/src/{name}/__init__.py": "", f"libs/{name}/README.md": ""})
    assert [each.name for each in find()] == ["core", "extra"]
    assert layout(docs="libs/extra/README.md") == layout("extra") == [("libs/extra/src", "extra")]


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": {"private": True, "workspaces": ["packages/*", "!packages/old"]}},
        {"package.json": {"workspaces": {"packages": ["packages/{a,b}", "examples/*"]}}},
        {"pnpm-workspace.yaml": "packages:\n  - './packages/**'\n  - '!**/old'\n"},
    ],
)
def test_an_npm_workspace_gives_its_published_members(files):
    write(files)
    for folder in ("packages/a", "packages/b", "packages/old", "examples/c"):
        write({f"{folder}/package.json": {"name": f"@sea/{Path(folder).name}", "main": "a.js"}})
    write({"packages/lint/package.json": {"name": "lint", "private": True, "main": "a.js"}})
    write({"packages/a/node_modules/x/package.json": {"name": "x", "main": "a.js"}})
    assert layout() == [("packages/a", "@sea/a"), ("packages/b", "@sea/b")]


def test_the_docs_site_is_not_the_library_though_both_are_private():
    site = {"name": "site", "private": True, "main": "a.js", "dependencies": {"vitepress": "1"}}
    write({"docs/package.json": site, "docs/pyproject.toml": "project.name = 'site'"})
    write({"package.json": {"name": "tides", "private": True, "exports": "./a.js"}})
    write({"node_modules/react/package.json": "{}", "docs/conf.py": ""})
    assert layout() == [(".", "tides")]
    assert find()[0].dependencies[0] == Path("node_modules").resolve()


@pytest.mark.parametrize(
    ("file", "text"),
    [("pyproject.toml", "[x"), ("package.json", "[]"), ("setup.py", "(("), ("setup.cfg", "x")],
)
def test_a_broken_manifest_is_a_warning_unless_its_folder_was_given(file, text, caplog):
    write({file: text})
    assert find() == []
    assert file in caplog.text
    with pytest.raises(InputError, match=file):
        find(".")


def test_an_installed_package_is_read_in_place_by_either_name():
    install(".venv", "Sea-Tides", "2.0", ["sea/tides/__init__.py", "tests/__init__.py"])
    install(".venv", "sea-winds", "1.0", ["sea/winds/__init__.py"])
    expected = [(f".venv/{SITE}", "sea.tides")]
    assert layout("sea_tides") == layout("sea.tides") == expected
    assert [(p.name, p.version) for p in find("sea.tides")] == [("Sea-Tides", "2.0")]


def test_untidy_metadata_is_still_read():
    info = install(".venv", "tides", "2.0", ["tw/__init__.py"])
    (info / "METADATA").write_bytes("Name: tides\nAuthor: Zoë\nVersion: 2.0\n".encode("cp1252"))
    (info / "RECORD").write_bytes(b"tw/__init__.py,,\r\r\n")
    assert [(p.version, p.modules) for p in find("tides")] == [("2.0", ("tw",))]


def test_the_active_environment_comes_before_the_projects_and_our_own(monkeypatch):
    assert find("pathspec")[0].modules == ("pathspec",)
    install(".venv", "pathspec", "98", ["pathspec/__init__.py"])
    assert find("pathspec")[0].version == "98"
    install("../active", "pathspec", "99", ["pathspec/__init__.py"])
    monkeypatch.setenv("VIRTUAL_ENV", str(Path("../active").resolve()))
    assert find("pathspec")[0].version == "99"


def test_a_distribution_without_code_stands_for_its_parts():
    install(".venv", "tides", "2.0", [], "Requires-Dist: tides-slim[all]==2.0\n")
    install(".venv", "tides-slim", "2.0", ["tw/__init__.py"])
    assert [(p.name, p.modules) for p in find("tides")] == [("tides", ("tw",))]


def test_an_editable_install_leads_to_its_project():
    write({"../my lib/pyproject.toml": PROJECT, "../my lib/src/tw/__init__.py": ""})
    source = {"url": Path("../my lib").resolve().as_uri(), "dir_info": {"editable": True}}
    write({"direct_url.json": source}, install(".venv", "tide-watch", "1.2", ["tw.pth"]))
    assert layout("tide-watch") == layout("tw") == [("../my lib/src", "tw")]


def test_a_pnpm_link_leads_to_the_package_and_its_own_dependencies():
    store = Path("node_modules/.pnpm/tides@1/node_modules")
    write({"tides/package.json": {"name": "tides", "version": "1.0.0"}}, store)
    Path("node_modules/tides").symlink_to((store / "tides").resolve())
    (package,) = find("tides")
    assert (package.root, package.dependencies[0]) == ((store / "tides").resolve(), store.resolve())


@pytest.mark.parametrize("given", ["code", "code/tw", "code/tw/io", "code/tw/__init__.py"])
def test_code_without_a_manifest_can_be_given(given):
    write({"code/tw/__init__.py": "", "code/tw/io/__init__.py": ""})
    assert layout(given) == [("code", "tw")]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("no-such-thing", "is not installed"),
        ("@sea/none", "is not installed"),
        ("x" * 5000, "is not installed"),
        ("dist/tides.whl", "file not found"),
        ("docs", "holds no package"),
        ("docs/index.md", "is empty"),
        ("", "is not a project folder"),
    ],
    ids=lambda each: each[:20],
)
def test_a_bad_package_is_refused_with_the_cause(given, cause):
    with pytest.raises(InputError, match=cause):
        find(given)
