"""Turn code blocks into text that parses, with every line where it was."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from c7score.code.tags import NO_LANGUAGE
from c7score.languages.examples import Example
from c7score.languages.javascript.compiler import Compiler, Json
from c7score.languages.javascript.tree import Kind, Node
from c7score.languages.javascript.workspace import PARSING
from c7score.model import digest

ELIDED = "__"
STEM = "__example"
# Twoslash and remark-typescript-tools start a file within a block so.
_FILE = re.compile(r"^// ?(?:@filename|file): *(\S+\.\w+)(?: \w+)* *$", re.MULTILINE)
_SCRIPT = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_RELATIVE = re.compile(r"""((?:from |import\(|require\()['"])(\.[^'"\n]*)""")
_SIGNS = re.compile(
    r"""\bfrom ['"]|\brequire\(['"]|^(?:> )?(?:export )?(?:const|let|var) [\w{\[]""", re.MULTILINE
)
_IMPORT = re.compile(
    r"""^(import [\w\s,*{}$]+? from ['"][^'"\n]++['"]"""
    r"""|(?:const|let|var) [\w\s,:{}$]+? = require\(['"][^'"\n]++['"]\)(?=;?$))""",
    re.MULTILINE,
)
_COMPONENT = re.compile(r"\s*+(?:(?://.*+|<!--.*-->)\s*+)*+<(?:script|template|style)\b")
_SCRIPT_ELEMENT = re.compile(r"""<script\b(?:[^<>"]|"[^"]*+")*+>(.*?)(?:</script>|\Z)""", re.DOTALL)
_PROMPT = re.compile(r"(?:>|\.\.\.)(?: |$)")
_DOTS = r"(?:\.\.\.|…)"
_ELIDED_LINE = re.compile(rf"^[ \t]*+{_DOTS};?(?=[ \t]*+(?://.*)?$)", re.MULTILINE)
_ELISION = re.compile(rf"(?<![\w.]){_DOTS}(?=[ \t]*+(?:[,;)}}\]]|/[/*]|$))", re.MULTILINE)
_ELIDED_PROPS = re.compile(rf"(?<= ){_DOTS}(?= ?/?>)")
# The compiler counts these as two characters, or not at all.
_MISCOUNTED = re.compile("[\ud800-\udfff\U00010000-\U0010ffff]")
_AUGMENTATION = re.compile(r"""\bdeclare[ \t]++(?:global\b|module[ \t]*+['"][^'"\n]*+['"])""")
_BRACKETS = re.compile(r"""//.*|"[^"\n]*"|'[^'\n]*'|[][(){}]""")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_TYPED = re.compile(r"""tsx?$|^typescript$|\blang=["']ts""")
_MARKUP = ("vue", "svelte")
_MAX_LENGTH = 100_000


@dataclass(eq=False)
class Fragment:
    """A block, or one of the files in it."""

    example: Example
    stem: str
    code: str
    suffix: str = ""
    nodes: dict[int, Node] = field(default_factory=dict)
    parses: bool = False
    errors: list[Json] = field(default_factory=list)
    """The parser's, as it is written, if it parses in no way."""

    @property
    def statements(self) -> list[Node]:
        return self.nodes[1].items

    @cached_property
    def words(self) -> list[Node]:
        return [each for each in self.nodes.values() if each.kind in (Kind.IDENTIFIER, Kind.STRING)]


def is_script(example: Example) -> bool:
    if example.tag in _MARKUP:
        return "<script" in example.code
    return example.tag not in NO_LANGUAGE or bool(_SIGNS.search(example.code))


def is_plain_javascript(example: Example) -> bool:
    return not _TYPED.search(example.tag if example.tag not in _MARKUP else example.code)


def parse(compiler: Compiler, examples: Sequence[Example]) -> list[Fragment]:
    """Read each block in the first way that parses, or else as far as the compiler can."""
    files: list[Fragment] = []
    counts = Counter[str]()
    for each in (each for each in examples if len(each.code) <= _MAX_LENGTH):
        # No edit to another page changes these names.
        files += _files(each, f"{STEM}{digest(each.page)[:12]}n{counts[each.page]}")
        counts[each.page] += 1
    order = {each: at for at, each in enumerate(examples)}
    read = {each.stem: each for each in _try(compiler, "written", files, _as_written)}
    failed = [each for each in files if not read[each.stem].parses]
    for fragment in _try(compiler, "completed", failed, _completed):
        if not read[fragment.stem].parses:
            read[fragment.stem] = fragment
    # Of the rest, the imports can still be checked.
    failed = [replace(e, stem=f"{e.stem}i") for e in failed if not read[e.stem].parses]
    imports = [each for each in _try(compiler, "imports", failed, _imports) if each.statements]
    return sorted([*read.values(), *imports], key=lambda each: order[each.example])


def _files(example: Example, stem: str) -> Iterator[Fragment]:
    first, *rest = _FILE.split(_tidy(example.code, example.tag))
    paths = ["index.ts", *rest[::2]]
    stems = {_module(path): f"{stem}f{n}" for n, path in enumerate(paths) if n}
    lines = 0
    for number, (path, code) in enumerate(zip(paths, (first, *rest[1::2]), strict=True)):
        if _SCRIPT.search(path):
            yield Fragment(example, f"{stem}f{number}", "\n" * lines + _linked(code, path, stems))
        lines += code.count("\n")


def _linked(code: str, path: str, stems: dict[str, str]) -> str:
    """Point the imports of the block's other files to the names that they are written under."""

    def linked(found: re.Match[str]) -> str:
        stem = stems.get(_module(f"{path}/../{found[2]}"))
        return f"{found[1]}./{stem}" if stem else found[0]

    return _RELATIVE.sub(linked, code)


def _module(path: str) -> str:
    return posixpath.normpath(_SCRIPT.sub("", f"/./{path}").removesuffix("/index"))


def _try(
    compiler: Compiler,
    name: str,
    fragments: list[Fragment],
    readings: Callable[[str], list[tuple[str, str]]],
) -> Iterator[Fragment]:
    tries = [(each, *reading) for each in fragments for reading in readings(each.code)]
    files = {f"__{name}{n}{suffix}": code for n, (_, code, suffix) in enumerate(tries)}
    if files:
        program = compiler.open(name, files, PARSING | {"noLib": True, "noResolve": True})
        errors = program.diagnostics("Syntactic", files)
        for file, (each, code, suffix) in zip(files, tries, strict=True):
            if (parses := not errors[file]) or readings is _as_written:
                nodes = program.tree(file)
                yield replace(
                    each, code=code, suffix=suffix, nodes=nodes, parses=parses, errors=errors[file]
                )


def _as_written(code: str) -> list[tuple[str, str]]:
    """Tags are often wrong about JSX and types, and TSX takes nearly all of both."""
    return [(code, ".tsx")]


def _completed(code: str) -> list[tuple[str, str]]:
    return [
        (code, ".ts"),
        (f"({{{code}\n}})", ".tsx"),
        (f"class {ELIDED} {{{code}\n}}", ".tsx"),
        (f"{code}\n{_unclosed(code)}", ".tsx"),
        (re.sub(r"^<(?=\w)", ";<", code, flags=re.MULTILINE), ".tsx"),
    ]


def _imports(code: str) -> list[tuple[str, str]]:
    return [(_only(_IMPORT, code), ".ts")]


def _only(wanted: re.Pattern[str], code: str) -> str:
    """What the pattern's one group matches, each on its own line."""
    parts = wanted.split(code)
    return "".join(part if at % 2 else "\n" * part.count("\n") for at, part in enumerate(parts))


def _unclosed(code: str) -> str:
    closers: list[str] = []
    for mark in _BRACKETS.findall(code):
        if mark in _CLOSERS:
            closers.append(_CLOSERS[mark])
        elif closers[-1:] == [mark]:
            closers.pop()
    return "".join(reversed(closers))


def _tidy(code: str, tag: str) -> str:
    code = _MISCOUNTED.sub("_", code).replace("\ufeff", " ")
    if tag in _MARKUP or (_COMPONENT.match(code) and "<script" in code):
        code = _only(_SCRIPT_ELEMENT, code)
    if code.lstrip().startswith("> "):
        lines = (line.lstrip() for line in code.split("\n"))
        code = "\n".join(_PROMPT.sub("", line, 1) if _PROMPT.match(line) else "" for line in lines)
    # These would change the types that every other page sees.
    code = _AUGMENTATION.sub(f"declare namespace {ELIDED}", code)
    code = re.sub(r"///(?=\s*+<)", "// ", code)
    code = _ELIDED_PROPS.sub("", _ELIDED_LINE.sub("/**/", code))
    return _ELISION.sub(ELIDED, code)
