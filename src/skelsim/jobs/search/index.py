"""An index of texts: built, added to, saved, loaded and searched."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from numbers import Integral
from pathlib import Path
from typing import Any, Self

from skelsim.errors import InputError, StorageError, warn
from skelsim.jobs.run import HERE, Run, encoded_parts
from skelsim.jobs.search import store
from skelsim.jobs.search.contents import Contents, line_of
from skelsim.jobs.search.matches import Matches, Record
from skelsim.jobs.search.options import SearchOptions
from skelsim.jobs.search.ranking import searched
from skelsim.model import ModelLike, as_model
from skelsim.model.batching import batches
from skelsim.model.texts import Texts, checked_text, checked_texts
from skelsim.tables import Table, text_column
from skelsim.tables.table import distinct
from skelsim.tables.texts import column_texts

_QUERIES_AT_ONCE = 256


class Index:
    """Texts with their vectors, in rows that are numbered from 0.

    Any number of threads may search it, while none changes or saves it. A pickle of it holds all
    its rows, so the process that gets it needs no folder.

    Examples:
        >>> index = Index.build(["Where is my parcel?", "How do I pay?"])
        >>> index.search("How can I pay?", same_only=True)[0].text
        'How do I pay?'
    """

    def __init__(self, model: ModelLike | None = None) -> None:
        self.model = as_model(model)
        self._contents = Contents(store.new_index(self.model))

    def __len__(self) -> int:
        return len(self._contents)

    def __repr__(self) -> str:
        return f"<skelsim.Index of {len(self):,} rows, {self.model.name}>"

    @property
    def columns(self) -> list[str]:
        """The names of the fields that its rows carry."""
        return self._contents.columns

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

        One from another model, or in an earlier format, is encoded and saved anew, with a warning.
        """
        stored = store.read_index(Path(folder))
        try:
            index = cls(as_model(model or stored.manifest.model, threads))
        except StorageError as error:
            raise StorageError(f"the index {folder} needs its model, or another: {error}") from None
        written = stored.manifest.format, stored.manifest.fingerprint
        if written == (store.INDEX_FORMAT, index.model.fingerprint):
            index._contents = Contents(stored)
        elif not index._encode_anew(Path(folder), stored, run):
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
        lines, columns = list(map(line_of, checked, named)), chain.from_iterable(named)
        self._contents.add(lines, encoded_parts(checked, self.model, run), columns)

    def add_table(self, table: Table, column: str | None = None, *, run: Run = HERE) -> None:
        """Add every row of a table, its other cells as fields. One with no text is never found."""
        position = text_column(table, column)
        texts = column_texts(table, position)
        others = {name: i for i, name in enumerate(distinct(table.columns)) if i != position}
        fields = ({name: row.cells[i] for name, i in others.items()} for row in table)
        lines = list(map(line_of, texts, fields))
        self._contents.add(lines, encoded_parts(texts, self.model, run), others)

    def delete(self, rows: int | Iterable[int]) -> None:
        """Delete rows by their numbers, which `Match.row` gives. The others keep theirs.

        They are not found from now on, and `save` erases them from the folder.

        Raises:
            InputError: No row has ever had one of the numbers. Then none is deleted.
        """
        given = list(rows) if isinstance(rows, Iterable) else [rows]
        for row in given:
            numbered = isinstance(row, Integral) and not isinstance(row, bool)
            if not (numbered and 0 <= row < self._contents.total):
                raise InputError(
                    f"the index has no row {row!r}: it has numbered {self._contents.total:,} "
                    "rows, from 0."
                )
        self._contents.delete(list(map(int, given)))

    def save(self, folder: str | Path, *, overwrite: bool = False, run: Run = HERE) -> None:
        """Write the index, whole or not at all.

        In the folder that it came from, what other writers have added and deleted since is kept,
        and the added rows go after theirs.

        Raises:
            StorageError: The folder holds other files, or another index without `overwrite`.
        """
        folder, ours = Path(folder), self._contents.saved
        with store.writing(folder):
            at_home = ours.folder == folder.resolve() and (folder / store.MANIFEST).exists()
            current = store.read_index(folder) if at_home else None
            if current and current.continues(ours):
                return self._write(folder, current, run)
            if at_home and not overwrite:
                raise StorageError(
                    f"the index {folder} has been replaced or encoded anew since it was "
                    "loaded. Load it again, or save to another folder."
                )
            store.check_folder(folder, overwrite=overwrite)
            return self._write(folder, None, run)

    def search(
        self,
        query: str,
        k: int = 5,
        *,
        where: Mapping[str, Any] | None = None,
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
            where: Only rows with these values in these fields, such as `{"tenant": "acme"}`.
                Values are compared as text, letter for letter.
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
        options = SearchOptions(k, same_only, threshold, shortlist, match, group_by, where)
        return next(self.search_many([checked_text(query, "the query")], options))

    def search_many(self, queries: Iterable[str], options: SearchOptions) -> Iterator[Matches]:
        """`search` for each query, in batches. An empty query has no matches."""
        options.check(self.model)
        if self._contents.total:
            options = options.for_columns(self.columns)
        for batch in batches(queries, _QUERIES_AT_ONCE):
            yield from searched(self._contents, batch, self.model, options)

    def records(self) -> Iterator[Record]:
        """Every row that has not been deleted, in order."""
        kept = (row for row in range(self._contents.total) if row not in self._contents.deleted)
        return map(self._contents.record, kept)

    def _write(self, folder: Path, current: store.Stored | None, run: Run) -> None:
        """`current`: this index as the folder now holds it, if it does."""
        contents, new = self._contents, store.new_index(self.model, folder.resolve())
        before = current or contents.saved
        # Rows are appended, unless a deletion makes it necessary to write new files.
        onto, copied = (current, None) if current and contents.only_grew else (new, before)
        columns = list(dict.fromkeys(before.manifest.columns + self.columns))
        identity = (current or new).manifest.identity
        changes = {"model": self.model.name, "columns": columns, "identity": identity}
        self._contents = Contents(onto.extended(contents.blocks(copied), **changes))
        run.report("saving", len(self), len(self))

    def _encode_anew(self, folder: Path, stored: store.Stored, run: Run) -> bool:
        """False if another writer changed the index meanwhile."""
        before, now = stored.manifest, self.model
        cause = f"is in format {before.format}"
        if before.fingerprint != now.fingerprint:
            cause = (
                f"was encoded by {before.model} ({before.fingerprint}), and the model is now "
                f"{now.name} ({now.fingerprint})"
            )
        warn(f"the index {folder} {cause}. Encoding its {before.rows:,} rows anew.")
        lines = list(stored.lines())
        texts = [json.loads(line)[0] or "" for line in lines]
        self._contents.add(lines, encoded_parts(texts, now, run), before.columns)
        self._contents.delete([row for row, line in enumerate(lines) if line == store.DELETED])
        try:
            with store.writing(folder):
                if store.read_index(folder).manifest != before:
                    return False
                self._write(folder, None, run)
        except StorageError as error:
            warn(f"the new vectors are in memory only: {error}")
        return True
