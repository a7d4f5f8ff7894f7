"""Warn of a key in the library's own `[tool.NAME]` table that its source never mentions."""

import re
import tomllib
from collections.abc import Callable, Sequence

from c7score.languages.commands import RULE, is_spelled
from c7score.languages.examples import Example
from c7score.languages.manifests import at
from c7score.languages.model import Package
from c7score.languages.outcomes import Outcome
from c7score.languages.python.files import LibraryFiles
from c7score.snippets.violations import Use

# A wrapper of a compiled tool neither reads the file nor parses arguments.
_READS_SETTINGS = re.compile(r"pyproject|import argparse|import click|import typer")
_REMEDY = (
    "Use the key's present name, or leave it out. This is not certain: users may choose the keys, "
    "or a plugin or a dependency may read this one."
)


def check_tool_table(
    example: Example,
    packages: Sequence[Package],
    files: Callable[[], LibraryFiles],
    outcome: Outcome,
) -> None:
    try:
        tools = tomllib.loads(example.code).get("tool")
    except (tomllib.TOMLDecodeError, RecursionError):
        return
    for name in dict.fromkeys(each.name.lower() for each in packages):
        if not isinstance(table := at(tools, name), dict):
            continue
        verdict, source = outcome.verdicts[example], "\n".join(files().texts.values())
        # A key that the source mentions may mean anything there, so no block counts as checked.
        verdict.reason = f"the keys of `[tool.{name}]` are not declared anywhere"
        start = max(0, example.code.find(f"[tool.{name}]"))
        for key in (key for key, value in table.items() if not isinstance(value, dict)):
            place = re.compile(rf"^ *{re.escape(key)} *=", re.M).search(example.code, start)
            if place and not is_spelled(key, source) and _READS_SETTINGS.search(source):
                use = Use(example.code.count("\n", 0, place.start()) + 1, key)
                message = f"the source of `{name}` never mentions the key `{key}`"
                found = example.violation(RULE, use.line, message)
                verdict.violations.append(found._replace(use=use, is_inferred=True, remedy=_REMEDY))
