"""What is right is no error, and what is wrong is an error or unchecked."""

import json
import sys

import pytest

import c7score
from c7score.languages.python.environments import project_sites

PROJECT = '[project]\nname = "oven"\nversion = "1"\n'


@pytest.fixture
def check(tmp_path):
    """The rules that a block breaks, or None if it is unchecked."""

    def run(files, tag, code):
        for name, text in (files | {"docs/a.md": f"# A\n\n```{tag}\n{code}\n```\n"}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text))
        result = c7score.check_examples(tmp_path / "docs")
        rules = [each.rule for each in result.findings]
        return rules if rules or result.examples.checked else None

    return run


def python(module, settings=""):
    return {"pyproject.toml": PROJECT + settings, "src/oven/__init__.py": module}


def npm(files, **manifest):
    return files | {"package.json": {"name": "oven", "version": "1.0.0"} | manifest}


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("def tag(model, name):\n    setattr(model, name, 1)", ["unknown-attribute"]),
        ("own = locals()\nfor n in ():\n    setattr(own[n], 'a', 1)", ["unknown-attribute"]),
        ("own = globals()\nfor n in ():\n    own[n] = 1", None),
        ("def fill():\n    own['a'] = 1\nown = globals()\nfill()", None),
        ("own = globals()\nown[n], z = 1, 2", None),
        ("import sys\nmodels = sys.modules[__name__]\nsetattr(models, n, 1)", None),
        ("own = globals()\nown.update({})", None),
        ("own = globals()\nfill(own)", None),
        ("import oven\nsetattr(oven, name, 1)", None),
        ("import oven\noven.melt = 1", None),
        ("def pack(size):\n    given = locals()\n    send(given)", ["unknown-attribute"]),
        ("locals().update({})", None),
        ("import os\n__all__ = ['bake']\ndef __getattr__(n):\n    return getattr(os, n)", None),
        ("add_names(__name__)", None),
        ("if HINTS:\n    from .a import b\nsys.modules[__name__] = Lazy()", ["unknown-attribute"]),
        ("keep_old_names({'melt': 'bake'})", None),
        ("__all__ = ['melt']", ["unknown-attribute"]),
        ("__all__ = ['bake']\nglobals().update({})", ["unknown-attribute"]),
        ("__all__ = ['bake']\nglobals().update(melt=1)", None),
        ("if TYPE_CHECKING:\n    from .a import b\n__getattr__ = lazy()", ["unknown-attribute"]),
        ("def lazy(): ...\n__getattr__, __dir__ = lazy()", None),
    ],
)
def test_a_missing_name_is_never_a_pass(check, module, expected):
    assert check(python(module), "python", "import oven\noven.melt()") == expected


def test_a_name_that_the_stub_declares_is_checked(check):
    files = python("def lazy(): ...\n__getattr__, __dir__ = lazy()")
    files["src/oven/__init__.pyi"] = "def bake() -> None: ..."
    assert check(files, "python", "import oven\noven.bake()") == []


def test_a_platform_that_exports_nothing_clears_no_error(check):
    files = {"none.d.ts": "export {};", "index.d.ts": "export declare function bake(): void;"}
    files = npm(files, exports={"browser": "./none.d.ts", "default": "./index.d.ts"})
    assert check(files, "ts", "import * as oven from 'oven';\noven.melt();")
    assert check(files, "js", "const { melt } = require('oven');")


def test_main_stays_the_entry_beside_published_exports(check):
    files = {"src/main.ts": "export const heat = 1;", "src/index.ts": "export const other = 1;"}
    files = npm(files, main="src/main.ts", publishConfig={"exports": {".": "./dist/oven.js"}})
    assert check(files, "ts", "import { heat } from 'oven';") == []


def test_a_name_that_a_lazy_loader_may_serve_is_unchecked(check):
    module = "def lazy(): ...\n__getattr__, __dir__ = lazy()"
    assert check(python(module), "python", "from oven import melt") is None


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('[tool.hatch.build.hooks.vcs]\nversion-file = "src/oven/made.py"', []),
        ('[tool.setuptools_scm]\nversion_file = "src/oven/made.py"', []),
        ('[tool.maturin]\npython-source = "src"\nmodule-name = "oven.made"', None),
    ],
)
def test_a_module_that_the_build_makes_is_no_error(check, settings, expected):
    files = python("def bake(): ...", settings)
    assert check(files, "python", "from oven.made import version") == expected
    assert check(files, "python", "from oven import made") == expected
    assert check(files, "python", "from oven.other import version") == ["unknown-import"]


@pytest.mark.parametrize(
    ("made", "used", "expected"),
    [
        ("Fan", "spin", []),
        ("Fan", "melt", ["unknown-attribute"]),
        ("Fan", "light", ["unknown-attribute"]),
        ("Mine", "spin", []),
        ("Oven", "spin", ["unknown-attribute"]),
    ],
)
def test_an_inherited_new_does_not_hide_the_subclass(check, made, used, expected):
    module = (
        'class Oven:\n    def __new__(cls) -> "Oven": ...\n'
        "class Fan(Oven):\n    def spin(self): ...\n"
        "class Gas(Oven):\n    def light(self): ...\n"
    )
    code = "from oven import Fan, Oven\nclass Mine(Fan):\n    size = 1\n"
    code += f"mine = {made}()\nmine.{used}()"
    assert check(python(module), "python", code) == expected


@pytest.mark.parametrize(
    ("names", "expected"), [("…", []), ("...", []), ("melt, ...", ["unknown-import"])]
)
def test_dots_in_an_import_are_no_name(check, names, expected):
    files = npm({"index.d.ts": "export declare function bake(): void;"}, types="index.d.ts")
    assert check(files, "ts", f"import {{ {names} }} from 'oven';") == expected


@pytest.mark.parametrize(
    ("names", "is_error"),
    [("onNode", False), ("onBrowser", False), ("onNode, onBrowser", True), ("melt", True)],
)
def test_an_example_needs_to_fit_one_platform(check, names, is_error):
    platforms = ("node", "browser", "default")
    files = {f"{e}.d.ts": f"export declare function on{e.title()}(): void;" for e in platforms}
    exports = {each: {"types": f"./{each}.d.ts"} for each in platforms}
    found = check(npm(files, exports=exports), "ts", f"import {{ {names} }} from 'oven';")
    assert set(found) == ({"unknown-import"} if is_error else set())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("{ rack } from 'oven/racks'", []),
        ("{ melt } from 'oven/racks'", ["unknown-import"]),
        ("{ rack } from 'oven/trays'", ["unknown-import"]),
    ],
)
def test_the_paths_that_are_published_can_be_imported(check, line, expected):
    files = npm(
        {"src/index.ts": "export const heat = 1;", "src/racks.ts": "export const rack = 1;"},
        exports={".": "./src/index.ts"},
        publishConfig={"exports": {".": "./dist/index.js", "./racks": "./dist/racks.js"}},
    )
    assert check(files, "ts", f"import {line};") == expected


def test_the_hooks_own_environment_does_not_hide_the_projects(tmp_path, monkeypatch):
    sites = {name: tmp_path / name / "lib/python3.12/site-packages" for name in ("hook", ".venv")}
    for site in sites.values():
        site.mkdir(parents=True)
    (tmp_path / ".venv" / "pyvenv.cfg").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "hook"))
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    monkeypatch.delenv("PRE_COMMIT", raising=False)
    assert project_sites([tmp_path])[0] == sites["hook"]
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert project_sites([tmp_path])[0] == sites[".venv"]


WRAPS = "def wrap(f):\n    def inner(*a, retries=0, **k): ...\n    return inner\n"
FAN = "class Fan:\n    def spin(self, speed=0): ..."
SUBCLASS = "class Mine(oven.Fan):\n    def spin(self):\n        "
OWN_METHOD = "class Mine(oven.Fan):\n    def stop(self): ...\n"
FACTORY = """class Gas:
    def spin(self): ...
class Fan:
    def __new__(cls, kind=Gas):
        made = kind.__new__(kind)
        return made
"""
SINGLETON = (
    "class One(type):\n    def __call__(cls, fresh=0): ...\n"
    "class Fan(metaclass=One):\n    def __init__(self): ..."
)
KEEPS_TYPE = WRAPS.replace("def wrap(f):", "def wrap[F](f: F) -> F:")


@pytest.mark.parametrize(
    ("module", "code", "expected"),
    [
        (KEEPS_TYPE + "@wrap\ndef bake(session, tray): ...", "oven.bake(tray=1)", None),
        (KEEPS_TYPE + "@wrap\ndef bake(): ...", "oven.bake(retries=1)", None),
        (KEEPS_TYPE + "@wrap\ndef bake(): ...", "oven.bake(heat=1)", ["unknown-argument"]),
        ("def bake(session, tray): ...", "oven.bake(tray=1)", ["missing-argument"]),
        ("def add(c):\n    setattr(c, n, 1)\n@add\nclass Fan: ...", "oven.Fan().size", None),
        ("from gone import add\n@add\nclass Fan: ...", "oven.Fan().size", None),
        ("def tag(c): ...\n@tag\nclass Fan: ...", "oven.Fan().spin()", ["unknown-attribute"]),
        ("class Fan(make_base()): ...", "oven.Fan().spin()", None),
        ("class Fan: ...\nFan.A, Fan.B=1, 2", "oven.Fan.A", None),
        ("class Fan: ...\nsend(Fan.A, b=1)", "oven.Fan.A", ["unknown-attribute"]),
        ("class Fan: ...\nfor n in ['on']:\n    setattr(Fan, n, f)", "oven.Fan().on()", None),
        ("class Fan: ...", "oven.Fan(speed=1)", ["unknown-argument"]),
        ("class Fan:\n    def __new__(cls, a): ...", "oven.Fan(b=1)", ["unknown-argument"]),
        (SINGLETON, "oven.Fan(fresh=1)", []),
        (FACTORY, "oven.Fan().spin()", None),
        (FAN, SUBCLASS + "super().stop()", ["unknown-attribute"]),
        (FAN, SUBCLASS + "super().spin(sped=1)", ["unknown-argument"]),
        (FAN, SUBCLASS + "super().spin(speed=1)", []),
        (FAN, SUBCLASS.replace("Fan)", "Fan, Other)") + "super().stop()", []),
        ("def bake(): ...", "a = [\n    ...\n    oven.bake(b=1),\n]", ["unknown-argument"]),
        ("", "from oven.gone import a, b", ["unknown-import"]),
        ("def walk(m):\n    return m.__path__", "oven.melt", ["unknown-attribute"]),
        (FAN + "\ndef get() -> Fan: ...", OWN_METHOD + "oven.get().stop()", []),
        (FAN, OWN_METHOD + "oven.Fan().stop()", ["unknown-attribute"]),
        ("class Fan(dict): ...", "oven.Fan().keys()", []),
        ("class Row: ...\ndef get(n) -> Row:\n    setattr(r, n, 1)", "oven.get('a').a", None),
        ("class Row: ...\ndef get(n) -> Row: ...", "oven.get('a').a", ["unknown-attribute"]),
        ("def bake(): ...", "try: oven.bake(a=1)\nexcept TypeError: ...", ["unknown-argument"]),
        ("def bake(): ...", "try:\n    oven.melt\nexcept AttributeError: ...", []),
    ],
)
def test_what_a_decorator_or_an_unknown_base_may_change_is_unchecked(check, module, code, expected):
    assert check(python(module), "python", f"import oven\n{code}") == expected


def test_a_star_takes_no_doubt_from_a_module_that_lists_its_names(check):
    files = python("from .made import *")
    files["src/oven/made.py"] = "__all__ = ['bake']\nglobals().update({})"
    assert check(files, "python", "import oven\noven.melt()") == ["unknown-attribute"]


@pytest.mark.parametrize(
    ("method", "expected"), [("update(self)", ["warning"]), ("__init_subclass__(cls)", ["error"])]
)
def test_a_setattr_hides_no_method_that_the_library_never_mentions(check, method, expected):
    owner = method.partition("(")[2][:-1]
    module = f"class Fan:\n    def {method}:\n        setattr({owner}, name, 1)"
    check(python(module), "python", "import oven\noven.Fan().spin()\noven.Fan().name()")
    found = c7score.check_examples("docs").findings
    assert [each.level for each in found if "spin" in each.code] == expected


def test_a_star_takes_a_packages_submodules(check):
    files = python("from .old import *\nfrom .parts import *\ndef __getattr__(n):\n    raise E")
    files["src/oven/old/__init__.py"] = files["src/oven/old/fans.py"] = ""
    files["src/oven/parts/__init__.py"] = "from oven.parts import fans"
    files["src/oven/parts/fans.py"] = "def spin(): ..."
    assert check(files, "python", "import oven\noven.fans.spin()") == []
    assert check(files, "python", "import oven\noven.fans.melt()") == ["unknown-attribute"]
    assert check(files, "python", "import oven\noven.grills") == ["unknown-attribute"]


def test_a_classes_decorator_may_undo_that_of_a_method(check):
    files = python("class Field: ...\ndef field(f) -> Field: ...\ndef model(c): ...")
    code = "import oven\n@oven.model\nclass A:\n    @oven.field\n    def b(self): ...\nA().b.title"
    assert check(files, "python", code) == []
    assert check(files, "python", code.replace("@oven.model\n", "")) == ["unknown-attribute"]


def test_a_list_of_files_is_not_read_as_code(check):
    code = "import oven\n```\n\n```text\nsite/\n    oven.cfg\n    pages/"
    assert check(python("def bake(): ..."), "python", code) == []


NODE = npm({"index.d.ts": "export declare class Node { a(): void }"}, types="index.d.ts")


def test_a_global_is_not_taken_for_another_sections_import(check):
    code = "import { Node } from 'oven'\n```\n\nHEADING\n\n```ts\nNode.TEXT_NODE"
    assert check(NODE, "ts", code.replace("HEADING", "## B")) == []
    assert check(NODE, "ts", code) == ["unknown-attribute"]


@pytest.mark.parametrize(
    ("plugin", "expected"), [("oven-retry", None), ("x", ["unknown-attribute"])]
)
def test_a_plugin_may_be_imported_for_its_effect(check, plugin, expected):
    code = f"import '{plugin}'\nimport {{ Node }} from 'oven'\nnew Node().retry()"
    assert check(NODE, "ts", code) == expected


ENTRIES = npm(
    {
        "a.d.ts": "declare global { interface Window { oven: 1 } }\n"
        "export declare function bake(a: 1, options?: { heat?: 1 }): 1\n"
        "export declare function cool(a: 1): 1\nexport declare function use(a: 1): 1",
        "b.d.ts": "export declare function grill(): 1\nexport declare function cool(): 1",
    },
    exports={".": {"types": "./a.d.ts"}, "./mini": {"types": "./b.d.ts"}},
)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("o.grill()", ["unknown-attribute"]),
        ("```\n\n```ts\no.grill()", []),
        ("```\n\n```ts\no.melt()", ["unknown-attribute"]),
        ("o.use(plugin)\no.melt()", ["unknown-attribute"]),
        ("o.bake()\no.cool()\no.use()", []),
        ("o.bake()\no.cool(1)", ["missing-argument"]),
        ("o.bake(1, { fan: 1 })", ["unknown-argument"]),
        ("const hook = (raw) => delete raw.fan\no.bake(1, { fan: 1 })", []),
        ("window.mine", []),
        ("import { cool } from 'oven'\n```\n\n## B\n\n```ts\ncool()", []),
        ("import { bake } from 'oven'\n```\n\n## B\n\n```ts\nbake()", ["missing-argument"]),
    ],
)
def test_what_a_block_may_mean_otherwise_is_no_error(check, code, expected):
    assert check(ENTRIES, "ts", f"import * as o from 'oven'\n{code}") == expected


@pytest.mark.parametrize(("title", "count"), [("Oven 0.9", 0), ("Oven 1", 1), ("OAuth 0.9", 1)])
def test_a_page_about_an_older_release_is_spared(check, tmp_path, title, count):
    files = python("def bake(): ...")
    files["docs/b.md"] = f"# {title}\n\n## Use\n\n```python\nfrom oven import melt\n```\n"
    assert len(check(files, "python", "import oven")) == count


@pytest.mark.parametrize(
    ("prose", "count"),
    [
        ("These APIs were **removed** in v1.", 0),
        ("The fan was removed in v1.", 1),
        ("This API will be removed in Big Oven v1.", 0),
        ("This API will be removed in v2.", 1),
        ("What follows is only valid for older versions.", 0),
        ("It was slower in older versions.", 1),
        ("The tray is removed in time.", 1),
    ],
)
def test_a_page_may_say_that_its_examples_are_outdated(check, prose, count):
    files = python("def bake(): ...")
    files["docs/b.md"] = f"# B\n\n{prose}\n\n## Use\n\n```python\nfrom oven import melt\n```\n"
    assert len(check(files, "python", "import oven")) == count


TYPES = """
export declare function open(): { heat: 1 }
export declare const trays: { small: 1 }
interface All { fan?: 1; door?: 1 }
type Chosen<F> = F extends { fan: 1 } ? Pick<All, 'fan'> : {}
export declare function table<F>(options: { features: F } & Chosen<F>): void
"""


@pytest.mark.parametrize(
    ("tag", "code", "expected"),
    [
        ("js", "const { door } = open()", None),
        ("ts", "const { door } = open()", ["unknown-attribute"]),
        ("js", "const { melt } = open()", ["unknown-attribute"]),
        ("js", "open().door()", ["unknown-attribute"]),
        ("js", "require('oven-wide')\ntrays.Large", None),
        ("js", "const wide = require('oven-wide')\ntrays.Large", ["unknown-attribute"]),
        ("js", "// Install oven-large.\ntrays.Large", None),
        ("ts", "table({ features: {}, fan: 1 })", []),
        ("ts", "table({ features: {}, melt: 1 })", ["unknown-argument"]),
        ("ts", "import { melt } from 'oven'\nreadonly a = ) (", ["unknown-import"]),
        ("ts", "readonly a = ) (", None),
        ("js", "const { melt } = require('oven');\na = ) (", ["unknown-import"]),
        ("js", "class Mine extends Base { melt() {} }\nopen().melt()", None),
        ("js", "class Mine { melt() {} }\nopen().melt()", ["unknown-attribute"]),
        ("tsx", "const a = <Form size={1} />\nopen().size", None),
    ],
)
def test_what_types_may_leave_out_is_no_error(check, tag, code, expected):
    files = npm({"index.d.ts": TYPES}, types="index.d.ts")
    assert check(files, tag, f"import {{ open, table, trays }} from 'oven'\n{code}") == expected


@pytest.mark.parametrize("tag", ["vue", "svelte", "js"])
def test_a_components_script_is_checked_on_its_own_lines(check, tag):
    code = "<template>\n<p>a</p>\n</template>\n<script lang=\"ts\">\nimport { melt } from 'oven'"
    check(NODE, tag, code + "\n</script>")
    assert [each.line for each in c7score.check_examples("docs").findings] == [8]


@pytest.mark.parametrize(
    ("language", "expected"), [("", None), (' lang="ts"', ["unknown-attribute"])]
)
def test_a_components_script_is_plain_javascript_unless_it_says_otherwise(
    check, language, expected
):
    code = f"<script{language}>\nimport {{ open }} from 'oven'\nopen().door\n</script>"
    assert check(npm({"index.d.ts": TYPES}, types="index.d.ts"), "vue", code) == expected


@pytest.mark.parametrize(
    ("name", "expected"), [("bake", []), ("lagging", None), ("melt", ["unknown-import"])]
)
def test_declarations_that_a_build_would_copy_are_read(check, name, expected):
    files = {"src/index.d.ts": "export function bake(): void", "src/index.js": "export let lagging"}
    files = npm(files, main="dist/oven.cjs.js")
    assert check(files, "ts", f"import {{ {name} }} from 'oven'") == expected


def test_every_module_has_a_docstring_to_import(check):
    files = python("from .fans import __doc__\ndef bake(): ...") | {"src/oven/fans.py": ""}
    assert check(files, "python", "from oven import bake") == []


def test_an_inferred_name_may_have_what_another_page_assigns(check):
    files = python("class Fan: ...")
    code = "import oven\nfan = oven.Fan()\n```\n\n## B\n\n```python\nfan.users.add(1)"
    assert check(files, "python", code) == ["unknown-attribute"]
    assert (
        check(files | {"docs/b.md": "# B\n\n```python\nfan.users = 1\n```\n"}, "python", code) == []
    )


def test_a_class_is_no_part_that_another_project_adds(check):
    files = python(
        "__path__ = __import__('pkgutil').extend_path(__path__, __name__)\nclass Fan: ..."
    )
    assert check(files, "python", "from oven import Grill") == ["unknown-import"]
    assert check(files, "python", "from oven import grills") is None


@pytest.mark.parametrize(
    ("tag", "call", "expected"),
    [
        ("js", "size()", []),
        ("ts", "size()", ["missing-argument"]),
        ("js", "bake()", ["missing-argument"]),
        ("js", "bake({ melt: 1 })", ["unknown-argument"]),
    ],
)
def test_sources_are_read_through_their_aliases(check, tag, call, expected):
    files = {
        "tsconfig.json": '{"compilerOptions": { // mine\n"paths": {"@/*": ["./src/*"],}}}',
        "src/index.ts": "export * from '@/core'",
        "src/core.ts": "export function bake(options: { heat?: 1 }) {}\n"
        "export function size(n: number) { return arguments.length }",
    }
    code = f"import {{ bake, size }} from 'oven'\n{call}"
    assert check(npm(files, main="dist/index.js"), tag, code) == expected
