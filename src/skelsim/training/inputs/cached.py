"""The backbone and the judge are frozen, so training needs each of their answers only once."""

from collections.abc import Callable, Sequence

import numpy as np

from skelsim.runtime.arrays import Keys
from skelsim.runtime.forms import FormReader, Opinions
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


class CachedOpinions:
    """Stands in for a SecondOpinion."""

    def __init__(self, ask: Opinions) -> None:
        self._ask = ask
        self._known: dict[tuple[Keys, Keys], np.ndarray] = {}

    def __call__(self, reader: FormReader, pairs: list[tuple[Keys, Keys]]) -> np.ndarray:
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._known]:
            self._known.update(zip(new, self._ask(reader, new), strict=True))
        return np.stack([self._known[pair] for pair in pairs])


def with_caches(reader: Reader) -> Reader:
    """The same reader, with whatever frozen models it has behind a cache."""
    if isinstance(reader, FormReader) and reader.second_opinion:
        reader.second_opinion = CachedOpinions(reader.second_opinion)
    if isinstance(reader, SubwordReader) and reader.backbone:
        reader.backbone = CachedStates(reader.backbone.states, reader.backbone.width)
    return reader
