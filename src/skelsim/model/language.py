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
    "el los las una está y en por para con mi se lo che di della è sono um uma não "
    "het een niet ik och att inte är jag ikke er og nie się jest".split()
)
_ENOUGH = 1.5


class Language:
    """Weighs a text's words: function words, other scripts, and words outside the vocabulary."""

    def __init__(self, knows: Callable[[str], bool]) -> None:
        @lru_cache(maxsize=1 << 17)
        def strangeness(key: str) -> float:
            if telling := _telling(key):
                return telling
            if not key.isalpha():
                return 0
            return -0.3 if knows(key) else 0.5

        self._strangeness = strangeness

    def is_strange(self, keys: Keys) -> bool:
        """Whether the text is in another language, mostly unknown words, or nothing but signs."""
        total = sum(map(self._strangeness, keys))
        return total >= _ENOUGH or (total == 0 and _only_signs(keys))

    def unread_difference(self, a: Keys, b: Keys, strange: bool) -> tuple[list[int], ...] | None:
        """The positions of the words that differ, if the model can't judge the difference.

        In another language, that is any difference beyond punctuation. Other `strange` texts may
        be English jargon, so only their unknown words must agree. In plain English, it is both
        texts holding emoji or words in another script, but not the same ones.
        """
        if strange and any(sum(map(_telling, k)) >= _ENOUGH or _only_signs(k) for k in (a, b)):
            read = [[key for key in keys if not _is_punctuation(key)] for keys in (a, b)]
            if read[0] and read[0] == read[1]:
                return None
            return _absent(a, b) or list(range(len(a))), _absent(b, a) or list(range(len(b)))
        if strange:
            sides = (a, _absent(a, b)), (b, _absent(b, a))
            unknown = tuple([i for i in only if self._strangeness(k[i]) > 0] for k, only in sides)
            if any(unknown):
                return unknown
        if "".join(a).isascii() or "".join(b).isascii():
            return None
        in_a, in_b = ([i for i, key in enumerate(k) if _is_unreadable(key)] for k in (a, b))
        differ = in_a and in_b and [a[i] for i in in_a] != [b[i] for i in in_b]
        return (in_a, in_b) if differ else None


def letter_overlap(a: Keys, b: Keys) -> float:
    """The Dice overlap, 0-1, of the two texts' letter pairs: all that is left to compare."""
    pairs_a, pairs_b = (set(pairwise(f" {' '.join(keys)} ")) for keys in (a, b))
    return 2 * len(pairs_a & pairs_b) / (len(pairs_a) + len(pairs_b))


def _absent(keys: Keys, others: Keys) -> list[int]:
    present = set(others)
    return [i for i, key in enumerate(keys) if key not in present]


def _is_punctuation(key: str) -> bool:
    return unicodedata.category(key[0]).startswith("P")


def _only_signs(keys: Keys) -> bool:
    return not any(key[0].isalnum() for key in keys)


def _telling(key: str) -> int:
    """Above zero for a word that shows another language, and below for one that shows English."""
    if key in _ENGLISH or key in _OTHER:
        return -1 if key in _ENGLISH else 1
    return 2 if key[0].isalpha() and _is_unreadable(key) else 0


def _is_unreadable(key: str) -> bool:
    """Past the Latin script; but not punctuation, a currency, or a Greek letter as in μg or Ω."""
    beyond = [char for char in key if char > "\u024f"]
    if not beyond or (len(beyond) == 1 and "α" <= beyond[0] <= "ω"):
        return False
    return unicodedata.category(beyond[0]) not in ("Sc", "Po", "Pd")
