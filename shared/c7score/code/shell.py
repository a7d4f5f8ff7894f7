"""Find the commands in a shell script, or in a session with prompts and output."""

import re
import shlex
from collections.abc import Collection, Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

_PROMPT = re.compile(r"[ \t]*+(?:\(\S+\) )?(?:[\w@:~/.-]*+[$%]|(?:PS )?(?:\w:\S*)?>) ")
_LINE = re.compile(r"(?:.*(?:\\| [`^])[ \t]*+\n)*+.*\n?")
_CONTINUATION = re.compile(r"(?:\\| [`^])[ \t]*+\n(?:> )?")
_SYNOPSIS = re.compile(r"[\[{…]|\.\.\.|<\w.*>|<\w+$")
_RUNNER = re.compile(
    r"sudo|env|time|exec|(?:uv|poetry|pdm|hatch|pipenv|pipx|pixi|rye) run|uvx"
    r"|(?:npx|bunx)(?: -y| --yes)?|(?:pnpm|yarn) (?:exec|dlx)|pnpm|yarn"
)


class Command(NamedTuple):
    words: list[str]
    """The program and its arguments, up to a `--` or a redirection."""
    line: int
    text: str
    """The lines that it stands on."""
    has_prompt: bool
    output: str

    def line_of(self, word: str) -> int:
        is_long = "\n" in self.text.rstrip()
        found = is_long and re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", self.text)
        return self.line + self.text.count("\n", 0, found.start() if found else 0)


def commands_in(code: str, programs: Collection[str], *signs: str) -> Iterator[Command]:
    """Those on the lines that have one of `programs` or of `signs`.

    The likes of `sudo` and `uv run` are left out, unless they are among `programs`.
    """
    lines = _LINE.findall(code)
    prompts = [_PROMPT.match(line) for line in lines]
    # In a script, a line that starts with `>` is a redirection or a quotation.
    is_session = bool(prompts[0]) or any(each and ">" not in each[0] for each in prompts)
    number = 1
    for at, (text, prompt) in enumerate(zip(lines, prompts, strict=True)):
        if (prompt or not is_session) and any(each in text for each in (*programs, *signs)):
            below = (lines[n] for n in range(at + 1, len(lines))) if prompt else ()
            output = "".join(takewhile(lambda each: not _PROMPT.match(each), below))
            for words in _split(text[prompt.end() if prompt else 0 :]):
                if words := _without_runners(words, programs):
                    yield Command(words, number, text, bool(prompt), output)
        if "<<" in text and not is_session:
            return  # The lines of a here-document are data.
        number += text.count("\n")


def _split(text: str) -> Iterator[list[str]]:
    # Where a substitution ends is hard to tell, so nothing is read past one.
    text = _CONTINUATION.sub(" ", text).partition("`")[0]
    lexer = shlex.shlex(text, posix=True, punctuation_chars="|&;()")
    lexer.whitespace_split = True
    try:
        tokens = list(takewhile(lambda each: not each.startswith(")"), lexer))
    except ValueError:
        return
    for _, group in groupby(tokens, lambda each: bool(each) and not each.strip("|&;(")):
        words = list(takewhile(lambda each: each != "--" and each[:1] != ">", group))
        if not any(map(_SYNOPSIS.match, words)):
            yield words


def _without_runners(words: list[str], programs: Collection[str]) -> list[str]:
    at = 0
    while at < len(words) and words[at] not in programs:
        if _RUNNER.fullmatch(" ".join(words[at : at + 2])):
            at += 2
        elif "=" in words[at] or _RUNNER.fullmatch(words[at]):
            at += 1
        else:
            break
    return words[at:]
