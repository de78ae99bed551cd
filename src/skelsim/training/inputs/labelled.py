"""Turning a user's labelled files into training and validation examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from skelsim.config import NetworkConfig
from skelsim.errors import InputError
from skelsim.tables import Table, read_labelled
from skelsim.training.inputs.examples import Example, words_for
from skelsim.training.inputs.other_labels import (
    RELATION_TARGETS,
    Encode,
    group_pairs,
    group_rows,
    relation_rows,
)

# Alignment and CC-LSTM grow with the square of the length.
LONGEST_TEXT = 300
FOLDS = 4
# With more pairs than this, a tenth is enough to choose an epoch on.
MOST_CROSS_VALIDATED = 1500
_FEWEST_PAIRS = 10
_LEVELS = 6
_RELATIONS = list(RELATION_TARGETS)


class Labelled(NamedTuple):
    """A file's pairs.

    pairs: each one's row in the file, its texts, and its label; for relations, that is a position
        in RELATION_TARGETS.
    parts: for pairs drawn from groups, the positions of FOLDS sets of pairs that share no text.
    """

    path: str
    kind: Literal["grades", "yes/no labels", "relations"]
    pairs: list[tuple[int, str, str, float]]
    scale: tuple[float, float] | None = None
    parts: Sequence[Sequence[int]] = ()

    @property
    def labels(self) -> list[float]:
        return [label for *_, label in self.pairs]


@dataclass(frozen=True)
class Split:
    """Examples, and the labels that scores of 0 and 1 stand for.

    folds: in place of `dev`, the positions in `train` that cross-validation holds out in turn.
    """

    train: list[Example]
    dev: list[Example]
    label_range: tuple[float, float]
    folds: Sequence[Sequence[int]] = ()

    @property
    def levels(self) -> int:
        """One score level for each whole label, on scales as short as the benchmarks'."""
        span = self.label_range[1] - self.label_range[0]
        return int(span) + 1 if span in range(2, _LEVELS) else _LEVELS


def read_pairs(
    table: Table, columns: tuple[str | None, str | None, str | None], encode: Encode, seed: int
) -> Labelled:
    """Pairs with grades, yes/no labels or relations; or pairs drawn from texts with their groups.

    columns: those that the user named as text a, text b and the label.
    """
    if rows := group_rows(table, *columns):
        pairs: list[tuple[int, str, str, float]] = []
        parts = []
        for part in group_pairs(rows, encode, FOLDS, seed):
            parts.append(range(len(pairs), len(pairs) + len(part)))
            for one, other in part:
                same = one.label.casefold() == other.label.casefold()
                pairs.append(
                    (max(one, other, key=lambda row: len(row.a)).number, one.a, other.a, same)
                )
        return Labelled(table.name, "yes/no labels", pairs, parts=[part for part in parts if part])
    if rows := relation_rows(table, *columns):
        pairs = [(row.number, row.a, row.b, _RELATIONS.index(row.label)) for row in rows]
        return Labelled(table.name, "relations", pairs)
    found = read_labelled(table, *columns)
    pairs = list(zip(found.rows, found.texts_a, found.texts_b, found.labels, strict=True))
    return Labelled(table.name, "yes/no labels" if found.binary else "grades", pairs, found.scale)


def split_pairs(
    files: Sequence[Labelled],
    network: NetworkConfig,
    label_range: tuple[float, float] | None,
    cross_validate: bool,
    seed: int,
) -> Split:
    """The training file, and the validation file if there is one, as examples.

    With one file, a seeded tenth of it is held out; or, to `cross_validate` a small one, each of
    FOLDS parts in turn. Yes/no labels are for the verdict if the network has one, and else stand
    for its lowest and highest scores.
    """
    first = files[0]
    _check(files, network)
    labels = [label for file in files for label in file.labels]
    low, high = label_range or first.scale or (min(labels), max(labels))
    train, *dev = (_examples(file, network, low, high) for file in files)
    if dev:
        return Split(train, dev[0], (low, high))
    # Taken evenly along the sorted labels, each part has low ones and high ones.
    order = np.lexsort((np.random.default_rng(seed).random(len(train)), np.array(first.labels)))
    if cross_validate and len(train) <= MOST_CROSS_VALIDATED:
        folds = first.parts or [sorted(order[fold::FOLDS].tolist()) for fold in range(FOLDS)]
        return Split(train, [], (low, high), folds)
    places = np.linspace(0, len(order) - 1, max(len(order) // 10, 2)).round().astype(int)
    held = set(first.parts[0] if first.parts else order[places].tolist())
    rest = [example for i, example in enumerate(train) if i not in held]
    return Split(rest, [train[i] for i in sorted(held)], (low, high))


def _check(files: Sequence[Labelled], network: NetworkConfig) -> None:
    first = files[0]
    if len(first.pairs) < _FEWEST_PAIRS:
        raise InputError(
            f"{first.path} has {len(first.pairs)} pairs; training needs {_FEWEST_PAIRS}."
        )
    for file in files:
        if len(set(file.labels)) < 2 or len(file.parts) == 1:
            problem = (
                "has too few groups of two or more texts" if file.parts else "has one label only"
            )
            raise InputError(f"{file.path} {problem}; they must vary.")
        if file.kind != first.kind:
            raise InputError(f"{first.path} has {first.kind}, and {file.path} has {file.kind}.")
    if first.kind == "relations" and not network.relations:
        raise InputError(
            f"{first.path} has relations, which this model does not give. Fine-tune base or large."
        )


def _examples(file: Labelled, network: NetworkConfig, low: float, high: float) -> list[Example]:
    examples = []
    words = words_for(network)
    for row, text_a, text_b, label in file.pairs:
        a, b = words(text_a), words(text_b)
        if (count := max(len(a), len(b))) > LONGEST_TEXT:
            raise InputError(
                f"{file.path}, row {row}: a text has {count} words; training takes {LONGEST_TEXT}."
            )
        if file.kind == "relations":
            same, entails, entailed_by, contradicts = RELATION_TARGETS[_RELATIONS[int(label)]]
            example = Example(a, b, same=same, entails=entails, entailed_by=entailed_by)
            examples.append(replace(example, contradicts=contradicts))
        elif not low <= label <= high or low == high:
            raise InputError(
                f"{file.path}, row {row}: {label:g} is not between {low:g} and {high:g}."
            )
        elif file.kind != "grades" and network.alignment:
            examples.append(Example(a, b, same=float(label)))
        else:
            examples.append(Example(a, b, score=(label - low) / (high - low)))
    return examples
