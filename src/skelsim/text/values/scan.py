"""One pass over a text's words, which offers each likely start to the readers in turn."""

from collections.abc import Sequence
from string import punctuation

from skelsim.text.values.addresses import ADDRESS_WORDS, find_addresses, may_hold_address
from skelsim.text.values.context import PADDING, Words, has_digit
from skelsim.text.values.dates import DATE_WORDS, read_date
from skelsim.text.values.extended import (
    hide_field_names,
    read_duration,
    read_phone,
    read_rate,
    refined,
)
from skelsim.text.values.identifiers import read_joined, read_single
from skelsim.text.values.notation import read_notation
from skelsim.text.values.numbers import NUMBER_WORDS
from skelsim.text.values.quantities import CURRENCY_PREFIXES, QUANTITY_WORDS, read_quantity
from skelsim.text.values.times import TIME_WORDS, read_time
from skelsim.text.values.value import Value

_VALUE_WORDS = NUMBER_WORDS.union(DATE_WORDS, TIME_WORDS, QUANTITY_WORDS)
_TRIGGERS = _VALUE_WORDS | ADDRESS_WORDS
# What may open a value without being one.
_OPENERS = CURRENCY_PREFIXES | {
    "a",
    "an",
    "per",
    "each",
    "every",
    "minus",
    "negative",
    "us",
    "-",
    ".",
}
_MARKS = frozenset(["", *punctuation])
# No date, time or code starts with these.
_QUANTITY_ONLY = (QUANTITY_WORDS | _OPENERS) - NUMBER_WORDS - {"a"}


def find_values(keys: Sequence[str], extended: bool = False) -> tuple[Value, ...]:
    """The values among a text's word keys, in order and not overlapping.

    `extended` adds the spellings that model format 2 reads. What is found without it must never
    change: the scores of stored format 1 models depend on it.
    """
    if _TRIGGERS.isdisjoint(keys) and not has_digit("".join(keys)):
        return ()
    words = [*keys, *PADDING]
    addresses = list(find_addresses(words)) if may_hold_address(keys) else []
    for address in addresses:
        words[address.start : address.end] = [""] * (address.end - address.start)
    if extended and ("=" in keys or ":" in keys):
        hide_field_names(words)
    values: list[Value] = []
    end = -1
    for i in _starts(words):
        # The hyphen of "5-10" is no minus sign, and nor is the word in "10 minus 5".
        if i < end + (words[i] == "-" or (extended and words[i] == "minus")):
            continue
        value = _read_extended(words, i, end) if extended else _read(words, i, False)
        if value:
            values.append(value)
            while extended and (rate := read_rate(words, values[-1].end)):
                values.append(rate)
            end = values[-1].end
    return tuple(sorted(values + addresses) if addresses else values)


def _starts(words: Words) -> list[int]:
    """Where a value may start: at a digit or value word, or in the few words before one."""
    starts: list[int] = []
    for i, key in enumerate(words):
        if key in _VALUE_WORDS or (not key.isalpha() and key not in _MARKS and has_digit(key)):
            first = i
            while first > i - 3 and words[first - 1] in _OPENERS:
                first -= 1
            if words[i - 1] in ("-", "_"):
                first = i - (4 if words[i - 3] in ("-", "_") else 2)
            elif first == i and len(words[i - 1]) == 1 and words[i - 1].isalpha():
                first -= 1
            starts.extend(range(max(first, starts[-1] + 1 if starts else 0), i + 1))
    return starts


def _read_extended(words: Words, i: int, free_from: int) -> Value | None:
    key, value = words[i], None
    if key[:1].isdecimal():
        value = read_duration(words, i) if key[-1].isalpha() or "h" in key else None
        phone = read_phone(words, i)
        if phone and not read_date(words, i):
            value = phone
    if value is None and read_notation(words, i) and not read_date(words, i):
        value = read_quantity(words, i, True)
    value = value or _read(words, i, True)
    return value and refined(words, value, free_from)


def _read(words: Words, i: int, extended: bool) -> Value | None:
    key = words[i]
    if key in _QUANTITY_ONLY and words[i + 1] not in ("-", "_"):
        return read_quantity(words, i, extended)
    return (
        read_date(words, i)
        or read_time(words, i)
        or read_joined(words, i, extended)
        or read_quantity(words, i, extended)
        or read_single(words, i)
    )
