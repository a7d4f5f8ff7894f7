"""Blocks whose lines are taken as they stand: code, comments, diagrams and raw HTML."""

import re
from collections.abc import Iterator, Mapping

from c7score.readers.asciidoc.attributes import Attributes
from c7score.readers.asciidoc.inline import without_callouts, without_emphasis
from c7score.readers.asciidoc.lines import Line, reindent
from c7score.readers.parts import ADDRESS, PLAIN, Comment, Part, code, included_code
from c7score.snippets.places import Excerpt, spans_at

_NOT_CODE = frozenset(
    {"stem", "latexmath", "asciimath", "math", "mermaid", "plantuml", "ditaa", "graphviz", "dot"}
    | {"d2", "svgbob", "blockdiag", "seqdiag", "nomnoml", "structurizr"}
)
STYLES = _NOT_CODE | {"source", "listing", "literal", "comment", "pass"}
"""Those that make a paragraph or an open block verbatim."""
_RAW_CODE = re.compile(r"<(?:pre|code|programlisting)\b", re.IGNORECASE)


def verbatim_parts(
    style: str,
    body: list[Line],
    options: Mapping[str, str],
    attributes: Attributes,
    cut_off: bool = False,
) -> Iterator[Part]:
    """`options` is the block's attribute list, with its description for `Block.info`."""
    texts = [line.text for line in body]
    if not any(texts):
        return
    if style == "comment":
        if ADDRESS in (text := "\n".join(texts)):
            yield Comment(text, body[0].page_line)
        return
    if style == "pass":
        if raw := next((line for line in body if _RAW_CODE.search(line.text)), None):
            raw.warn("code in a passthrough block was not read. Put it in a source block.")
        return
    language = _language(style, options, attributes)
    if not _NOT_CODE.isdisjoint({style, language}) and not cut_off:
        return
    indent = options.get("indent", attributes.get("source-indent") if style == "source" else "")
    text = "\n".join(reindent([without_callouts(each) for each in texts], indent))
    steps = {step.strip(" +") for step in options.get("subs", "").split(",")}
    if steps & {"attributes", "normal", "a"}:
        text = attributes.expand(text)
    if steps & {"quotes", "normal", "q"}:
        text = without_emphasis(text)
    spans = spans_at((line.file.path, line.number) for line in body)
    info = options.get("info", "")
    if len(spans) == 1 and not spans[0].path:
        yield code(language, text, spans[0].line, cut_off, info)
    else:
        yield included_code(language, Excerpt(text, spans), cut_off, info)


def _language(style: str, options: Mapping[str, str], attributes: Attributes) -> str:
    """Only a source block has a place for a language, so only there can it be missing."""
    default = attributes.get("source-language")
    if style == "source":
        return (options.get("2") or options.get("language") or default).lower()
    return (default.lower() if style == "listing" and "1" not in options else "") or PLAIN
