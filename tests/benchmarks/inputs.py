"""Libraries of any size, grown from snippets about Node.js."""

import random
import re
from dataclasses import replace
from itertools import cycle, islice
from string import ascii_lowercase

from c7score.snippets.model import Block
from c7score.sources.files import read_file
from tests.datasets import REAL, own_snippets
from tests.formats import legacy

REAL_FILE = REAL / "corpus" / "legacy-nodejs.txt"
QUESTIONS = """\
How do I read a file line by line?
How do I start an HTTP server that answers with JSON?
How can I run a child process and capture its output?
How do I hash a string with SHA-256?
How do I pipe a readable stream into a writable one and handle errors?
How can I send messages to a worker thread?
How do I mock a function in a test?
How do I compress data with gzip?
How do I look up the addresses of a host name?
How can I cancel an operation with an AbortController?
How do I listen for an event only once?
How do I parse a URL's query string?
How do I convert a Buffer to base64?
How can I measure how long a function takes?
How do I import a CommonJS module from an ES module?
"""
_HEADER = legacy([]).rstrip() + "\n"
_SEPARATOR = f"\n{'-' * 40}\n\n"
_NAME = re.compile(r"(?<=[( ])[a-z]{4,}(?=[,.)(])")


def seed_snippets(longest=None):
    """648 snippets, real or else our own, less those whose entry is longer than `longest`."""
    snippets = read_file(REAL_FILE).snippets if REAL_FILE.exists() else list(_combined_recipes())
    return [each for each in snippets if longest is None or len(_entry(each)) <= longest]


def _combined_recipes():
    """Our recipes are short, so several are joined to reach the real snippets' mean length."""
    recipes, chance = own_snippets("node-recipes"), random.Random(0)
    for number, recipe in enumerate(islice(cycle(recipes), 648)):
        parts = [recipe, *chance.sample(recipes, chance.randint(0, 6))]
        block = Block("javascript", "\n\n".join(each.code for each in parts))
        yield replace(recipe, title=f"{recipe.title} ({number})", blocks=(block,))


def varied(snippets):
    """The snippets, then the same again without end, each with a title and names of its own."""
    yield from snippets
    chance = random.Random(0)
    for snippet in cycle(snippets):
        tag = "".join(chance.choices(ascii_lowercase, k=3))
        blocks = [replace(b, code=_NAME.sub(rf"\g<0>_{tag}", b.code)) for b in snippet.blocks]
        yield replace(snippet, title=f"{snippet.title} {tag}", blocks=tuple(blocks))


def write_library(path, snippets, count):
    with path.open("w", encoding="utf-8") as file:
        file.write(_HEADER)
        file.writelines(_entry(each) + _SEPARATOR for each in islice(snippets, count))
    return path


def write_questions(folder):
    path = folder / "asked.txt"
    path.write_text(QUESTIONS)
    return path


def _entry(snippet):
    return legacy([snippet]).removeprefix(_HEADER)
