"""Telling other languages from English, jargon and names included, for model format 2.

`languages.npz` is the part of py3langid's model that `factory.languages` takes. Its terms are in
`languages.license`.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from skelsim.text.analysis import Text
from skelsim.text.lexicon import LEXICON

TABLE = Path(__file__).with_suffix(".npz")
_CODE_MARKS = frozenset("_/\\=<>@#`[]{}")
_PAST_LATIN = re.compile(r"[^\x00-\u036f\u1e00-\u1eff]{2}|[\u2e80-\ud7ff]").search
# How far, in log likelihood, a likely language must lead both English and Latin.
_MARGIN = 6
_ENOUGH_WORDS, _LONGEST_GRAM = 200, 6


def word_oddness(knows: Callable[[str], bool], key: str) -> int:
    """Above zero for a word that speaks for another language, and below for English."""
    if not key.isascii():
        return 3 if key.isalpha() or _is_other_script(key) else 0
    if key in LEXICON.words("languages.english"):
        return -3
    if key in LEXICON.words("languages.other"):
        return 3
    return 0 if len(key) <= 2 or not key.isalpha() else -1 if knows(key) else 2


def is_foreign(text: Text, oddness: Callable[[str], int]) -> bool:
    """Whether the text is mostly in another language. Its letters decide if its words can't."""
    if sum(map(oddness, text.keys)) < 2:
        return False
    words = [key for key in text.keys if key[0].isalpha()]
    if not text.text.isascii() and 2 * sum(map(_is_other_script, words)) >= len(words):
        return True
    plain = _plain_words(text.keys, text.forms)
    is_doubtful = len(plain) >= 2 and sum(map(oddness, plain)) >= 2
    return is_doubtful and foreign_lead(" ".join(plain[:_ENOUGH_WORDS]).encode()) > _MARGIN


def _is_other_script(key: str) -> bool:
    """A word past the Latin script; but not a lone Greek letter, as in μg or TNF-α."""
    return key[0].isalpha() and bool(_PAST_LATIN(key))


def _plain_words(keys: Sequence[str], forms: Sequence[str]) -> list[str]:
    """The words that are neither within code nor part of a name, such as "Oscar de la Renta"."""
    words: list[str] = []
    for i, (key, form) in enumerate(zip(keys, forms, strict=True)):
        if not key.isalpha() or not _CODE_MARKS.isdisjoint(keys[max(i - 1, 0) : i + 2]):
            continue
        # A word by itself between commas is an item of a list, such as one of drugs.
        if {*keys[max(i - 1, 0) : i], *keys[i + 1 : i + 2]} == {","}:
            continue
        if form == key or (not words and form.istitle()):
            words.append(key)
        else:
            while len(words) > 1 and words[-1] in LEXICON.words("languages.particles"):
                words.pop()
    return words


def foreign_lead(text: bytes) -> float:
    """By naive Bayes, over the longest listed sequence that ends at each byte."""
    rows, weights, priors = _table()
    found = []
    for end in range(len(text) + 1):
        for start in range(max(end - _LONGEST_GRAM, 0), end):
            if (gram := text[start:end]) in rows:
                found.append(rows[gram])
                break
    counts = Counter(found)
    scores = np.log1p([*counts.values()], dtype=np.float32) @ weights[[*counts]] + priors
    english, latin, *others = scores.tolist()
    return max(others) - max(english, latin)


@cache
def _table() -> tuple[dict[bytes, int], np.ndarray, np.ndarray]:
    with np.load(TABLE) as table:
        rows = {gram: row for row, gram in enumerate(table["grams"].tolist())}
        return rows, table["weights"], table["priors"]
