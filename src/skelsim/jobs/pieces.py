"""Texts as a document loader gives them: some blank, and some too long for the model."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from skelsim.errors import InputError
from skelsim.runtime.arrays import unit
from skelsim.text.words import MAX_CHARACTERS, is_blank

# Where to cut a long text, the best first.
_BREAKS = ("\n\n", ". ", "\n", " ")


class Pieces:
    """Some texts, as pieces that a model takes. A blank text has none, and a long one several.

    Only what is not a string is refused, as `name[position]`.

    owners: for each piece, the position of the text that it is from.
    count: how many texts there were.
    blank: the positions of those that have no word.
    """

    def __init__(self, texts: Iterable[object], name: str = "texts") -> None:
        cut = []
        for position, text in enumerate([texts] if isinstance(texts, str) else texts):
            if not isinstance(text, str):
                shown = repr(text)[:40]
                raise InputError(f"{name}[{position}] is missing or is not text: it is {shown}.")
            cut.append([piece for piece in _cut(text) if not is_blank(piece)])
        self.texts, self.count = [piece for pieces in cut for piece in pieces], len(cut)
        self.owners = np.repeat(np.arange(len(cut)), list(map(len, cut)))
        self.blank = [position for position, pieces in enumerate(cut) if not pieces]

    def joined_vectors(self, vectors: np.ndarray) -> np.ndarray:
        """(pieces, dimensions) → (texts, dimensions): the mean of a text's pieces, by length.

        Blank texts share one unit vector. Zeros have no cosine, and some stores refuse them.
        """
        lengths = np.array([len(piece) for piece in self.texts], np.float32)
        sums = np.zeros((self.count, vectors.shape[1]), np.float32)
        np.add.at(sums, self.owners, vectors * lengths[:, None])
        sums[self.blank] = np.resize([1, -1], vectors.shape[1])
        return unit(sums)

    def best_scores(self, scores: Sequence[float]) -> list[float]:
        """For each text, the highest of its pieces' scores; 0 for a blank one."""
        best = np.zeros(self.count)
        np.maximum.at(best, self.owners, scores)
        return best.tolist()


def _cut(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > MAX_CHARACTERS:
        most = text[start : start + MAX_CHARACTERS]
        marks = [mark for mark in _BREAKS if mark in most[MAX_CHARACTERS // 2 :]]
        piece = most[: most.rindex(marks[0]) + len(marks[0])] if marks else most
        yield piece
        start += len(piece)
    yield text[start:]
