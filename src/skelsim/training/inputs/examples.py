"""Training examples, and the order in which an epoch serves them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from skelsim.config import NetworkConfig
from skelsim.nn.tensors import Inputs
from skelsim.runtime.arrays import Keys
from skelsim.runtime.folder import Arrays
from skelsim.runtime.forms import FormReader
from skelsim.runtime.pairs import pair_inputs
from skelsim.runtime.readers import Reader
from skelsim.text.case import written_forms
from skelsim.text.words import word_keys

UNKNOWN = -100
# By position, the index in KINDS of each word that differs. None where that is not known.
Marks = Mapping[int, int] | None


@dataclass(frozen=True, slots=True)
class Example:
    """A pair, and whatever is known about it.

    score: from 0 to 1. same: the chance that the two mean the same. NaN where unknown.
    kind: the index in KINDS of the difference, and marks: its words on each side, where known.
    entails (b follows from a), entailed_by, contradicts: chances, or NaN.
    repeat: how many times an epoch serves it, on average.
    """

    a: Keys
    b: Keys
    score: float = nan
    same: float = nan
    kind: int = UNKNOWN
    marks: tuple[Marks, Marks] = (None, None)
    repeat: float = 1.0
    entails: float = nan
    entailed_by: float = nan
    contradicts: float = nan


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
    entails: Tensor  # (pairs, 2)
    contradicts: Tensor  # (pairs,)


def keys_of(text: str) -> Keys:
    """A text as the networks read it."""
    return tuple(word_keys(text))


def forms_of(text: str) -> Keys:
    """A text as a network with the relation head reads it."""
    return written_forms(text, keys_of(text))


def words_for(network: NetworkConfig) -> Callable[[str], Keys]:
    """Whichever of the two a network needs."""
    return forms_of if network.relations else keys_of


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
    arrays = pair_inputs(reader, sides, reader.read(sides))
    if isinstance(reader, FormReader) and reader.second_opinion:
        arrays["opinions"] = reader.second_opinion(reader, [(e.a, e.b) for e in examples])
    return as_inputs(arrays, device)


def pair_targets(examples: Sequence[Example], device: torch.device) -> Targets:
    """What it should answer."""
    marks = []
    for example in examples:
        for keys, words in zip((example.a, example.b), example.marks, strict=True):
            row = [UNKNOWN if words is None else 0] * len(keys)
            for word, kind in (words or {}).items():
                row[word] = kind + 1
            marks.append(torch.tensor(row))
    rows = [(e.score, e.same, e.entails, e.entailed_by, e.contradicts) for e in examples]
    chances = torch.tensor(rows, dtype=torch.float32, device=device)
    return Targets(
        score=chances[:, 0],
        same=chances[:, 1],
        kind=torch.tensor([example.kind for example in examples], device=device),
        marks=pad_sequence(marks, True, UNKNOWN).to(device),
        entails=chances[:, 2:4],
        contradicts=chances[:, 4],
    )


def as_inputs(arrays: Arrays, device: torch.device) -> Inputs:
    """A reader's arrays, on the device."""
    names = arrays.keys() & Inputs._fields
    return Inputs(**{name: torch.from_numpy(arrays[name]).to(device) for name in names})
