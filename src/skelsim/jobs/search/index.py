"""An index of texts: built, added to, saved, loaded and searched."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np

from skelsim.errors import InputError, StorageError, warn
from skelsim.jobs.copies import copy_key
from skelsim.jobs.nearest import Vectors
from skelsim.jobs.rows import column_texts
from skelsim.jobs.run import HERE, Run, batches, encoded
from skelsim.jobs.search.confidence import centre_of
from skelsim.jobs.search.loose import Neighbourhood, loosely_matched
from skelsim.jobs.search.matches import Matches, Record, answer_of
from skelsim.jobs.search.options import SearchOptions
from skelsim.jobs.search.rescoring import rescored
from skelsim.jobs.search.store import MANIFEST, Header, Stored, read_index, write_index, writing
from skelsim.model import ModelLike, as_model
from skelsim.model.texts import Texts, checked_text, checked_texts
from skelsim.tables import Table, cell_text, text_column
from skelsim.tables.columns import distinct

# Saving links the vectors into the graph once this many are outside it. One core searches that
# many exactly in about 2 ms.
EXACT_ROWS = 10_000
_QUERIES_AT_ONCE = 256
# Copies of one text share a place on a shortlist. So this many rows are fetched for each place,
# and this many times more whenever they run out.
_WIDENING = 8
_CENTRE_ROWS = 1000


class Index:
    """Texts with their vectors, in rows that are numbered from 0.

    Any number of threads may search it, while none adds or saves. A pickle of it holds all its
    rows, so the process that gets it needs no folder.

    Attributes:
        columns: The names of the fields that its rows carry.

    Examples:
        >>> index = Index.build(["Where is my parcel?", "How do I pay?"])
        >>> index.search("How can I pay?", same_only=True)[0].text
        'How do I pay?'
    """

    def __init__(self, model: ModelLike | None = None) -> None:
        self.model = as_model(model)
        self.columns: list[str] = []
        self._stored: Stored | None = None
        self._vectors = Vectors(self.model.threads)
        self._centre: np.ndarray | None = None
        # The rows that are not saved yet, as they will be written, and their vectors.
        self._lines: list[bytes] = []
        self._added: list[tuple[np.ndarray, np.ndarray]] = []

    def __len__(self) -> int:
        return self._saved + len(self._lines)

    def __repr__(self) -> str:
        return f"<skelsim.Index of {len(self):,} rows, {self.model.name}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_vectors"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        threads = self.model.threads
        self._vectors = self._stored.vectors(threads) if self._stored else Vectors(threads)
        for rows, vectors in self._added:
            self._vectors.add(self._saved + rows, vectors)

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
        match: str | None = None,
        group_by: str | None = None,
        same_only: bool = False,
        threshold: float | None = None,
        shortlist: int | None = None,
    ) -> Matches:
        """The `k` best rows, out of the `shortlist` texts with the nearest vectors.

        Args:
            query: The text to look for.
            k: How many matches, at most.
            match: "same" for only rows whose verdict is "same". "loose" for rows with the same
                need, whatever the detail, by their `confidence`. By default, any rows, by score.
            group_by: A field that rows with one answer share. Each answer then gives one match,
                and in a loose search its rows count together.
            same_only: The same as `match="same"`.
            threshold: Only rows whose `same` is at least this; in a loose search, their
                `confidence`, by default 0.5.
            shortlist: How many texts to consider; by default 12, or 48 if loose, or twice `k`.

        Returns:
            The matches, the best first. If there is none, `.rejected` is the nearest miss.

        Raises:
            InputError: The query is empty or too long, or a setting is out of range.
        """
        options = SearchOptions(k, same_only, threshold, shortlist, match, group_by)
        return next(self.search_many([checked_text(query, "the query")], options))

    def search_many(self, queries: Iterable[str], options: SearchOptions) -> Iterator[Matches]:
        """`search` for each query, in batches. An empty query has no matches."""
        options.check(self.model)
        if len(self):
            options = options.for_columns(self.columns)
        for batch in batches(queries, _QUERIES_AT_ONCE):
            if options.loose:
                yield from loosely_matched(self.neighbourhoods(batch, options), self.model, options)
            else:
                shortlists = self._shortlists(encoded(batch, self.model, HERE), options)
                yield from rescored(batch, shortlists, self.model, options)

    def neighbourhoods(self, queries: list[str], options: SearchOptions) -> Iterator[Neighbourhood]:
        """What a loose search knows about each query before the model compares anything."""
        if self._centre is None:
            sample = map(self._record, range(0, len(self), len(self) // _CENTRE_ROWS + 1))
            self._centre = centre_of(np.array([*self._vectors_of(sample).values()]))
        vectors = encoded(queries, self.model, HERE)
        shortlists = self._shortlists(vectors, options)
        known = self._vectors_of(chain.from_iterable(shortlists))
        for query, vector, records in zip(queries, vectors, shortlists, strict=True):
            stacked = np.stack([vector, *(known[record.row] for record in records)])
            yield Neighbourhood(query, records, stacked, self._centre)

    def records(self) -> Iterator[Record]:
        """Every row, in order."""
        return map(self._record, range(len(self)))

    def _shortlists(self, queries: np.ndarray, options: SearchOptions) -> list[list[Record]]:
        """For each query's vector, the rows of the nearest texts; none for a vector of zeros."""
        fetched = min(_WIDENING * options.places, len(self) + 1)
        nearest = self._vectors.nearest(queries, fetched)[0]
        shortlists = []
        for query, rows in zip(queries, nearest, strict=True):
            records, full = self._distinct(rows, options) if query.any() else ([], True)
            more = rows[-1] >= 0 or self._vectors.graph is not None
            while more and not full:
                wider = min(_WIDENING * len(rows), len(self) + 1)
                rows = self._vectors.nearest(query[None], wider, exact=True)[0][0]
                records, full = self._distinct(rows, options)
                more = rows[-1] >= 0
            shortlists.append(records)
        return shortlists

    def _vectors_of(self, records: Iterable[Record]) -> dict[int, np.ndarray]:
        texts = {record.row: record.text for record in records if record.text}
        known = self._vectors.unlinked_of(np.array(list(texts), int))
        # The graph does not give its vectors back.
        linked = [row for row in texts if row not in known]
        if linked:
            again = encoded([texts[row] for row in linked], self.model, HERE)
            known.update(zip(linked, again, strict=True))
        return known

    def _distinct(self, rows: np.ndarray, options: SearchOptions) -> tuple[list[Record], bool]:
        """The first texts among `rows`, each with the copies that could be among `k` matches.

        Also whether they fill the shortlist.
        """
        records: dict[tuple[str, str | int], Record] = {}
        places: set[str] = set()
        copies: Counter[str] = Counter()
        for record in map(self._record, rows[rows >= 0].tolist()):
            if record.text not in copies:
                places.add(copy_key(record.text))
            if len(places) > options.places:
                return list(records.values()), True
            key = record.text, answer_of(record, options.group_by)
            if copies[record.text] < options.k and key not in records:
                records[key] = record
                copies[record.text] += 1
        return list(records.values()), False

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
        self._centre = None
        self.columns = list(dict.fromkeys(chain(self.columns, columns)))

    def _open(self, stored: Stored) -> None:
        self._stored, self._lines, self._added, self._centre = stored, [], [], None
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
