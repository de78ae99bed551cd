"""Values whose extent only the other text shows: "iPhone 13" beside "iPhone13"."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from skelsim.text.values.value import PLAIN, Reading, Value, same_value

Values = tuple[Value, ...]

_SPELLED = {"-": "", "_": "", "×": "x", "*": "x", "by": "x"}
_SHARE = re.compile(r"/|over|in(?: every)?|(?:out )?of(?: the| every)?").fullmatch
# Fewer digits than this are different numbers when grouped differently: B1-2 is not B12.
_LONG_NUMBER = 5


def paired_values(
    keys_a: Sequence[str], keys_b: Sequence[str], a: Values, b: Values
) -> tuple[Values, Values]:
    """Two texts' extended values, regrouped where several words spell one value of the other.

    "M8 x 30" is one code beside "M8x30", and "3 out of 4" one number beside "75%". Elsewhere
    they stay two values each, so that "2 x 500 mg" still matches "two 500 mg tablets".
    """
    if not (a and b):
        return a, b
    # One order, whichever the texts came in, makes the result symmetric.
    if tuple(keys_b) < tuple(keys_a):
        return paired_values(keys_b, keys_a, b, a)[::-1]
    a, b = _with_respaced(keys_a, keys_b, a, b)
    b, a = _with_respaced(keys_b, keys_a, b, a)
    return _with_shares(keys_a, a, b), _with_shares(keys_b, b, a)


class _Unspaced:
    """A text without its spaces and hyphens, and where a code may start and end in it."""

    def __init__(self, keys: Sequence[str], values: Values) -> None:
        pieces = [_SPELLED.get(key, key) for key in keys]
        self.text = "".join(pieces)
        self.offsets = [0, *accumulate(map(len, pieces))]
        inside = {i for value in values for i in range(value.start + 1, value.end)}
        written = [i for i, piece in enumerate(pieces) if piece]
        self.starts = {self.offsets[i]: i for i in written if i not in inside}
        self.ends = {self.offsets[i + 1]: i + 1 for i in written if i + 1 not in inside}

    def digit_breaks(self, start: int, end: int) -> set[int]:
        """Where, from word `start` to `end`, a space or hyphen parts two digits."""
        first, last = self.offsets[start], self.offsets[end]
        inner = (at for at in self.offsets[start:end] if first < at < last)
        return {at - first for at in inner if self.text[at - 1 : at + 1].isdecimal()}


def _with_respaced(
    keys_a: Sequence[str], keys_b: Sequence[str], a: Values, b: Values
) -> tuple[Values, Values]:
    """Both texts' values, with each code of `a` that `b` spaces otherwise as one value."""
    shared = {(*keys_b[value.start : value.end],) for value in b}
    codes = [v for v in a if _is_code(keys_a, v) and (*keys_a[v.start : v.end],) not in shared]
    if not codes:
        return a, b
    ours, theirs = _Unspaced(keys_a, a), _Unspaced(keys_b, b)
    for code in codes:
        first = ours.offsets[code.start]
        text = ours.text[first : ours.offsets[code.end]]
        for at, start in theirs.starts.items():
            is_there = theirs.text.startswith(text, at)
            if not (is_there and (length := _shared_length(ours, theirs, first, at, len(text)))):
                continue
            here, there = (code.start, ours.ends[first + length]), (start, theirs.ends[at + length])
            whole = ours.text[first : first + length]
            fewer, more = sorted([ours.digit_breaks(*here), theirs.digit_breaks(*there)], key=len)
            if fewer == more or (fewer < more and sum(map(str.isdecimal, whole)) >= _LONG_NUMBER):
                longer = Value(*here, "identifier", (Reading("code", whole),))
                twin = longer if length > len(text) else code
                a, b = _with(a, twin), _with(b, twin._replace(start=there[0], end=there[1]))
                del theirs.starts[at]
                break
    return a, b


def _is_code(keys: Sequence[str], value: Value) -> bool:
    key = keys[value.start]
    return value.kind == "identifier" or (len(key) >= _LONG_NUMBER and key.isdecimal())


def _shared_length(ours: _Unspaced, theirs: _Unspaced, here: int, there: int, length: int) -> int:
    """How far the texts go on to agree until a word ends in both; 0 if they part before that."""
    while here + length not in ours.ends or there + length not in theirs.ends:
        char = ours.text[here + length : here + length + 1]
        if not char or not theirs.text.startswith(char, there + length):
            return 0
        length += 1
    return length


def _with_shares(keys: Sequence[str], values: Values, others: Values) -> Values:
    for part, whole in pairwise(values):
        if whole.start - part.end > 3 or not (part.kind == whole.kind == "number"):
            continue
        if not (part.number and whole.number and _SHARE(" ".join(keys[part.end : whole.start]))):
            continue
        amount = part.number / whole.number
        share = Value(part.start, whole.end, "number", (Reading(PLAIN, amount),), amount)
        twin = next((other for other in others if same_value(share, other)), None)
        if twin and not any(same_value(twin, own) for own in values):
            values = _with(values, share)
    return values


def _with(values: Values, new: Value) -> Values:
    """The values, with `new` in place of those that it overlaps."""
    before = [value for value in values if value.end <= new.start]
    return (*before, new, *(value for value in values if value.start >= new.end))
