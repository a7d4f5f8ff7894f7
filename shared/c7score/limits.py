"""Input limits for one run. Anything larger is refused before the work starts."""

from c7score.errors import LimitError

MEGABYTE = 1024 * 1024
MAX_SOURCE_BYTES = 50 * MEGABYTE
MAX_SNIPPETS = 100_000
MAX_FILES = 100_000
MAX_QUESTIONS = 200
MAX_QUESTION_TEXT = 2 * MEGABYTE


def check_size(size: int, name: str) -> None:
    if size > MAX_SOURCE_BYTES:
        raise LimitError(
            f"{name} is over the limit of {MAX_SOURCE_BYTES // MEGABYTE} MB a source. "
            "Split it and score the parts."
        )


def check_snippet_count(count: int, name: str) -> None:
    if count > MAX_SNIPPETS:
        raise LimitError(
            f"{name} is over the limit of {MAX_SNIPPETS:,} snippets. Split it and score the parts."
        )


def check_file_count(count: int, name: str) -> None:
    if count > MAX_FILES:
        raise LimitError(f"{name} is over the limit of {MAX_FILES:,} files. Give the docs alone.")


def check_question_count(count: int, name: str) -> None:
    if count > MAX_QUESTIONS:
        raise LimitError(
            f"{name} holds {count:,} questions, over the limit of {MAX_QUESTIONS} questions. "
            "Keep the ones that matter most."
        )
