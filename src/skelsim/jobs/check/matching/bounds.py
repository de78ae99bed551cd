"""Values that are bounds or estimates, which another value may meet: 212 is "more than 200"."""

from math import inf

from skelsim.jobs.check.matching.wording import Wording
from skelsim.text.values import Value

_ROUGHLY = 0.1
# What the words before a value allow, as multiples of it.
_RANGES = {
    **dict.fromkeys(["over", "above", "more than", "at least"], (1, inf)),
    **dict.fromkeys(
        ["under", "below", "within", "less than", "fewer than", "at most", "up to"], (0, 1)
    ),
    **dict.fromkeys(["about", "around", "roughly", "approximately"], (1 - _ROUGHLY, 1 + _ROUGHLY)),
    **dict.fromkeys(["nearly", "almost"], (1 - _ROUGHLY, 1)),
}


def meets(evidence: Wording, stated: Value, claim: Wording, claimed: Value) -> bool:
    """Whether an exact value of the evidence lies in the range that the claim gives."""
    allowed = _range(claim, claimed)
    if allowed is None or _range(evidence, stated):
        return False
    have, need = stated.readings[0], claimed.readings[0]
    if have.scale != need.scale or isinstance(have.amount, str) or isinstance(need.amount, str):
        return False
    return need.amount > 0 and allowed[0] <= have.amount / need.amount <= allowed[1]


def _range(text: Wording, value: Value) -> tuple[float, float] | None:
    before = text.keys[max(value.start - 2, 0) : value.start]
    return _RANGES.get(" ".join(before)) or _RANGES.get("".join(before[-1:]))
