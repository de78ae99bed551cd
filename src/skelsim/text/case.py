"""Where letter case can carry meaning that words' keys have lost."""

import re
from functools import lru_cache

from skelsim.text.lexicon import LEXICON, Lexicon

_PARTS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+").findall
_AMOUNT = re.compile(r"\d[\d.,]*")
_SYMBOLS = re.compile(r"([A-Z][a-z]?)\d{0,2}|(.)").findall
_DATA_UNIT = re.compile(r"[kKMGTP]i?([bB])(?:ps)?").fullmatch


def folded(forms: tuple[str, ...]) -> tuple[str, ...]:
    """The keys of `Text.forms`; `forms` itself if none has a capital."""
    keys = tuple(map(str.casefold, forms))
    return forms if keys == forms else keys


def case_clash(
    form_a: str, form_b: str, before_a: str, before_b: str, lexicon: Lexicon = LEXICON
) -> bool:
    """Whether two forms of one key mean different things: mW and MW, CO and Co, -r and -R.

    `before_a` and `before_b` are the preceding keys. A form in lower case may be lazy typing, so
    it clashes only as a flag, or as a unit that is rightly written so, like mm beside mM.
    """
    if form_a == form_b:
        return False
    if before_a == before_b == "-" and len(form_a) == 1:
        return True
    unit_a, unit_b = _after_amount(form_a, before_a), _after_amount(form_b, before_b)
    if not lexicon.phrases("case.two_units").isdisjoint([(unit_a, unit_b), (unit_b, unit_a)]):
        return True
    units_clash = _units_clash(unit_a or form_a, unit_b or form_b, lexicon)
    return units_clash or _formulas_clash(form_a, form_b, lexicon)


def _after_amount(form: str, before: str) -> str:
    """The "mW" of "40mW" or of "40 mW", and "" for a word that follows no number."""
    if amount := _AMOUNT.match(form):
        return form[amount.end() :]
    return form if before[:1].isdecimal() else ""


def _units_clash(a: str, b: str, lexicon: Lexicon) -> bool:
    if a[0] in "mMpP" and {a[1:], b[1:]} <= lexicon.words("case.prefixed_units"):
        return a[0] != b[0]
    data_a, data_b = _DATA_UNIT(a), _DATA_UNIT(b)
    # "kb" is in lower case, and so may be anything.
    return bool(data_a and data_b and data_a[1] != data_b[1]) and not (a.islower() or b.islower())


def _formulas_clash(a: str, b: str, lexicon: Lexicon) -> bool:
    """Whether both spell element symbols, and so different ones."""
    symbols = {symbol for form in (a, b) for symbol, _ in _SYMBOLS(form)}
    if symbols - lexicon.words("case.elements") or a.lower() in lexicon.words("case.no_formulas"):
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
