"""Install the stand-in for Claude Code, and a guard that keeps the real one from starting."""

import json
import sys
from pathlib import Path

# Python loads this into every process that has the folder on its path, the SDK's among them.
GUARD = """
import os, sys

def refuse(event, arguments):
    if event == "subprocess.Popen" and os.fsdecode(arguments[0]) not in {allowed!r}:
        raise PermissionError("the tests may start only the stand-in")

sys.addaudithook(refuse)
"""


class Claude:
    def __init__(self, folder):
        folder.mkdir()
        self.folder = folder
        self.program = folder / "stand-in"
        source = Path(__file__).with_name("claude_program.py").read_text()
        self.program.write_text(f"#!{sys.executable} -IS\n{source}")
        self.program.chmod(0o755)
        allowed = [str(self.program), sys.executable]
        (folder / "sitecustomize.py").write_text(GUARD.format(allowed=allowed))
        self.environment = {
            "ANTHROPIC_C7_API_KEY": "dummy-c7-arm",
            "ANTHROPIC_SEARCH_API_KEY": "dummy-search-arm",
            "CONTEXT7_API_KEY": "dummy-context7",
            "C7SCORE_ANTHROPIC_BASE_URL": "http://127.0.0.1:9",
            "C7SCORE_CONTEXT7_MCP_URL": "http://127.0.0.1:9/mcp",
            "C7SCORE_CLAUDE_PATH": str(self.program),
            "PYTHONPATH": str(folder),
        }

    @property
    def calls(self):
        log = self.folder / "calls"
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [json.loads(line) for line in lines]

    def release(self):
        """From now on, the question "hang" gets an answer."""
        (self.folder / "released").touch()
