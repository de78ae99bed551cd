"""Extended ways to write a number: 4 x 10^6, 1.5e-3, 1-1/2, 3/4in, and words with commas."""

import re

from skelsim.text.values.context import Words, skip
from skelsim.text.values.numbers import (
    Number,
    added_fraction,
    parse_digits,
    read_whole,
    small_integer,
)

_TIMES = ("x", "×", "*", "·", "⋅", "times")
# What shows, as the second word, that there may be more to a number.
_SIGNALS = frozenset({*_TIMES, "^", "-", "+", "/", "to", "x10"})
_E_NOTATION = re.compile(r"([\d.]+)e(\d\d?)?").fullmatch
_TIMES_TEN = re.compile(r"([\d.,]+)x(10)?").fullmatch
_DENOMINATOR = re.compile(r"([1-9]\d?)([a-z]+)").fullmatch
_LARGEST_EXPONENT = 99
_GROUP_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}


def read_notation(words: Words, i: int) -> Number | None:
    """The number at word `i`, if it is written in one of these ways."""
    key = words[i]
    if key.isalpha() and (number := _with_commas(words, i)):
        return number
    if words[i + 1] not in _SIGNALS and (key.isdecimal() or key.isalpha()):
        return None
    return _e_notation(words, i) or _power(words, i) or _scaled(words, i) or _mixed(words, i)


def _with_commas(words: Words, i: int) -> Number | None:
    """As on a cheque: "one thousand, five hundred". But "a thousand, five of them ill" is two."""
    head = read_whole(words, i)
    scale = _GROUP_SCALES.get(words[head.end - 1]) if head else None
    if not (head and scale and words[head.end] == "," and words[head.end + 1].isalpha()):
        return None
    at = skip(words, head.end + 1, "and")
    rest = _with_commas(words, at) or read_whole(words, at)
    if rest and not rest.ordinal and max(100, scale / 1000) <= rest.amount < scale:
        return Number(rest.end, head.amount + rest.amount)
    return None


def _e_notation(words: Words, i: int) -> Number | None:
    match = _E_NOTATION(words[i])
    if not match or (amount := parse_digits(match[1])) is None:
        return None
    if match[2]:
        return Number(i + 1, amount * 10.0 ** int(match[2]))
    exponent = _exponent(words, i + 1) if words[i + 1] in ("+", "-") else None
    return exponent and Number(exponent.end, amount * 10.0**exponent.amount)


def _scaled(words: Words, i: int) -> Number | None:
    """A number times a power of ten, however it is spaced."""
    if match := _TIMES_TEN(words[i]):
        amount = parse_digits(match[1])
        power = _raised(words, i + 1, 10) if match[2] else _power(words, i + 1)
    elif words[i + 1] in _TIMES and (number := read_whole(words, i)) and not number.suffix:
        amount, power = number.amount, _power(words, i + 2)
    elif words[i + 1] == "x10":
        amount, power = parse_digits(words[i]), _raised(words, i + 2, 10)
    else:
        return None
    return Number(power.end, amount * power.amount) if power and amount is not None else None


def _power(words: Words, i: int) -> Number | None:
    base = {"10": 10, "ten": 10, "2": 2}.get(words[i])
    return _raised(words, i + 1, base) if base else None


def _raised(words: Words, i: int, base: int) -> Number | None:
    """`base` to the "^6", "**6", "⁻³" or "to the power of 6" at word `i`."""
    if words[i : i + 2] == ["-", "^"]:
        exponent = _exponent(words, i + 2)
        return exponent and Number(exponent.end, float(base) ** -exponent.amount)
    if words[i] == "^":
        at = i + 1
    elif words[i : i + 2] == ["*", "*"]:
        at = i + 2
    elif words[i : i + 3] == ["to", "the", "power"]:
        at = skip(words, i + 3, "of")
    else:
        return None
    bracket = words[at] in ("(", "{")
    exponent = _exponent(words, at + bracket)
    if exponent is None or (bracket and words[exponent.end] not in (")", "}")):
        return None
    return Number(exponent.end + bracket, float(base) ** exponent.amount)


def _exponent(words: Words, i: int) -> Number | None:
    sign = -1 if words[i] in ("-", "minus") else 1
    at = i + (words[i] in ("-", "minus", "+"))
    digits, end = words[at], at + 1
    # Each raised digit has a "^" of its own: 10¹² is "10 ^ 1 ^ 2".
    if words[end] == "^" and len(digits) == len(words[end + 1]) == 1:
        digits, end = digits + words[end + 1], end + 2
    size = small_integer(digits)
    return None if size is None or size > _LARGEST_EXPONENT else Number(end, sign * size)


def _mixed(words: Words, i: int) -> Number | None:
    """A hyphenated mixed number, or a fraction with its unit attached."""
    if words[i + 1] == "/":
        above, below = small_integer(words[i]), _DENOMINATOR(words[i + 2])
        if not (above and below and above < int(below[1])):
            return None
        suffix = "" if below[2] in ("rd", "rds", "th", "ths") else below[2]
        return Number(i + 3, above / int(below[1]), suffix=suffix)
    whole = read_whole(words, i) if words[i + 1] == "-" else None
    if not whole or whole.end != i + 1 or whole.ordinal or whole.suffix or whole.amount % 1:
        return None
    if words[i + 2 : i + 7] == ["and", "-", "a", "-", "half"]:
        return Number(i + 7, whole.amount + 0.5)
    part = added_fraction(words, i + 2) if words[i + 3] == "/" else None
    return part and Number(part.end, whole.amount + part.amount)
