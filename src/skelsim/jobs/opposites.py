"""Telling an opposite from a mere difference of detail, for loose matching and grouping."""

from skelsim.results import Comparison, Reason
from skelsim.text.words import word_keys

# A reason counts only where the model is sure that the texts differ.
_MOST_SAME = 0.1
_FUNCTION_WORDS = frozenset(
    """a an the i me my we us our you your it its this that these those am is are was were be been
    do does did have has had can could will would should please to of for from with at by there
    any some not no never yet still""".split()
)
# Enough of a word to be equal in "receive" and "received", and in "work" and "working".
_STEM_LETTERS = 4


def word_set(text: str) -> frozenset[str]:
    """The text's words, without its punctuation."""
    return frozenset(key for key in word_keys(text) if key.isalnum())


def are_opposites(a: str, b: str, comparison: Comparison) -> bool:
    """Whether one of the comparison's reasons makes `b` the reverse of `a`."""
    if (comparison.same or 0) > _MOST_SAME:
        return False
    return any(_reverses(reason, a, b) for reason in comparison.reasons)


def _reverses(reason: Reason, a: str, b: str) -> bool:
    if reason.kind == "antonym":
        return bool(reason.a and reason.b)
    # With other words around it, a negation is mostly a way to put a need: "My parcel has not
    # arrived" asks "Where is my parcel?"
    return reason.kind in ("negation", "roles") and _stems(a) == _stems(b)


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in word_set(text) - _FUNCTION_WORDS}
