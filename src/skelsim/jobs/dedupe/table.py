"""De-duplicating a table."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy

from skelsim.errors import StorageError, warn
from skelsim.jobs.dedupe.duplicates import DEFAULT_THRESHOLD, Duplicates, Evidence
from skelsim.jobs.rows import column_texts
from skelsim.jobs.running import HERE, Run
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

        def rows() -> Iterator[Row]:
            pairs = zip(self.source, self.duplicates, strict=True)
            return (row for row, found in pairs if found.duplicate_of is None)

        return Table(self.source.name, self.source.columns, len(self.duplicates.kept), rows)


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
    evidence = Evidence.of(column_texts(table, text_column(table, column)), against, model)
    if cache is None:
        return Deduped(table, Duplicates(evidence, threshold, run))
    about = json.dumps([model.fingerprint, evidence.start, evidence.texts])
    digest = hashlib.sha256(about.encode()).hexdigest()
    if Path(cache).exists():
        _read_cache(Path(cache), digest, evidence)
    with whole_file(Path(cache)) as file:
        duplicates = Duplicates(evidence, threshold, run)
        arrays = {
            "vectors": np.asarray(evidence.vectors),
            "pairs": np.array(list(evidence.judged), np.int64),
            "judged": np.array(list(evidence.judged.values()), np.float64),
        }
        file.write(safetensors.numpy.save(arrays, {_CACHE_KEY: digest}))
    return Deduped(table, duplicates)


def _read_cache(path: Path, digest: str, evidence: Evidence) -> None:
    refusal = f"{path} is damaged, or is not a cache from dedupe. Remove it, or choose another."
    try:
        with safetensors.safe_open(path, "numpy") as file:
            stored = (file.metadata() or {}).get(_CACHE_KEY)
            if stored is None:
                raise StorageError(refusal)
            if stored != digest:
                warn(f"{path} is for other texts or another model, so it is made anew.")
                return
            evidence.vectors = file.get_tensor("vectors")
            pairs, judged = (map(tuple, file.get_tensor(n).tolist()) for n in ("pairs", "judged"))
            evidence.judged.update(zip(pairs, judged, strict=True))
    except (OSError, safetensors.SafetensorError):
        raise StorageError(refusal) from None
