"""The frozen transformer under `large`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from skelsim.errors import StorageError
from skelsim.runtime.arrays import length_batches, padded
from skelsim.runtime.sessions import Graph

FOLDER_VARIABLE = "SKELSIM_BACKBONE"
_FILE = "onnx/model.onnx"
# MiniLM was trained on at most this many tokens; a longer sequence is read in windows.
_WINDOW = 256
_BATCH_TOKENS = 384


class TokenStates(Protocol):
    """What a reader needs of a backbone."""

    width: int

    def states(self, sequences: Sequence[tuple[int, ...]]) -> list[np.ndarray]: ...


class Backbone:
    """Token states of an ONNX encoder, in floats: dynamic int8 would depend on the batch."""

    def __init__(self, name: str, threads: int = 1) -> None:
        path = _locate(name)
        try:
            self._graph = Graph(path, threads=threads)
        except Exception as error:  # ONNX Runtime's errors have no common base.
            raise StorageError(f"{path} is damaged or is not an ONNX model: {error}") from None
        self.width: int = self._graph.shapes["last_hidden_state"][-1]

    def states(self, sequences: Sequence[tuple[int, ...]]) -> list[np.ndarray]:
        """For each sequence of token ids, its (tokens, width) states."""
        windows = [
            (row, ids[start : start + _WINDOW])
            for row, ids in enumerate(sequences)
            for start in range(0, len(ids), _WINDOW)
        ]
        found = {}
        for batch in length_batches([len(ids) for _, ids in windows], _BATCH_TOKENS):
            ids, lengths = padded([windows[i][1] for i in batch])
            mask = (np.arange(ids.shape[1]) < lengths[:, None]).astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            states = self._graph(inputs)["last_hidden_state"]
            found.update({i: states[row, : lengths[row]] for row, i in enumerate(batch)})
        parts: list[list[np.ndarray]] = [[] for _ in sequences]
        for i, (row, _) in enumerate(windows):
            parts[row].append(found[i])
        return [np.concatenate(part) for part in parts]


def _locate(name: str) -> Path:
    hub_id, _, revision = name.partition("@")
    if folder := os.environ.get(FOLDER_VARIABLE):
        if not (path := Path(folder, _FILE)).is_file():
            raise StorageError(f"{FOLDER_VARIABLE} is set, but {path} does not exist.")
        return path
    import huggingface_hub as hub

    # The cache is asked first, so that a model that was used once starts fast and offline.
    if isinstance(
        cached := hub.try_to_load_from_cache(hub_id, _FILE, revision=revision or None), str
    ):
        return Path(cached)
    try:
        return Path(hub.hf_hub_download(hub_id, _FILE, revision=revision or None))
    except Exception as error:  # The hub passes on its HTTP client's errors.
        raise StorageError(
            f"can't download {_FILE} of {hub_id} ({type(error).__name__}). Put a copy of that "
            f"repository in a folder and set {FOLDER_VARIABLE} to it, or use the base model."
        ) from None
