"""The layout of a line of text."""


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
