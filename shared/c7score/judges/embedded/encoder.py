"""Run MiniLM: text in, unit vectors out."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from c7score.judges.embedded.download import (
    NETWORK,
    TOKENIZER,
    fetch_model,
    needs_extra,
    read_model_file,
)
from c7score.runtime.progress import Progress

Vectors = NDArray[np.float32]

MAX_TOKENS = 256
_MAX_CHARACTERS = MAX_TOKENS * 16
_CACHE_SIZE = 400
_load_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Encoded:
    """A text's embedding, its tokens as strings, and each token's embedding."""

    whole: Vectors
    pieces: list[str]
    tokens: Vectors


Encode = Callable[[str], Encoded]


class Encoder:
    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        with needs_extra():
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

        self._tokenizer = Tokenizer.from_str(read_model_file(folder, TOKENIZER).decode()).compile()
        self._truncation = Truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        # Texts run side by side, one per thread, which is faster than sharing each among the cores.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            read_model_file(folder, NETWORK), options, providers=["CPUExecutionProvider"]
        )

    def encode(self, text: str) -> Encoded:
        """No batching: int8 scales are set per run, so batched texts would affect each other."""
        encoding = self._tokenizer.encode(
            text[:_MAX_CHARACTERS], padding=None, truncation=self._truncation
        )
        ids = np.array([encoding.ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(None, inputs)[0][0]
        pieces = self._tokenizer.decode_tokens(encoding)
        # The first and last tokens are markers: part of the whole, but not words.
        return Encoded(_unit(states.mean(axis=0)), pieces[1:-1], _unit(states[1:-1]))


_load = cache(Encoder)


def open_encoder(folder: Path | None, progress: Progress) -> Encode:
    """The model loads once per process. Each caller gets a cache, as a batch repeats its texts."""
    with _load_lock:
        return lru_cache(_CACHE_SIZE)(_load(folder or fetch_model(progress)).encode)


def _unit(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit
