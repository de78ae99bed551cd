"""One pass over a text's words, which offers each likely start to the readers in turn."""

from collections.abc import Sequence
from math import gcd

from skelsim.text.lexicon import LEXICON, Lexicon
from skelsim.text.values.context import Words, has_digit, lists_of
from skelsim.text.values.dates import read_date, read_time, with_zone
from skelsim.text.values.identifiers import code_value, find_addresses, read_joined, read_phone
from skelsim.text.values.numbers import parse_digits, read_notation, small_integer
from skelsim.text.values.quantities import read_duration, read_quantity, read_rate
from skelsim.text.values.value import PLAIN, Reading, Value


def find_values(
    keys: Sequence[str], extended: bool = False, lexicon: Lexicon = LEXICON
) -> tuple[Value, ...]:
    """The values among a text's word keys, in order and not overlapping.

    `extended` adds the spellings that model format 2 reads. What is found without it must never
    change: the scores of stored format 1 models depend on it.
    """
    lists = lists_of(lexicon)
    if lists.triggers.isdisjoint(keys) and not has_digit("".join(keys)):
        return ()
    words = Words(keys, lexicon, extended)
    may_hold_address = not lists.addresses.isdisjoint(keys) and ("." in keys[:-1] or "/" in keys)
    values = list(find_addresses(words)) if may_hold_address else []
    for address in values:
        words[address.start : address.end] = [""] * (address.end - address.start)
    if extended and ("=" in keys or ":" in keys):
        _hide_field_names(words)
    end = -1
    for i in _starts(words):
        # The hyphen of "5-10" is no minus sign, and nor is the word in "10 minus 5".
        if i < end + (words[i] == "-" or (extended and words[i] == "minus")):
            continue
        if value := _read(words, i):
            values.append(_refined(words, value, end) if extended else value)
            while extended and (rate := read_rate(words, values[-1].end)):
                values.append(rate)
            end = values[-1].end
    return tuple(sorted(values) if may_hold_address else values)


def _hide_field_names(words: Words) -> None:
    """Blank a log's names, so that "count=5 min=2" holds no five minutes."""
    for i, mark in enumerate(words):
        if mark in ("=", ":") and words[i - 1].isalpha():
            start = i - 1
            while words[start - 1] == "_" and words[start - 2].isalpha():
                start -= 2
            if words[start - 2 - (words[start - 2] == "-")] == mark and words[i + 1]:
                words[start:i] = [""] * (i - start)


def _starts(words: Words) -> list[int]:
    """Where a value may start: at a digit or value word, or in the few words before one."""
    starts: list[int] = []
    value_words, openers = words.lists.value_words, words.lists.openers
    for i, key in enumerate(words):
        if key in value_words or (key and not key.isalpha() and has_digit(key)):
            first = i
            while first > i - 3 and words[first - 1] in openers:
                first -= 1
            if words[i - 1] in ("-", "_"):
                first = i - (4 if words[i - 3] in ("-", "_") else 2)
            elif first == i and len(words[i - 1]) == 1 and words[i - 1].isalpha():
                first -= 1
            starts.extend(range(max(first, starts[-1] + 1 if starts else 0), i + 1))
    return starts


def _read(words: Words, i: int) -> Value | None:
    key = words[i]
    if key in words.lists.quantity_only and words[i + 1] not in ("-", "_"):
        return read_quantity(words, i)
    value = read_date(words, i)
    if not value and words.extended and key[:1].isdecimal():
        is_lettered = key[-1].isalpha() or "h" in key
        value = read_duration(words, i) if is_lettered else read_phone(words, i)
    if not value and words.extended and read_notation(words, i):
        value = read_quantity(words, i)
    value = value or read_time(words, i) or read_joined(words, i) or read_quantity(words, i)
    return code_value(i, i + 1, key) if not value and has_digit(key) else value


def _refined(words: Words, value: Value, free_from: int) -> Value:
    """The value with the words around it that belong to it; none before `free_from`."""
    start, end, kind, lists = value.start, value.end, value.kind, words.lists
    if kind == "time" or (kind == "number" and words[end] in lists.zones):
        return with_zone(words, value)
    if kind == "date" and words[start + 1] == "/":
        return _as_fraction(words, start, value)
    before = words[start - 1] if start > free_from else ""
    may_sign = words[start - 2] in ("", "=", ":", "(") or words[start - 2] in lists.phrase_ends
    if kind in ("number", "quantity") and before in ("+", "plus") and may_sign:
        # Straight after another value, it adds the two.
        return value._replace(start=start - 1) if start - 1 > free_from else value
    if kind == "number" and end == start + 1 and words[start].isdecimal():
        is_prefix = len(before) == 2 and before.isalpha() and before not in lists.no_prefixes
        if is_prefix and not words.is_listed(start - 1, "no_code_prefixes"):
            return code_value(start - 1, end, before + words[start])
        if words[end] == "/" and words[start - 1] != "/":
            return _as_fraction(words, start, value)
    return value


def _as_fraction(words: Words, i: int, value: Value) -> Value:
    """9/4 may be 2.25. A blood pressure such as 120/80 stays two numbers."""
    above, below = parse_digits(words[i]), small_integer(words[i + 2])
    if not (above and below and above > below and words[i + 2][0] != "0") or words[i + 3] == "/":
        return value
    amount = Reading(PLAIN, above / below)
    if value.kind == "date" and above > 12:
        return value._replace(readings=(*value.readings, amount))
    if value.kind == "date":
        # Beside another fraction only the digits count: 9/4 is not 4/9, and 10/5 is not 12/6.
        digits = Reading("digits", "".join(words[i : i + 3]))
        return value._replace(readings=(digits, *value.readings, amount), form="fraction")
    if above < 100 and below <= 32 and gcd(int(above), below) == 1:
        return Value(i, i + 3, "number", (amount,), above / below, "fraction")
    return value
