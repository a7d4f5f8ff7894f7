"""Check shell examples against a library's extras, modules and console scripts."""

import re
import tempfile
from collections.abc import Sequence
from functools import cache, partial
from itertools import product
from pathlib import Path

from c7score.code.shell import commands_in
from c7score.code.tags import TOML
from c7score.languages.commands import Parser, Review, settled
from c7score.languages.examples import Example
from c7score.languages.model import Package, canonical
from c7score.languages.outcomes import Outcome
from c7score.languages.python.files import LibraryFiles, read_source
from c7score.languages.python.modules import is_within
from c7score.languages.python.tool_table import check_tool_table

_PYTHON = re.compile(r"(?:python[\d.]*|py)(?: -[A-Za-z\d.]+)*? -m (\w[\w.]*)(?: |$)")
_INSTALLS = re.compile(r"(?:\S+ -m )?(?:pip[\dx.]*|uv|poetry|pdm|pipenv|rye) .*?\b(?:install|add) ")
_REQUIREMENT = re.compile(r"([\w.-]+) ?\[([^][]+)\] ?(.*)")
_FINDS_MODULES = re.compile(r"__path__|sys\.modules|meta_path|declare_namespace")


def check(examples: Sequence[Example], packages: Sequence[Package]) -> Outcome:
    scripts = {name: target for each in packages for name, target in each.scripts}
    modules = [name for each in packages for name in (*each.modules, *each.removed_modules)]
    outcome = Outcome()
    with tempfile.TemporaryDirectory(prefix="c7score-") as scratch:
        files = cache(lambda: LibraryFiles(packages, Path(scratch, "examples")))

        @cache
        def parser(target: str) -> Parser:
            from c7score.languages.python.parsers import read_parser

            return read_parser(files(), target)

        for example in examples:
            if example.tag in TOML:
                check_tool_table(example, packages, files, outcome)
                continue
            for command in commands_in(example.code, scripts, "[", "-m "):
                review = Review(example, outcome.verdicts[example], command)
                program, *words = command.words
                if _INSTALLS.match(line := " ".join(command.words)):
                    _check_extras(review, packages)
                target = scripts.get(program)
                if (run := _PYTHON.match(line)) and any(is_within(run[1], m) for m in modules):
                    program, words = f"python -m {run[1]}", words[words.index("-m") + 2 :]
                    target = _check_module(review, run[1], files())
                if target:
                    review.arguments(program, words, partial(parser, target))
    return settled(outcome)


def _check_extras(review: Review, packages: Sequence[Package]) -> None:
    requirements = filter(None, map(_REQUIREMENT.fullmatch, review.command.words))
    for (name, extras, pin), package in product((m.groups() for m in requirements), packages):
        if canonical(name) != canonical(package.name):
            continue
        is_today = re.fullmatch(rf"|>[^<]*|@latest|=={re.escape(package.version)}", pin)
        for extra in filter(None, map(str.strip, extras.split(","))):
            if package.extras is None:
                review.unknown(extra, "asks for extras, which are worked out in the build")
            elif not is_today:
                review.unknown(extra, "may be meant for another release")
            elif canonical(extra) in map(canonical, package.extras):
                review.resolved(extra)
            else:
                review.wrong(extra, f"`{name}` has no extra `{extra}`", package.extras)


def _check_module(review: Review, name: str, files: LibraryFiles) -> str:
    """Returns the module that `python -m` runs, if there is one."""
    is_package = bool(files.submodules(name))
    main = f"{name}.__main__" if is_package else name
    if files.exists(main):
        review.resolved(name)
        return main
    parts = main.split(".")
    path = [".".join(parts[:size]) for size in range(1, len(parts) + 1)]
    parent = next(filter(files.exists, reversed(path)), "")
    file = files.file(parent) if parent else None
    built = {m for each in files.packages for m in each.compiled_modules + each.version_modules}
    # Others may add to a namespace, and stubs leave out what is only run.
    is_whole = file and file.suffix == ".py" and not _FINDS_MODULES.search(read_source(file))
    if (parent and not is_whole) or built & {*path[parent.count(".") + 1 :], parts[-1]}:
        review.unknown(name, f"runs `{main}`, which may be built or come from elsewhere")
    else:
        inside = [f"{parent}.{each}" for each in files.submodules(parent) if each[0] != "_"]
        review.wrong(name, f"there is no module `{main}`", inside)
    return ""
