"""Write snippets in each of Context7's formats, to be read back."""

import json

from c7score.snippets.model import Block, Snippet
from c7score.sources.files import read_bytes


def snippet(
    title="Send a request", code="client.send(request, timeout=3, retries=2)  # returns", **fields
):
    language = fields.pop("language", "python")
    defaults = {
        "description": "Sends one request.",
        "source": "https://docs.example/send",
        "blocks": (Block(language, code),),
    }
    return Snippet(title, **defaults | fields)


def read(text):
    data = text if isinstance(text, bytes) else text.encode()
    return read_bytes(data, name="docs", path="docs.txt")


def content(snippets):
    return [(s.title, s.description, [(b.language, b.code) for b in s.blocks]) for s in snippets]


def _join(entries, dashes):
    return f"\n\n{'-' * dashes}\n\n".join(entries) + "\n"


def early(snippets):
    return _join(
        (
            f"TITLE: {s.title}\nDESCRIPTION: {s.description}"
            + "".join(f"\n\nLANGUAGE: {b.language}\nCODE:\n{b.code}" for b in s.blocks)
            for s in snippets
        ),
        40,
    )


def legacy(snippets, dashes=40):
    return f"{'=' * 24}\nCODE SNIPPETS\n{'=' * 24}\n" + _join(
        (
            f"TITLE: {s.title}\nDESCRIPTION: {s.description}\n\nSOURCE: {s.source}"
            + "".join(f"\n\nLANGUAGE: {b.language}\nCODE:\n```\n{b.code}\n```" for b in s.blocks)
            for s in snippets
        ),
        dashes,
    )


def between(snippets):
    return legacy(snippets, 32)


def current(snippets):
    return _join(
        (
            f"### {s.title}\n\nSource: {s.source}\n\n{s.description}"
            + "".join(f"\n\n```{b.language}\n{b.code}\n```" for b in s.blocks)
            for s in snippets
        ),
        32,
    )


def records(snippets):
    return [
        {
            "codeTitle": s.title,
            "codeDescription": s.description,
            "codeId": s.source,
            "codeList": [{"language": b.language, "code": b.code} for b in s.blocks],
        }
        for s in snippets
    ]


def json_list(snippets):
    return json.dumps(records(snippets), indent=2)


def json_object(snippets):
    return json.dumps({"snippets": records(snippets)})


def api_v2(snippets):
    return json.dumps({"codeSnippets": records(snippets), "infoSnippets": []}, indent=2)


def mcp(snippets):
    return json.dumps({"content": [{"type": "text", "text": current(snippets)}]})


WRITERS = [early, legacy, between, current, json_list, json_object, api_v2, mcp]
