"""Input limits for one run. Anything larger is refused before the work starts."""

from c7score.errors import LimitError

MEGABYTE = 1024 * 1024
MAX_SOURCE_BYTES = 50 * MEGABYTE
MAX_SNIPPETS = 100_000
MAX_FILES = 100_000
MAX_QUESTIONS = 200
MAX_QUESTION_TEXT = 2 * MEGABYTE
MAX_PACKAGE_BYTES = 200 * MEGABYTE
"""A package's archive, and also the code that is unpacked from it."""
MAX_TARBALL_BYTES = 1024 * MEGABYTE
"""All that a tarball holds. Unlike a wheel, it cannot be read in part."""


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


def check_package_size(size: int, name: str, limit: int | None = None) -> None:
    limit = limit or MAX_PACKAGE_BYTES
    if size > limit:
        raise LimitError(
            f"{name} is over the limit of {limit // MEGABYTE:,} MB a package. "
            "Install it and give its name, or pack only its code."
        )


def check_package_files(count: int, name: str) -> None:
    if count > MAX_FILES:
        raise LimitError(
            f"{name} is over the limit of {MAX_FILES:,} files. "
            "Install it and give its name, or pack only its code."
        )
