"""Training examples, and the order in which an epoch serves them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from skelsim.nn.tensors import Inputs
from skelsim.runtime.arrays import Keys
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


class Targets(NamedTuple):
    """The fields of a batch's examples."""

    score: Tensor  # (pairs,)
    same: Tensor  # (pairs,)
    kind: Tensor  # (pairs,)
    marks: Tensor  # (sides, words): 0 for no difference, 1 + the kind, or UNKNOWN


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


def pair_batch(reader: Reader, examples: Sequence[Example], device: torch.device) -> Inputs:
    """What the network is told of the pairs."""
    sides = [keys for example in examples for keys in (example.a, example.b)]
    return as_inputs(pair_inputs(reader, sides, reader.read(sides)), device)


def pair_targets(examples: Sequence[Example], device: torch.device) -> Targets:
    """What it should answer."""
    marks = []
    for example in examples:
        for keys, words in zip((example.a, example.b), example.marks, strict=True):
            row = [UNKNOWN if words is None else 0] * len(keys)
            for word in words or ():
                row[word] = example.kind + 1
            marks.append(torch.tensor(row))
    columns = zip(*((e.score, e.same, e.kind) for e in examples), strict=True)
    score, same, kind = (torch.tensor(column, device=device) for column in columns)
    return Targets(score.float(), same.float(), kind, pad_sequence(marks, True, UNKNOWN).to(device))


def as_inputs(arrays: Arrays, device: torch.device) -> Inputs:
    """A reader's arrays, on the device."""
    names = arrays.keys() & Inputs._fields
    return Inputs(**{name: torch.from_numpy(arrays[name]).to(device) for name in names})
