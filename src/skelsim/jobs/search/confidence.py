"""The chance that a row meets a query's need, from its vector, its letters and its neighbours."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from skelsim.jobs.search.contents import Contents
from skelsim.jobs.search.matches import Record, answer_of
from skelsim.model import Model
from skelsim.runtime.arrays import norms, unit
from skelsim.text.words import word_keys

_LETTERS_SHARE, _KERNEL_SHARPNESS, _RIDGE = 0.4, 2.0, 0.3


class Shortlist(NamedTuple):
    """A query, its vector, and its nearest rows in an index's contents."""

    query: str
    vector: np.ndarray
    records: list[Record]
    contents: Contents


def signals(near: Shortlist, group_by: str | None, model: Model) -> dict[str, np.ndarray]:
    """What speaks for each of a query's nearest rows, each (rows,). The model's heads weigh them.

    contrast: the cosine of the vectors, without what the whole index has in common.
    cosine: the plain one. Its weight is negative: what it adds to `contrast` fits every row.
    covered: how much of the row's words the query has, or has the like of.
    letters: the cosine of the letter n-grams, which sees rare names and survives typing errors.
    vote: how much of the query the rows with this row's answer explain.

    The vote is kernel ridge regression from the rows to their answers, at the query. Unlike a
    count, it gains little from near copies, so a large group does not win by its size.
    """
    query, vector, records, contents = near
    vectors = np.vstack([vector, contents.vectors(record.row for record in records)], dtype=float)
    cosines = vectors @ vectors.T
    centred = unit(vectors - contents.centre())
    texts = [query, *(record.text for record in records)]
    words = [[key for key in word_keys(text) if key.isalnum()] for text in texts]
    letters = _letter_cosines(words)
    blend = (1 - _LETTERS_SHARE) * cosines + _LETTERS_SHARE * letters
    kernel = np.expm1(_KERNEL_SHARPNESS * blend) / np.expm1(_KERNEL_SHARPNESS)
    shares = np.linalg.solve(kernel[1:, 1:] + _RIDGE * np.eye(len(records)), kernel[0, 1:])
    numbers: dict[str | int, int] = {}
    groups = [numbers.setdefault(answer_of(record, group_by), len(numbers)) for record in records]
    return {
        "contrast": centred[1:] @ centred[0],
        "cosine": cosines[0, 1:],
        "covered": _covered(words, model),
        "letters": letters[0, 1:],
        "vote": np.bincount(groups, shares)[groups],
    }


def _covered(texts: Sequence[list[str]], model: Model) -> np.ndarray:
    """For each later text, the weighted mean of its words' best cosines with the first's."""
    query, *rows = texts
    if not query or not any(rows):
        return np.zeros(len(rows))
    keys, places = np.unique(np.array(list(chain(*texts)), object), return_inverse=True)
    vectors = model._word_vectors(keys.tolist())
    asked, places = places[: len(query)], places[len(query) :]
    best = (unit(vectors) @ unit(vectors[np.unique(asked)]).T).max(1).clip(0)
    owners = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    weights = norms(vectors)[places]
    totals = np.bincount(owners, weights, len(rows))
    return np.bincount(owners, weights * best[places], len(rows)) / np.maximum(totals, 1e-6)


def _letter_cosines(texts: Sequence[list[str]]) -> np.ndarray:
    """The (texts, texts) cosines of their TF-IDF n-grams.

    Rarity is counted among these texts alone, so an index needs no statistics of its own.
    """
    owners, grams = _letter_grams(texts)
    distinct, columns = np.unique(grams, return_inverse=True)
    present = np.zeros((len(texts), len(distinct)), bool)
    present[owners, columns] = True
    weighted = present * (np.log((1 + len(texts)) / present.sum(0)) + 1).astype(np.float32)
    weighted = unit(weighted)
    return weighted @ weighted.T


def _letter_grams(texts: Sequence[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    """Each run of three or four letters in a word, its ends included: its text, and its hash."""
    spaced = [f" {' '.join(words)} " for words in texts]
    letters = np.frombuffer(f"{''.join(spaced)} ".encode("utf-32-le"), np.uint32).astype(np.uint64)
    owners = np.repeat(np.arange(len(texts)), list(map(len, spaced)))[: len(letters) - 3]
    first, second, third, fourth = (letters[i : len(letters) - 3 + i] for i in range(4))
    threes = first << 42 | second << 21 | third
    fours = threes * np.uint64(0x9E3779B97F4A7C15) + fourth
    in_word = second != ord(" ")
    longer = in_word & (third != ord(" "))
    return np.append(owners[in_word], owners[longer]), np.append(threes[in_word], fours[longer])
