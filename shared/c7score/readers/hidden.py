"""Give each block the set-up and the skip marks that its page hides above it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from textwrap import dedent

from c7score.code.skip_marks import skip_scope
from c7score.readers.parts import ADDRESS, Code, Comment, Documented, Part, SphinxSetup
from c7score.snippets.model import Setup

_INVISIBLE = re.compile(r"(\W*+)invisible-code-block:? ++([\w+#-]++) *+\n(.*+)", re.DOTALL)


def is_read(comment: str) -> bool:
    """Whether a comment in the markup is addressed to c7score, or to a tool that tests examples."""
    return bool(ADDRESS in comment or _INVISIBLE.match(comment) or skip_scope(comment))


def with_hidden(parts: Iterable[Part]) -> Iterator[Part]:
    found = list(parts)
    setups = [at for at, part in enumerate(found) if isinstance(part, SphinxSetup)]
    # Sphinx runs set-up first, wherever it stands. Several would each serve their own examples.
    if len(setups) == 1 and not any(isinstance(part, Code) for part in found[setups[0] :]):
        found.insert(0, found.pop(setups[0]))
    return _Hidden().attach(found, "")


@dataclass
class _Hidden:
    setup: list[Setup] = field(default_factory=list)
    given: dict[str, int] = field(default_factory=dict)
    """How much of it each file's blocks have. Docstrings are checked apart from their page."""

    def attach(self, parts: Iterable[Part], path: str) -> Iterator[Part]:
        skip = ""
        for part in parts:
            if isinstance(part, SphinxSetup):
                self.setup.append(Setup("python", part.code))
            elif isinstance(part, Documented):
                yield part._replace(parts=tuple(self.attach(part.parts, part.path)))
            elif isinstance(part, Code):
                setup = tuple(self.setup[self.given.get(path, 0) :])
                self.given[path] = len(self.setup)
                is_skipped = skip in ("next", "start")
                yield part._replace(block=replace(part.block, setup=setup, is_skipped=is_skipped))
                skip = skip.removeprefix("next")
            elif isinstance(part, Comment) and (invisible := _INVISIBLE.match(part.text)):
                self.setup.append(_invisible_code(*invisible.groups()))
                skip = skip.removeprefix("next")
            elif isinstance(part, Comment) and ADDRESS not in part.text:
                scope = skip_scope(part.text)
                skip = skip if (skip, scope) == ("start", "next") else scope
            else:
                yield part


def _invisible_code(opening: str, language: str, body: str) -> Setup:
    body = body.partition("-->")[0].rstrip("-") if "<!--" in opening else body
    body = re.sub(r"(?m)^ *+%", "", body) if "%" in opening else body
    return Setup(language, dedent(body).strip())
