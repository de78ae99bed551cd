"""A user's labelled pairs, as examples to train on and to hold out."""

from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from skelsim.config import NetworkConfig
from skelsim.errors import InputError
from skelsim.text.analysis import Text
from skelsim.training.inputs.examples import Example
from skelsim.training.inputs.labelled import FOLDS, RELATION_TARGETS, Labelled
from skelsim.training.recipe import Recipe

# Alignment and CC-LSTM grow with the square of the length.
LONGEST_TEXT = 300
# With more pairs than this, a tenth is enough to choose an epoch on.
MOST_CROSS_VALIDATED = 1500
_FEWEST_PAIRS = 10


class Split(NamedTuple):
    """Examples, and the labels that scores of 0 and 1 stand for.

    folds: in place of `dev`, the positions in `train` that cross-validation holds out in turn.
    """

    train: list[Example]
    dev: list[Example]
    label_range: tuple[float, float]
    folds: Sequence[Sequence[int]] = ()


def split_pairs(files: Sequence[Labelled], recipe: Recipe, cross_validate: bool) -> Split:
    """The training file, and the validation file if there is one, as examples.

    With one file, a seeded tenth of it is held out; or, to `cross_validate` a small one, each of
    FOLDS parts in turn. Yes/no labels are for the verdict if the network has one, and else stand
    for its lowest and highest scores.
    """
    first, network, seed = files[0], recipe.network, recipe.training.seed
    _check(files, network)
    labels = [label for file in files for label in file.labels]
    low, high = recipe.training.label_range or first.scale or (min(labels), max(labels))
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
    if (count := len(first.pairs)) < _FEWEST_PAIRS:
        raise InputError(f"{first.path} has {count} pairs; training needs {_FEWEST_PAIRS}.")
    for file in files:
        if len(set(file.labels)) < 2 or len(file.parts) == 1:
            lack = "too few groups of two or more texts" if file.parts else "one label only"
            raise InputError(f"{file.path} has {lack}; they must vary.")
        if file.kind != first.kind:
            raise InputError(f"{first.path} has {first.kind}, and {file.path} has {file.kind}.")
    if first.kind == "relations" and not network.relations:
        raise InputError(
            f"{first.path} has relations, which this model does not give. Fine-tune base or large."
        )


def _examples(file: Labelled, network: NetworkConfig, low: float, high: float) -> list[Example]:
    examples, relations = [], list(RELATION_TARGETS.values())
    for row, *texts, label in file.pairs:
        place = f"{file.path}, row {row}"
        a, b = (text.forms if network.relations else text.keys for text in map(Text, texts))
        if (count := max(len(a), len(b))) > LONGEST_TEXT:
            raise InputError(f"{place}: a text has {count} words; training takes {LONGEST_TEXT}.")
        if file.kind == "relations":
            examples.append(Example(a, b, nan, *relations[int(label)]))
        elif not low <= label <= high or low == high:
            raise InputError(f"{place}: {label:g} is not between {low:g} and {high:g}.")
        elif file.kind != "grades" and network.alignment:
            examples.append(Example(a, b, same=float(label)))
        else:
            examples.append(Example(a, b, score=(label - low) / (high - low)))
    return examples
