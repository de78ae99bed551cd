"""An index's rows and vectors: those that are saved, and the changes that are not."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from skelsim.jobs.search.matches import Record
from skelsim.jobs.search.store import DELETED, Block, Stored
from skelsim.jobs.signs import Signs, packed
from skelsim.runtime.arrays import quantised, unit
from skelsim.tables import cell_text

# At least this many rows are taken by their signs, and then ranked by their cosines.
ROUGH_ROWS = 4096
_BLOCK_ROWS = 16_384
_CENTRE_ROWS = 1000
# The mean of few rows says little about what they share, so it counts as if this many were zero.
_CENTRING_PRIOR = 12


class Contents:
    """Rows by their numbers, which a deletion does not change.

    columns: the names of their fields.
    total: how many numbers are taken, by deleted rows too.
    only_grew: whether no saved row has been deleted since.
    """

    def __init__(self, saved: Stored) -> None:
        self.saved, self.total, self.only_grew = saved, saved.rows, True
        self.columns = list(saved.manifest.columns)
        self._lines: list[bytes] = []
        self._vectors = bytearray()
        self._signs = Signs()
        self.deleted = set(np.flatnonzero(saved.vectors["scale"] < 0).tolist())
        self._centre: np.ndarray | None = None
        # For each field that a search was limited by: a number for each value, and each row's.
        self._fields: dict[str, tuple[dict[str, int], np.ndarray]] = {}
        for start in range(0, saved.rows, _BLOCK_ROWS):
            self._make_findable(saved.vectors[start : start + _BLOCK_ROWS])

    def __len__(self) -> int:
        return self.total - len(self.deleted)

    def add(self, lines: list[bytes], parts: Iterable[np.ndarray], columns: Iterable[str]) -> None:
        """`parts`: the lines' vectors, batch by batch. If they fail, nothing is added."""
        for block in [self._coded(part) for part in parts]:
            self._vectors += block.tobytes()
            self._make_findable(block)
        self._lines += lines
        self.columns = list(dict.fromkeys(self.columns) | dict.fromkeys(columns))
        self.total, self._centre = self.total + len(lines), None

    def delete(self, rows: Sequence[int]) -> None:
        self._signs.hide(np.array(rows, int))
        self.only_grew &= all(row >= self.saved.rows or row in self.deleted for row in rows)
        self.deleted.update(rows)
        self._centre = None

    def record(self, row: int) -> Record:
        added = row - self.saved.rows
        return Record(row, *json.loads(self.saved.line(row) if added < 0 else self._lines[added]))

    def vectors(self, rows: Iterable[int]) -> np.ndarray:
        """(rows, dimensions) unit vectors; zeros for a row with no text."""
        return unit(self._at(np.fromiter(rows, int))["codes"].astype(np.float32))

    def centre(self) -> np.ndarray:
        """What the rows have in common, from the vectors of a sample."""
        if self._centre is None:
            spread = range(0, self.total, len(self) // _CENTRE_ROWS + 1)
            sample = self.vectors(row for row in spread if row not in self.deleted)
            self._centre = sample.sum(0) / (int(sample.any(1).sum()) + _CENTRING_PRIOR)
        return self._centre

    def nearest(self, query: np.ndarray, count: int, among: np.ndarray | None) -> Iterator[Record]:
        """The nearest first, and the earlier of two as near. `count`: how many may be enough."""
        given: set[int] = set()
        while True:
            rows = self._signs.nearest(query, max(ROUGH_ROWS, 8 * count, self.total // 64), among)
            found = self._at(rows)
            # Unlike a matrix product, this sums every row in one order, and needs no float copy.
            cosines = np.einsum("rd,d->r", found["codes"], query) * found["scale"]
            best = rows[np.argsort(-cosines, kind="stable")[:count]].tolist()
            yield from (self.record(row) for row in best if row not in given)
            if len(best) < count:
                return
            given.update(best)
            count *= 8

    def having(self, name: str, wanted: Any) -> np.ndarray:
        """A mask of the rows with this value in this field, both written as text."""
        numbers, column = self._fields.get(name, ({}, np.zeros(0, np.int32)))
        if len(column) < self.total:
            numbers = dict(numbers)  # Other threads are searching.
            records = map(self.record, range(len(column), self.total))
            cells = (cell_text(record.fields.get(name)) for record in records)
            more = [numbers.setdefault(cell, len(numbers)) for cell in cells]
            column = np.append(column, np.array(more, np.int32))
            self._fields[name] = numbers, column
        return column == numbers.get(cell_text(wanted), -1)

    def blocks(self, before: Stored | None) -> Iterator[Block]:
        """The rows of `before`, then the added ones, with nothing left of those deleted."""
        saved, gone = self.saved.rows, self.deleted
        if before is not None:
            yield _erased(before.lines(), before.vectors, {row for row in gone if row < saved})
        yield _erased(self._lines, self._added(), {row - saved for row in gone if row >= saved})

    def _added(self) -> np.ndarray:
        return np.frombuffer(self._vectors, self.saved.vectors.dtype)

    def _at(self, rows: np.ndarray) -> np.ndarray:
        saved = rows < self.saved.rows
        if saved.all():
            return self.saved.vectors.take(rows)
        found = self._added().take(rows - self.saved.rows, mode="clip")
        found[saved] = self.saved.vectors.take(rows[saved])
        return found

    def _coded(self, vectors: np.ndarray) -> np.ndarray:
        block, table = np.zeros(len(vectors), self.saved.vectors.dtype), quantised(vectors)
        block["codes"], block["scale"] = table["codes"], table["scales"] * vectors.any(1)
        return block

    def _make_findable(self, block: np.ndarray) -> None:
        start = len(self._signs)
        self._signs.add(packed(block["codes"]))
        self._signs.hide(start + np.flatnonzero(block["scale"] <= 0))


def line_of(text: str, fields: Mapping[str, Any]) -> bytes:
    """A row as it is stored."""
    return _encoder.encode([text, fields]).encode() + b"\n"


def _erased(lines: Iterable[bytes], vectors: np.ndarray, rows: set[int]) -> Block:
    vectors = np.require(vectors, requirements="W")  # joblib and Ray unpickle them read-only.
    vectors[list(rows)] = 0, -1
    return (DELETED if row in rows else line for row, line in enumerate(lines)), vectors


def _plain(cell: Any) -> Any:
    return cell.item() if isinstance(cell, np.generic) else cell_text(cell)


_encoder = json.JSONEncoder(separators=(",", ":"), default=_plain)
