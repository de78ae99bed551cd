"""Differences in text that an English model can't read."""

import unicodedata
from collections import Counter
from itertools import pairwise

from skelsim.runtime.arrays import Keys
from skelsim.text.lexicon import LEXICON
from skelsim.text.words import absent

# Past this, a word is a sequence or a key, in which every letter counts.
_LONGEST_WORD = 60

# The words that differ, in text a and in text b.
Positions = tuple[list[int], list[int]]


def any_difference(a: Keys, b: Keys) -> Positions | None:
    """For another language: whatever differs, beyond punctuation."""
    read = [[key for key in keys if not _is_punctuation(key)] for keys in (a, b)]
    if read[0] and read[0] == read[1]:
        return None
    return absent(a, b) or list(range(len(a))), absent(b, a) or list(range(len(b)))


def other_symbols(a: Keys, b: Keys) -> Positions | None:
    """For format 1: both texts hold emoji or words in another script, but not the same ones."""
    if "".join(a).isascii() or "".join(b).isascii():
        return None
    in_a, in_b = ([i for i, key in enumerate(keys) if _is_unreadable(key)] for keys in (a, b))
    differ = in_a and in_b and [a[i] for i in in_a] != [b[i] for i in in_b]
    return (in_a, in_b) if differ else None


def unread_words(a: Keys, b: Keys) -> Positions | None:
    """For English: the emoji, words in another script and endless words, unless the two agree.

    A side whose own are all in the other text has none.
    """
    in_a, in_b = _unread(a), _unread(b)
    ours, theirs = [a[i] for i in in_a], [b[j] for j in in_b]
    if ours == theirs:
        return None
    if Counter(ours) < Counter(theirs):
        return [], in_b
    return (in_a, []) if Counter(theirs) < Counter(ours) else (in_a, in_b)


def _unread(keys: Keys) -> list[int]:
    if "".join(keys).isascii() and max(map(len, keys)) <= _LONGEST_WORD:
        return []
    return [
        i for i, key in enumerate(keys) if len(key) > _LONGEST_WORD or _is_picture_or_script(key)
    ]


def _is_picture_or_script(key: str) -> bool:
    """A sign such as ≥ is neither: the network is told what it means."""
    return _is_unreadable(key) and unicodedata.category(key[0]) not in ("Sm", "Mn")


def letter_overlap(a: Keys, b: Keys) -> float:
    """The Dice overlap, 0-1, of the two texts' letter pairs: all that is left to compare."""
    pairs_a, pairs_b = (set(pairwise(f" {' '.join(keys)} ")) for keys in (a, b))
    return 2 * len(pairs_a & pairs_b) / (len(pairs_a) + len(pairs_b))


def _is_punctuation(key: str) -> bool:
    return unicodedata.category(key[0]).startswith("P")


def only_signs(keys: Keys) -> bool:
    """Whether the text has no word or number at all."""
    return not any(key[0].isalnum() for key in keys)


def telling(key: str) -> int:
    """Above zero for a word that shows another language, and below for one that shows English."""
    if key in LEXICON.words("languages.format_1_english"):
        return -1
    if key in LEXICON.words("languages.format_1_other"):
        return 1
    return 2 if key[0].isalpha() and _is_unreadable(key) else 0


def _is_unreadable(key: str) -> bool:
    """Past the Latin script; but not punctuation, a currency, or a Greek letter as in μg or Ω."""
    beyond = [char for char in key if char > "\u024f"]
    if not beyond or (len(beyond) == 1 and "α" <= beyond[0] <= "ω"):
        return False
    return unicodedata.category(beyond[0]) not in ("Sc", "Po", "Pd")
