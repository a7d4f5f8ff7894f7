"""Compare the flags and subcommands of a shell example with those that a program declares."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from difflib import get_close_matches

from c7score.code.shell import Command
from c7score.code.tags import SHELL
from c7score.languages.examples import Example
from c7score.languages.model import listed
from c7score.languages.outcomes import COMMAND, Outcome, Verdict
from c7score.snippets.violations import Use

RULE = "unknown-command"
_IDLE = f"{COMMAND} has no long flag or known subcommand to compare"
_PLACEHOLDER = re.compile(
    r"-*(?:(?:my|your|some|other)[-_].*|(?:foo|bar|xxx|xyz|extra|feature|backend|driver|flag|opt|option|arg"
    r"|(?:sub)?command|module|key|name)s?(?:[-_]?(?:name|\d)|[-_][a-z])?|[A-Z_\d-]+|.*[^\w:.-].*)"
)
_SUBCOMMAND = re.compile(r"[a-z][a-z\d_:-]*")


@dataclass(frozen=True)
class Parser:
    """What a library's source says of a program's arguments."""

    flags: Collection[str]
    subcommands: Collection[str]
    may_take: Callable[[str], bool]
    """Whether something may supply a flag or subcommand that is not declared."""


def is_spelled(name: str, source: str) -> bool:
    """Whether `dry-run` occurs in any spelling, such as `dry_run` or `isDryRun`."""
    parts = re.findall(r"[a-z\d]+", name.lower().removeprefix("--no-"))
    return bool(re.search("[-_]?".join(parts), source.lower()))


@dataclass(frozen=True)
class Review:
    """Records in a block's verdict what one of its commands shows."""

    example: Example
    verdict: Verdict
    command: Command

    def resolved(self, name: str) -> None:
        self.verdict.resolved.add(self._use(name))

    def unknown(self, name: str, reason: str) -> None:
        """The reason completes "its command"."""
        self.verdict.unresolved.add(self._use(name))
        self.verdict.reason = f"{COMMAND} {reason}"

    def wrong(self, name: str, message: str, accepted: Collection[str]) -> None:
        if _PLACEHOLDER.fullmatch(name):
            return self.unknown(name, f"has `{name}`, which may be a placeholder")
        if re.search(rf"(?i)\b(?:error|warning|no)\b.*{re.escape(name)}", self.command.output):
            return self.unknown(name, "is shown to fail")
        near = "".join(get_close_matches(name, accepted, 1, 0.75))
        remedy = f"Use a present name, or leave it out. It has {listed(accepted)}."
        use = self._use(name)
        found = self.example.violation(RULE, use.line, message, near)
        self.verdict.resolved.add(use)
        self.verdict.violations.append(
            found._replace(use=use, remedy=remedy if accepted and not near else "")
        )
        return None

    def arguments(self, program: str, words: list[str], read: Callable[[], Parser]) -> None:
        """The source is read only if there is something to compare."""
        self.verdict.reason = self.verdict.reason or _IDLE
        is_known = True
        is_output = not self.command.has_prompt and re.fullmatch(r"version v?\d.*", " ".join(words))
        if words and _SUBCOMMAND.fullmatch(words[0]) and not is_output and read().subcommands:
            is_known = self._subcommand(program, words[0], read())
        for flag in (each.partition("=")[0] for each in words if re.match(r"--[a-zA-Z]", each)):
            if re.search(f"[\"']{re.escape(flag)}", self.command.text):
                continue  # In quotes, it is the value of another flag.
            if flag in read().flags:
                self.resolved(flag)
            elif not is_known or read().may_take(flag):
                self.unknown(flag, f"may take `{flag}`, which the source does not declare")
            else:
                self.wrong(flag, f"`{program}` takes no flag `{flag}`", read().flags)

    def _subcommand(self, program: str, name: str, parser: Parser) -> bool:
        if name in parser.subcommands:
            self.resolved(name)
        # With neither a prompt nor a tag, the line may be a sentence.
        elif (self.command.has_prompt or self.example.tag in SHELL) and not parser.may_take(name):
            self.wrong(name, f"`{program}` has no command `{name}`", parser.subcommands)
        else:
            self.verdict.unresolved.add(self._use(name))
        return name in parser.subcommands

    def _use(self, name: str) -> Use:
        return Use(self.command.line_of(name), name)


def settled(outcome: Outcome) -> Outcome:
    """Keeps the verdicts of the blocks that concern the library."""
    for example, verdict in list(outcome.verdicts.items()):
        if not (verdict.resolved or verdict.reason):
            del outcome.verdicts[example]
        elif verdict.resolved and verdict.reason == _IDLE:
            verdict.reason = ""
    return outcome
