"""A first, rough search of many vectors, by how many of their signs differ from a query's."""

import numpy as np

_HIDDEN = 1 << 14


def packed(vectors: np.ndarray) -> np.ndarray:
    """(vectors, dimensions) → (vectors, words) of uint64: a bit for each positive number."""
    octets = np.packbits(vectors > 0, axis=1)
    filling = np.zeros((len(octets), -octets.shape[1] % 8), np.uint8)
    return np.hstack([octets, filling]).view("<u8")


class Signs:
    """Packed vectors, by their place from 0. Nothing is built, so one is added in constant time.

    Each of their words lies in an array of its own, which numpy scans at the speed of memory.
    """

    def __init__(self) -> None:
        self._words: list[bytearray] = []
        self._handicaps = bytearray()

    def __len__(self) -> int:
        return len(self._handicaps) // 2

    def add(self, signs: np.ndarray) -> None:
        self._words = self._words or [bytearray() for _ in signs.T]
        for word, more in zip(self._words, signs.T, strict=True):
            word += more.tobytes()
        self._handicaps += bytes(2 * len(signs))

    def hide(self, places: np.ndarray | int) -> None:
        """These are never found again."""
        np.frombuffer(self._handicaps, np.uint16)[places] = _HIDDEN

    def at(self, places: np.ndarray) -> np.ndarray:
        return np.stack([np.frombuffer(word, "<u8")[places] for word in self._words], axis=1)

    def nearest(self, query: np.ndarray, count: int, among: np.ndarray | None = None) -> np.ndarray:
        """The places of the `count` nearest to a vector, in rising order. `among` is a mask."""
        if not self:
            return np.zeros(0, int)
        distances = np.frombuffer(self._handicaps, np.uint16).copy()
        for word, asked in zip(self._words, packed(query[None])[0], strict=True):
            distances += np.bitwise_count(np.frombuffer(word, "<u8") ^ asked)
        if among is not None:
            distances[~among] = _HIDDEN
        last = min(count, len(distances)) - 1
        radius = min(np.partition(distances, last)[last], _HIDDEN - 1)
        within = np.flatnonzero(distances <= radius)
        return np.sort(within[np.argsort(distances[within], kind="stable")[:count]])
