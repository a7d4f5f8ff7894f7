"""Detect which of Context7's formats a text is in, and read it."""

from dataclasses import replace
from itertools import islice

from c7score.limits import MAX_SNIPPETS, check_snippet_count
from c7score.readers.context7.entries import split_entries
from c7score.readers.context7.fences import ends_inside_block
from c7score.readers.context7.records import mcp_text, read_records
from c7score.readers.context7.text_formats import read_entry
from c7score.readers.refusals import no_snippets, reject_html
from c7score.snippets.model import Format, Library, Snippet
from c7score.text.decoding import find_json, parse_json

# An MCP result holds one of the text formats, with its line ends escaped.
_JSON_MARKERS = ('"codeList"', r"\n\nSource: ", r"\nDESCRIPTION: ")


def read_context7(text: str, *, name: str, path: str) -> Library | None:
    """Return None for text in none of the formats. A saved error is refused outright."""
    reject_html(text, path)
    if library := _read_text(text, name, path):
        return library
    saved = find_json(text, *_JSON_MARKERS)
    if saved is None:
        return None
    # Counted first, since parsing millions of records takes seconds.
    check_snippet_count(saved.count('"codeTitle"'), path)
    data = parse_json(saved, path)
    inner = mcp_text(data, path)
    if inner is None:
        return Library(name, tuple(read_records(data, path, saved)))
    if library := _read_text(inner, name, path):
        return library
    raise no_snippets(inner, path)


def _read_text(text: str, name: str, path: str) -> Library | None:
    entries = list(islice(split_entries(text), MAX_SNIPPETS + 1))
    check_snippet_count(len(entries), path)
    if not entries:
        return None
    snippets = [read_entry(entry, path) for entry in entries]
    warnings = []
    if snippets[-1].format is not Format.EARLY and ends_inside_block(entries[-1].text):
        warnings.append(
            f"{path} ends inside a code block of the snippet at line {entries[-1].line}: "
            "it may have been cut off."
        )
    return Library(name, tuple(_unify_format(snippets)), tuple(warnings))


def _unify_format(snippets: list[Snippet]) -> list[Snippet]:
    """Choose EARLY or FIELDS for the whole file by majority: one unfenced block proves little."""
    bare = sum(snippet.format is Format.EARLY and not snippet.source for snippet in snippets)
    is_early = bare * 2 > len(snippets)
    old, new = (Format.FIELDS, Format.EARLY) if is_early else (Format.EARLY, Format.FIELDS)
    return [replace(each, format=new) if each.format is old else each for each in snippets]
