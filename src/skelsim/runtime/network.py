"""A stored network, run on one batch at a time."""

from collections.abc import Sequence

import numpy as np

from skelsim.runtime.arrays import Keys
from skelsim.runtime.folder import COMPARER, ENCODER, Arrays, Folder
from skelsim.runtime.pairs import pair_inputs
from skelsim.runtime.readers import Reader, SubwordReader
from skelsim.runtime.sessions import Graph


class Runtime:
    """The encoder (word input, PNet, SRM) and the comparer (SCM). Safe to share among threads."""

    def __init__(self, folder: Folder, reader: Reader) -> None:
        self.reader = reader
        self._encoder = Graph(folder.graphs[ENCODER], folder.section("network.encoder"))
        self._comparer = Graph(folder.graphs[COMPARER], folder.section("network.comparer"))

    def encode(self, sentences: Sequence[Keys]) -> Arrays:
        """The reader's arrays, with the actions, and the sentence and word states."""
        arrays = self.reader.read(sentences)
        return arrays | self._encoder(arrays)

    def embed(self, sentences: Sequence[Keys]) -> np.ndarray:
        """One vector a sentence, which grows with it, so that a text's sentences can be summed."""
        if isinstance(self.reader, SubwordReader):
            return self.reader.embed(sentences)
        encoded = self.encode(sentences)
        return encoded["sentence"] * encoded["lengths"][:, None].astype(np.float32)

    def compare(self, sides: Sequence[Keys]) -> Arrays:
        """The comparer's outputs for the pairs (sides[0], sides[1]), (sides[2], sides[3]), ..."""
        row_of = {keys: row for row, keys in enumerate(dict.fromkeys(sides))}
        encoded = self.encode(list(row_of))
        if len(row_of) < len(sides):
            rows = np.array([row_of[keys] for keys in sides])
            encoded = {name: array[rows] for name, array in encoded.items()}
        return self._comparer(pair_inputs(self.reader, sides, encoded))
