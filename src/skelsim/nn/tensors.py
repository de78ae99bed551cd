"""What the layers hand each other. A pair's two sides lie in rows 2i and 2i + 1."""

from typing import NamedTuple

import torch
from torch import Tensor

# In place of what a reader or a network does not give. It is known by having no rows.
ABSENT = torch.empty(0)


class Inputs(NamedTuple):
    """The arrays of `runtime.readers` and `runtime.forms`, which say what each one holds."""

    vectors: Tensor  # (sides, words, width)
    lengths: Tensor  # (sides,)
    prior: Tensor = ABSENT  # (sides, words)
    pieces: Tensor = ABSENT  # (sides, words, 2)
    spelling: Tensor = ABSENT  # (sides, words, SPELLING_WIDTH)
    ids: Tensor = ABSENT  # (sides, words)
    values: Tensor = ABSENT  # (sides, words)
    cosines: Tensor = ABSENT  # (pairs, 1)
    clues: Tensor = ABSENT  # (sides, words, CLUES)
    opinions: Tensor = ABSENT  # (pairs, OPINION_WIDTH)


class Encoded(NamedTuple):
    """SRM's result, and PNet's actions that it rests on."""

    actions: Tensor  # (sides, words)
    sentence: Tensor  # (sides, width)
    states: Tensor = ABSENT  # (sides, words, alignment)


class Aligned(NamedTuple):
    summary: Tensor  # (sides, Alignment.width)
    words: Tensor  # (sides, words, Alignment.word_width), what differs at each word
    mask: Tensor  # (sides, words, 1), 1 at words and 0 at padding
    kinds: Tensor  # as in Judgement
    links: Tensor  # as in Judgement


class Judgement(NamedTuple):
    """SCM's result."""

    score: Tensor  # (pairs,), from 0 to 1
    levels: Tensor = ABSENT  # (pairs, levels), the log chance of each score level
    kinds: Tensor = ABSENT  # (sides, words, 1 + kinds), logits of "no difference" and of each kind
    links: Tensor = ABSENT  # (sides, words), each word's partner, or -1
    entails: Tensor = ABSENT  # (pairs, 2), logits for a → b and b → a, given no contradiction
    contradicts: Tensor = ABSENT  # (pairs,), a logit
    gate: Tensor = ABSENT  # (pairs,), the share of the levels' correction that the score took
    doubt: Tensor = ABSENT  # (pairs,), from 0 to 1: how far a second opinion counts


def by_name(*groups: Inputs | Encoded | Judgement) -> dict[str, Tensor]:
    """The fields that are present, but for those that only training reads."""
    fields = (field for group in groups for field in group._asdict().items())
    return {name: t for name, t in fields if len(t) and name not in ("levels", "gate")}
