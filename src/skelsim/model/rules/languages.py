"""Telling other languages from English, jargon and names included, for model format 2."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from skelsim.text.analysis import Text
from skelsim.text.lexicon import LEXICON

_CODE_MARKS = frozenset("_/\\=<>@#`[]{}")
_PAST_LATIN = re.compile(r"[^\x00-\u036f\u1e00-\u1eff]{2}|[\u2e80-\ud7ff]").search
# How far, in log likelihood, a likely language must lead both English and Latin.
_MARGIN = 6
_ENOUGH_WORDS = 200


class Languages:
    """Asks a language detector about the few texts that the vocabulary leaves in doubt."""

    def __init__(self, knows: Callable[[str], bool]) -> None:
        listed = dict.fromkeys(LEXICON.words("languages.other"), 3)
        listed |= dict.fromkeys(LEXICON.words("languages.english"), -3)

        @lru_cache(maxsize=1 << 17)
        def oddness(key: str) -> int:
            """Above zero for a word that speaks for another language, and below for English."""
            if not key.isascii():
                return 3 if key.isalpha() or _is_other_script(key) else 0
            if key in listed or len(key) <= 2 or not key.isalpha():
                return listed.get(key, 0)
            return -1 if knows(key) else 2

        self._oddness = oddness

    def is_foreign(self, text: Text) -> bool:
        """Whether the text is mostly in another language."""
        if sum(map(self._oddness, text.keys)) < 2:
            return False
        words = [key for key in text.keys if key[0].isalpha()]
        if not text.text.isascii() and 2 * sum(map(_is_other_script, words)) >= len(words):
            return True
        plain = _plain_words(text.keys, text.forms)
        return len(plain) >= 2 and sum(map(self._oddness, plain)) >= 2 and _detected(plain)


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


def _detected(words: list[str]) -> bool:
    # Its model takes half a second to load, which plain English never has to wait for.
    import py3langid

    scores = dict(py3langid.rank(" ".join(words[:_ENOUGH_WORDS])))
    likely = LEXICON.words("languages.likely")
    return max(scores[language] for language in likely) - max(scores["en"], scores["la"]) > _MARGIN
