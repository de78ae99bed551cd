"""Array layouts that readers and networks share."""

from collections.abc import Iterator, Sequence

import numpy as np

Keys = tuple[str, ...]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each vector along the last axis at unit length; a zero vector stays zero."""
    return vectors / (norms(vectors) + 1e-12)[..., None]


def norms(vectors: np.ndarray) -> np.ndarray:
    """The length of each vector along the last axis."""
    return np.sqrt(np.vecdot(vectors, vectors))


def padded(rows: Sequence[Sequence[float]]) -> tuple[np.ndarray, np.ndarray]:
    """Ragged rows as one (rows, longest) array filled up with zeros, and their lengths."""
    lengths = list(map(len, rows))
    longest = max(lengths)
    return np.array([[*row, *[0] * (longest - len(row))] for row in rows]), np.array(lengths)


def length_batches(lengths: Sequence[int], cells: int) -> Iterator[list[int]]:
    """Positions in batches of similar length, each at most `cells` large once padded.

    A batch also ends before its padding would cost more than starting another one does.
    """
    batch: list[int] = []
    filled = 0
    for position in sorted(range(len(lengths)), key=lengths.__getitem__):
        size = len(batch) * lengths[position]
        if batch and (size + lengths[position] > cells or size - filled > cells // 10):
            yield batch
            batch, filled = [], 0
        batch.append(position)
        filled += lengths[position]
    if batch:
        yield batch


def quantised(table: np.ndarray) -> dict[str, np.ndarray]:
    """A table as int8 codes with one scale a row: a quarter of the size."""
    scales = np.maximum(np.abs(table).max(1), 1e-12) / 127
    codes = np.rint(table / scales[:, None]).astype(np.int8)
    return {"codes": codes, "scales": scales.astype(np.float32)}
