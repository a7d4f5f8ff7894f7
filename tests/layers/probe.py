"""Runs in a bare Python 3.13, as one built function: probe.py FUNCTION JUDGE PATH...

Heavy imports are lazy, so importing the handler is not enough. It also does a little of the work.
"""

import importlib
import sys
from pathlib import Path

RULES = {"FormattingFunction", "MetadataFunction", "InitializationFunction"}
JUDGING = {"QuestionFunction", "LlmFunction", "QaFunction"}
NOWHERE = "http://127.0.0.1:9"


def refuse_connections(event, arguments):
    if event in {"socket.connect", "socket.getaddrinfo"}:
        raise RuntimeError("a function must not reach the network while it loads")


def use_judge(name):
    from c7score.judges.cache import NoCache
    from c7score.judges.factory import open_judge
    from c7score.judges.protocol import Case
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
    case = Case("How do I read a tide table?", read_context("table = read_tide_table(port)"))
    (verdict,) = judge.grade_answers([case]).verdicts
    assert verdict.score > 0, verdict


def main(function, judge, *path):
    sys.path[:0] = path
    sys.addaudithook(refuse_connections)
    assert callable(importlib.import_module("handler").handler)
    if function in RULES:
        assert not {"google.genai", "onnxruntime"} & set(sys.modules)
    if function in {"IngestFunction", "LlmFunction"}:
        for module in ("bm25s", "httpx", "rensa", "Stemmer", "tenacity"):
            importlib.import_module(module)
    # Ingest has the judge write questions, which the embedded one cannot do.
    if function in JUDGING or (function == "IngestFunction" and judge != "embedded"):
        use_judge(judge)


if __name__ == "__main__":
    main(*sys.argv[1:])
