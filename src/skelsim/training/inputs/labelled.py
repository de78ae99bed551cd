"""A user's file as pairs: with grades, yes/no labels or relations, or drawn from grouped texts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate, chain, pairwise, starmap
from random import Random
from typing import Literal, NamedTuple

import numpy as np

from skelsim.errors import InputError
from skelsim.tables import Row, Table, cell_text, names, pair_columns, read_labelled, text_column
from skelsim.text.lexicon import LEXICON
from skelsim.text.words import is_blank

FOLDS = 4
RELATION_TARGETS: dict[str, list[float]] = LEXICON.entry("tables.relations")
# A yes/no column may hold these too.
_ALSO_ANSWERS = {"same", "related", "unrelated"}
_GROUP_COLUMNS = LEXICON.entry("tables.groups")
# The nearest text of another group is looked for among this many.
_MOST_RIVALS = 4000
Encode = Callable[[Sequence[str]], np.ndarray]
# A row's number in the file, two texts and a label; a relation's is its place in RELATION_TARGETS.
Pair = tuple[int, str, str, float]


class Labelled(NamedTuple):
    """A file's pairs.

    parts: for pairs drawn from groups, the positions of FOLDS sets of pairs that share no text.
    """

    path: str
    kind: Literal["grades", "yes/no labels", "relations"]
    pairs: list[Pair]
    scale: tuple[float, float] | None = None
    parts: Sequence[Sequence[int]] = ()

    @property
    def labels(self) -> list[float]:
        return [label for *_, label in self.pairs]


def read_pairs(
    table: Table, a: str | None, b: str | None, label: str | None, encode: Encode, seed: int
) -> Labelled:
    """a, b, label: the columns that the user named. encode: finds the nearest of other groups."""
    if b is None and (columns := _group_columns(table, a, label)):
        parts = _group_pairs(_read(table, columns), encode, Random(seed))
        places = list(starmap(range, pairwise(accumulate(map(len, parts), initial=0))))
        return Labelled(table.name, "yes/no labels", list(chain(*parts)), parts=places)
    if (column := _relation_column(table, label)) is not None:
        rows = _read(table, [*pair_columns(table, a, b), column])
        return Labelled(table.name, "relations", [_related(table, row) for row in rows])
    found = read_labelled(table, a, b, label)
    pairs = list(zip(found.rows, found.texts_a, found.texts_b, found.labels, strict=True))
    return Labelled(table.name, "yes/no labels" if found.binary else "grades", pairs, found.scale)


def _relation_column(table: Table, label: str | None) -> int | None:
    """The column in which most of the first rows name a relation."""
    rows, likely = _filled(table)[:200], []
    for column in (
        range(len(table.columns)) if label is None else [text_column(table, label, "--label")]
    ):
        labels = (names.plain(cell_text(row.cells[column])) for row in rows)
        known = [name for name in labels if name in RELATION_TARGETS]
        if 2 * len(known) > len(rows) and not _ALSO_ANSWERS.issuperset(known):
            likely.append(column)
    if not likely or (label is None and _has_other_label(table, likely)):
        return None
    if len(likely) > 1:
        raise InputError(f"{table.name} has several columns of relations. Choose one with --label.")
    return likely[0]


def _related(table: Table, row: Row) -> Pair:
    a, b, relation = row.cells
    if names.plain(relation) not in RELATION_TARGETS:
        raise InputError(
            f'{table.name}, row {row.number}: "{relation[:60]}" is no relation. Use '
            "entailment, neutral and contradiction, or the six relations that compare gives."
        )
    return row.number, a, b, list(RELATION_TARGETS).index(names.plain(relation))


def _group_columns(table: Table, a: str | None, label: str | None) -> tuple[int, int] | None:
    """The text's column and its group's, unless the table is one of pairs."""
    plain = [names.plain(column) for column in table.columns]
    if not (name := label or next((name for name in _GROUP_COLUMNS if name in plain), None)):
        return None
    group = text_column(table, name, "--label")
    if plain[group] not in _GROUP_COLUMNS and len(plain) != 2:
        return None
    with suppress(InputError):
        if label is None and (
            _has_other_label(table, [group]) or group not in pair_columns(table, a)
        ):
            return None
    return 1 - group if len(plain) == 2 and a is None else text_column(table, a, "-a"), group


def _group_pairs(rows: list[Row], encode: Encode, rng: Random) -> list[list[Pair]]:
    """Each text with one of its group and the nearest of another, in parts that share no text."""
    numbers = {row.cells[0]: row.number for row in rows}
    group_of = {text: group.casefold() for _, (text, group) in rows}
    vector_of = dict(zip(group_of, encode(list(group_of)), strict=True))
    parts = []
    for shares in filter(None, _dealt(group_of, rng)):
        texts = list(chain(*shares))
        pairs = [pair for share in shares for pair in pairwise([*share, share[0]])]
        rivals = rng.sample(texts, min(len(texts), _MOST_RIVALS))
        vectors = np.stack([vector_of[rival] for rival in rivals])
        groups = np.array([group_of[rival] for rival in rivals])
        for text in texts:
            if (others := groups != group_of[text]).any():
                pairs.append(
                    (text, rivals[np.where(others, vectors @ vector_of[text], -2).argmax()])
                )
        distinct = {frozenset((a, b)): (a, b) for a, b in pairs if a != b}.values()
        parts.append(
            [
                (numbers[max(a, b, key=len)], a, b, float(group_of[a] == group_of[b]))
                for a, b in distinct
            ]
        )
    return [part for part in parts if part]


def _dealt(group_of: dict[str, str], rng: Random) -> list[list[list[str]]]:
    """FOLDS parts of about one size. Each has a share, of two texts or more, of some groups."""
    groups = defaultdict(list)
    for text, group in group_of.items():
        groups[group].append(text)
    parts: list[list[list[str]]] = [[] for _ in range(FOLDS)]
    for texts in groups.values():
        rng.shuffle(texts)
        shares = max(min(FOLDS, len(texts) // 2), 1)
        for share in range(shares):
            min(parts, key=lambda part: sum(map(len, part))).append(texts[share::shares])
    return parts


def _has_other_label(table: Table, columns: Sequence[int]) -> bool:
    """Whether another column is named as the label, as SICK's score is beside its entailment."""
    named = [i for i, column in enumerate(table.columns) if names.plain(column) in names.LABELS]
    return bool(named) and set(named).isdisjoint(columns)


def _filled(table: Table) -> list[Row]:
    return [row for row in table if any(cell_text(cell).strip() for cell in row.cells)]


def _read(table: Table, columns: Sequence[int]) -> list[Row]:
    """The rows, with the texts of these columns for their cells."""
    rows = [
        Row(row.number, [cell_text(row.cells[i]).strip() for i in columns])
        for row in _filled(table)
    ]
    for row in rows:
        for column, text in zip(columns, row.cells, strict=True):
            if is_blank(text):
                raise InputError(
                    f"{table.name}, row {row.number}: {table.columns[column].strip()} is empty. "
                    "Fill it in, or remove the row."
                )
    return rows
