"""Text that an English model can't read: telling it from jargon and names, and comparing it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from skelsim.runtime.arrays import Keys
from skelsim.text.analysis import Text
from skelsim.text.lexicon import LEXICON
from skelsim.text.words import absent

_CODE_MARKS = frozenset("_/\\=<>@#`[]{}")
_PAST_LATIN = re.compile(r"[^\x00-\u036f\u1e00-\u1eff]{2}|[\u2e80-\ud7ff]").search
# How far, in log likelihood, a likely language must lead both English and Latin.
_MARGIN = 6
_ENOUGH_WORDS = 200
# Past this, a word is a sequence or a key, in which every letter counts.
_LONGEST_WORD = 60

# The words that differ, in text a and in text b.
Positions = tuple[list[int], list[int]]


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
    return is_doubtful and _foreign_lead(" ".join(plain[:_ENOUGH_WORDS])) > _MARGIN


def _is_other_script(key: str) -> bool:
    """A word past the Latin script; but not a lone Greek letter, as in μg or TNF-α."""
    return key[0].isalpha() and bool(_PAST_LATIN(key))


def _plain_words(keys: Keys, forms: Keys) -> list[str]:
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


def _foreign_lead(text: str) -> float:
    # Its model takes a third of a second to load, which plain English never has to wait for.
    import py3langid

    scores = dict(py3langid.rank(text))
    likely = max(scores[language] for language in LEXICON.words("languages.likely"))
    return likely - max(scores["en"], scores["la"])


def any_difference(a: Keys, b: Keys) -> Positions | None:
    """For another language: whatever differs, beyond punctuation."""
    read = [[key for key in keys if unicodedata.category(key[0])[0] != "P"] for keys in (a, b)]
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
    if "".join(a + b).isascii() and max(map(len, a + b)) <= _LONGEST_WORD:
        return None
    in_a, in_b = ([i for i, key in enumerate(keys) if _is_unread(key)] for keys in (a, b))
    ours, theirs = [a[i] for i in in_a], [b[j] for j in in_b]
    if ours == theirs:
        return None
    if Counter(ours) < Counter(theirs):
        return [], in_b
    return (in_a, []) if Counter(theirs) < Counter(ours) else (in_a, in_b)


def letter_score(a: Keys, b: Keys) -> float:
    """The Dice overlap of the two texts' letter pairs, as 0-5: all that is left to compare."""
    pairs_a, pairs_b = (set(pairwise(f" {' '.join(keys)} ")) for keys in (a, b))
    return 5 * (2 * len(pairs_a & pairs_b) / (len(pairs_a) + len(pairs_b)))


def only_signs(keys: Keys) -> bool:
    """Whether the text has no word or number at all."""
    return not (keys and keys[0].isalnum()) and not any(key[0].isalnum() for key in keys)


def telling(key: str) -> int:
    """Above zero for a word that shows another language, and below for one that shows English."""
    if key in LEXICON.words("languages.format_1_english"):
        return -1
    if key in LEXICON.words("languages.format_1_other"):
        return 1
    return 2 if key[0].isalpha() and _is_unreadable(key) else 0


def strangeness(knows: Callable[[str], bool], key: str) -> float:
    """`telling`, or else a little for a word that the model doesn't know, and less if it does."""
    return telling(key) or (0 if not key.isalpha() else -0.3 if knows(key) else 0.5)


def _is_unread(key: str) -> bool:
    """A sign such as ≥ is read: the network is told what it means."""
    is_foreign = _is_unreadable(key) and unicodedata.category(key[0]) not in ("Sm", "Mn")
    return is_foreign or len(key) > _LONGEST_WORD


def _is_unreadable(key: str) -> bool:
    """Past the Latin script; but not punctuation, a currency, or a Greek letter as in μg or Ω."""
    beyond = "" if key.isascii() else [char for char in key if char > "\u024f"]
    if not beyond or (len(beyond) == 1 and "α" <= beyond[0] <= "ω"):
        return False
    return unicodedata.category(beyond[0]) not in ("Sc", "Po", "Pd")
