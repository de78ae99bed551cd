"""Telling other languages from English, jargon and names included, for model format 2."""

import re
from collections.abc import Callable
from functools import lru_cache

from skelsim.runtime.arrays import Keys
from skelsim.text.case import written_forms

_ENGLISH = frozenset(
    "the and of to are were be it you that this for with not my your what how can does have has "
    "will would from at by they she please when should if is on in".split()
)
# Common words of other languages, which an English vocabulary may well hold.
_OTHER = frozenset(
    "le la les un une des du est et pas ne je il elle nous vous sur dans avec pour que qui au "
    "der die das den dem ein eine ist und nicht ich sie es zu mit von auf für wie mein bitte "
    "el los las una está y en por para con mi se lo che di della è sono um uma não de del da "
    "het een niet ik och att inte är jag ikke er og nie się jest".split()
)
_PARTICLES = frozenset("de del della di da du la le el los las van von der den".split())
_CODE_MARKS = frozenset("_/\\=<>@#`[]{}")
_PAST_LATIN = re.compile(r"[^\x00-\u036f\u1e00-\u1eff]{2}|[\u2e80-\ud7ff]").search
# The widely written languages in Latin script. Jargon looks like Latin, or like some rare
# language, far more often than like one of these.
_LIKELY = frozenset("es pt gl ca fr it de nl sv da no fi pl cs sk hu ro hr tr id ms vi".split())
# How far, in log likelihood, one of them must lead both English and Latin.
_MARGIN = 6
_ENOUGH_WORDS = 200


class Languages:
    """Asks a language detector about the few texts that the vocabulary leaves in doubt."""

    def __init__(self, knows: Callable[[str], bool]) -> None:
        @lru_cache(maxsize=1 << 17)
        def oddness(key: str) -> int:
            """Above zero for a word that speaks for another language, and below for English."""
            if not key.isalpha() and not _is_other_script(key):
                return 0
            if key in _ENGLISH:
                return -3
            if key in _OTHER or not key.isascii():
                return 3
            return 0 if len(key) <= 2 else -1 if knows(key) else 2

        self._oddness = oddness

    def is_foreign(self, text: str, keys: Keys) -> bool:
        """Whether the text, whose word keys are `keys`, is mostly in another language."""
        if sum(map(self._oddness, keys)) < 2:
            return False
        words = [key for key in keys if key[0].isalpha()]
        if not text.isascii() and 2 * sum(map(_is_other_script, words)) >= len(words):
            return True
        plain = _plain_words(text, keys)
        return len(plain) >= 2 and sum(map(self._oddness, plain)) >= 2 and _detected(plain)


def _is_other_script(key: str) -> bool:
    """A word past the Latin script; but not a lone Greek letter, as in μg or TNF-α."""
    return key[0].isalpha() and bool(_PAST_LATIN(key))


def _plain_words(text: str, keys: Keys) -> list[str]:
    """The words that are neither within code nor part of a name, such as "Oscar de la Renta"."""
    words: list[str] = []
    for i, (key, form) in enumerate(zip(keys, written_forms(text, keys), strict=True)):
        if not key.isalpha() or not _CODE_MARKS.isdisjoint(keys[max(i - 1, 0) : i + 2]):
            continue
        # A word by itself between commas is an item of a list, such as one of drugs.
        if {*keys[max(i - 1, 0) : i], *keys[i + 1 : i + 2]} == {","}:
            continue
        if form == key or (not words and form.istitle()):
            words.append(key)
        else:
            while len(words) > 1 and words[-1] in _PARTICLES:
                words.pop()
    return words


def _detected(words: list[str]) -> bool:
    # Its model takes half a second to load, which plain English never has to wait for.
    import py3langid

    scores = dict(py3langid.rank(" ".join(words[:_ENOUGH_WORDS])))
    return max(scores[language] for language in _LIKELY) - max(scores["en"], scores["la"]) > _MARGIN
