"""What a run loads, and when. A fresh interpreter is needed to see that."""

import os
import subprocess
import sys

from tests.formats import snippet
from tests.standins.context7 import Context7
from tests.standins.gemini import Gemini

WATCH = """
import sys
from c7score.cli import main

def note(event, arguments):
    if event == "socket.connect":
        loaded = [name for name, module in list(sys.modules.items()) if module]
        sys.stderr.write(" ".join(["loaded:", *loaded]) + "\\n")

sys.addaudithook(note)
main()
"""


def test_the_runner_loads_no_rule_and_no_judge():
    program = "import sys, c7score.pipeline.runner; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "c7score.pipeline.runner" in loaded
    slow = {"c7score.rules", "c7score.judges.hosted.judge", "c7score.languages.finding", "numpy"}
    assert not slow & set(loaded)


def test_a_library_id_is_scored_without_unused_parts_of_the_http_client(tmp_path):
    snippets = [snippet("Open a widget", "widget = client.open(name='first', fast=True)")]
    (tmp_path / "asked.txt").write_text("How do I open a widget?\n")
    arguments = ["score", "/acme/widgets", "--questions", "asked.txt", "--no-cache"]
    with Context7({"/acme/widgets": snippets}) as context7, Gemini() as gemini:
        ran = subprocess.run(
            [sys.executable, "-c", WATCH, *arguments],
            cwd=tmp_path,
            env=os.environ | context7.environment | gemini.environment,
            capture_output=True,
            text=True,
        )
    assert ran.returncode == 0, ran.stderr
    first = set(ran.stderr.split("loaded:")[1].split())
    assert "httpx" in first
    assert not {"httpx._main", "h2", "rich", "numpy"} & first
    assert gemini.requests
