"""Put the TypeScript compiler for Lambda in a layer: copy_compiler.py ARCHITECTURE FOLDER"""

import shutil
import sys
from pathlib import Path

from c7score.languages.javascript.download import download

TARGETS = {"x86_64": "linux-x64", "aarch64": "linux-arm64"}

if __name__ == "__main__":
    folder = Path(sys.argv[2])
    shutil.rmtree(folder, ignore_errors=True)
    download(TARGETS[sys.argv[1]], folder)
