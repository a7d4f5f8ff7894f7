"""The starter file for people to fill in, and the refusal of one that is not filled in yet."""

import re

from c7score.errors import InputError

_MARK = "# DRAFT"
HEAD = f"""\
{_MARK}: c7score does not use this file until you delete this line.
# These are only prompts. Replace them with what your users really ask, in their own words: your
# issue tracker and chat are good places to look. Aim for ten common questions and five edge cases.
# Do not copy your headings, or the score will flatter you.
"""
STARTERS = (
    "How do I install {} and run a first example?",
    "How do I do <the main task> with {}?",
    "How do I do <the second most common task> with {}?",
    "How do I configure <a common setting> in {}?",
    "How do I use {} together with <a related tool>?",
    "How do I test code that uses {}?",
    "How do I handle <a common error> in {}?",
    "What does {} do when <the input is empty, huge or malformed>?",
)
# Only these: a real question may hold <T> or <a href>.
_PLACEHOLDERS = re.findall(r"<.*?>", "\n".join(STARTERS))


def is_draft(text: str) -> bool:
    return text.lstrip().startswith(_MARK)


def check_edited(text: str, name: str) -> None:
    if is_draft(text):
        raise InputError(
            f"{name} is still a draft. Put your users' questions in it, and delete its first line."
        )
    for number, line in enumerate(text.split("\n"), 1):
        for placeholder in _PLACEHOLDERS:
            if placeholder in line and not line.lstrip().startswith("#"):
                raise InputError(
                    f"{name}, line {number}, still holds the draft's placeholder {placeholder}. "
                    "Write what your users ask in its place, or delete the line."
                )
