"""A small project whose docs, answer key and package pass every gate."""

import shutil
from pathlib import Path

MANIFEST = '[project]\nname = "kiln"\nversion = "1.0"\n'
MODULE = """\
class Kiln:
    def __init__(self, name: str, verify: bool = True) -> None: ...
    def fire(self, cone: int, hold: int = 0) -> None: ...
    def cool(self, minutes: int) -> None: ...
    def log(self, text: str) -> None: ...
"""
SAFE = "One kiln is safe to share between threads."
FIRE = "big.fire(cone=6, hold=30)"
FIRING = f"""\
from kiln import Kiln

big = Kiln("big one", verify=True)
for shelf in range(3):
    {FIRE}
    big.cool(minutes=90)"""
SIMILAR = 'from kiln import Kiln\n\nKiln("small").fire(cone=6, hold=5)'
PAGES = {
    "threads.md": f"# Threads\n\n{SAFE} It takes a lock for each call,\nand never blocks.\n",
    "firing.md": (
        f"# Firing\n\nHold the top temperature:\n\n```python\n{FIRING}\n```\n\n"
        f"## Test tiles\n\nFor a quick firing:\n\n```python\n{SIMILAR}\n```\n"
    ),
    "about.md": "# About\n\nIt drives electric kilns over a serial line.\n",
}
THREADS, HOLD = "Can threads share a kiln?", "How do I hold a temperature?"
KEY = f"""\
[[answers]]
question = "{THREADS}"
quote = "{SAFE}"

[[answers]]
question = "{HOLD}"
quote = "{FIRE}"
score = 90
"""
GATE = ("score", "docs", "--answers", "answers.toml")


def write_project():
    """In the working folder, with a key as a person writes it: `pin` completes it."""
    for folder in ("docs", "src"):
        shutil.rmtree(folder, ignore_errors=True)
    files = {f"docs/{name}": text for name, text in PAGES.items()}
    files |= {"pyproject.toml": MANIFEST, "src/kiln/__init__.py": MODULE, "answers.toml": KEY}
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))
