"""What is compared as it is spelled: codes, versions, telephone numbers and addresses."""

import re
from collections.abc import Iterator

from skelsim.text.values.context import Words, has_digit
from skelsim.text.values.numbers import parse_digits, read_number
from skelsim.text.values.quantities import bare_number, unit_after
from skelsim.text.values.units import read_unit
from skelsim.text.values.value import Reading, Value

_JOINERS = ("-", "_")
_NAMED = re.compile(r"([a-z]+)(\d[\d.]*)").fullmatch
_BESIDE_LETTER = re.compile(r"(?<!\d)-|-(?!\d)")
_DOTTED_PHONE = re.compile(r"\d{3}\.\d{3}\.\d{4}|0\d(?:\.\d\d){4}").fullmatch
_PHONE_SHAPES = {(3, 3, 4), (1, 3, 3, 4), (3, 2, 4), (4, 4, 4, 4), (4, 6, 5)}
_ADDRESS_SHAPE = re.compile(r"w(?:(?:://|[-._@+/\\=&#%]|\?(?=w(?:_w)?=))w|:d)*")


def code_value(start: int, end: int, text: str) -> Value:
    """The identifier `text`, written from word `start` to `end`."""
    # Hyphens count only between digits, and not in a telephone or card number.
    text = _BESIDE_LETTER.sub("", text)
    if len(digits := text.replace("-", "")) >= 9 and digits.isdecimal():
        text = digits
    named = _NAMED(text)
    if named and named[1] == "v":
        text = named[2]
        if (amount := parse_digits(text)) is not None:
            return bare_number(start, end, amount, text)
    # "COVID 19" and "invoice 2041" may stand for COVID-19 and INV-2041; "room 14" is not room B14.
    number = named[2] if named and len(named[1]) > 1 else text
    amount = parse_digits(number) if number.isdecimal() or not number.endswith("0") else None
    return Value(start, end, "identifier", (Reading("code", text),), amount)


def read_joined(words: Words, i: int) -> Value | None:
    """A code of several words: B-14, v1.2.3. A range, such as 5-10, is none."""
    key, after = words[i], words[i + 1]
    named = _NAMED(key) if after == "." else None
    if named and words[i + 2][:1].isdecimal() and len(named[1]) != 2:
        # "v1.2" and "python3.10" are three words each; "B1. 2 people" is two sentences.
        is_version = key[0] == "v" or key[1].isalpha()
        return code_value(i, i + 3, f"{key}.{words[i + 2]}") if is_version else None
    is_prefix = key.isalpha() and len(key) <= 5 and key not in words.lists.no_prefixes
    if is_prefix and len(key) == 1 and key not in "ax" and after.isdecimal():
        is_measure = unit_after(words, read_number(words, i + 1))
        return None if is_measure else code_value(i, i + 2, key + after)
    end = i + 1
    while words[end] in _JOINERS and (is_prefix or has_digit(key)) and _continues(words, end + 1):
        end += 2
    if end == i + 3 and words[i + 2][0].isdecimal() and (last := read_number(words, i + 2)):
        is_range = key[0].isdecimal() and read_number(words, i)
        if is_range or unit_after(words, last):
            return None
    return code_value(i, end, "-".join(words[i:end:2])) if end > i + 1 else None


def _continues(words: Words, i: int) -> bool:
    key = words[i]
    if not key.isalpha() or key in words.lists.no_prefixes or read_unit(words, i):
        return bool(has_digit(key))
    is_between = words[i + 1] in _JOINERS and has_digit(words[i + 2])
    return bool(is_between or (len(key) <= 2 and has_digit(words[i - 2])))


def read_phone(words: Words, i: int) -> Value | None:
    """A telephone or card number in groups: 020 7946 0321, +1 (555) 123-4567."""
    if len(words[i]) < 9 and not (words[i + 1].isdecimal() or words[i + 1] in ("-", "(", ")")):
        return None
    groups, end = (words[i].split("."), i + 1) if _DOTTED_PHONE(words[i]) else _groups(words, i)
    abroad, digits = words[i - 1] == "+", "".join(groups)
    shaped = abroad or digits[:1] == "0" or tuple(map(len, groups)) in _PHONE_SHAPES
    if not (shaped and 9 <= len(digits) <= 16):
        return None
    start = i - (words[i - 1] == "(" and words[i + 1] == ")") - abroad
    if not abroad and len(groups[0]) > 1:
        return Value(start, end, "identifier", (Reading("code", digits),), parse_digits(digits))
    # At home the country code is left out, and many countries dial 0 in its place.
    lengths = [len(groups[0])] if len(groups[0]) <= 3 else [1, 2, 3]
    home = [trunk + digits[length:] for length in lengths for trunk in ("", "0")]
    readings = tuple(Reading("code", text) for text in (digits, *home))
    return Value(start, end, "identifier", readings, parse_digits(home[0]), "international")


def _groups(words: Words, i: int) -> tuple[list[str], int]:
    groups: list[str] = []
    at = end = i
    while words[at].isdecimal() and len(groups) < 6:
        # A short number after a whole telephone number counts something else.
        if groups and len(words[at]) < 3 and sum(map(len, groups)) >= 10 + len(groups[0]) % 3:
            break
        groups.append(words[at])
        end = at + 1
        at = end + 3 if words[end : end + 3] == ["(", "0", ")"] else words.skip(end, ")", "-", "(")
    return groups, end


def find_addresses(words: Words) -> Iterator[Value]:
    """Every email address, URL and file name, from left to right.

    Word keys hold no spaces, so one ends at its last known ending, or with the path after that.
    """
    for chain in _ADDRESS_SHAPE.finditer("".join(_shape(words, i) for i in range(len(words)))):
        start, end = chain.start(), 0
        for i in range(start + 2, chain.end()):
            if words[i][:1].isalnum() and _may_end_address(words, i, end == i - 1):
                end = i + 1
        if end:
            yield Value(start, end, "identifier", (Reading("code", "".join(words[start:end])),))


def _shape(words: Words, i: int) -> str:
    """One character for each word: w for letters or digits, d for a port, or the mark itself."""
    key = words[i]
    if key[:1].isalnum():
        return "d" if words[i - 1] == ":" and key.isdecimal() else "w"
    return key if len(key) == 1 else " "


def _may_end_address(words: Words, i: int, after_an_end: bool) -> bool:
    after = words[i + 1]
    if words[i - 1] != ".":
        return after_an_end or words[i - 2 : i] == ["/", "/"]
    if words.is_listed(i, "wordlike_endings"):
        return after == "file" or (words.ends_phrase(i + 1) and after not in ("in", "on", "the"))
    is_host = words[i - 3] == "@" or "www" in (words[i - 2], words[i - 4])
    is_host |= words[i - 4 : i - 2] == ["/", "/"] or (after == "/" and after_an_end)
    return is_host or words[i] in words.lists.endings
