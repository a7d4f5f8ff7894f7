import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
CORE_LAYER_ONLY = ("dispatch", "formatting", "metadata", "initialization", "aggregate", "fail")
CORE_LAYER_ONLY += ("sweep",)
OTHER_LAYERS = {"bm25s", "numpy", "onnxruntime", "rensa", "Stemmer", "tokenizers"}
OTHER_LAYERS |= {"google.genai", "httpx", "tenacity"}


def test_functions_with_only_the_core_layer_import_nothing_from_the_others():
    handlers = ", ".join(f"functions.{name}.handler" for name in CORE_LAYER_ONLY)
    program = f"import sys, c7score.cloud.intake.requests, {handlers}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert "c7score.metrics.rule_metrics" in loaded
    assert not OTHER_LAYERS & set(loaded)
