"""Turn code blocks into text that parses, with every line where it was."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from c7score.code.tags import NO_LANGUAGE
from c7score.languages.examples import Example
from c7score.languages.javascript.compiler import Compiler
from c7score.languages.javascript.tree import Node
from c7score.languages.javascript.workspace import PARSING

ELIDED = "__"
_SIGNS = re.compile(
    r"""\bfrom ['"]|\brequire\(['"]|^(?:> )?(?:export )?(?:const|let|var) [\w{\[]""", re.MULTILINE
)
_PROMPT = re.compile(r"(?:>|\.\.\.)(?: |$)")
_DOTS = r"(?:\.\.\.|…)"
_ELIDED_LINE = re.compile(rf"^[ \t]*+{_DOTS};?(?=[ \t]*+(?://.*)?$)", re.MULTILINE)
_ELISION = re.compile(rf"(?<![\w.]){_DOTS}(?=[ \t]*+(?:[,;)}}\]]|/[/*]|$))", re.MULTILINE)
_ELIDED_PROPS = re.compile(rf"(?<= ){_DOTS}(?= ?/?>)")
# The compiler counts these as two characters, or not at all.
_MISCOUNTED = re.compile("[\ud800-\udfff\U00010000-\U0010ffff]")
_AUGMENTATION = re.compile(r"""\bdeclare (?:global\b|module ['"][^'"\n]*+['"])""")
_BRACKETS = re.compile(r"""//.*|"[^"\n]*"|'[^'\n]*'|[][(){}]""")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MAX_LENGTH = 100_000


@dataclass(eq=False)
class Fragment:
    example: Example
    code: str
    suffix: str
    nodes: dict[int, Node]
    parses: bool


def is_script(example: Example) -> bool:
    return example.tag not in NO_LANGUAGE or bool(_SIGNS.search(example.code))


def parse(compiler: Compiler, examples: Sequence[Example]) -> list[Fragment]:
    """Read each block in the first way that parses, or else as far as the compiler can."""
    codes = {each: _tidy(each.code) for each in examples if len(each.code) <= _MAX_LENGTH}
    fragments: dict[Example, Fragment] = {}
    for name, readings in (("written", _as_written), ("completed", _completed)):
        failed = [each for each in codes if each not in fragments or not fragments[each].parses]
        for fragment in _try(compiler, name, {each: codes[each] for each in failed}, readings):
            known = fragments.get(fragment.example)
            if not known or (fragment.parses and not known.parses):
                fragments[fragment.example] = fragment
    return list(fragments.values())


def _try(
    compiler: Compiler,
    name: str,
    codes: dict[Example, str],
    readings: Callable[[str], list[tuple[str, str]]],
) -> Iterator[Fragment]:
    tries = [(example, *reading) for example, code in codes.items() for reading in readings(code)]
    files = {f"__{name}{n}{suffix}": code for n, (_, code, suffix) in enumerate(tries)}
    if files:
        program = compiler.open(name, files, PARSING | {"noLib": True, "noResolve": True})
        errors = program.diagnostics("Syntactic", files)
        for file, (example, code, suffix) in zip(files, tries, strict=True):
            if not errors[file] or readings is _as_written:
                yield Fragment(example, code, suffix, program.tree(file), not errors[file])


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


def _unclosed(code: str) -> str:
    closers: list[str] = []
    for mark in _BRACKETS.findall(code):
        if mark in _CLOSERS:
            closers.append(_CLOSERS[mark])
        elif closers[-1:] == [mark]:
            closers.pop()
    return "".join(reversed(closers))


def _tidy(code: str) -> str:
    code = _MISCOUNTED.sub("_", code).replace("\ufeff", " ")
    if code.lstrip().startswith("> "):
        lines = (line.lstrip() for line in code.split("\n"))
        code = "\n".join(_PROMPT.sub("", line, 1) if _PROMPT.match(line) else "" for line in lines)
    # These would change the types that every other page sees.
    code = _AUGMENTATION.sub(f"declare namespace {ELIDED}", code)
    code = re.sub(r"///(?=\s*+<)", "// ", code)
    code = _ELIDED_PROPS.sub("", _ELIDED_LINE.sub("/**/", code))
    return _ELISION.sub(ELIDED, code)
