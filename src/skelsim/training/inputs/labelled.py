"""A user's file as pairs: with grades, yes/no labels or relations, or drawn from grouped texts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate, chain, islice, pairwise, starmap
from random import Random
from typing import Literal, NamedTuple

import numpy as np

from skelsim.errors import InputError
from skelsim.model.model import Model
from skelsim.tables import Row, Table, cell_text, choice, pair_columns, read_labelled, text_column
from skelsim.tables.cells import is_blank
from skelsim.tables.texts import required_text
from skelsim.text.lexicon import LEXICON

FOLDS = 4
RELATION_TARGETS: dict[str, list[float]] = LEXICON.entry("tables.relations")
# A yes/no column may hold these too.
_ALSO_ANSWERS = {"same", "related", "unrelated"}
_GROUP_COLUMNS = LEXICON.entry("tables.groups")
# The nearest text of another group is looked for among this many.
_MOST_RIVALS = 4000
# A row's number in the file, two texts and a label; a relation's is its place in RELATION_TARGETS.
Pair = tuple[int, str, str, float]
Loader = Callable[[], Model]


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
    table: Table, a: str | None, b: str | None, label: str | None, model: Loader, seed: int
) -> Labelled:
    """a, b, label: the columns that the user named. model: opens one, for grouped texts."""
    if b is None and (columns := _group_columns(table, a, label)):
        parts = _group_pairs(_read(table, columns), model(), Random(seed))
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
    rows, likely = list(islice((row for row in table if not is_blank(row.cells)), 200)), []
    named = [] if label is None else [text_column(table, label, "--label")]
    for column in named or range(len(table.columns)):
        labels = (choice.plain(cell_text(row.cells[column])) for row in rows)
        known = [name for name in labels if name in RELATION_TARGETS]
        if 2 * len(known) > len(rows) and not _ALSO_ANSWERS.issuperset(known):
            likely.append(column)
    if not likely or (not named and _has_other_label(table, likely)):
        return None
    if len(likely) > 1:
        raise InputError(f"{table.name} has several columns of relations. Choose one with --label.")
    return likely[0]


def _related(table: Table, row: Row) -> Pair:
    a, b, relation = row.cells
    if choice.plain(relation) not in RELATION_TARGETS:
        raise InputError(
            f'{table.name}, row {row.number}: "{relation[:60]}" is no relation. Use '
            "entailment, neutral and contradiction, or the six relations that compare gives."
        )
    return row.number, a, b, list(RELATION_TARGETS).index(choice.plain(relation))


def _group_columns(table: Table, a: str | None, label: str | None) -> tuple[int, int] | None:
    """The text's column and its group's, unless the table is one of pairs."""
    plain = [choice.plain(column) for column in table.columns]
    if not (name := label or next((name for name in _GROUP_COLUMNS if name in plain), None)):
        return None
    group = text_column(table, name, "--label")
    if plain[group] not in _GROUP_COLUMNS and len(plain) != 2:
        return None
    if label is None:
        with suppress(InputError):
            if _has_other_label(table, [group]) or group not in pair_columns(table, a):
                return None
    return 1 - group if len(plain) == 2 and a is None else text_column(table, a, "-a"), group


def _group_pairs(rows: list[Row], model: Model, rng: Random) -> list[list[Pair]]:
    """Each text with one of its group and the nearest of another, in parts that share no text."""
    number_of = {text: number for number, (text, _) in rows}
    group_of = {text: group.casefold() for _, (text, group) in rows}
    vector_of = dict(zip(group_of, model.encode(list(group_of)), strict=True))

    def labelled(a: str, b: str) -> Pair:
        return number_of[max(a, b, key=len)], a, b, float(group_of[a] == group_of[b])

    parts = []
    for shares in filter(None, _dealt(group_of, rng)):
        texts = list(chain(*shares))
        pairs = [pair for share in shares for pair in pairwise([*share, share[0]])]
        rivals = rng.sample(texts, min(len(texts), _MOST_RIVALS))
        vectors = np.stack([vector_of[rival] for rival in rivals])
        groups = np.array([group_of[rival] for rival in rivals])
        for text in texts:
            if (others := groups != group_of[text]).any():
                nearest = np.where(others, vectors @ vector_of[text], -2).argmax()
                pairs.append((text, rivals[nearest]))
        if distinct := {frozenset((a, b)): labelled(a, b) for a, b in pairs if a != b}:
            parts.append(list(distinct.values()))
    return parts


def _dealt(group_of: dict[str, str], rng: Random) -> list[list[list[str]]]:
    """FOLDS parts of about one size. Each has a share, of two texts or more, of some groups."""
    groups = defaultdict(list)
    for text, group in group_of.items():
        groups[group].append(text)
    parts: list[list[list[str]]] = [[] for _ in range(FOLDS)]
    sizes = np.zeros(FOLDS)
    for texts in groups.values():
        rng.shuffle(texts)
        count = max(min(FOLDS, len(texts) // 2), 1)
        for share in (texts[start::count] for start in range(count)):
            parts[sizes.argmin()].append(share)
            sizes[sizes.argmin()] += len(share)
    return parts


def _has_other_label(table: Table, columns: Sequence[int]) -> bool:
    """Whether another column is named as the label, as SICK's score is beside its entailment."""
    named = [i for i, column in enumerate(table.columns) if choice.plain(column) in choice.LABELS]
    return bool(named) and set(named).isdisjoint(columns)


def _read(table: Table, columns: Sequence[int]) -> list[Row]:
    """The rows, with the texts of these columns for their cells."""
    filled = (row for row in table if not is_blank(row.cells))
    return [Row(row.number, [required_text(table, row, i) for i in columns]) for row in filled]
