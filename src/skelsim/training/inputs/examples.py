"""Training examples, and the order in which an epoch serves them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from skelsim.nn.tensors import Inputs
from skelsim.runtime.arrays import Keys
from skelsim.runtime.folder import Arrays
from skelsim.runtime.forms import FormReader
from skelsim.runtime.readers import Reader
from skelsim.text.analysis import Text


@dataclass(frozen=True, slots=True)
class Example:
    """A pair, and what is known about it: each target is from 0 to 1, or NaN where unknown.

    same, entails (b follows from a), entailed_by, contradicts: chances.
    repeat: how many times an epoch serves it, on average.
    """

    a: Keys
    b: Keys
    score: float = nan
    same: float = nan
    entails: float = nan
    entailed_by: float = nan
    contradicts: float = nan
    repeat: float = 1.0


class Targets(NamedTuple):
    score: Tensor  # (pairs,)
    same: Tensor  # (pairs,)
    entails: Tensor  # (pairs, 2)
    contradicts: Tensor  # (pairs,)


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
    texts = [Text.of_forms(forms, reader.lexicon) for forms in sides]
    arrays = reader.for_pairs(texts, reader.read(sides))
    if isinstance(reader, FormReader) and reader.second_opinion:
        arrays["opinions"] = reader.second_opinion(reader, [(e.a, e.b) for e in examples])
    return as_inputs(arrays, device)


def pair_targets(examples: Sequence[Example], device: torch.device | None = None) -> Targets:
    rows = [(e.score, e.same, e.entails, e.entailed_by, e.contradicts) for e in examples]
    table = torch.tensor(rows, dtype=torch.float32, device=device)
    return Targets(table[:, 0], table[:, 1], table[:, 2:4], table[:, 4])


def as_inputs(arrays: Arrays, device: torch.device) -> Inputs:
    names = arrays.keys() & Inputs._fields
    return Inputs(**{name: torch.from_numpy(arrays[name]).to(device) for name in names})
