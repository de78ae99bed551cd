"""A number with its sign and its unit or currency."""

import re

from skelsim.text.values.context import Words
from skelsim.text.values.dates import numeric_days
from skelsim.text.values.numbers import Number, added_fraction, read_count, read_number
from skelsim.text.values.units import KELVIN, Unit, read_unit, unit_named
from skelsim.text.values.value import PLAIN, Reading, Value

_MONEY_SCALES = {"": 1, "m": 1e6, "mm": 1e6, "b": 1e9}
_DURATION = re.compile(
    r"(?:(\d{1,4})d)?(?:(\d{1,4})h(?:rs?)?)?(?:(\d\d?)(?:m|mins?))?(?:(\d\d?)s)?"
).fullmatch
_HOURS_AND_MINUTES = re.compile(r"\d\d?h[0-5]\d").fullmatch


def read_quantity(words: Words, i: int) -> Value | None:
    """A number, an ordinal, or an amount of some unit: "minus 5", "$2.5m", "1 hour 30 minutes"."""
    negative = words[i] in ("-", "minus", "negative")
    if not (found := _amount(words, i + negative)):
        return None
    (end, amount, ordinal, suffix), unit = found
    if words.extended and words[end] == "below" and words[end + 1] in ("zero", "0"):
        end, negative = end + 2, True
    amount = -amount if negative else amount
    if ordinal:
        return None if negative else Value(i, end, "ordinal", (Reading("rank", amount),), amount)
    if unit:
        millions = [Reading(PLAIN, amount * 1e6)] if suffix == "m" else []
        readings = (*(size.reading(amount) for size in unit), *millions)
        return Value(i, end, "quantity", readings, amount)
    if end == i + 3 and words[i + 1] == "/":
        days = numeric_days(words[i], words[i + 2])
        return Value(i, end, "number", (Reading(PLAIN, amount), *days), amount, "fraction")
    bare = bare_number(i, end, amount, words[i] if end == i + 1 else "")
    if words.extended and words[end - 1].lstrip("0123456789.,") == "k":
        return bare._replace(readings=(*bare.readings, KELVIN.reading(amount / 1000)))
    return bare


def bare_number(start: int, end: int, amount: float, written: str) -> Value:
    """A number with no unit. Two such decimals may be versions, so 3.10 is not 3.1."""
    plain = Reading(PLAIN, amount)
    if amount % 1 and written.replace(".", "", 1).isdecimal():
        return Value(start, end, "number", (Reading("digits", written), plain), amount, "decimal")
    return Value(start, end, "number", (plain,), amount)


def read_duration(words: Words, i: int) -> Value | None:
    """A time span as programs print it: 1h30m, 2m15s, "2h 15m"."""
    for end in (i + 3, i + 2, i + 1):
        match = _DURATION("".join(words[i:end]) + ("m" if _HOURS_AND_MINUTES(words[i]) else ""))
        if match and match.groups().count(None) <= 2 and words[end - 1]:
            days, hours, minutes, seconds = (int(part or 0) for part in match.groups())
            amount = ((days * 24 + hours) * 60 + minutes) * 60 + seconds
            return Value(i, end, "quantity", (Reading("seconds", amount),))
    return None


def read_rate(words: Words, i: int) -> Value | None:
    """The "/kg" or "per min" just after an amount, as one of that unit, like "per day"."""
    at = i + (words[i].isalpha() and words[i] != "per")
    is_rate = words[at] in ("/", "per") and words[at + 1].isalpha()
    found = read_unit(words, at + 1, extended=True) if is_rate else None
    return found and Value(at, found[0], "quantity", tuple(size.reading(1) for size in found[1]), 1)


def unit_after(words: Words, number: Number | None) -> tuple[int, Unit] | None:
    """The number's unit, attached or not, and where it ends."""
    if number is None:
        return None
    if number.suffix:
        apart = Words([number.suffix, *words[number.end : number.end + 4]], words.lexicon)
        found = read_unit(apart, 0, words.extended)
        return found and (number.end - 1 + found[0], found[1])
    at = words.skip(number.end, "-")
    name = words.lists.wordlike_units.get(words[at])
    if name and words.extended and _ends_amount(words, at + 1):
        return at + 1, unit_named(name, words.lexicon, True)
    if 0 < number.amount < 1 and words[after := words.skip(at, "of")] in ("a", "an"):
        at = after + 1
    # "5 in a row", "5 p.m.", "5 v 3", "5 c++ books".
    if words[at] in ("in", "p", "v") or (len(words[at]) == 1 and words[at + 1] in ("+", "'")):
        return None
    return read_unit(words, at, words.extended)


def _ends_amount(words: Words, i: int) -> bool:
    """Whether the word before is a unit, as in "a 12 V supply", and not as in "5 v 3"."""
    if words[i - 1] == "v":
        return read_number(words, i) is None
    return words[i] in ("", ".", ",", ";", ")", "x", "×", "at", "and", "or")


def _amount(words: Words, i: int) -> tuple[Number, Unit] | None:
    if words[i] in words.lists.currencies or words[i : i + 2] == ["us", "$"]:
        return _money(words, i)
    if name := words.lists.periods.get(words[i]):
        return Number(i + 1, 1), unit_named(name, words.lexicon, False)
    if not (number := read_count(words, i, words.extended) or _article(words, i)):
        return None
    if number.ordinal or (found := unit_after(words, number)) is None:
        refused = number.suffix or (number.end == i + 1 and _is_pronoun(words, i))
        return None if refused else (number, ())
    if number.suffix == "s" and number.amount >= 1000:
        return None  # The 1990s.
    number, unit = number._replace(end=found[0]), found[1]
    return number if words[i - 1] == "between" else _with_remainder(words, number, unit), unit


def _money(words: Words, i: int) -> tuple[Number, Unit] | None:
    at, unit = read_unit(words, i) or (i, ())
    sign, at = -1 if words[at] == "-" else 1, words.skip(at, "-")
    number = read_count(words, at, notations=False)
    if number is None or number.ordinal or number.suffix not in _MONEY_SCALES:
        return None
    end = number.end
    # "$5 USD" narrows the currency down.
    if (named := read_unit(words, end)) and set(named[1]) <= set(unit) and words[end].isalpha():
        end, unit = named
    return Number(end, sign * number.amount * _MONEY_SCALES[number.suffix]), unit


def _article(words: Words, i: int) -> Number | None:
    counts = words[i] in ("a", "an", "per", "each", "every") and words.is_listed(i + 1, "singulars")
    # "wait a second", but "a second chance".
    is_one = counts and (words[i + 1] != "second" or words.ends_phrase(i + 2))
    return Number(i + 1, 1) if is_one else None


def _is_pronoun(words: Words, i: int) -> bool:
    """Whether a lone number word counts nothing: "the red one", "the other half", "at first"."""
    key, before, determiners = words[i], words[i - 1], words.lists.determiners
    if key == "half":
        return before in words.lists.ordinals or before in ("other", "last", "latter")
    if key != "one" or words.is_listed(i - 1, "labels"):
        return (before, key) == ("at", "first")
    if before in determiners or words[i - 1 - (before == "-")] in ("no", "some"):
        return True
    if words[i + 1] in "another 's of who can could must should might may".split():
        return True
    return words[i - 2] in determiners and not words.ends_phrase(i - 1) and words.ends_phrase(i + 1)


def _with_remainder(words: Words, number: Number, unit: Unit) -> Number:
    """Add what follows in smaller units: "and a half", "and 50 cents", "30 minutes 10 seconds"."""
    sizes = {size.scale: size for size in unit if not size.offset}
    smallest = 1.0
    while True:
        rest = read_number(words, words.skip(number.end, "and"))
        if not rest or rest.ordinal or not (found := unit_after(words, rest)):
            part = added_fraction(words, number.end) if smallest == 1 else None
            return Number(part.end, number.amount + part.amount) if part else number
        shares = (s.factor / sizes[s.scale].factor for s in found[1] if s.scale in sizes)
        share = next(shares, smallest)
        if max(rest.amount, 1) * share >= smallest:
            return number
        number, smallest = Number(found[0], number.amount + rest.amount * share), share
