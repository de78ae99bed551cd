"""Comparisons, operators and time zones: small marks that decide a text's meaning.

A format 2 network is told their `sign_meanings`. Format 1 is overruled by `clashing_signs`.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product

from skelsim.text.lexicon import LEXICON, Lexicon
from skelsim.text.values.context import Words, has_digit, lists_of
from skelsim.text.values.dates import read_zone

# A sign's words, its meaning, and its place.
_Spelling = tuple[list[str], str, str]
# The tables of `signs.toml`, each named for where its spellings count.
_PLACES = "anywhere before_amount after_amount between_terms between_symbols after_letter".split()
# Either may only be parting the numbers of a date.
_SEPARATORS = {"minus", "over"}


def sign_meanings(keys: Sequence[str], lexicon: Lexicon = LEXICON) -> dict[int, str]:
    """By position, the meaning of each word that is part of a comparison, operator or time zone.

    Spellings of one sign have one meaning: ">=", "≥", "at least" and "no less than" are all
    "at least". A zone's meaning is its short name, such as "et" or "utc+2:00".
    """
    spellings, telling = _spellings(lexicon)
    if telling.isdisjoint(keys):
        return {}
    words, negated = Words(keys, lexicon), lexicon.entry("signs.negated")
    meanings: dict[int, str] = {}
    end = 0
    for i, key in enumerate(keys):
        if key not in spellings or i < end or not (found := _read_sign(words, i, spellings[key])):
            continue
        start, (end, meaning) = i, found
        negation = i - 1 - (words[i - 1] in ("be", "go"))
        if meaning in negated and words[negation] in ("no", "not", "never"):
            start, meaning = negation, negated[meaning]
        if meaning:
            meanings.update(dict.fromkeys(range(start, end), meaning))
    return meanings


@cache
def _spellings(lexicon: Lexicon) -> tuple[dict[str, list[_Spelling]], set[str]]:
    """The spellings by first word, the longest first; and words of which every sign holds one."""
    adjectives, zones = lexicon.entry("signs.adjectives"), lists_of(lexicon).zones
    entries = [
        (list(keys), meaning, place)
        for place in _PLACES
        for meaning, spellings in lexicon.entry(f"signs.{place}").items()
        for spelling in spellings
        for keys in product(*(adjectives.get(key, key).split() for key in spelling.split()))
    ]
    found: dict[str, list[_Spelling]] = {key: [] for key in zones}
    for entry in sorted(entries, key=lambda entry: -len(entry[0])):
        found.setdefault(entry[0][0], []).append(entry)
    return found, {*zones, *(max(keys, key=len) for keys, _, _ in entries)}


def _read_sign(words: Words, i: int, spellings: list[_Spelling]) -> tuple[int, str] | None:
    for spelling, meaning, place in spellings:
        end = i + len(spelling)
        if words[i:end] == spelling and _stands(place, words, i, end):
            return end, meaning
    if words[i] not in words.lists.zones:
        return None
    before = words[i - 1]
    is_clock = bool(has_digit(before)) and (":" in before or before.endswith(("am", "pm")))
    is_hour = before in ("am", "pm", *words.lists.hours) or (words[i - 2], before) == ("m", ".")
    return read_zone(words, i, is_clock or is_hour)


def _stands(place: str, words: Words, start: int, end: int) -> bool:
    """Whether the words from `start` to `end` stand in such a place."""
    before, key, after = words[start - 1], words[start], words[end]
    is_term = before not in words.lists.phrase_ends or before in ("a", "i")
    match place:
        case "before_amount":
            return _is_amount(words, end + (after in ("-", "+", "minus", "a")))
        case "after_amount":
            return any(_is_amount(words, i) for i in range(start - 3, start)) and after != "than"
        case "between_terms":
            if key == "times":  # "three times daily", "opening times vary".
                is_term &= _is_amount(words, end) or "=" in words or "equals" in words
                is_term &= after not in words.lexicon.words("signs.counted")
            is_term &= before[-1:].isalnum() or before == ")"
            return is_term and (after[:1].isalnum() or after == "(")
        case "between_symbols":
            if key in (words[start - 2], words[end + 1]):
                return False  # A date, a path or a code.
            formula = words.lexicon.words("signs.formula_words")
            if key == "/" and not formula.isdisjoint(words[max(start - 6, 0) : start]):
                return _stands("between_terms", words, start, end)
            return all(k[:1].isdecimal() or (len(k) == 1 and k.isalpha()) for k in (before, after))
        case "after_letter":
            is_term &= before.isalpha() and len(before) <= 2
            if key == "-":
                return is_term and not after[:1].isalnum()  # "e-mail" has a hyphen.
            return is_term and (not after[:1].isdecimal() or end > start + 1)
    return True


def _is_amount(words: Words, i: int) -> bool:
    key = words[i]
    return key[:1].isdecimal() or key in words.lists.numbers or key in words.lists.currencies


def clashing_signs(
    a: Sequence[str], b: Sequence[str], lexicon: Lexicon = LEXICON
) -> tuple[list[int], list[int]] | None:
    """Where the texts follow one word with rival signs: x < 5 and x > 5, or C++ and C#.

    After different words, they may agree, as x < 5 and 5 > x do.
    """
    in_a, in_b = _rivals(a, lexicon), _rivals(b, lexicon)
    for place in sorted(in_a.keys() & in_b.keys()):
        ours, theirs = in_a[place], in_b[place]
        only_a, only_b = ours.keys() - theirs.keys(), theirs.keys() - ours.keys()
        if only_a and only_b and only_a | only_b != _SEPARATORS:
            return ours[min(only_a)], theirs[min(only_b)]
    return None


def _rivals(keys: Sequence[str], lexicon: Lexicon) -> dict[tuple[str, str], dict[str, list[int]]]:
    """By the word before and the family: each meaning, and its positions."""
    signs = {
        spelling: (family, meaning)
        for family, meanings in lexicon.entry("signs.rivals").items()
        for meaning in meanings
        for spelling in meanings[meaning]
    }
    found: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(dict)
    end = 1
    for i, key in enumerate(keys):
        spelling = pair if (pair := " ".join(keys[i : i + 2])) in signs else key
        if i >= end and spelling in signs:
            end, before = i + len(spelling.split()), keys[i - 1]
            family, meaning = signs[spelling]
            # After a longer word, a dash or a star is punctuation.
            if family != "operator" or len(before) <= 2 or before[-1].isdigit():
                found[before, family][meaning] = list(range(i, end))
    return found
