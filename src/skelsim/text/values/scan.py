"""One pass over a text's words, which offers each likely start to the readers in turn."""

from collections.abc import Sequence

from skelsim.text.values.addresses import ADDRESS_WORDS, find_addresses
from skelsim.text.values.context import PADDING, Words, has_digit
from skelsim.text.values.dates import DATE_WORDS, read_date
from skelsim.text.values.identifiers import read_joined, read_single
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


def find_values(keys: Sequence[str]) -> tuple[Value, ...]:
    """The values among a text's word keys, in order and not overlapping."""
    if _TRIGGERS.isdisjoint(keys) and not has_digit("".join(keys)):
        return ()
    words = [*keys, *PADDING]
    addresses = [] if ADDRESS_WORDS.isdisjoint(keys) else list(find_addresses(words))
    for address in addresses:
        words[address.start : address.end] = [""] * (address.end - address.start)
    values: list[Value] = []
    end = -1
    for i in _starts(words):
        # The hyphen of "5-10" is no minus sign.
        if i >= end + (words[i] == "-") and (value := _read(words, i)):
            values.append(value)
            end = value.end
    return tuple(sorted(values + addresses) if addresses else values)


def _starts(words: Words) -> list[int]:
    """Where a value may start: at a digit or value word, or in the few words before one."""
    starts: list[int] = []
    for i, key in enumerate(words):
        if key in _VALUE_WORDS or (not key.isalpha() and has_digit(key)):
            first = i
            while first > i - 3 and words[first - 1] in _OPENERS:
                first -= 1
            if words[i - 1] in ("-", "_"):
                first = i - (4 if words[i - 3] in ("-", "_") else 2)
            elif first == i and len(words[i - 1]) == 1 and words[i - 1].isalpha():
                first -= 1
            starts.extend(range(max(first, starts[-1] + 1 if starts else 0), i + 1))
    return starts


def _read(words: Words, i: int) -> Value | None:
    return (
        read_date(words, i)
        or read_time(words, i)
        or read_joined(words, i)
        or read_quantity(words, i)
        or read_single(words, i)
    )
