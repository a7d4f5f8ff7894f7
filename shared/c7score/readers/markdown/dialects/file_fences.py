"""Empty fences that name their file, as in remark-code-import's `js file=./a.js#L3-L6`."""

import re
from collections.abc import Iterator

from c7score.readers.includes import Selection, language_of, relative
from c7score.readers.markdown.dialects.base import Dialect, Fence, Page
from c7score.readers.markdown.dialects.filling import filled
from c7score.readers.parts import Part
from c7score.snippets.places import Excerpt

_FILE = re.compile(
    r"""(?<![\w-])(?:file|include|src)=(?:"([^"]++)"|'([^']++)'|((?:\\ |[^\s}])++))"""
)
_RANGE = re.compile(r"L(\d++)(?:(-)L?(\d*+))?")
_ROOT = re.compile(r"^(?:<rootDir>|@site|@|~)/")
_ADDRESS = re.compile(r"https?://\S++\s*+")


def _selection(part: str) -> Selection:
    if lines := _RANGE.fullmatch(part):
        return {"lines": "".join(lines.groups(""))}
    return {"region": part} if part else {}


def _fence(fence: Fence, page: Page) -> Iterator[Part] | None:
    if "reference" in fence.info.split()[1:] and _ADDRESS.fullmatch(fence.body):
        written = fence.body.strip()  # Docusaurus fetches these from GitHub.
    elif not fence.body.strip() and (found := _FILE.search(fence.info)):
        written = found[1] or found[2] or found[3].replace("\\ ", " ")
    else:
        return None  # Beside code, `file=` is only a title.
    target, _, part = _ROOT.sub("/", written).partition("#")
    source = page.includes.code(target, {**_selection(part), **relative(target)}, fence.line)
    if not fence.language or _FILE.match(fence.info):
        fence = fence._replace(language=language_of(target))
    return filled(fence, source or Excerpt("", ()), page)


DIALECT = Dialect(fence=_fence)
