"""Training examples, and the order in which an epoch serves them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

import numpy as np
import torch

from skelsim.nn.alignment import Tensors
from skelsim.runtime.arrays import Keys, padded
from skelsim.runtime.folder import Arrays
from skelsim.runtime.pairs import pair_inputs
from skelsim.runtime.readers import Reader
from skelsim.text.words import word_keys

UNKNOWN = -100
Marks = Sequence[int] | None


@dataclass(frozen=True, slots=True)
class Example:
    """A pair, and whatever is known about it.

    score: from 0 to 1. same: the chance that the two mean the same. NaN where unknown.
    kind: the index in KINDS of the difference, and marks: its words on each side, where known.
    repeat: how many times an epoch serves it, on average.
    """

    a: Keys
    b: Keys
    score: float = nan
    same: float = nan
    kind: int = UNKNOWN
    marks: tuple[Marks, Marks] = (None, None)
    repeat: float = 1.0


class RoleExample(NamedTuple):
    """A sentence, and the index in ROLES of each word's role."""

    keys: Keys
    roles: Sequence[int]


def keys_of(text: str) -> Keys:
    """A text as the networks read it."""
    return tuple(word_keys(text))


def epoch_batches(
    lengths: np.ndarray, repeats: np.ndarray, size: int, seed: int, epoch: int
) -> list[np.ndarray]:
    """One epoch's positions, in shuffled batches of similar length.

    An example with a `repeat` of 1/3 comes in every third epoch, so none is missed by chance.
    """
    phase = np.random.default_rng(seed).random(len(lengths))
    counts = np.floor((epoch + 1) * repeats + phase) - np.floor(epoch * repeats + phase)
    rng = np.random.default_rng([seed, epoch + 1])
    served = np.repeat(np.arange(len(lengths)), counts.astype(int))
    served = served[np.argsort(lengths[served] + 2 * rng.random(len(served)))]
    batches = [served[start : start + size] for start in range(0, len(served), size)]
    return [batches[i] for i in rng.permutation(len(batches))]


def pair_batch(reader: Reader, examples: Sequence[Example], device: torch.device) -> Tensors:
    """The network's inputs, and the targets under "target_*"."""
    sides = [keys for example in examples for keys in (example.a, example.b)]
    arrays = pair_inputs(reader, sides, reader.read(sides))
    marks = np.full(arrays["vectors"].shape[:2], UNKNOWN)
    for row, keys in enumerate(sides):
        example = examples[row // 2]
        if (words := example.marks[row % 2]) is not None:
            marks[row, : len(keys)] = 0
            marks[row, list(words)] = example.kind + 1
    targets = {
        "target_score": np.array([example.score for example in examples], np.float32),
        "target_same": np.array([example.same for example in examples], np.float32),
        "target_kind": np.array([example.kind for example in examples]),
        "target_marks": marks,
    }
    return as_tensors(arrays | targets, device)


def role_batch(reader: Reader, examples: Sequence[RoleExample], device: torch.device) -> Tensors:
    """The encoder's inputs, and "target_roles"."""
    roles, _ = padded([example.roles for example in examples])
    arrays = reader.read([example.keys for example in examples])
    return as_tensors(arrays | {"target_roles": roles}, device)


def as_tensors(arrays: Arrays, device: torch.device) -> Tensors:
    """The arrays, on the device."""
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
