"""Read Context7's JSON: a list of snippets, `{snippets}`, API v2's reply, or an MCP result."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from c7score.errors import InputError
from c7score.limits import check_snippet_count
from c7score.readers.context7.fences import make_block
from c7score.readers.refusals import quote
from c7score.snippets.model import Format, Snippet, clean_source
from c7score.snippets.places import Span
from c7score.text.decoding import tidy

_CODE_KEYS = ("codeTitle", "codeList", "codeDescription", "codeId")


def mcp_text(data: Any, path: str) -> str | None:
    """The text inside an MCP tool result, which is in one of the text formats."""
    if isinstance(data, dict) and isinstance(data.get("result"), dict):
        data = data["result"]
    parts = data.get("content") if isinstance(data, dict) else data
    texts = [_text(part, "text") for part in _objects(parts) if part.get("type") == "text"]
    if not texts:
        return None
    if isinstance(data, dict) and data.get("isError"):
        raise _saved_error(path, texts[0])
    return "\n\n".join(texts)


def read_records(data: Any, path: str, text: str = "") -> list[Snippet]:
    """`text` is the JSON as it was saved, and serves only to find each snippet's line."""
    code, info = _lists(data, path)
    check_snippet_count(len(code) + len(info), path)
    lines = {key: _lines_of(key, text) for key in (*_CODE_KEYS, "content")}
    code_lines = list(_lines_of("code", text))
    if len(code_lines) != sum(len(_objects(record.get("codeList"))) for record in code):
        code_lines = []  # Some other object has the key, or a block lacks it.
    places = iter(code_lines)
    entries = []
    for record in code:
        found = [next(lines[key], 1) for key in _CODE_KEYS if key in record]
        if found:
            entries.append(_snippet(record, path, found[0], places))
    if code and not entries:
        raise _not_snippets(path)
    for record in info:
        line = next(lines["content"], 1) if "content" in record else 1
        if _text(record, "content"):
            entries.append(_prose(record, path, line))
    return entries


def _lists(data: Any, path: str) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    if isinstance(data, list):
        return _objects(data), []
    if isinstance(data, dict):
        if data.keys() & {"snippets", "codeSnippets", "infoSnippets"}:
            code = _objects(data.get("codeSnippets")) or _objects(data.get("snippets"))
            return code, _objects(data.get("infoSnippets"))
        if "codeList" in data:
            return [data], []
        if data.keys() & {"error", "message"}:
            error = data["error"] if isinstance(data.get("error"), dict) else data
            details = filter(None, (_text(error, "error"), _text(error, "message")))
            raise _saved_error(path, ": ".join(details))
    raise _not_snippets(path)


def _snippet(record: dict[str, Any], path: str, line: int, places: Iterator[int]) -> Snippet:
    language = _text(record, "codeLanguage")
    blocks = []
    for each in _objects(record.get("codeList")):
        block = make_block(_text(each, "language") or language, _text(each, "code"))
        at = next(places, line)
        blocks.append(block if at == line else replace(block, spans=(Span("", at, 1),)))
    return Snippet(
        title=" ".join(_text(record, "codeTitle").split()),
        description=_text(record, "codeDescription").strip(),
        source=clean_source(_text(record, "codeId")),
        blocks=tuple(blocks),
        path=path,
        line=line,
        format=Format.JSON,
    )


def _prose(record: dict[str, Any], path: str, line: int) -> Snippet:
    return Snippet(
        title=" ".join(_text(record, "breadcrumb").split()),
        description=_text(record, "content").strip(),
        source=clean_source(_text(record, "pageId")),
        path=path,
        line=line,
        format=Format.JSON,
        prose=True,
    )


def _lines_of(key: str, text: str) -> Iterator[int]:
    """Inside a string the quotes are escaped, so only real keys match."""
    line, counted = 1, 0
    for match in re.finditer(rf'"{key}"\s*+:', text):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield line


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    return tidy(value) if isinstance(value, str) else ""


def _saved_error(path: str, message: str) -> InputError:
    return InputError(
        f"{path} is a saved error reply ({quote(message)}), not snippets. "
        "Deal with that error and save the snippets again."
    )


def _not_snippets(path: str) -> InputError:
    return InputError(
        f"{path} is JSON, but holds no snippets. "
        "Expected objects with codeTitle, codeDescription and codeList."
    )
