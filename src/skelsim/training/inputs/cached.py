"""The backbone is frozen, so training needs each text's token states only once."""

from collections.abc import Callable, Sequence

import numpy as np

from skelsim.runtime.readers import Reader, SubwordReader

Ids = tuple[int, ...]


class CachedStates:
    """Stands in for a Backbone, and keeps what it computes in memory, as float16."""

    def __init__(self, compute: Callable[[Sequence[Ids]], list[np.ndarray]], width: int) -> None:
        self._compute, self.width = compute, width
        self._known: dict[Ids, np.ndarray] = {}

    def states(self, sequences: Sequence[Ids]) -> list[np.ndarray]:
        """For each sequence of token ids, its (tokens, width) states."""
        if new := [ids for ids in dict.fromkeys(sequences) if ids not in self._known]:
            for ids, states in zip(new, self._compute(new), strict=True):
                self._known[ids] = states.astype(np.float16)
        return [self._known[ids].astype(np.float32) for ids in sequences]


def cache_backbone(reader: Reader) -> Reader:
    """The same reader, with its backbone, if it has one, behind a cache."""
    if isinstance(reader, SubwordReader) and reader.backbone:
        reader.backbone = CachedStates(reader.backbone.states, reader.backbone.width)
    return reader
