"""A library is read as it will be installed, however its project is laid out."""

import json
import os
import shutil
from pathlib import Path

import pytest

import c7score
from c7score.languages import finding
from tests.integration.test_gates import git

IMPORT, ATTRIBUTE = ["unknown-import"], ["unknown-attribute"]
PROJECT = '[project]\nname = "kiln"\nversion = "1"\n'
POT = "class Pot:\n    def fire(self) -> None: ...\n"
SITE = ".venv/lib/python3.12/site-packages"


def write(files):
    """A path stands for a link to it."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            Path(name).symlink_to(os.path.relpath(content, Path(name).parent))
        else:
            Path(name).write_text(content if isinstance(content, str) else json.dumps(content))


def check(code, tag="python", package=None):
    """The rules that a block breaks, or None if it is unchecked."""
    write({"docs/a.md": f"# A\n\n```{tag}\n{code}\n```\n"})
    result = c7score.check_examples("docs", package=package)
    rules = [each.rule for each in result.findings]
    return rules if rules or result.examples.checked else None


def assert_pots_are_checked(module="kiln", package=None):
    assert check(f"from {module} import Pot\nPot().fire()", package=package) == []
    assert check(f"from {module} import Pot\nPot().melt()", package=package) == ATTRIBUTE


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / "project" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)


def npm(folder, name, types, needs=(), version="1.0.0"):
    manifest = {"name": name, "version": version, "types": "index.d.ts"}
    manifest["dependencies"] = dict.fromkeys(needs, "*")
    return {f"{folder}/package.json": manifest, f"{folder}/index.d.ts": types}


def extending(name, base):
    own = f"export declare class {name} extends Base {{ {base}: string }}"
    return f"import {{ Pot as Base }} from '{base}';\n{own}"


def stored(name, version):
    return Path(f"node_modules/.pnpm/{name}@{version}/node_modules/{name}")


def pnpm_store(version, method):
    """`clay` gets its one method from `earth`, which only lies beside it."""
    clay, earth = stored("clay", version), stored("earth", version)
    return {
        **npm(clay, "clay", extending("Pot", "earth"), ["earth"], version),
        **npm(earth, "earth", f"export declare class Pot {{ {method}(): void }}", (), version),
        clay.with_name("earth"): earth,
    }


@pytest.mark.parametrize("is_installed", [False, True])
def test_pnpm_links_lead_to_dependencies_of_dependencies(is_installed):
    root = stored("kiln", "1") if is_installed else "."
    write(pnpm_store("1", "fire") | npm(root, "kiln", extending("Pot", "clay"), ["clay"]))
    if is_installed:
        write({"node_modules/kiln": root, root.with_name("clay"): stored("clay", "1")})
    else:
        write({"node_modules/clay": stored("clay", "1")})
    assert check("import { Pot } from 'kiln';\nnew Pot().fire();", "ts", "kiln") == []
    assert check("import { Pot } from 'kiln';\nnew Pot().melt();", "ts", "kiln") == ATTRIBUTE


@pytest.mark.parametrize("package", [None, "packages/shop"])
def test_each_member_of_a_workspace_has_its_own_versions(package):
    write(pnpm_store("1", "fire") | pnpm_store("2", "glaze"))
    write({"package.json": {"private": True}, "pnpm-workspace.yaml": "packages: [packages/*]"})
    for name, version in (("kiln", "1"), ("oven", "2")):
        write(npm(f"packages/{name}", name, extending("Pot", "clay"), ["clay"]))
        write({f"packages/{name}/node_modules/clay": stored("clay", version)})
    own = "export declare class Pot extends Base { sell(): void }"
    write(npm("packages/shop", "shop", f"import {{ Pot as Base }} from 'oven';\n{own}", ["oven"]))
    write({"packages/shop/node_modules/oven": Path("packages/oven")})
    write({"packages/shop/node_modules/clay": stored("clay", "1")})
    assert check("import { Pot } from 'shop';\nnew Pot().glaze();", "ts", package) == []
    assert check("import { Pot } from 'shop';\nnew Pot().fire();", "ts", package) == ATTRIBUTE


def test_a_plugin_extends_the_project_and_not_an_installed_release():
    plugin, release = stored("glaze", "1"), stored("kiln", "0")
    adds = "import 'kiln';\ndeclare module 'kiln' { interface Pot { shine(): void } }"
    pot = "export declare class Pot { fire(): void }"
    write(npm(".", "kiln", pot) | npm(plugin, "glaze", adds, ["kiln"]))
    write(npm(release, "kiln", pot, version="0.1.0"))
    write({"node_modules/glaze": plugin, plugin.with_name("kiln"): release})
    assert check("import 'glaze';\nimport { Pot } from 'kiln';\nnew Pot().shine();", "ts") == []


@pytest.mark.parametrize(
    ("names", "is_error"),
    [(f"on_{each}", False) for each in ("node", "browser", "default")]
    + [("on_node, on_browser", True), ("melt", True)],
)
def test_export_conditions_choose_among_sources(names, is_error):
    platforms = ("node", "browser", "default")
    write({f"src/{each}.ts": f"export function on_{each}() {{}}" for each in platforms})
    exports = {each: {"import": f"./dist/{each}.js"} for each in platforms}
    write({"package.json": {"name": "kiln", "exports": exports}})
    assert set(check(f"import {{ {names} }} from 'kiln';", "ts")) == set(IMPORT * is_error)


@pytest.mark.parametrize("path", ["./tools", "./*"])
def test_a_path_that_is_not_published_is_an_error(path):
    write({f"src/{each}.ts": "export const heat = 1;" for each in ("index", "racks", "tools")})
    exports = {".": "./src/index.ts", path: f"./src/{path[2:]}.ts"}
    published = {"exports": {".": "./dist/index.js", "./racks": "./dist/racks.js"}}
    write({"package.json": {"name": "kiln", "exports": exports, "publishConfig": published}})
    assert check("import { heat } from 'kiln/racks';", "ts") == []
    assert check("import { heat } from 'kiln/tools';", "ts") == IMPORT


SETUPTOOLS = PROJECT + "[tool.setuptools]\n"
HATCH = PROJECT + "[tool.hatch.build.targets.wheel]\n"
RENAMES = [
    {"pyproject.toml": SETUPTOOLS + 'package-dir = {kiln = "src", "kiln.io" = "lib/io-impl"}'},
    {
        "setup.cfg": "[metadata]\nname = kiln\n[options]\npackages = kiln, kiln.io\n"
        "package_dir =\n  kiln = src\n  kiln.io = lib/io-impl"
    },
    {"setup.py": "setup(name='kiln', package_dir={'kiln': 'src/', 'kiln.io': 'lib/io-impl'})"},
    {
        "pyproject.toml": HATCH + 'only-include = ["src", "lib/io-impl"]\n'
        'sources = {src = "kiln", "lib/io-impl" = "kiln/io"}'
    },
]
RENAMED = {
    "src/__init__.py": "from kiln.pots import Pot",
    "src/pots.py": POT,
    "lib/io-impl/__init__.py": "from ..pots import Pot",
}


@pytest.mark.parametrize("manifest", RENAMES)
def test_a_renamed_folder_is_imported_by_its_new_name(manifest):
    write(manifest | RENAMED)
    assert_pots_are_checked("kiln.io")
    assert check("import kiln.net") == IMPORT
    with finding.open_packages(None, Path("docs")) as packages:
        assert [each.modules for each in packages] == [("kiln",)]


@pytest.mark.parametrize("folder", ["lib/io_impl", "lib/kiln/io"])
def test_a_renamed_folder_joins_the_package_around_it(folder):
    write({"pyproject.toml": SETUPTOOLS + f'package-dir = {{"kiln.io" = "{folder}"}}'})
    write({"kiln/__init__.py": POT, f"{folder}/__init__.py": "from .. import Pot"})
    assert_pots_are_checked("kiln.io")


def test_the_projects_own_folder_may_be_the_package():
    scm = '[tool.setuptools_scm]\nversion_file = "made.py"'
    write({"pyproject.toml": SETUPTOOLS + 'package-dir = {kiln = "."}\n' + scm})
    write({"__init__.py": POT, "loop": Path()})
    assert_pots_are_checked()
    assert check("from kiln.made import version") == []


def test_the_cache_sees_a_change_in_a_renamed_folder(cli):
    write({"docs/a.md": "# A\n\n```python\nfrom kiln import Pot\n```\n"})
    write({"the-old/__init__.py": POT, "the-new/__init__.py": ""})
    codes = []
    for folder, code in (("the-old", ""), ("the-new", ""), ("the-new", POT)):
        write({"pyproject.toml": SETUPTOOLS + f'package-dir = {{kiln = "{folder}"}}'})
        write({"the-new/__init__.py": code})
        codes.append(cli("check", "docs").status)
    assert codes == [0, 1, 0]


def test_a_baseline_reads_a_renamed_folder_as_it_was(cli):
    write(RENAMES[0] | RENAMED)
    assert check("from kiln.io import Pot\nPot().fire()\nPot().melt()") == ATTRIBUTE
    git("init")
    git("add", "-A")
    git("commit", "-m", "Start")
    assert cli("check", "docs", "--baseline-ref", "HEAD").status == 0
    write({"src/pots.py": POT.replace("fire", "bake")})
    assert cli("check", "docs", "--baseline-ref", "HEAD").status == 1


@pytest.mark.parametrize("built", [{}, {"kiln/_core.abi3.so": ""}, {"kiln/_core.pyx": ""}])
@pytest.mark.parametrize(
    "source", ["from ._core import Pot", "from ._core import *", "from .api import Pot"]
)
def test_a_stub_describes_what_comes_from_a_compiled_module(source, built):
    write(built | {"pyproject.toml": PROJECT, "kiln/api.py": "from ._core import Pot"})
    write({"kiln/__init__.py": f"{source}\ndef unstubbed(): ...", "kiln/__init__.pyi": POT})
    assert_pots_are_checked()
    assert check("from kiln import unstubbed") == []
    assert check("from kiln import Pan") == IMPORT


def test_a_compiled_name_that_the_stub_leaves_out_is_unchecked():
    write({"pyproject.toml": PROJECT, "kiln/__init__.pyi": POT, "kiln/_core.so": ""})
    write({"kiln/__init__.py": "from ._core import Pan, Pot"})
    assert check("from kiln import Pan\nPan().melt()") is None


BUILDS = [
    {"kiln/fast.pyx": ""},
    {"kiln/fast.pyx.in": ""},
    {"setup.py": "setup(ext_modules=[Extension('kiln.fast', ['fast.c'])])"},
    {"setup.py": "fast = Pybind11Extension(name='kiln.fast', sources=[])\nsetup()"},
    {"pyproject.toml": SETUPTOOLS + 'ext-modules = [{name = "kiln.fast", sources = []}]'},
    {"pyproject.toml": PROJECT + '[[tool.setuptools-rust.ext-modules]]\ntarget = "kiln.fast"'},
    {"meson.build": "subdir('kiln') # slow", "kiln/meson.build": "py.extension_module('fast')"},
    {"CMakeLists.txt": "add_subdirectory(c/x)", "c/x/CMakeLists.txt": "nanobind_add_module(fast)"},
    {
        "pyproject.toml": PROJECT + '[tool.scikit-build]\ncmake.source-dir = "c"',
        "c/CMakeLists.txt": "foreach(name quick fast)\npython_add_library(${name})\nendforeach()",
    },
]


@pytest.mark.parametrize("build", BUILDS)
def test_a_module_that_is_yet_to_be_compiled_needs_a_stub(build):
    write({"pyproject.toml": PROJECT, "kiln/__init__.py": ""} | build)
    assert check("from kiln.fast import Pot") is None
    assert check("from kiln import fast") is None
    assert check("import kiln.slow") == IMPORT
    write({"kiln/fast.pyi": POT})
    assert_pots_are_checked("kiln.fast")


@pytest.mark.parametrize("build", [BUILDS[0], BUILDS[6]])
def test_an_sdist_tells_what_it_will_compile(build, tmp_path):
    write({"pyproject.toml": PROJECT, "kiln/__init__.py": ""} | build)
    sdist = shutil.make_archive(str(tmp_path / "kiln"), "gztar")
    assert check("from kiln.fast import Pot", package=sdist) is None


EXTENDS = "__path__ = __import__('pkgutil').extend_path(__path__, __name__)"


@pytest.mark.parametrize("top", [{}, {"pyproject.toml": "tool.uv.workspace.members = ['api']"}])
@pytest.mark.parametrize("marks", [{}, {"sdk/__init__.pyi": ""}, {"__init__.py": EXTENDS}])
def test_projects_that_share_a_namespace_are_one_library(top, marks):
    write(top | {"tool/pyproject.toml": "project.name = 'tool'", "tool/tool/__init__.py": ""})
    for folder, part in (("api", "pots/__init__"), ("more/sdk", "sdk/pots")):
        name = f"acme-{Path(folder).name}"
        hatch = "tool.hatch.build.packages = ['src/acme']"
        write({f"{folder}/pyproject.toml": f"project.name = '{name}'\n{hatch}"})
        write({f"{folder}/src/acme/{part}.py": POT})
        write({f"{folder}/src/acme/{file}": text for file, text in marks.items()})
    assert_pots_are_checked("acme.pots")
    assert_pots_are_checked("acme.sdk.pots")
    assert check("import acme.pots.lids") == IMPORT
    for line in ("import acme.aws", "import acme.sdk.aws", "from acme.sdk import aws"):
        assert check(line) is None
    with finding.open_packages(None, Path("docs")) as packages:
        assert [each.name for each in packages] == ["acme-api", "acme-sdk"]


def test_services_with_folders_of_one_name_are_no_library():
    for name in ("shop", "bank"):
        write({f"{name}/pyproject.toml": f"project.name = '{name}'", f"{name}/src/app/a/b.py": ""})
    with finding.open_packages(None, Path()) as packages:
        assert not packages


def editable(name):
    """As a build back end installs with an import hook."""
    record = {"url": Path("../clay").resolve().as_uri(), "dir_info": {"editable": True}}
    return {f"{SITE}/{name}-1.dist-info/direct_url.json": record}


@pytest.mark.parametrize("is_hook", [False, True])
def test_a_dependency_is_found_outside_site_packages(is_hook):
    lines = "import os; os.mkdir('ran')\n# A comment\n\nmissing\n"
    write({".venv/pyvenv.cfg": "", "../clay/clay/__init__.py": POT, "pyproject.toml": PROJECT})
    write({"kiln/__init__.py": "import clay\nclass Pot(clay.Pot): ..."})
    write({f"{SITE}/clay.pth": lines + ("" if is_hook else "../../../../../clay \r\n")})
    write(editable("clay") if is_hook else {})
    assert_pots_are_checked()
    assert not Path("ran").exists()


@pytest.mark.parametrize("name", ["kiln", "py-kiln"])
def test_a_library_is_found_through_a_pth_file(name):
    write({".venv/pyvenv.cfg": "", f"{SITE}/clay.py": POT})
    write({"../code/kiln/__init__.py": "import clay\nclass Pot(clay.Pot): ..."})
    write({f"{SITE}/kiln.pth": str(Path("../code").resolve())})
    write({f"{SITE}/py_kiln-1.dist-info/RECORD": "kiln.pth,,\n"})
    write({f"{SITE}/py_kiln-1.dist-info/METADATA": "Name: py-kiln\nVersion: 1\n"})
    assert_pots_are_checked(package=name)


def test_a_stub_may_leave_out_a_name_that_the_library_imports():
    files = {"kiln/_core.pyi": "def heat() -> None: ...\n", "kiln/_core.pyx": "def _make(): pass\n"}
    files["kiln/__init__.py"] = f"from ._core import _make\n{POT}"
    write({"pyproject.toml": PROJECT} | files)
    assert_pots_are_checked()
