"""Let a person at a terminal pick each answer from the best sections."""

import re
from collections.abc import Iterator, Sequence
from textwrap import shorten

from c7score.answers.key import Answer, has_words
from c7score.answers.pinning import Choice
from c7score.answers.quotes import page_of, passages
from c7score.masking import mask
from c7score.pipeline.pin import OpenQuestion
from c7score.snippets.model import Snippet
from c7score.text.escaping import escape_controls, one_line

_LINES = re.compile(r"(\d{1,6})(?: *[- ] *(\d{1,6}))?")
_WIDTH = 90


class _QuitError(Exception):
    pass


def pick_answers(questions: Sequence[OpenQuestion]) -> Iterator[Choice]:
    """Quitting, Ctrl-C and Ctrl-D all keep what has been picked."""
    try:
        for number, question in enumerate(questions, 1):
            status = "" if question.status == "new" else f" ({question.status})"
            _say(f"\n[{number}/{len(questions)}] {question.entry.question}{status}")
            if question.entry.quote:
                _say(f"It was: {_excerpt(question.entry.quote)}")
            if choice := _pick(question):
                yield choice
    except (_QuitError, EOFError, KeyboardInterrupt):
        print()


def _pick(question: OpenQuestion) -> Choice | None:
    sections, entry = question.sections, question.entry
    queries = entry.queries
    while True:
        _list(sections)
        reply = _ask("A section's number, m (missing), s (skip), /words (search) or q (quit)")
        if reply.lower() in ("s", "skip"):
            return None
        if reply.lower() in ("m", "missing"):
            return Choice(Answer(question=entry.question, missing=True))
        if reply.startswith("/"):
            words = reply[1:].strip() or _ask("Search for")
            sections = question.search(words)
            queries = list(dict.fromkeys(filter(None, [*entry.queries, words])))
        elif reply in map(str, range(1, len(sections) + 1)):
            section = sections[int(reply) - 1]
            if quote := _pick_lines(section):
                page = page_of(section)
                answer = Answer(question=entry.question, queries=queries, page=page, quote=quote)
                return Choice(answer, section)
        else:
            _say("That is none of the choices.")


def _list(sections: Sequence[Snippet]) -> None:
    for number, section in enumerate(sections, 1):
        _say(f"  {number}. {one_line(section.title)} ({one_line(page_of(section))})")
        _say(f"     {_excerpt(section.description or section.code)}")
    if not sections:
        _say("  Search found nothing.")


def _pick_lines(section: Snippet) -> str:
    """Empty to go back to the sections."""
    lines: list[str] = []
    for passage in passages(section):
        print()
        # Masked whole, since a key may run over several lines.
        for line in filter(str.strip, mask(passage.text).split("\n")):
            lines.append(line)
            _say(f"{len(lines):>4}  {line}")
    while reply := _ask("\nThe lines that answer it, as 3 or 3-5, or Enter to go back"):
        if found := _LINES.fullmatch(reply):
            first, last = int(found[1]), int(found[2] or found[1])
            if 1 <= first <= last <= len(lines):
                quote = "\n".join(lines[first - 1 : last]).strip()
                if has_words(quote):
                    return quote
        _say(f"Choose from lines 1 to {len(lines)}, with some words in them.")
    return ""


def _ask(prompt: str) -> str:
    reply = input(f"{prompt}: ").strip()
    if reply.lower() in ("q", "quit"):
        raise _QuitError
    return reply


def _excerpt(text: str) -> str:
    return shorten(mask(text), _WIDTH, placeholder="…")


def _say(text: str) -> None:
    print(escape_controls(mask(text)))
