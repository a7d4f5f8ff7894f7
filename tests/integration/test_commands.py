"""The library's own commands, modules, extras and settings in the docs."""

import shutil
import zipfile

import pytest

from tests.integration.test_gates import git
from tests.integration.test_old_packages import write

PYPROJECT = """[project]
name = "kiln-kit"
version = "2.0"
scripts = {kiln = "kiln.cli:main"}
optional-dependencies = {gas_fired = []}
"""
ARGPARSE = """import argparse
def main(heat=0):
    parser = argparse.ArgumentParser()
    parser.add_argument("-c", "--cone")
    parser.add_argument("--vent", action=argparse.BooleanOptionalAction)
    commands = parser.add_subparsers()
    commands.add_parser("fire", aliases=["burn"])
"""
CLICK = """import click
@click.group()
@click.version_option()
@click.option("--vent/--no-vent")
def main(heat=0): ...
@main.command()
@click.option("-c", "--cone")
def fire(cone): ...
"""
TYPER = """import typer
main = typer.Typer()
@main.command()
def fire(cone: int = 6, vent: bool = True, dry_run: bool = False): ...
"""
PYTHON = {"pyproject.toml": PYPROJECT, "kiln/__init__.py": "", "kiln/cli.py": ARGPARSE}
COMMANDER = 'import { program } from "commander";\nprogram.option("-c, --cone <n>").parse();\n'
JAVASCRIPT = {
    "package.json": '{"name": "kiln", "version": "1.0.0", "main": "a.js", "bin": "bin/kiln.js"}',
    "a.js": "export const dryRun = 1;",
    "bin/kiln.js": COMMANDER,
}


@pytest.fixture
def check(cli):
    def run(code, files=PYTHON, *, tag="sh", flags=()):
        write(files | {"docs/index.md": f"# Firing\n\n```{tag}\n{code}\n```\n"})
        return cli("check", "docs", "--format", "json", *flags).json

    return run


def messages(result):
    return [each["message"] for each in result["findings"] if each["rule"] == "unknown-command"]


def is_checked(result):
    return result["blocks"][0]["checked"]


def with_cli(source):
    return PYTHON | {"kiln/cli.py": source}


@pytest.mark.parametrize("source", [ARGPARSE, CLICK, TYPER], ids=["argparse", "click", "typer"])
def test_flags_are_compared_with_the_parser(check, source):
    result = check("kiln fire --no-vent \\\n  --cone=6 \\\n  --cones 6", with_cli(source))
    (finding,) = result["findings"]
    assert finding["message"] == "`kiln` takes no flag `--cones`"
    assert (finding["level"], finding["line"], finding["suggestion"]) == ("error", 6, "--cone")


@pytest.mark.parametrize("source", [ARGPARSE, CLICK], ids=["argparse", "click"])
def test_a_parameter_is_no_flag_and_a_group_needs_its_subcommand(check, source):
    result = check("kiln --heat\nkiln bake --slowly", with_cli(source))
    assert messages(result) == ["`kiln` takes no flag `--heat`", "`kiln` has no command `bake`"]
    assert "--cone" in result["findings"][0]["remedy"]


@pytest.mark.parametrize(
    "code",
    [
        "(venv) $ kiln --heat\nDone",
        "HOT=1 sudo uv run kiln --heat",
        "cat pots | kiln --heat > log",
        "python3 -u -m kiln.cli --heat",
    ],
)
def test_a_command_is_found_behind_prompts_and_runners(check, code):
    assert len(messages(check(code))) == 1


@pytest.mark.parametrize(
    "code",
    [
        "kiln --con 6",
        "kiln burn",
        "npm exec kiln --workspace=a",
        "kiln version 1.0",
        "pip install `\n  kiln --upgrade",
        "kiln fire -- --heat",
        "kiln fire # --heat",
        "kiln --cone '--heat'",
        "kiln --cone $(guess --heat)",
        "kiln --cone `guess --heat`",
        "kiln [OPTIONS] --heat",
        "kiln --heat <file>",
        "kiln --my-flag",
        "kiln fire | grep --heat",
        "cat <<EOF\nkiln is hot\nEOF",
        "$ ls\nkiln --heat",
        "$ kiln --heat\nkiln: error: unrecognized arguments: --heat",
        "pip install kiln-kit[old]==1.0 'kiln-kit[old]<2' other[old] kiln-kit[extra1]",
        "kiln 'unclosed --heat",
    ],
)
def test_what_may_be_right_is_spared(check, code):
    assert not messages(check(code))


def test_a_sentence_in_an_untagged_block_is_no_subcommand(check):
    assert not messages(check("kiln is hot", tag=""))


@pytest.mark.parametrize(
    "source",
    [
        ARGPARSE + "    parser.parse_known_args()",
        ARGPARSE + "    parser.add_argument('rest', nargs=argparse.REMAINDER)",
        ARGPARSE + "    for each in NAMES: parser.add_argument(f'--{each}')",
        ARGPARSE + "    import oven; oven.add_flags(parser)",
        ARGPARSE + "    for each in load(): each.register(parser)",
        ARGPARSE + "    from kiln.hooks import extend; extend(parser)",
        ARGPARSE + "    import oven; argparse.ArgumentParser(parents=[oven.base])",
        ARGPARSE + "    if '--heat' in sys.argv: ...",
        "import oven\n" + CLICK.replace("@click.version_option", "@oven.options"),
        "from oven import Oven\n" + CLICK.replace("group()", "group(cls=Oven)"),
        "import fire\nfrom kiln import script\ndef main(): fire.Fire()",
        TYPER + "class Settings:\n    heat = 1",
    ],
)
def test_a_flag_that_something_may_supply_leaves_its_block_unchecked(check, source):
    hooks = "def extend(parser):\n    for each in ALL: each(parser)"
    files = with_cli(source) | {"kiln/hooks.py": hooks}
    result = check("kiln --heat", files | {"kiln/script.py": ARGPARSE})
    assert not messages(result)
    assert "may take `--heat`" in result["blocks"][0]["reason"]


def test_a_dependency_that_decorates_another_function_adds_no_flag(check):
    source = f"import oven\n{CLICK}@oven.cached\ndef load(): ..."
    assert messages(check("kiln --heat", with_cli(source)))


def test_entry_points_may_be_one_text(check):
    points = "\\n  [console_scripts]\\n  kiln=kiln.cli:main\\n"
    files = {name: text for name, text in PYTHON.items() if name != "pyproject.toml"}
    files["setup.py"] = f'setup(name="kiln", entry_points="{points}")'
    assert messages(check("kiln --heat", files)) == ["`kiln` takes no flag `--heat`"]


def test_a_plugin_may_bring_a_subcommand_with_its_flags(check):
    files = with_cli(CLICK) | {"kiln/plugins.py": "from importlib.metadata import entry_points"}
    assert not messages(check("kiln glaze --heat", files))


def test_a_block_is_checked_only_if_something_was_compared(check):
    assert is_checked(check("kiln --cone 6\nkiln -c 6"))
    assert not is_checked(check("kiln -c 6"))


def test_a_module_must_exist_and_a_package_needs_a_main(check):
    result = check("python -m kiln.clay\npython -m kiln\npython -m kiln.cli\npython -m kilns")
    assert messages(result) == [
        "there is no module `kiln.clay`",
        "there is no module `kiln.__main__`",
    ]


def test_a_package_that_finds_its_own_modules_is_unchecked(check):
    result = check("python -m kiln.clay", PYTHON | {"kiln/__init__.py": "__path__.append(ELSE)"})
    assert not messages(result)


SETUP = "from setuptools import setup\n{}\nsetup(name='kiln-kit', packages=['kiln'], {})"


@pytest.mark.parametrize(
    ("name", "manifest", "is_known"),
    [
        ("pyproject.toml", PYPROJECT, True),
        ("pyproject.toml", '[tool.poetry]\nname = "kiln-kit"\nextras = {gas-fired = []}', True),
        ("setup.cfg", "[metadata]\nname = kiln-kit\n[options.extras_require]\ngas-fired = a", True),
        ("setup.py", SETUP.format("E = {'gas-fired': GAS}", "extras_require=E"), True),
        ("setup.py", SETUP.format("E = {}\nE['all'] = []", "extras_require=E"), False),
        ("setup.py", SETUP.format("", "**others"), False),
        ("pyproject.toml", '[project]\nname="kiln-kit"\ndynamic=["optional-dependencies"]', False),
    ],
)
def test_extras_are_compared_where_they_are_written_out(check, name, manifest, is_known):
    files = {name: manifest, "kiln/__init__.py": ""}
    result = check("uv add 'Kiln_Kit[Gas.Fired, wood]>=1'", files)
    assert messages(result) == ["`Kiln_Kit` has no extra `wood`"] * is_known
    assert is_checked(result) == is_known


@pytest.mark.parametrize("package", ["kiln.whl", "kiln.tar.gz", "kiln-kit"])
def test_wheels_sdists_and_installed_packages_are_read(check, monkeypatch, package):
    info = "kiln_kit-2.0.dist-info"
    built = {name: text for name, text in PYTHON.items() if name.startswith("kiln/")} | {
        f"{info}/METADATA": "Name: kiln-kit\nVersion: 2.0\nProvides-Extra: gas-fired\n",
        f"{info}/entry_points.txt": "[console_scripts]\nkiln = kiln.cli:main\n[x]\npip = kiln\n",
        f"{info}/top_level.txt": "kiln",
    }
    with zipfile.ZipFile("kiln.whl", "w") as wheel:
        for name, text in built.items():
            wheel.writestr(name, text)
    write(PYTHON, "source")
    shutil.make_archive("kiln", "gztar", "source")
    write(built, ".venv/lib/python3.11/site-packages")
    write({".venv/pyvenv.cfg": ""})
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    code = "pip install kiln-kit[gas-fired,wood]\nkiln --cone 6 --heat"
    assert len(messages(check(code, {}, flags=("--package", package)))) == 2


def test_only_what_broke_since_the_baseline_fails(check):
    check("kiln --heat\nkiln --cone 6")
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    renamed = with_cli(ARGPARSE.replace("--cone", "--peak"))
    result = check("kiln --heat\nkiln --cone 6", renamed, flags=("--baseline-ref", "HEAD"))
    assert messages(result) == ["`kiln` takes no flag `--cone`"]


def test_a_command_that_loses_its_flags_passes_the_gate(check):
    files = PYTHON | {"docs/more.md": "# More\n\n```sh\nkiln fire\n```\n"}
    check("$ kiln --cone 6", files, tag="")
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    for code in ("$ kiln -c 6", "$ ls"):
        assert not check(code, files, tag="", flags=("--baseline-ref", "HEAD"))["obstacles"]


def test_a_key_that_the_source_never_mentions_is_a_warning(check):
    code = "[tool.other]\npeak = 1\n[tool.kiln-kit]\nheat = 1\npeak = 1\n[tool.kiln-kit.x]\nzz = 1"
    (finding,) = check(code, tag="toml")["findings"]
    assert (finding["level"], finding["line"]) == ("warning", 8)
    assert "preamble" not in finding["remedy"]


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        (COMMANDER, ["--heat"]),
        (COMMANDER + "program.allowUnknownOption();", []),
        (COMMANDER + "program.addOption(shared);", []),
        ('import yargs from "yargs";\nyargs().option("cone", {}).strict();', ["--heat"]),
        ('import yargs from "yargs";\nyargs().option("cone", {});', []),
    ],
)
def test_an_npm_command_is_compared_if_its_parser_refuses_unknown_flags(check, source, wrong):
    result = check("npx -y kiln --cone 6 --dry-run --heat", JAVASCRIPT | {"bin/kiln.js": source})
    assert messages(result) == [f"`kiln` takes no flag `{flag}`" for flag in wrong]


def test_correcting_a_key_passes_the_gate(check):
    files = PYTHON | {"docs/more.md": "# More\n\n```sh\nkiln fire\n```\n"}
    check("[tool.kiln-kit]\npeak = 1", files, tag="toml")
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    flags = ("--baseline-ref", "HEAD")
    assert not check("[tool.kiln-kit]\nheat = 1", files, tag="toml", flags=flags)["obstacles"]


YARGS = 'import yargs from "yargs";\nyargs().option("cone", {}).command("fire", "Fire", f)'
STRICT = ".demandCommand(1).strict();"


@pytest.mark.parametrize(
    ("code", "source", "is_wrong"),
    [
        ("kiln serve", YARGS + STRICT, True),
        ("kiln help", YARGS + STRICT, False),
        ("kiln completion", f"{YARGS}.completion(){STRICT}", False),
        ("kiln serve", f'import {{ more }} from "more";\n{YARGS}.command(more){STRICT}', False),
        ("kiln --loud", f'{COMMANDER}import {{ add }} from "@a/b";\nadd(program);', False),
        ("kiln --loud", f'{COMMANDER}program.option("--" + each.name);', False),
    ],
)
def test_a_parser_that_others_add_to_may_take_more(check, code, source, is_wrong):
    assert bool(messages(check(code, JAVASCRIPT | {"bin/kiln.js": source}))) == is_wrong
