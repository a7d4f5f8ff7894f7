"""Find the embedded judge's model: in a folder, in the hub's cache, or by one download."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from c7score.errors import InputError, ServiceError
from c7score.runtime.progress import Progress, silent

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
NETWORK = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
DOWNLOADING = "Downloading the model (24 MB, once)"
_SHA256 = {
    NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
_MANUALLY = (
    f"put {NETWORK} and {TOKENIZER} from https://huggingface.co/{REPOSITORY}/tree/{REVISION} "
    "in a folder, and set C7SCORE_MODEL_DIR to it"
)


@contextmanager
def needs_extra() -> Iterator[None]:
    """Turn a failed import into advice to install the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"the embedded judge needs {error.name}. Install its extra: pip install '.[embedded]'"
        ) from None


def fetch_model(progress: Progress = silent) -> Path:
    """Return the model's folder, asking the network only if a file is missing."""
    with needs_extra():
        from huggingface_hub import constants

    # The documented layout of the hub's cache.
    repository = "models--" + REPOSITORY.replace("/", "--")
    folder = Path(constants.HF_HUB_CACHE, repository, "snapshots", REVISION)
    for name in _SHA256:
        if not (folder / name).is_file():
            _download(name, progress if name == NETWORK else silent)
    return folder


def read_model_file(folder: Path, name: str) -> bytes:
    """Accept only the pinned files: the judge's scale and its cached verdicts assume them."""
    path = next((p for p in (folder / name, folder / Path(name).name) if p.is_file()), None)
    if path is None:
        raise InputError(f"the model folder {folder} has no {name}. To fix it, {_MANUALLY}.")
    data = path.read_bytes()
    if hashlib.sha256(data).hexdigest() != _SHA256[name]:
        raise InputError(
            f"{path} is damaged or another model. Delete it to download it again, or {_MANUALLY}."
        )
    return data


def _download(name: str, progress: Progress) -> None:
    with needs_extra():
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **keywords: Any) -> None:
            keywords.pop("name", None)
            super().__init__(*arguments, **keywords | {"file": io.StringIO(), "disable": False})

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            progress(DOWNLOADING, int(self.n), int(self.total or 0))

    try:
        hf_hub_download(REPOSITORY, name, revision=REVISION, token=False, tqdm_class=Bar)
    except Exception as error:
        # The hub client raises its own errors, its HTTP library's and the file system's.
        raise ServiceError(
            f"the embedded judge's model could not be downloaded ({type(error).__name__}). "
            f"Check the connection and run `c7score model`. Without a connection, {_MANUALLY}."
        ) from error
