"""Put the embedded judge's model in a layer, downloading it first if need be."""

import shutil
import sys

from c7score.judges.embedded.download import fetch_model

if __name__ == "__main__":
    shutil.copytree(fetch_model(), sys.argv[1], dirs_exist_ok=True)
