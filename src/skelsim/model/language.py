"""Noticing text that an English model can't read, so that it is never `same` by accident."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from skelsim.runtime.arrays import Keys

_ENGLISH = frozenset(
    "the and of to is are was were be it you that this for with not my your what how can do does "
    "have has will would from at by we they he she please".split()
)
# Common words of other languages in Latin script, which an English vocabulary may well hold.
_OTHER = frozenset(
    "le la les un une des du est et pas ne je il elle nous vous sur dans avec pour que qui au "
    "der die das den dem ein eine ist und nicht ich sie es zu mit von auf für wie mein bitte "
    "el los las una está y en por para con mi se lo che di della è non sono um uma não "
    "het een niet ik och att inte är jag ikke er og nie się jest".split()
)
_FOREIGN_FROM = 1.5


class Language:
    """Weighs a text's words: function words, other scripts, and words outside the vocabulary."""

    def __init__(self, knows: Callable[[str], bool]) -> None:
        @lru_cache(maxsize=1 << 17)
        def strangeness(key: str) -> float:
            if key in _ENGLISH or key in _OTHER:
                return -1 if key in _ENGLISH else 1
            if _is_unreadable(key):
                return 2 if key[0].isalpha() else 0
            if not key.isalpha():
                return 0
            return -0.3 if knows(key) else 0.5 if key.isascii() else 1

        self._strangeness = strangeness

    def is_foreign(self, keys: Keys) -> bool:
        """Whether the text is not English, or has nothing but emoji and other signs."""
        total = sum(map(self._strangeness, keys))
        return total >= _FOREIGN_FROM or (total == 0 and not any(key[0].isalnum() for key in keys))


def unread_difference(a: Keys, b: Keys, foreign: bool) -> tuple[list[int], list[int]] | None:
    """The positions of the words that differ, if the difference is one that the model can't judge.

    That is any difference beyond punctuation when a text is `foreign`, and otherwise each text
    holding an emoji or a word in another script that the other lacks.
    """
    if foreign:
        words_a, words_b = ([key for key in keys if not _is_punctuation(key)] for keys in (a, b))
        if words_a and words_a == words_b:
            return None
        return _absent(a, b) or list(range(len(a))), _absent(b, a) or list(range(len(b)))
    if "".join(a).isascii() or "".join(b).isascii():
        return None
    only_a = [i for i in _absent(a, b) if _is_unreadable(a[i])]
    only_b = [i for i in _absent(b, a) if _is_unreadable(b[i])]
    return (only_a, only_b) if only_a and only_b else None


def letter_overlap(a: Keys, b: Keys) -> float:
    """The Dice overlap, 0-1, of the two texts' letter pairs: all that is left to compare."""
    pairs_a, pairs_b = (set(pairwise(f" {' '.join(keys)} ")) for keys in (a, b))
    return 2 * len(pairs_a & pairs_b) / (len(pairs_a) + len(pairs_b))


def _absent(keys: Keys, others: Keys) -> list[int]:
    present = set(others)
    return [i for i, key in enumerate(keys) if key not in present]


def _is_punctuation(key: str) -> bool:
    return unicodedata.category(key[0]).startswith("P")


def _is_unreadable(key: str) -> bool:
    return max(key) > "\u024f" and unicodedata.category(max(key))[:2] not in ("Sc", "Po", "Pd")
