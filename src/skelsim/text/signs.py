"""Comparisons, operators and time zones: small marks that decide a text's meaning.

A format 2 network is told their `sign_meanings`. Format 1 is overruled by `clashing_signs`.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

from skelsim.text.values.context import FUNCTION_WORDS, has_digit, word_set
from skelsim.text.values.numbers import NUMBER_WORDS
from skelsim.text.values.quantities import CURRENCY_PREFIXES
from skelsim.text.values.times import TIME_WORDS
from skelsim.text.zones import ZONE_WORDS, read_zone

# Each family's spellings, as word keys, and what they mean. "≠" folds to "=" and a stroke.
_FAMILIES = {
    "comparison": {
        "<": "less", ">": "more", "< =": "at most", "≤": "at most", "> =": "at least",
        "≥": "at least", "=": "equal", "= =": "equal", "! =": "unequal", "< >": "unequal",
        "= \u0338": "unequal",
    },
    "operator": {
        "+": "plus", "-": "minus", "*": "times", "×": "times", "/": "over", "÷": "over",
        "^": "power", "* *": "power", "+ +": "plus plus", "#": "sharp",
    },
    "zone": {
        **{f"{zone}{season}t": zone for zone in "ecmp" for season in ("", "s", "d")},
        **{zone: zone for zone in ("bst", "ist", "jst", "aest")},
        "gmt": "utc", "utc": "utc", "cet": "cet", "cest": "cet",
    },
}  # fmt: skip
_SIGNS = {
    tuple(spelling.split()): (family, meaning)
    for family, signs in _FAMILIES.items()
    for spelling, meaning in signs.items()
}
_FIRST_KEYS = frozenset(keys[0] for keys in _SIGNS)
# Either may only be parting the numbers of a date.
_SEPARATORS = {"minus", "over"}

_MORE = "more greater higher larger bigger longer older"
_LESS = "less fewer lower smaller shorter younger"
_NEGATED = {"more": "at most", "less": "at least", "equal": "unequal"}


def _than(adjectives: str, frames: str) -> str:
    return " | ".join(frames.replace("_", adjective) for adjective in adjectives.split())


# By meaning. These spellings are signs wherever they stand.
_ALWAYS = {
    "more": "> | exceed | exceeds | exceeded | exceeding | in excess of | "
    + _than(_MORE, "_ than"),
    "less": "< | " + _than(_LESS, "_ than"),
    "at least": "> = | ≥ | ⩾ | " + _than(_MORE, "_ than or equal to | equal to or _ than"),
    "at most": "< = | ≤ | ⩽ | at most | " + _than(_LESS, "_ than or equal to | equal to or _ than"),
    "equal": "= | = = | = = = | equals | equal to",
    "unequal": "! = | ! = = | < > | = \u0338 | unequal to | not equal to | not equal",
    "about": "≈",
    "plus": "+ =",
    "minus": "- =",
    "times": "× | * = | multiplied by",
    "over": "÷ | divided by",
    "power": "to the power of",
    "plus or minus": "± | + / - | plus or minus",
    "and": "& &",
}
# These, only before an amount: "over 30", but not "over the hill".
_BEFORE_AMOUNT = {
    "more": "above | over",
    "less": "below | under",
    "at least": "at least | minimum of | at or above",
    "at most": "up to | maximum of | at or below",
    "equal": "equal",
    "unequal": "other than",
    "about": "~ | approximately | roughly",
}
# These, only after one: "18 or over".
_AFTER_AMOUNT = {
    "at least": _than(f"{_MORE} above over", "or _") + " | and above | and over | and older",
    "at most": _than(f"{_LESS} below under", "or _") + " | and below | and under | and younger",
}
# These, only between two terms: "price * qty".
_BETWEEN_TERMS = {
    "plus": "+ | plus",
    "minus": "minus",
    "times": "* | times",
    "power": "^ | * *",
    "or": "| |",
}
# These, only between numbers or letters, since they are more often punctuation: "n - 1".
_BETWEEN_SYMBOLS = {"minus": "-", "times": "x", "over": "/", "modulo": "mod"}
# These, only after a letter or two: C++, C#, AB+.
_AFTER_LETTER = {"plus plus": "+ +", "sharp": "#", "plus": "+", "minus": "-"}
# These are marks of another kind, which only look like signs.
_ARROWS = {"": "- > | = > | < - - | - - > | - - | > > | < <"}
_FORMULA_WORDS = word_set("= equals compute computed calculate calculated formula ratio return")
_COUNTED = word_set("a an per each every daily weekly more less as faster slower")


def sign_meanings(keys: Sequence[str]) -> dict[int, str]:
    """By position, the meaning of each word that is part of a comparison, operator or time zone.

    Spellings of one sign have one meaning: ">=", "≥", "at least" and "no less than" are all
    "at least". A zone's meaning is its short name, such as "et" or "utc+2:00".
    """
    if _SIGN_STARTS.isdisjoint(keys):
        return {}
    words = [*keys, "", "", ""]
    meanings: dict[int, str] = {}
    end = 0
    for i, key in enumerate(keys):
        if key not in _SIGN_STARTS or i < end:
            continue
        found = _read_sign(words, i) or read_zone(words, i, _ends_time(words, i - 1))
        if found is None:
            continue
        start, (end, meaning) = i, found
        negation = i - 1 - (words[i - 1] in ("be", "go"))
        if meaning in _NEGATED and words[negation] in ("no", "not", "never"):
            start, meaning = negation, _NEGATED[meaning]
        if meaning:
            meanings.update(dict.fromkeys(range(start, end), meaning))
    return meanings


def _read_sign(words: list[str], i: int) -> tuple[int, str] | None:
    for spelling, meaning, fits in _SPELLINGS.get(words[i], ()):
        end = i + len(spelling)
        if words[i:end] == spelling and fits(words, i, end):
            return end, meaning
    return None


def _is_amount(key: str) -> bool:
    return key[:1].isdecimal() or key in NUMBER_WORDS or key in CURRENCY_PREFIXES


def _is_symbol(key: str) -> bool:
    return key[:1].isdecimal() or (len(key) == 1 and key.isalpha())


def _ends_time(words: list[str], i: int) -> bool:
    key = words[i]
    clock = has_digit(key) and (":" in key or key.endswith(("am", "pm")))
    return bool(clock) or key in ("am", "pm", *TIME_WORDS) or (words[i - 1], key) == ("m", ".")


def _anywhere(words: list[str], start: int, end: int) -> bool:
    return True


def _before_amount(words: list[str], start: int, end: int) -> bool:
    return _is_amount(words[end + (words[end] in ("-", "+", "minus", "a"))])


def _after_amount(words: list[str], start: int, end: int) -> bool:
    return any(map(_is_amount, words[max(start - 3, 0) : start])) and words[end] != "than"


def _between_terms(words: list[str], start: int, end: int) -> bool:
    before, after = words[start - 1], words[end]
    if words[start] == "times" and not (_is_amount(after) or "=" in words or "equals" in words):
        return False  # "three times daily", "opening times vary".
    if before in FUNCTION_WORDS - {"a", "i"} or (words[start] == "times" and after in _COUNTED):
        return False
    return (before[-1:].isalnum() or before == ")") and (after[:1].isalnum() or after == "(")


def _between_symbols(words: list[str], start: int, end: int) -> bool:
    before, key, after = words[start - 1 : end + 1] if start else ("", "", "")
    if key in (words[start - 2], words[end + 1]):
        return False  # A date, a path or a code.
    if key == "/" and _is_formula(words, start):
        return _between_terms(words, start, end)
    return _is_symbol(before) and _is_symbol(after)


def _is_formula(words: list[str], i: int) -> bool:
    """Whether a slash stands where only a division would: "total = price / qty"."""
    return not _FORMULA_WORDS.isdisjoint(words[max(i - 6, 0) : i])


def _after_letter(words: list[str], start: int, end: int) -> bool:
    before, after = words[start - 1], words[end]
    if not (before.isalpha() and len(before) <= 2) or before in FUNCTION_WORDS - {"a", "i"}:
        return False
    if words[start] == "-":
        return not after[:1].isalnum()  # "e-mail" has a hyphen.
    return not after[:1].isdecimal() or end > start + 1


_Fits = Callable[[list[str], int, int], bool]


def _by_first_word() -> dict[str, list[tuple[list[str], str, _Fits]]]:
    """Each spelling, its meaning and where it counts; the longest first."""
    places: list[tuple[dict[str, str], _Fits]] = [
        (_ALWAYS | _ARROWS, _anywhere),
        (_BEFORE_AMOUNT, _before_amount),
        (_AFTER_AMOUNT, _after_amount),
        (_BETWEEN_TERMS, _between_terms),
        (_BETWEEN_SYMBOLS, _between_symbols),
        (_AFTER_LETTER, _after_letter),
    ]
    entries = [
        (spelling.split(), meaning, fits)
        for table, fits in places
        for meaning, spellings in table.items()
        for spelling in spellings.split(" | ")
    ]
    found = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: -len(entry[0])):
        found[entry[0][0]].append(entry)
    return dict(found)


_SPELLINGS = _by_first_word()
_SIGN_STARTS = ZONE_WORDS.union(_SPELLINGS)


def clashing_signs(a: Sequence[str], b: Sequence[str]) -> tuple[list[int], list[int]] | None:
    """Where the texts follow one word with rival signs: x < 5 and x > 5, or C++ and C#.

    After different words, they may agree, as x < 5 and 5 > x do.
    """
    if _FIRST_KEYS.isdisjoint(a) or _FIRST_KEYS.isdisjoint(b):
        return None
    in_a, in_b = _signs(a), _signs(b)
    for place in sorted(in_a.keys() & in_b.keys()):
        ours, theirs = in_a[place], in_b[place]
        only_a, only_b = ours.keys() - theirs.keys(), theirs.keys() - ours.keys()
        if only_a and only_b and only_a | only_b != _SEPARATORS:
            return ours[min(only_a)], theirs[min(only_b)]
    return None


def _signs(keys: Sequence[str]) -> dict[tuple[str, str], dict[str, list[int]]]:
    """By the word before and the family: each meaning, and its positions."""
    found: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(dict)
    end = 1
    for i, key in enumerate(keys):
        if i < end or key not in _FIRST_KEYS:
            continue
        spelling = pair if (pair := tuple(keys[i : i + 2])) in _SIGNS else (key,)
        if spelling not in _SIGNS:
            continue
        end, before = i + len(spelling), keys[i - 1]
        family, meaning = _SIGNS[spelling]
        # After a longer word, a dash or a star is punctuation.
        if family != "operator" or len(before) <= 2 or before[-1].isdigit():
            found[before, family][meaning] = list(range(i, end))
    return found
