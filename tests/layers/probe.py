"""Runs in a bare Python 3.13, as one built function: probe.py FUNCTION JUDGE PATH...

Heavy imports are lazy, so importing the handler is not enough. It also does a little of the work.
"""

import importlib
import io
import sys
import zipfile
from pathlib import Path

RULES = {"FormattingFunction", "MetadataFunction", "InitializationFunction"}
JUDGING = {"QuestionFunction", "LlmFunction", "QaFunction"}
NOWHERE = "http://127.0.0.1:9"


def refuse_connections(event, arguments):
    if event in {"socket.connect", "socket.getaddrinfo"}:
        raise RuntimeError("a function must not reach the network while it loads")


def use_judge(name):
    from c7score.judges.cache import NoCache
    from c7score.judges.protocol import Retrieval
    from c7score.judges.providers import open_judge
    from c7score.settings import Settings
    from c7score.snippets.context import read_context

    models = [Path(entry).with_name("model") for entry in sys.path if entry.endswith("/python")]
    settings = Settings(
        judge=name,
        model=None if name == "embedded" else "any",
        model_dir=next((folder for folder in models if folder.is_dir()), Path("no-model-layer")),
        gemini_api_key="dummy",
        gemini_base_url=NOWHERE,
        openai_base_url=NOWHERE,
    )
    judge = open_judge(settings, settings.options(), NoCache())
    if name != "embedded":
        judge.client.connect()
        return
    case = Retrieval("How do I read a tide table?", read_context("table = read_tide_table(port)"))
    (verdict,) = judge.grade_answers([case]).verdicts
    assert verdict.score > 0, verdict


def read_documentation():
    from c7score.sources.files import read_bytes

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("tides.md", "---\ntitle: Tides\n---\n```python\ntides()\n```\n")
        archive.writestr("ports.rst", "Ports\n=====\n\nList them::\n\n    ports()\n")
    library = read_bytes(packed.getvalue(), name="docs", path="docs.zip")
    assert [each.title for each in library.snippets] == ["Ports", "Tides"], library


def main(function, judge, *path):
    sys.path[:0] = path
    sys.addaudithook(refuse_connections)
    assert callable(importlib.import_module("handler").handler)
    if function in RULES:
        assert not {"google.genai", "onnxruntime"} & set(sys.modules)
    if function in {"IngestFunction", "LlmFunction"}:
        for module in ("bm25s", "httpx", "rensa", "Stemmer", "tenacity"):
            importlib.import_module(module)
    if function in {"IngestFunction", "QaFunction"}:
        read_documentation()
    # Ingest has the judge write questions, which the embedded one cannot do.
    if function in JUDGING or (function == "IngestFunction" and judge != "embedded"):
        use_judge(judge)


if __name__ == "__main__":
    main(*sys.argv[1:])
