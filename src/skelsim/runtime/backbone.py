"""A frozen sentence encoder: for `encode` and the arbiter, and in format 1 for the word input."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from skelsim.errors import StorageError
from skelsim.runtime.arrays import length_batches, padded
from skelsim.runtime.hub import hub_folder
from skelsim.runtime.sessions import Graph

FOLDER_VARIABLE = "SKELSIM_BACKBONE"
_FILE = "onnx/model.onnx"
# MiniLM was trained on at most this many tokens; a longer sequence is read in windows.
_WINDOW = 256
_BATCH_TOKENS = 384


def backbone_file(name: str) -> Path:
    """The graph of "hub id@revision", downloaded first if need be."""
    return hub_folder(name, [_FILE], FOLDER_VARIABLE) / _FILE


class Backbone:
    """Token states of an ONNX encoder, in floats: dynamic int8 would depend on the batch."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        try:
            self._graph = Graph(path, threads=threads)
        except Exception as error:  # ONNX Runtime's errors have no common base.
            raise StorageError(f"{path} is damaged or is not an ONNX model: {error}") from None
        self.width: int = self._graph.shapes["last_hidden_state"][-1]

    def states(self, sequences: Sequence[tuple[int, ...]]) -> list[np.ndarray]:
        """For each sequence of token ids, its (tokens, width) states."""
        cut = [[ids[i : i + _WINDOW] for i in range(0, len(ids), _WINDOW)] for ids in sequences]
        windows, found = list(dict.fromkeys(chain(*cut))), {}
        for batch in length_batches(list(map(len, windows)), _BATCH_TOKENS):
            ids, lengths = padded([windows[i] for i in batch])
            mask = (np.arange(ids.shape[1]) < lengths[:, None]).astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            states = self._graph(inputs)["last_hidden_state"]
            found.update({windows[i]: states[row, : lengths[row]] for row, i in enumerate(batch)})
        return [np.concatenate([found[window] for window in own]) for own in cut]
