"""AsciiDoc, with Antora's includes."""

import re

from c7score.readers.asciidoc.blocks import read_asciidoc
from c7score.readers.asciidoc.targets import SUFFIXES
from c7score.readers.formats import PageFormat

# Comment blocks and listings may hold such lines too, but never enough to reach the limit.
_HEADINGS = re.compile(r"\n\n(?P<heading>={1,6} ++\S)")

FORMAT = PageFormat("AsciiDoc", SUFFIXES, read_asciidoc, headings=_HEADINGS)
