"""Read what a program made with argparse, optparse, click or typer accepts."""

import re
from functools import cache
from importlib.util import resolve_name

from c7score.languages.commands import Parser, is_spelled
from c7score.languages.python.files import LibraryFiles
from c7score.languages.python.shared_parsers import FRAMEWORKS, is_shared

_IMPORTS = re.compile(rf"(?:import|from) (?:{'|'.join(FRAMEWORKS)})\b|\.add_(?:argument|option)\(")
_STARTS = re.compile(r"(?:Argument|Option)Parser[()]|Typer\(|@(?:click\.)?(?:command|group)")
_FLAGS = re.compile(
    r"""(?:Option\(\s*+\[|\()\s*+(?:[\w.]++,\s*+)?((?:["'] ?/?-[^"'\n]*+["'],?\s*+)++)"""
)
_SUBCOMMAND = re.compile(
    r"""(?:add_parser|\.command|\.group)\(\s*+(?:name=)?["']([\w:-]+)"""
    r"|@\w++\.(?:command|group)\b(?!\(\s*+(?:name=|[\"']))(?s:.{0,9000}?)^ *+(?:async )?def (\w+)",
    re.M,
)
_PARAMETER = re.compile(r"[(,]\s*+([a-z]\w*+): ")
_BUILT_IN = {
    "--help": "",
    "--version": "version_option",
    "--yes": "confirmation_option",
    "--password": "password_option",
    "--install-completion": "Typer(",
    "--show-completion": "Typer(",
}
_IS_OPEN = re.compile(
    r"parse_known_|REMAINDER|ignore_unknown_options|allow_extra_args|interspersed_args"
    r"|token_normalize_func|CommandCollection|def (?:get_command|get_params|parse_args)\(\s*self"
    r"|argv\[[2-9]:|[*+] ?sys\.argv"
    r"""|["']--[\w-]*+(?:[{%]|["'] ?\+)"""  # A flag whose name is worked out.
)
_PLUGINS = re.compile("entry_points|pluggy|stevedore")
_MAX_STEPS = 3


def read_parser(files: LibraryFiles, target: str) -> Parser:
    """`target` is the module that the program runs, or `module:function`."""
    paths = {".".join(path.with_suffix("").parts): text for path, text in files.texts.items()}
    modules = {name: text for name, text in paths.items() if not re.search(r"\.tests?\.", name)}
    entry = target.partition(":")[0]
    route = _route(entry, modules)
    if not route:
        return Parser((), (), lambda _: True)
    home = route[-1]
    parts = [text for text in modules.values() if _has_parser(text)]
    code = "\n".join(parts)
    flags = {flag for flag, sign in _BUILT_IN.items() if sign in code}
    flags.update(re.findall(r"--\w[\w-]*", " ".join(_FLAGS.findall(code))))
    if is_typer := "Typer(" in code:
        flags.update(f"--{name.replace('_', '-')}" for name in _PARAMETER.findall(code))
    if is_typer or "BooleanOptionalAction" in code:
        flags.update([f"--no-{flag[2:]}" for flag in flags])
    names = (name or made.replace("_", "-") for name, made in _SUBCOMMAND.findall(code))
    subcommands = set(names) if re.search(r"add_subparsers\(|group\b|Typer\(", home) else set()
    is_open = cache(lambda: any(map(_IS_OPEN.search, [home, *route, *parts])))
    source = cache(lambda: "\n".join(modules.values()))
    has_plugins = cache(lambda: bool(_PLUGINS.search(source())))

    @cache
    def has_others() -> bool:
        # A function that is handed the parser may hand it on, without importing its framework.
        handed = {f"def {name}(" for name in re.findall(r"\b(\w++)\([^()]*?parser\b", code)}
        further = (text for text in modules.values() if any(each in text for each in handed))
        return any(
            is_shared(text, files.owns, has_plugins=has_plugins(), is_way=text in route[:-1])
            for text in {*route, *parts, *further}
        )

    def may_take(name: str) -> bool:
        if is_open() or not (name.startswith("--") or _needs_subcommand(home)):
            return True
        word = re.escape(name)
        if not name.startswith("--"):
            word = word.replace(r"\-", "[-_]")
            is_named = re.search(rf"""["']{word}["']|def (?:\w*_)?{word}(?:_\w+)?\(""", source())
            return bool(is_named) or has_plugins() or has_others()
        # argparse and optparse take the start of a flag for the flag.
        end = "" if re.search(r"(?:arg|opt)parse", code) else r"(?![\w-])"
        is_named = re.search(rf"""["'/]{word}{end}""", "'".join([source(), *flags]))
        return bool(is_named) or (is_typer and is_spelled(name, source())) or has_others()

    return Parser(flags, subcommands, may_take)


def _has_parser(text: str) -> bool:
    return any(word in text for word in (*FRAMEWORKS, ".add_")) and bool(_IMPORTS.search(text))


def _route(entry: str, modules: dict[str, str]) -> list[str]:
    """The sources on the shortest way of imports from a module to one that makes a parser."""
    routes: list[tuple[str, list[str]]] = [(entry, [])]
    for name, before in routes:
        key = name if name in modules else f"{name}.__init__"
        if not (text := modules.get(key)) or len(before) == _MAX_STEPS:
            continue
        if _has_parser(text) and _STARTS.search(text):
            return [*before, text]
        known = {each for each, _ in routes}
        for source, imported in re.findall(r"(?:from ([\w.]+) )?import (\([^)]*|.*)", text):
            try:
                base = resolve_name(source, key.rpartition(".")[0])
            except ImportError:
                continue
            inside = (f"{base}.{each}".lstrip(".") for each in re.findall(r"[\w.]+", imported))
            routes += ((each, [*before, text]) for each in (base, *inside) if each not in known)
    return []


def _needs_subcommand(home: str) -> bool:
    """Whether the program's first word can be nothing else, and the source writes each one out."""
    if owners := re.findall(r"(\w+)\.add_subparsers\(", home):
        positional = rf"""\b{owners[0]}\.add_argument\(\s*+(?!["']-)"""
        others = rf"""{positional}|add_parser\(\s*+[^"']|argv\.insert"""
        return home.count("ArgumentParser(") == 1 and not re.search(others, home)
    groups = re.findall(r"^(@(?:click\.)?group\b.*?)^def ", home, re.M | re.S)
    is_only = len(groups) == 1 and not re.search(r"^@(?:click\.)?command\b", home, re.M)
    return is_only and not re.search(r"argument\(|cls=", groups[0])
