"""Operators and time zones: marks that decide a text's meaning, and that a network barely reads."""

from collections import defaultdict
from collections.abc import Sequence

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
