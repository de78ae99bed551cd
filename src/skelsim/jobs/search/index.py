"""An index of texts: built, added to, saved, loaded and searched."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np

from skelsim.errors import InputError, StorageError, warn
from skelsim.jobs.nearest import Vectors
from skelsim.jobs.rows import column_texts
from skelsim.jobs.run import HERE, Run, batches, encoded
from skelsim.jobs.search.matches import COPIES, Matches, Record, SearchOptions, rescored
from skelsim.jobs.search.store import MANIFEST, Header, Stored, read_index, write_index, writing
from skelsim.model import ModelLike, as_model
from skelsim.model.texts import Texts, checked_text, checked_texts
from skelsim.tables import Table, cell_text, text_column
from skelsim.tables.columns import distinct

# Saving links the vectors into the graph once this many are outside it. One core searches that
# many exactly in about 2 ms.
EXACT_ROWS = 10_000
_QUERIES_AT_ONCE = 256


class Index:
    """Texts with their vectors, in rows that are numbered from 0.

    Any number of threads may search it, while none adds or saves.

    Attributes:
        columns: The names of the fields that its rows carry.

    Example:
        >>> index = Index.build(["Where is my parcel?", "How do I pay?"])
        >>> index.search("How can I pay?", same_only=True)[0].text
        'How do I pay?'
    """

    def __init__(self, model: ModelLike | None = None) -> None:
        self.model = as_model(model)
        self.columns: list[str] = []
        self._stored: Stored | None = None
        self._vectors = Vectors(self.model.threads)
        # The rows that are not saved yet, as they will be written, and their vectors.
        self._lines: list[bytes] = []
        self._added: list[tuple[np.ndarray, np.ndarray]] = []

    def __len__(self) -> int:
        return self._saved + len(self._lines)

    def __repr__(self) -> str:
        return f"<skelsim.Index of {len(self):,} rows, {self.model.name}>"

    @classmethod
    def build(
        cls,
        texts: Texts,
        model: ModelLike | None = None,
        *,
        fields: Iterable[Mapping[str, Any]] | None = None,
        run: Run = HERE,
    ) -> Self:
        """An index in memory. `fields`: a dict for each text, which its matches carry."""
        index = cls(model)
        index.add(texts, fields=fields, run=run)
        return index

    @classmethod
    def load(
        cls,
        folder: str | Path,
        model: ModelLike | None = None,
        *,
        threads: int | None = None,
        run: Run = HERE,
    ) -> Self:
        """Open a saved index, by default with the model that it names, on `threads` cores.

        If the model is not the one that encoded it, it is encoded and saved anew, with a warning.
        """
        stored = read_index(Path(folder))
        try:
            index = cls(as_model(model or stored.manifest.model, threads))
        except StorageError as error:
            raise StorageError(f"the index {folder} needs its model, or another: {error}") from None
        if stored.manifest.fingerprint == index.model.fingerprint:
            index._open(stored)
        elif not index._encode_anew(stored, run):
            return cls.load(folder, index.model, run=run)
        return index

    def add(
        self, texts: Texts, *, fields: Iterable[Mapping[str, Any]] | None = None, run: Run = HERE
    ) -> None:
        """Add rows at the end. They can be found at once, and are kept by `save`."""
        checked = checked_texts(texts)
        given = [{}] * len(checked) if fields is None else list(fields)
        if len(given) != len(checked) or not all(isinstance(one, Mapping) for one in given):
            raise InputError(f"fields must be one dict for each of the {len(checked)} texts.")
        named = [{str(name): cell for name, cell in one.items()} for one in given]
        self._add(checked, map(_line, checked, named), chain.from_iterable(named), run)

    def add_table(self, table: Table, column: str | None = None, *, run: Run = HERE) -> None:
        """Add every row of a table, its other cells as fields. One with no text is never found."""
        position = text_column(table, column)
        texts = column_texts(table, position)
        others = {name: i for i, name in enumerate(distinct(table.columns)) if i != position}
        fields = ({name: row.cells[i] for name, i in others.items()} for row in table)
        self._add(texts, map(_line, texts, fields), others, run)

    def save(self, folder: str | Path, *, run: Run = HERE) -> None:
        """Write the index, whole or not at all, in place of any other index in `folder`.

        Into the folder that it came from, only the added rows are written, after any that another
        writer has added since.
        """
        folder = Path(folder)
        with writing(folder):
            onto = None
            came_from = self._stored and self._stored.location
            if self._stored and came_from == folder.resolve() and (folder / MANIFEST).exists():
                onto = read_index(folder)
                if onto.manifest.stem != self._stored.manifest.stem:
                    raise StorageError(
                        f"the index {folder} has been replaced or encoded anew since it was "
                        "loaded. Load it again, or save to another folder."
                    )
            self._write(folder, onto, run)

    def search(
        self,
        query: str,
        k: int = 5,
        *,
        same_only: bool = False,
        threshold: float | None = None,
        shortlist: int | None = None,
    ) -> Matches:
        """The `k` best rows by score, out of the `shortlist` texts with the nearest vectors.

        Args:
            query: The text to look for.
            k: How many matches, at most.
            same_only: Only rows whose verdict is "same"; if none, `.rejected` is the nearest miss.
            threshold: Only rows whose `same` is at least this.
            shortlist: How many texts the model compares; by default 12, or twice `k`.

        Raises:
            InputError: The query is empty or too long, or a setting is out of range.
        """
        options = SearchOptions(k, same_only, threshold, shortlist)
        return next(self.search_many([checked_text(query, "the query")], options))

    def search_many(self, queries: Iterable[str], options: SearchOptions) -> Iterator[Matches]:
        """`search` for each query, in batches. An empty query has no matches."""
        options.check(self.model)
        for batch in batches(queries, _QUERIES_AT_ONCE):
            vectors = encoded(batch, self.model, HERE)
            nearest, _ = self._vectors.nearest(vectors, min(COPIES * options.places, len(self) + 1))
            records = [(self._record(row) for row in rows if row >= 0) for rows in nearest.tolist()]
            yield from rescored(batch, records, self.model, options)

    @property
    def _saved(self) -> int:
        return self._stored.manifest.rows if self._stored else 0

    def _record(self, row: int) -> Record:
        if self._stored and row < self._saved:
            return Record(row, *json.loads(self._stored.line(row)))
        return Record(row, *json.loads(self._lines[row - self._saved]))

    def _add(
        self, texts: Sequence[str], lines: Iterable[bytes], columns: Iterable[str], run: Run
    ) -> None:
        lines, vectors = list(lines), encoded(texts, self.model, run)
        filled = np.flatnonzero([bool(text) for text in texts])
        if len(filled) < len(texts):
            vectors = vectors[filled]
        self._vectors.add(len(self) + filled, vectors)
        self._added.append((len(self._lines) + filled, vectors))
        self._lines += lines
        self.columns = list(dict.fromkeys(chain(self.columns, columns)))

    def _open(self, stored: Stored) -> None:
        self._stored, self._lines, self._added = stored, [], []
        self.columns = list(stored.manifest.columns)
        self._vectors = stored.vectors(self.model.threads)

    def _write(self, folder: Path, onto: Stored | None, run: Run) -> None:
        base, threads = onto or self._stored, self.model.threads
        vectors = base.vectors(threads) if base else Vectors(threads)
        unlinked = vectors.unlinked + sum(len(rows) for rows, _ in self._added)
        if base and unlinked > EXACT_ROWS:
            vectors = base.vectors(threads, growing=True)
        for rows, added in self._added:
            vectors.add(rows + (base.manifest.rows if base else 0), added)
        while unlinked > EXACT_ROWS and vectors.blocks:
            vectors.link()
            run.report("linking", unlinked - vectors.unlinked, unlinked)
        header = Header(
            model=self.model.name,
            fingerprint=self.model.fingerprint,
            dimensions=self.model.encode([]).shape[1],
            columns=list(dict.fromkeys(chain(base.manifest.columns if base else (), self.columns))),
        )
        lines = chain(base.lines() if base and not onto else (), self._lines)
        self._open(write_index(folder, header, lines, vectors, onto))

    def _encode_anew(self, stored: Stored, run: Run) -> bool:
        """False if another writer changed the index meanwhile."""
        folder, before, now = stored.folder, stored.manifest, self.model
        warn(
            f"the index {folder} was encoded by {before.model} ({before.fingerprint}), and the "
            f"model is now {now.name} ({now.fingerprint}). Encoding its {before.rows:,} rows anew."
        )
        lines = list(stored.lines())
        self._add([json.loads(line)[0] for line in lines], lines, before.columns, run)
        try:
            with writing(folder):
                if read_index(folder).manifest != before:
                    return False
                self._write(folder, None, run)
        except StorageError as error:
            warn(f"the new vectors are in memory only: {error}")
        return True


def _line(text: str, fields: Mapping[str, Any]) -> bytes:
    return json.dumps([text, fields], separators=(",", ":"), default=_plain).encode() + b"\n"


def _plain(cell: Any) -> Any:
    return cell.item() if isinstance(cell, np.generic) else cell_text(cell)
