"""Telling rows of one template apart by what is filled in, with no model.

Such rows are each other's nearest neighbours by the thousand. Left to the model, they would take
most of its time, crowd out a row's real duplicate, and turn its rare errors into lost rows.
"""

import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np

from skelsim.jobs.run import Run
from skelsim.model import Model
from skelsim.text.analysis import Text
from skelsim.text.values import Value

# Two texts may spell one name in two ways. This many with the same words around it are records.
_TEMPLATE_ROWS = 3
_TEMPLATE_WORDS = 2
_DIGIT = re.compile(r"\d")
_INNER_CAPITAL = re.compile(r"\w[\s,:;#/(\[\"'“-]+[A-ZÀ-Þ]\w")
_SENTENCE_ENDS = frozenset(".?!")

# A text's outline and its filling, as hashes. An outline of 0 is none.
Filled = tuple[int, int]
_NOTHING = 0, 0


class Templates:
    """Two texts clash if they have one outline and two fillings. Each text has two outlines:

    - the kinds of its exact values, filled by their amounts, in any order;
    - its words around the values and names, filled by those, in order.
    """

    def __init__(self, texts: Sequence[str], model: Model, run: Run) -> None:
        found = np.array(list(run.shared(_all_outlines, model, texts)), np.int64)
        kinds, amounts, around, filled = found.reshape(-1, 4).T
        self._kinds, self._amounts = _numbered(kinds), _numbered(amounts)
        self._around, self._filled = _numbered(around, _TEMPLATE_ROWS), _numbered(filled)

    def clash(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """For positions that broadcast against each other, whether those texts clash."""
        by_values = (self._kinds[a] == self._kinds[b]) & (self._amounts[a] != self._amounts[b])
        by_words = (self._around[a] == self._around[b]) & (self._filled[a] != self._filled[b])
        return by_values | by_words


def _numbered(hashes: np.ndarray, fewest: int = 1) -> np.ndarray:
    """Small numbers, which are quicker to compare. Each 0, and each rarer hash, gets its own."""
    _, numbers, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    shared = (hashes != 0) & (counts[numbers] >= fewest)
    return np.where(shared, numbers, -1 - np.arange(len(hashes))).astype(np.int32)


def _hash(words: Iterable[str]) -> int:
    """The same in every process, as Python's own is not."""
    return int.from_bytes(blake2b("\n".join(words).encode(), digest_size=7).digest())


def _all_outlines(_: Model, texts: list[str]) -> list[tuple[Filled, Filled]]:
    return list(map(_outlines, texts))


def _outlines(text: str) -> tuple[Filled, Filled]:
    has_digit, has_name = _DIGIT.search(text), _INNER_CAPITAL.search(text)
    if not (has_digit or has_name):
        return _NOTHING, _NOTHING
    analysed = Text(text)
    keys, values = analysed.keys, analysed.values if has_digit else ()
    described = list(map(_kind_and_amount, values))
    by_values = _hash(sorted(k for k, _ in described)), _hash(sorted(a for _, a in described))
    around, filled = list(keys), [""] * len(keys)
    for i in _names(analysed.forms) if has_name else ():
        around[i], filled[i] = "", keys[i]
    for value, (kind, amount) in zip(values, described, strict=True):
        span, rest = slice(value.start, value.end), [""] * (value.end - value.start - 1)
        around[span], filled[span] = [f"<{kind}>", *rest], [amount, *rest]
    # A name of two words takes the place of a name of one.
    outline = tuple(word for i, word in enumerate(around) if word or not i or around[i - 1])
    by_words = _hash(outline), _hash(filter(None, filled))
    enough = sum(map(str.isalpha, outline)) + len(values) >= _TEMPLATE_WORDS
    return by_values if values else _NOTHING, by_words if enough else _NOTHING


def _names(forms: Sequence[str]) -> list[int]:
    """The capitalised words, but for a sentence's first, unless a name goes on from it."""
    capital = [form[:1].isupper() and form != "I" for form in forms]
    opens = [True, *(form in _SENTENCE_ENDS for form in forms)]
    capitals = (i for i in range(len(forms)) if capital[i])
    return [i for i in capitals if not opens[i] or any(capital[i + 1 : i + 2])]


def _kind_and_amount(value: Value) -> tuple[str, str]:
    """Kinds are equal only for values that are written alike, so their first readings decide."""
    reading = value.readings[0]
    stated = bool(reading.slack), bool(value.year), value.zone, len(value.readings)
    kind = f"{value.kind} {value.form} {reading.scale} {stated}"
    amount = reading.amount if isinstance(reading.amount, str) else f"{reading.amount:.12g}"
    return kind, f"{reading.scale} {amount} {value.year}"
