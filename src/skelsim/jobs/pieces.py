"""Texts as a document loader gives them: some blank, and some too long for the model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from skelsim.errors import InputError
from skelsim.runtime.arrays import unit
from skelsim.text.limits import MAX_CHARACTERS
from skelsim.text.words import is_blank

# Where to cut a long text, the best first.
_BREAKS = ("\n\n", ". ", "\n", " ")


@dataclass(frozen=True)
class Pieces:
    """Some texts, as pieces that a model takes. A blank text has none, and a long one several.

    owners: for each piece, the position of the text that it is from.
    count: how many texts there were.
    """

    texts: list[str]
    owners: list[int]
    count: int

    @classmethod
    def of(cls, texts: Iterable[object], name: str = "texts") -> Self:
        """Refuses only what is not a string, and calls it `name[position]`."""
        given = [texts] if isinstance(texts, str) else list(texts)
        pieces, owners = [], []
        for position, text in enumerate(given):
            if not isinstance(text, str):
                shown = repr(text)[:40]
                raise InputError(f"{name}[{position}] is missing or is not text: it is {shown}.")
            for piece in _cut(text):
                if not is_blank(piece):
                    pieces.append(piece)
                    owners.append(position)
        return cls(pieces, owners, len(given))

    @property
    def blank(self) -> list[int]:
        """The positions of the texts that have no word."""
        return sorted(set(range(self.count)).difference(self.owners))

    def joined_vectors(self, vectors: np.ndarray) -> np.ndarray:
        """(pieces, dimensions) → (texts, dimensions): the mean of a text's pieces, by length.

        Blank texts share one unit vector. Zeros have no cosine, and some stores refuse them.
        """
        lengths = np.array([len(piece) for piece in self.texts], np.float32)
        sums = np.zeros((self.count, vectors.shape[1]), np.float32)
        np.add.at(sums, np.array(self.owners, int), vectors * lengths[:, None])
        sums[self.blank] = np.resize([1, -1], vectors.shape[1])
        return unit(sums)

    def best_scores(self, scores: Sequence[float]) -> list[float]:
        """For each text, the highest of its pieces' scores; 0 for a blank one."""
        best = [0.0] * self.count
        for owner, score in zip(self.owners, scores, strict=True):
            best[owner] = max(best[owner], score)
        return best


def _cut(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > MAX_CHARACTERS:
        end = start + MAX_CHARACTERS
        for mark in _BREAKS:
            found = text.rfind(mark, start + MAX_CHARACTERS // 2, end)
            if found >= 0:
                end = found + len(mark)
                break
        yield text[start:end]
        start = end
    yield text[start:]
