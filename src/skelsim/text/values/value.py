"""A value, and when two values are the same."""

from math import isclose
from typing import NamedTuple

PLAIN = "plain"
# Numbers have at most 12 significant digits, so this forgives only floating-point error.
_EXACT = 1e-13


class Reading(NamedTuple):
    """One thing that a value may mean: an amount on a scale, such as 5000 in grams.

    `slack` is how far an amount in another system may lie: people round 5 miles to 8 km.
    """

    scale: str
    amount: float | str
    slack: float = 0.0


class Value(NamedTuple):
    """The words `start` to `end` (exclusive), and what they may mean.

    kind: number, ordinal, quantity, date, time or identifier.
    readings: "5 pounds" has two, money and mass.
    number: the bare number that may stand for it: 5 for "5 kg", "5th" and "5 pm".
    form: how it is written. Two values of one form follow one convention, so only their first
        readings count: 3/5/2024 may be 3 May or 5 March, but is never 5/3/2024.
    year: a date's year, which the other date may leave out.
    zone: a time's zone, which the other time may leave out.
    """

    start: int
    end: int
    kind: str
    readings: tuple[Reading, ...]
    number: float | None = None
    form: str = ""
    year: int | None = None
    zone: str = ""


def same_value(a: Value, b: Value) -> bool:
    """Whether the two can mean the same. Not transitive: 5 is both 5 kg and 5 dollars."""
    if (a.year and b.year and a.year != b.year) or (a.zone and b.zone and a.zone != b.zone):
        return False
    if a.form and a.form == b.form:
        return _agree(a.readings[0], b.readings[0])
    if any(_agree(x, y) for x in a.readings for y in b.readings):
        return True
    if "number" not in (a.kind, b.kind) or a.number is None or b.number is None:
        return False
    return isclose(a.number, b.number, rel_tol=_EXACT)


def _agree(a: Reading, b: Reading) -> bool:
    if a.scale != b.scale or isinstance(a.amount, str) or isinstance(b.amount, str):
        return a.scale == b.scale and a.amount == b.amount
    slack = 0 if a.slack and b.slack else a.slack + b.slack
    return isclose(a.amount, b.amount, rel_tol=_EXACT, abs_tol=slack)
