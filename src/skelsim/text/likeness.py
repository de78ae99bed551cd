"""The likeness of two words: by their stems and their letters."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import OSA, Indel, Postfix, Prefix
from rapidfuzz.process import cdist
from Stemmer import Stemmer

from skelsim.text.lexicon import LEXICON, Lexicon

# Shorter words that are one letter apart are mostly two words: Iran and Iraq.
_SHORTEST_MISSPELLING = 6
_MOST_PARTS = 6
_ACCENTS = re.compile("[\u0300-\u036f]")


def likeness(a: Sequence[str], b: Sequence[str]) -> np.ndarray:
    """Key against key, 0-1: 1 for the same word, whatever its ending or spelling."""
    letters = cdist([*map(stem, a)], [*map(stem, b)], scorer=Indel.normalized_similarity)
    same = letters == 1
    for i, j in np.argwhere(cdist(a, b, scorer=OSA.distance, score_cutoff=2) <= 2):
        same[i, j] |= is_misspelling(a[i], b[j])
    # Any two words share some letters: only the half above that counts.
    near = (2 * letters - 1).clip(0, 1)
    near[[not key.isalpha() for key in a]] = 0
    return np.where(same, 1, near.round(4))


@lru_cache(maxsize=1 << 16)
def stem(key: str) -> str:
    """The word without its accents and its ending: "cafés" and "cafe" have one stem."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", key))
    # A stemmer keeps the word that it works on, so threads can't share one.
    return str(Stemmer("english", 0).stemWord(plain or key))


def is_misspelling(a: str, b: str) -> bool:
    """Whether two keys are long enough for a slip between them to leave one word."""
    long_enough = max(len(a), len(b)) >= _SHORTEST_MISSPELLING
    return long_enough and a[0] == b[0] and (a + b).isalpha() and is_slip(a, b, LEXICON)


def is_slip(a: str, b: str, lexicon: Lexicon) -> bool:
    """Whether the two differ by one letter that is added, changed, moved or misread."""
    start = Prefix.similarity(a, b)
    end = Postfix.similarity(a[start:], b[start:])
    a, b = a[start : len(a) - end], b[start : len(b) - end]
    misread = not lexicon.phrases("english.misreadings").isdisjoint([(a, b), (b, a)])
    return max(len(a), len(b)) <= 1 or (len(a) == 2 and a == b[::-1]) or misread


def unreversed(key: str, lexicon: Lexicon) -> tuple[str, ...]:
    """What the word would be without a prefix that may reverse it: "lock" for "unlock"."""
    prefixes = filter(key.startswith, lexicon.words("english.reversing_prefixes"))
    return tuple([key[len(prefix) :] for prefix in prefixes if len(key) > len(prefix) + 2])


def written_apart(key: str, others: Sequence[str]) -> range | None:
    """Where `others` has the word in several parts, as "log in" or "log-in" has "login"."""
    for start, first in enumerate(others):
        if first == key or not key.startswith(first):
            continue
        joined = ""
        for end, part in enumerate(others[start : start + _MOST_PARTS], start + 1):
            joined += "" if part in ("-", "_", ".") else part
            if joined == key:
                return range(start, end)
    return None


def written_out(key: str, others: Sequence[str], lexicon: Lexicon) -> range | None:
    """Where `others` has words whose initials are the word. Function words may be passed over."""
    function_words = lexicon.words("english.function_words")
    for start, first in enumerate(others):
        if first[0] != key[0] or (first in function_words and len(key) < 4):
            continue
        found = 1
        for end, word in enumerate(others[start + 1 :], start + 2):
            is_last = found == len(key) - 1
            if word[0] == key[found] and not (is_last and word in function_words):
                found += 1
            elif word not in lexicon.words("english.skipped_by_initials"):
                break
            if found == len(key):
                return range(start, end)
    return None
