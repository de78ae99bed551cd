"""De-duplicating a table."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
import safetensors.numpy

from skelsim.errors import StorageError, warn
from skelsim.jobs.dedupe.duplicates import DEFAULT_THRESHOLD, Duplicates, PairCache
from skelsim.jobs.rows import column_texts
from skelsim.jobs.run import HERE, Run
from skelsim.model import Model
from skelsim.saving import whole_file
from skelsim.tables import SAME, SCORE, Column, Row, Table, text_column, with_added

DUPLICATE_COLUMNS = (Column("duplicate_of", "d"), SCORE, SAME)
_CACHE_KEY = "skelsim-dedupe-1"


@dataclass(frozen=True)
class Deduped:
    """A table, and what was found for each of its rows."""

    source: Table
    duplicates: Duplicates

    def marked(self) -> Table:
        """Every row, plus duplicate_of (the kept row's number, from 1), score and same."""

        def rows() -> Iterator[Row]:
            for row, found in zip(self.source, self.duplicates, strict=True):
                number = None if found.duplicate_of is None else found.duplicate_of + 1
                yield Row(row.number, [*row.cells, number, found.score, found.same])

        columns = with_added(self.source.columns, DUPLICATE_COLUMNS)
        return Table(self.source.name, columns, self.source.total, rows)

    def kept(self) -> Table:
        """The kept rows, as they came in."""

        source, kept = self.source, [found.duplicate_of is None for found in self.duplicates]
        return Table(source.name, source.columns, sum(kept), lambda: compress(source, kept))


def dedupe_table(
    table: Table,
    model: Model,
    *,
    column: str | None = None,
    against: list[str] | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    cache: str | Path | None = None,
    run: Run = HERE,
) -> Deduped:
    """`dedupe` on a table's texts. A row with no text is kept.

    against: another table's `column_texts`.
    cache: a file that keeps the vectors and the judged pairs, for a run at another threshold.
    """
    texts = (against or []) + column_texts(table, text_column(table, column))
    known = PairCache(texts, None if against is None else len(against), model)
    if cache is None:
        return Deduped(table, Duplicates(known, threshold, run))
    about = json.dumps([model.fingerprint, known.start, known.texts])
    digest = hashlib.sha256(about.encode()).hexdigest()
    if Path(cache).exists():
        _read_cache(Path(cache), digest, known)
    with whole_file(Path(cache)) as file:
        duplicates = Duplicates(known, threshold, run)
        pairs, judged = np.array(list(known.judged)), np.array(list(known.judged.values()))
        arrays = {"vectors": np.asarray(known.vectors), "pairs": pairs, "judged": judged}
        file.write(safetensors.numpy.save(arrays, {_CACHE_KEY: digest}))
    return Deduped(table, duplicates)


def _read_cache(path: Path, digest: str, known: PairCache) -> None:
    refusal = f"{path} is damaged, or is not a cache from dedupe. Remove it, or choose another."
    try:
        with safetensors.safe_open(path, "numpy") as file:
            stored = (file.metadata() or {}).get(_CACHE_KEY)
            if stored is None:
                raise StorageError(refusal)
            if stored != digest:
                warn(f"{path} is for other texts or another model, so it is made anew.")
                return
            known.vectors = file.get_tensor("vectors")
            pairs, judged = (map(tuple, file.get_tensor(n).tolist()) for n in ("pairs", "judged"))
            known.judged.update(zip(pairs, judged, strict=True))
    except (OSError, safetensors.SafetensorError):
        raise StorageError(refusal) from None
