"""Read Jupyter notebooks. Lines are those of the file as it was saved."""

import json
import re
from collections.abc import Iterator
from typing import Any

from c7score.errors import InputError
from c7score.readers.formats import PageFormat
from c7score.readers.includes import Includes
from c7score.readers.markdown.reader import Markdown
from c7score.readers.parts import Failure, Part, code, included, included_code
from c7score.snippets.places import Excerpt, spans_of
from c7score.text.decoding import parse_json, tidy

_SOURCE = re.compile(r'"source"\s*+:\s*+(\[\s*+)?')
_SOURCE_LINES = re.compile(r'(?m)^ *+"source": \[\n((?: *+"(?:[^"\\\n]|\\.)*+",?\n)++)')
_CELL_MAGIC = re.compile(r"%%(bash|sh|sql|html|javascript|js)\b")
_MAX_ERROR = 300


def is_notebook(text: str) -> bool:
    is_object = bool(re.match(r'\s*+\{\s*+"', text))
    return is_object and '"nbformat"' in text and '"codeList"' not in text


def read_notebook(text: str, path: str, includes: Includes) -> Iterator[Part]:
    data = parse_json(text, path)
    cells = data.get("cells") if isinstance(data, dict) else None
    if not isinstance(cells, list):
        raise InputError(f"{path} is a notebook without cells. Save it again in nbformat 4.")
    language = (
        _field(data, "metadata", "kernelspec", "language")
        or _field(data, "metadata", "language_info", "name")
        or "python"
    )
    places = _source_positions(text)
    for cell in cells:
        if not isinstance(cell, dict) or "source" not in cell:
            continue
        source = cell["source"]
        pieces = source if isinstance(source, list) else [source]
        matches = ((line, split) for line, split, at in places if _starts_at(text, at, pieces))
        line, multiline = next(matches, (1, False))
        body = tidy("".join(piece for piece in pieces if isinstance(piece, str)))
        numbers = _line_numbers(pieces, line) if multiline else [line]
        saved = Excerpt(body, spans_of("", numbers))
        line_by_line = multiline and len(saved.spans) == 1
        if cell.get("cell_type") == "markdown":
            parts = Markdown().parts(body, line if line_by_line else 1, includes)
            yield from parts if line_by_line else included(parts, saved, line)
        elif cell.get("cell_type") == "code" and body.strip():
            magic = _CELL_MAGIC.match(body)
            tag, info = magic[1] if magic else language.lower(), _tags(cell)
            if line_by_line:
                yield code(tag, body, line, info=info)
            else:
                yield included_code(tag, saved, info=info)
            outputs = cell.get("outputs")
            for output in outputs if isinstance(outputs, list) else ():
                if name := _field(output, "ename"):
                    yield Failure(tidy(f"{name}: {_field(output, 'evalue')}"[:_MAX_ERROR]), line)


def _line_numbers(pieces: list[Any], first: int) -> list[int]:
    """Where each line of a cell starts. Each piece is saved on a line, but may hold several."""
    numbers, starts = [], True
    for number, piece in enumerate(pieces, first):
        if piece and isinstance(piece, str):
            numbers += [number] * (starts + piece.count("\n", 0, -1))
            starts = piece.endswith("\n")
    return numbers


def _tags(cell: dict[str, Any]) -> str:
    metadata = cell.get("metadata")
    tags = metadata.get("tags") if isinstance(metadata, dict) else None
    names = (tag for tag in tags if isinstance(tag, str)) if isinstance(tags, list) else ()
    return tidy(" ".join(names))


def _unquote_cells(text: str) -> str:
    """Remove JSON's quotes and escapes from the cells' text, keeping the line numbers."""

    def unquoted(found: re.Match[str]) -> str:
        try:
            pieces = json.loads(f"[{found[1]}]")
        except ValueError:
            return found[0]
        return "\n" + "".join(piece.replace("\n", " ").rstrip() + "\n" for piece in pieces)

    return _SOURCE_LINES.sub(unquoted, text)


FORMAT = PageFormat(
    "notebooks", (".ipynb",), read_notebook, is_certain=is_notebook, raw_text=_unquote_cells
)


def _source_positions(text: str) -> Iterator[tuple[int, bool, int]]:
    """For each `source`: its line, whether it is saved across several lines, and its offset."""
    line, counted = 1, 0
    for found in _SOURCE.finditer(text):
        line, counted = line + text.count("\n", counted, found.end()), found.end()
        yield line, "\n" in (found[1] or ""), counted


def _starts_at(text: str, at: int, pieces: list[Any]) -> bool:
    """Whether this cell's source is at `at`. Outputs and metadata may have a `source` too."""
    if not pieces or not isinstance(pieces[0], str):
        return True
    start = re.match(r"[A-Za-z0-9 #_.(]{0,40}", pieces[0])
    return start is not None and text.startswith(f'"{start[0]}', at)


def _field(data: Any, *keys: str) -> str:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, str) else ""
