"""De-duplicating a table."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

from skelsim.jobs.columns import DETAIL_COLUMNS, detail_cells, extended, require_relation
from skelsim.jobs.dedupe.cache import PairCache, kept_in
from skelsim.jobs.dedupe.duplicates import DEFAULT_THRESHOLD, Duplicates
from skelsim.jobs.run import HERE, Run, compared
from skelsim.model import Model
from skelsim.tables import SAME, SCORE, Column, Table, text_column
from skelsim.tables.texts import column_texts

DUPLICATE_COLUMNS = (Column("duplicate_of", "d"), SCORE, SAME)
_DETAILS = (*DETAIL_COLUMNS, "kept_text")


@dataclass(frozen=True)
class Deduped:
    """A table, and what was found for each of its rows."""

    source: Table
    duplicates: Duplicates
    cache: PairCache

    def marked(self, *, details: bool = False) -> Table:
        """Every row, plus duplicate_of (the kept row's number, from 1), score and same.

        details: also relation, entails, entailed_by, contradicts and kept_text.
        """
        require_relation(self.cache.model, details)
        added = DUPLICATE_COLUMNS + _DETAILS * details
        return extended(self.source, added, lambda: self._cells(details))

    def kept(self) -> Table:
        """The kept rows, as they came in."""
        source, kept = self.source, [found.duplicate_of is None for found in self.duplicates]
        return Table(source.name, source.columns, sum(kept), lambda: compress(source, kept))

    def _cells(self, details: bool) -> Iterator[tuple[Any, ...]]:
        texts = self.cache.texts
        found = enumerate(self.duplicates, self.cache.start)
        pairs = ((texts[i], texts[d.duplicate_of]) for i, d in found if d.duplicate_of is not None)
        results = compared(pairs, self.cache.model)  # Made only as they are asked for.
        for duplicate in self.duplicates:
            if (row := duplicate.duplicate_of) is None:
                yield ()
            else:
                more = (*detail_cells(next(results)), texts[row]) if details else ()
                yield row + 1, duplicate.score, duplicate.same, *more


def dedupe_table(
    table: Table,
    model: Model,
    column: str | None = None,
    *,
    against: list[str] | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    cache: str | Path | None = None,
    run: Run = HERE,
) -> Deduped:
    """`dedupe` on a table's texts. A row with no text is kept.

    against: another table's `column_texts`.
    cache: a file that keeps the vectors and the judged pairs, for a run at another threshold.
    """
    known = PairCache(column_texts(table, text_column(table, column)), against, model)
    with nullcontext() if cache is None else kept_in(Path(cache), known):
        return Deduped(table, Duplicates(known, threshold, run), known)
