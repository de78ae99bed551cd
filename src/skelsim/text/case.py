"""How words are written, where letter case can carry meaning that their keys have lost."""

import re
import unicodedata
from functools import lru_cache

from skelsim.text.words import word_spans

_PARTS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+").findall
_HAS_WORD = re.compile(r"[^\W\d_]{4}").search
_AMOUNT = re.compile(r"\d[\d.,]*")
# Only these prefixes have two sizes: milli and mega, pico and peta. Units that never take
# the larger one are left out, since "500 MA" and "10 PF" are only shouted.
_PREFIXED_UNIT = re.compile(r"[mMpP](?:W|Wh|V|Ω|J|Hz|Pa|N|eV|Gy|Sv|Bq|[oO]hms?)").fullmatch
_DATA_UNIT = re.compile(r"[kKMGTP]i?([bB])(?:ps)?").fullmatch
# Symbols for two units: millimolar and millimetre, siemens and second.
_TWO_UNITS = {frozenset(pair.split()) for pair in ("mM mm", "μM μm", "uM um", "nM nm", "mS ms")}
_ELEMENTS = """H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge
    As Se Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb
    Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu"""
_FORMULA = re.compile(rf"(?:(?:{'|'.join(_ELEMENTS.split())})\d{{0,2}})+").fullmatch
# Formulas that are far more often a word or an abbreviation, in one case or the other.
_NO_FORMULAS = frozenset("in os po bi ho sc".split())


def written_forms(text: str, keys: tuple[str, ...]) -> tuple[str, ...]:
    """For each key, the word as written if it has a capital, and otherwise the key.

    A text in one case throughout says nothing by it, so it gives `keys` itself. "40 MW" has no
    word to shout, and keeps its capitals.
    """
    if text.islower() or text.lower() == text or (text.isupper() and _HAS_WORD(text)):
        return keys
    first = keys[0] if keys else ""
    if text[len(first) :].islower() and text[: len(first)].lower() == first and first.isascii():
        return (_form(text[: len(first)], first), *keys[1:])
    forms = _plain_forms(text, keys) if text.isascii() else None
    if forms is None:
        words = (text[start:end] for start, end in word_spans(text))
        forms = [_form(word, key) for word, key in zip(words, keys, strict=False)]
    return tuple(forms)


def folded(forms: tuple[str, ...]) -> tuple[str, ...]:
    """The keys of `written_forms`; `forms` itself if none has a capital."""
    keys = tuple(map(str.casefold, forms))
    return forms if keys == forms else keys


def _plain_forms(text: str, keys: tuple[str, ...]) -> list[str] | None:
    """The forms without splitting the text again; None if a key is not written as it is."""
    if "'" in text or "`" in text or ("not" in keys and "nt" in text.lower()):
        return None
    lower = text.lower()
    last = len(text.rstrip("abcdefghijklmnopqrstuvwxyz0123456789 .,?!-"))
    forms, end = list(keys), 0
    for i, key in enumerate(keys):
        if end >= last:
            break
        start = lower.find(key, end)
        end = start + len(key)
        forms[i] = text[start:end]
    return forms


def _form(word: str, key: str) -> str:
    if word == key or word.islower():
        return key
    if not word.isascii():
        visible = "".join(char for char in word if unicodedata.category(char) != "Cf")
        word = unicodedata.normalize("NFKC", visible)
    # A contraction's key is another word than the one written: "Ca" of "Can't".
    return word if word.casefold() == key else key


def case_clash(form_a: str, form_b: str, before_a: str, before_b: str) -> bool:
    """Whether two forms of one key mean different things: mW and MW, CO and Co, -r and -R.

    `before_a` and `before_b` are the preceding keys. A form in lower case may be lazy typing, so
    it clashes only as a flag, or as a unit that is rightly written so, like mm beside mM.
    """
    if form_a == form_b:
        return False
    if before_a == before_b == "-" and len(form_a) == 1:
        return True
    unit_a, unit_b = _after_amount(form_a, before_a), _after_amount(form_b, before_b)
    if unit_a and unit_b and frozenset((unit_a, unit_b)) in _TWO_UNITS:
        return True
    if _units_clash(unit_a or form_a, unit_b or form_b):
        return True
    return _formulas_clash(form_a, form_b)


def _after_amount(form: str, before: str) -> str:
    """The "mW" of "40mW" or of "40 mW", and "" for a word that follows no number."""
    amount = _AMOUNT.match(form)
    if amount:
        return form[amount.end() :]
    return form if before[:1].isdecimal() else ""


def _units_clash(a: str, b: str) -> bool:
    if _PREFIXED_UNIT(a) and _PREFIXED_UNIT(b):
        return a[0] != b[0]
    data_a, data_b = _DATA_UNIT(a), _DATA_UNIT(b)
    if not (data_a and data_b):
        return False
    # "kb" is in lower case, and so may be anything.
    return data_a[1] != data_b[1] and not (a.islower() or b.islower())


def _formulas_clash(a: str, b: str) -> bool:
    """Whether both spell element symbols, and so different ones."""
    if not (_FORMULA(a) and _FORMULA(b)) or a.lower() in _NO_FORMULAS:
        return False
    # Many words and names can be spelled in symbols ("Cops", "PoC", "NiFi"), so a longer formula
    # needs a count, and more than a first capital: "Co2" is only a careless CO2.
    counted = any(char.isdecimal() for char in a)
    return len(a) == 2 or (counted and not (a[1:].islower() or b[1:].islower()))


@lru_cache(maxsize=1 << 16)
def name_parts(form: str) -> tuple[str, ...]:
    """The parts of a code name, in lower case; one part for any other word.

    `name_parts("ListObjectsV2")` is `("list", "objects", "v", "2")`. A number with its unit or
    ending, such as "40mW" or "3rd", is no name.
    """
    if form.isascii() and form.isalnum() and form[0].isalpha():
        return tuple(part.lower() for part in _PARTS(form))
    return (form.casefold(),)
