"""Numbers, in digits or words: cardinals, ordinals, fractions and powers."""

import re
from math import inf
from typing import NamedTuple

from skelsim.text.values.context import Words

_SHORT_SCALES = {"k": 10**3, "mn": 10**6, "bn": 10**9}
_GROUP_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_DIGITS = re.compile(r"([\d.,]+)([^\W\d]*)").fullmatch
_POINTED = re.compile(r"(?:\d+|\d{1,3}(?:,\d\d\d?)*,\d{3})(?:\.\d+)?").fullmatch
_CONTINENTAL = re.compile(r"(?:\d+|\d{1,3}(?:\.\d{3})+),\d\d?|\d{1,3}(?:\.\d{3}){2,}").fullmatch
_DENOMINATOR = re.compile(r"([1-9]\d?)(?:rds?|ths?|([a-z]+))").fullmatch
# Over word keys, with a space after each. A raised digit has its own "^": 10¹² is "10 ^ 1 ^ 2".
_POWER = re.compile(
    r"""(?P<short> [\d.]+ ) e (?P<attached> \d\d? ) \s                           # 4e6
      | (?: (?P<signed> [\d.]+ ) e \s (?= [+-] \s )                             # 4e-6
          | (?: (?P<digits> [\d.,]+ ) (?: x\s | \s?x(?=10\s) )                  # 4x10^6
              | (?P<word> \S+ ) (?<!\dx) \s (?: [x×*·⋅] | times ) \s )??        # four times 10^6
            (?P<base> 10 | ten | 2 ) \s
            (?: (?P<inverse> -\s\^\s )                                          # 10⁻⁶
              | (?: \^ | \*\s\* | to\sthe\spower(?:\sof)? ) \s (?P<bracket> [({]\s )? ) )
        (?: (?P<minus> - | minus ) \s | \+\s )?
        (?P<exponent> \d\s\^\s\d | (?!\S\s\^\s\S\s) \d{1,4} ) \s (?(bracket) [)}]\s )""",
    re.VERBOSE,
).match
# What shows, as the second word, that there may be more to a number.
_SIGNALS = frozenset("x × * · ⋅ times ^ - + / to x10".split())
_LONGEST_POWER, _LARGEST_EXPONENT = 14, 99


class Number(NamedTuple):
    """A number that ends before the word `end`; `suffix` is the "kg" of "5kg"."""

    end: int
    amount: float
    ordinal: bool = False
    suffix: str = ""


def read_number(words: Words, i: int) -> Number | None:
    """The longest number that starts at word `i`."""
    key, scales = words[i], words.lists.scales
    if key in words.lists.times:
        counts = words[i + 1] in ("a", "per", "every", "each", "or", "daily", "weekly")
        if key == "once" and (words[i - 1] == "at" or (words[i + 1].isalpha() and not counts)):
            return None
        return Number(i + 1, words.lists.times[key])
    number = _fraction(words, i) or read_whole(words, i)
    if number is None or number.ordinal or number.suffix:
        return number
    end, amount = number.end, number.amount
    if amount >= 1 and (part := added_fraction(words, end)):
        # "two and a half" adds a half; "a million and a half", half a million.
        end, amount = part.end, amount + part.amount * scales.get(words[end - 1], 1)
    # "2.5 million", "half a dozen", "2 hundred thousand".
    for _ in range(2):
        at = words.skip(end, "of", "a") if amount < 1 else end
        if scale := scales.get(words[at]) or _SHORT_SCALES.get(words[at]):
            end, amount = at + 1, amount * scale
    return Number(end, amount)


def read_count(words: Words, i: int, notations: bool) -> Number | None:
    """Also a decimal such as ".5", where the point can't be a full stop, and maybe `notations`."""
    if words[i] != ".":
        return (read_notation(words, i) if notations else None) or read_number(words, i)
    amount = parse_digits("0." + words[i + 1])
    is_point = not i or words[i - 1] in {*words.lists.phrase_ends, *"$-=("}
    return Number(i + 2, amount) if amount is not None and is_point else None


def read_whole(words: Words, i: int) -> Number | None:
    """A number in digits, or a cardinal or ordinal in words; no fraction."""
    if i not in words.wholes:
        read = _in_digits if words[i][:1].isdecimal() else _in_words
        words.wholes[i] = read(words, i)
    return words.wholes[i]


def added_fraction(words: Words, i: int) -> Number | None:
    """The "and a half" or "1/2" that may follow a whole number."""
    is_added = words[i] == "and" or words[i + 1] == "/"
    return _fraction(words, words.skip(i, "and")) if is_added else None


def read_notation(words: Words, i: int) -> Number | None:
    """An extended way to write a number: 4 x 10^6, 1.5e-3, 1-1/2, 3/4in, or words with commas."""
    number = _with_commas(words, i) if words[i].isalpha() else None
    if number or (words[i + 1] not in _SIGNALS and (words[i].isdecimal() or words[i].isalpha())):
        return number
    return _power(words, i) or _mixed(words, i)


def parse_digits(text: str) -> float | None:
    """What "1,250.5" or "1.250,5" amounts to. None for what is rather a code: 007, 1.2.3."""
    if len(text) > 24 or (text[1:2].isdecimal() and text[0] == "0"):
        return None
    if _POINTED(text):
        plain = text.replace(",", "")
    elif _CONTINENTAL(text):
        plain = text.replace(".", "").replace(",", ".")
    else:
        return None
    return float(plain) if len(plain.replace(".", "").strip("0")) <= 12 else None


def small_integer(key: str) -> int | None:
    """A key of up to four digits, leading zeros allowed."""
    return int(key) if len(key) <= 4 and key.isdecimal() else None


def _in_digits(words: Words, i: int) -> Number | None:
    match = _DIGITS(words[i]) if len(words[i]) < 40 else None
    if not match or (amount := parse_digits(match[1])) is None:
        return None
    end, suffix = i + 1, match[2]
    if suffix in ("st", "nd", "rd", "th"):
        return Number(end, amount, ordinal=True)
    if suffix in _SHORT_SCALES or suffix == "x":
        return Number(end, amount * _SHORT_SCALES.get(suffix, 1))
    # "10 000": only a leading zero shows that the next word is not a number of its own.
    if not suffix and words[end].startswith("0"):
        while len(words[end]) == 3 and words[end].isdecimal() and end < i + 4:
            end, amount = end + 1, amount * 1000 + int(words[end])
    return Number(end, amount, suffix=suffix)


def _fraction(words: Words, i: int) -> Number | None:
    key, lists = words[i], words.lists
    if words[i + 1] == "/":
        above, below = small_integer(key), small_integer(words[i + 2])
        if above and below and above < below and "0" not in (key[0], words[i + 2][0]):
            return Number(i + 3, above / below)
        return None
    if key == "half" or (key == "quarter" and words[i + 1] == "of" and words[i + 2] in ("a", "an")):
        return Number(i + 1, 1 / lists.parts[key])
    at = words.skip(i + 1, "-")
    part, above = words[at], 1 if key in ("a", "an") else lists.cardinals.get(key)
    above = above or small_integer(key)
    if above is not None and above < lists.plural_parts.get(part, 0):
        return Number(at + 1, above / lists.plural_parts[part])
    if above != 1 or part not in lists.parts:
        return None
    # "a third of it" is a fraction, "a third time" is not.
    is_fraction = key == "one" or part in ("half", "quarter") or words.ends_phrase(at + 1)
    return Number(at + 1, 1 / lists.parts[part]) if is_fraction else None


def _in_words(words: Words, i: int) -> Number | None:
    number = group = _group(words, i) if words[words.skip(i, "a")] in words.lists.numbers else None
    total, largest = 0.0, inf
    # Each round takes a group and a smaller scale than the last: "two million | five thousand".
    while group:
        key = words[group.end]
        scale = words.lists.scales.get(key) or words.lists.ordinal_scales.get(key, 0)
        if group.ordinal or scale < 1000:
            return Number(group.end, total + group.amount, group.ordinal)
        if scale >= largest:
            break
        total, largest = total + group.amount * scale, scale
        number = Number(group.end + 1, total, key in words.lists.ordinal_scales)
        at = words.skip(number.end, "and")
        group = None if number.ordinal or _fraction(words, at) else _group(words, at)
    return number


def _group(words: Words, i: int) -> Number | None:
    """Up to the next "thousand": "two hundred and five", "two point five", "nineteen ninety"."""
    at = words.skip(i, "a")
    is_bare_scale = words[at] in words.lists.scales or words[i] in words.lists.ordinal_scales
    head = Number(at, 1) if is_bare_scale else _below_hundred(words, i)
    if head is None or head.ordinal:
        return head
    end, amount = head.end, head.amount
    if words[end] == "hundred":
        rest = _below_hundred(words, words.skip(end + 1, "and"))
        if rest and words[rest.end] != "hundred":
            return Number(rest.end, amount * 100 + rest.amount, rest.ordinal)
    if factor := {"dozen": 12, "hundred": 100, "hundredth": 100}.get(words[end]):
        return Number(end + 1, amount * factor, words[end] == "hundredth")
    if words[end] == "point":
        places = 0
        while places < 8 and (digit := words.lists.cardinals.get(words[end + 1 + places], 10)) < 10:
            places += 1
            amount += digit / 10**places
        return Number(end + 1 + places, amount) if places else head
    rest = _below_hundred(words, end) if 17 <= amount <= 20 else None
    if rest and rest.amount >= 10 and not rest.ordinal:
        return Number(rest.end, amount * 100 + rest.amount)
    return head


def _below_hundred(words: Words, i: int) -> Number | None:
    cardinals, ordinals = words.lists.cardinals, words.lists.ordinals
    if words[i] not in cardinals:
        return Number(i + 1, ordinals[words[i]], ordinal=True) if words[i] in ordinals else None
    at = words.skip(i + 1, "-")
    tens, ones = cardinals[words[i]], cardinals.get(words[at]) or ordinals.get(words[at], 10)
    # "a thirty second delay" is a time span; "the thirty-second", "twenty second" are ordinals.
    span = words[at] == "second" and tens > 20 and words[i - 1] != "the"
    if tens >= 20 and ones < 10 and not span:
        return Number(at + 1, tens + ones, words[at] in ordinals)
    return Number(i + 1, tens)


def _with_commas(words: Words, i: int, below: float = inf) -> Number | None:
    """As on a cheque: "one thousand, five hundred". But "a thousand, five of them ill" is two."""
    head = read_whole(words, i)
    scale = _GROUP_SCALES.get(words[head.end - 1], inf) if head else inf
    if not (head and scale < below and words[head.end] == "," and words[head.end + 1].isalpha()):
        return None
    at = words.skip(head.end + 1, "and")
    rest = _with_commas(words, at, scale) or read_whole(words, at)
    if rest and not rest.ordinal and max(100, scale / 1000) <= rest.amount < scale:
        return Number(rest.end, head.amount + rest.amount)
    return None


def _power(words: Words, i: int) -> Number | None:
    if not (found := _POWER(" ".join(words[i : i + _LONGEST_POWER]) + " ")):
        return None
    factor = parse_digits(found["short"] or found["signed"] or found["digits"] or "1")
    if found["word"]:
        factor = whole.amount if (whole := read_whole(words, i)) and not whole.suffix else None
    exponent = int(found["attached"] or found["exponent"].replace(" ^ ", ""))
    if factor is None or exponent > _LARGEST_EXPONENT:
        return None
    sign = 1 if bool(found["minus"]) == bool(found["inverse"]) else -1
    base = 2.0 if found["base"] == "2" else 10.0
    return Number(i + found[0].count(" "), factor * base ** (sign * exponent))


def _mixed(words: Words, i: int) -> Number | None:
    """A hyphenated mixed number, or a fraction with its unit attached."""
    if words[i + 1] == "/":
        above, below = small_integer(words[i]), _DENOMINATOR(words[i + 2])
        if not (above and below and above < int(below[1])):
            return None
        return Number(i + 3, above / int(below[1]), suffix=below[2] or "")
    whole = read_whole(words, i) if words[i + 1] == "-" else None
    if not whole or whole.end != i + 1 or whole.ordinal or whole.suffix or whole.amount % 1:
        return None
    if words[i + 2 : i + 7] == ["and", "-", "a", "-", "half"]:
        return Number(i + 7, whole.amount + 0.5)
    part = added_fraction(words, i + 2) if words[i + 3] == "/" else None
    return part and Number(part.end, whole.amount + part.amount)
