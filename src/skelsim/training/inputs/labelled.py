"""Turning a user's labelled pairs into training and validation examples."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skelsim.errors import InputError
from skelsim.tables import LabelledPairs
from skelsim.training.inputs.examples import Example, keys_of

# Alignment and CC-LSTM grow with the square of the length.
LONGEST_TEXT = 300
_FEWEST_PAIRS = 10
_LEVELS = 6


@dataclass(frozen=True)
class Split:
    """Examples, and the labels that scores of 0 and 1 stand for."""

    train: list[Example]
    dev: list[Example]
    label_range: tuple[float, float]

    @property
    def levels(self) -> int:
        """One score level for each whole label, on scales as short as the benchmarks'."""
        span = self.label_range[1] - self.label_range[0]
        return int(span) + 1 if span in range(2, _LEVELS) else _LEVELS


def read_split(
    read: Callable[[str | Path], LabelledPairs],
    train: str | Path,
    dev: str | Path | None,
    label_range: tuple[float, float] | None,
    verdicts: bool,
    seed: int,
) -> Split:
    """The two files as examples; with no `dev`, a seeded tenth of `train` is held out.

    Yes/no labels are for the verdict if the model has `verdicts`, and else its lowest and
    highest scores.
    """
    files = [(path, read(path)) for path in (train, dev) if path is not None]
    first = files[0][1]
    if len(first.labels) < _FEWEST_PAIRS:
        raise InputError(f"{train} has {len(first.labels)} pairs; training needs {_FEWEST_PAIRS}.")
    for path, pairs in files:
        if len(set(pairs.labels)) == 1:
            raise InputError(f"every label in {path} is {pairs.labels[0]:g}; they must vary.")
        if pairs.binary != first.binary:
            raise InputError(f"one of {train} and {dev} has yes/no labels, and the other grades.")
    labels = [label for _, pairs in files for label in pairs.labels]
    low, high = label_range or first.scale or (min(labels), max(labels))
    examples = [_examples(path, pairs, low, high, verdicts) for path, pairs in files]
    if dev is None:
        return Split(*_held_out(examples[0], first.labels, seed), (low, high))
    return Split(examples[0], examples[1], (low, high))


def _examples(
    path: str | Path, pairs: LabelledPairs, low: float, high: float, verdicts: bool
) -> list[Example]:
    examples = []
    for row, *texts, label in zip(
        pairs.rows, pairs.texts_a, pairs.texts_b, pairs.labels, strict=True
    ):
        a, b = map(keys_of, texts)
        if (words := max(len(a), len(b))) > LONGEST_TEXT:
            raise InputError(
                f"{path}, row {row}: a text has {words} words; training takes {LONGEST_TEXT}."
            )
        if not low <= label <= high or low == high:
            raise InputError(f"{path}, row {row}: {label:g} is not between {low:g} and {high:g}.")
        if pairs.binary and verdicts:
            examples.append(Example(a, b, same=label))
        else:
            examples.append(Example(a, b, score=(label - low) / (high - low)))
    return examples


def _held_out(
    examples: list[Example], labels: list[float], seed: int
) -> tuple[list[Example], list[Example]]:
    """A tenth is taken evenly along the sorted labels, so that it has low ones and high ones."""
    order = np.lexsort((np.random.default_rng(seed).random(len(labels)), np.array(labels)))
    places = np.linspace(0, len(order) - 1, max(len(order) // 10, 2)).round().astype(int)
    held = set(order[places].tolist())
    train = [example for i, example in enumerate(examples) if i not in held]
    return train, [examples[i] for i in sorted(held)]
