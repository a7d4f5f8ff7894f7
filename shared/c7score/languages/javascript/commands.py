"""Check shell examples against the commands that an npm package installs."""

import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from c7score.code.shell import commands_in
from c7score.languages.commands import Parser, Review, is_spelled, settled
from c7score.languages.examples import Example
from c7score.languages.javascript.layout import Layout
from c7score.languages.model import Package
from c7score.languages.outcomes import Outcome

_PROGRAM_FILE = re.compile(r"\b(?:args|bin|cli|commands?)\b", re.I)
_FLAGS = re.compile(
    r"""["'`](?:-\w[, |]+)?--(\w[\w-]*)|["']([a-z][\w.-]*+)["'](?=[,:])|\b([a-z]\w*+): \{"""
)
_SUBCOMMAND = re.compile(r"""(?:\.command\(\s*+|\bcommand ?[=:] )["'`]([a-z][\w:-]*)""")
# Other parsers take any flag, so a program may hand it on to Node, to a tool or to its settings.
_IS_STRICT = re.compile(
    r"""["'](?:commander|cac)["']|\.strict(?:Options)?\(\)|\bparseArgs\b[^;]{0,80}util["']"""
)
_PASSES_ON = re.compile(
    "allowUnknownOption|passThroughOptions|unknown-options-as-args|halt-at-non-option"
)
_IS_OPEN = re.compile(
    r"strict(?:: |\()false|[pP]lugin|--[\w-]*+(?:\$\{|['\"] ?\+)|\[`"
    r"""|\.command\(\s*+["'][^"']++["'],\s*+["'][^"']*+["']\s*+(?:\)|, *\{)"""  # Another program.
    r"|\.(?:options?|addOption|addCommand)\(\s*+(?!new )[\w.]"  # They may be a dependency's.
)
_IMPORTED = re.compile(
    r"""\b(?:import|const) ([\w$\s,*{}]{1,500}?)(?:from |= require\()["'](?!node:)(?:\w|@\w)"""
)
_PARSER = re.compile(r"(?<![\w$.])([\w$]++)\s*+\.(?:option|command)\(")
_BUILT_IN = ("help", "--help", "--version", "--get-yargs-completions")


def check(examples: Sequence[Example], packages: Sequence[Package]) -> Outcome:
    scripts = {name: (each, file) for each in packages for name, file in each.scripts}
    outcome, parser = Outcome(), cache(_read_parser)
    for example in examples:
        for command in commands_in(example.code, scripts):
            if (program := command.words[0].removesuffix("@latest")) in scripts:
                review = Review(example, outcome.verdicts[example], command)
                review.arguments(program, command.words[1:], partial(parser, *scripts[program]))
    return settled(outcome)


def _is_shared(code: str) -> bool:
    """Whether another package gives the parser a command, or is given the parser."""
    foreign = set(re.findall(r"[\w$]+", " ".join(_IMPORTED.findall(code))))
    parsers = set(_PARSER.findall(code))
    return any(
        given in foreign if called == "command" else called in foreign and given in parsers
        for called, given in re.findall(r"\b([\w$]++)\((?=\s*+([\w$]++))", code)
    )


def _read_parser(package: Package, file: str) -> Parser:
    layout = Layout(package)
    target = Path(file)

    def is_bin(path: Path) -> bool:
        return path == target or target.stem == path.stem != "index"

    code = layout.source_text(lambda at: is_bin(at) or bool(_PROGRAM_FILE.search(at.as_posix())))
    flags = {f"--{''.join(groups)}" for groups in _FLAGS.findall(code)}
    # Without this, yargs and the others may take the first word for an argument.
    needs_subcommand = ".demandCommand(" in code and not re.search(r"""["'](?:\$0|\*)""", code)
    source = cache(lambda: layout.source_text(lambda _: True))

    @cache
    def is_closed() -> bool:
        # A file with no suffix is neither read nor unpacked.
        if not (flags and target.suffix) or _IS_OPEN.search(code) or _is_shared(code):
            return False
        # Of several programs, each may have a parser of another kind.
        own = layout.source_text(is_bin) if package.scripts[1:] else code
        return bool(_IS_STRICT.search(own)) and not _PASSES_ON.search(source())

    def may_take(name: str) -> bool:
        is_flag = name.startswith("--")
        if name in _BUILT_IN or not ((is_flag or needs_subcommand) and is_closed()):
            return True
        if not is_flag:
            # A method of the parser may add the command of its name, as `.completion()` does.
            is_added = f".{name}(" in code
            return is_added or bool(re.search(rf"""["'`]{re.escape(name)}(?![\w:-])""", source()))
        return "." in name or is_spelled(name, source())

    return Parser(flags, set(_SUBCOMMAND.findall(code)), may_take)
