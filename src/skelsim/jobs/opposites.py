"""Telling an opposite from a mere difference of detail, for loose matching and grouping."""

from snowballstemmer.english_stemmer import EnglishStemmer

from skelsim.model import Model
from skelsim.results import Comparison, Reason
from skelsim.text.words import word_keys

# An antonym among other differences counts only where the model is sure that the texts differ.
_MOST_SAME = 0.1
_CONTRADICTS_FROM = 0.4
# Two actions are held against each other only if so few other words differ: "I want to ...".
_MOST_OTHER_STEMS = 1
_FUNCTION_WORDS = frozenset(
    """a an the i me my we us our you your it its this that these those am is are was were be been
    do does did have has had can could will would should please to of for from with at by there
    any some not no never yet still""".split()
)
# A verb asks for something if it opens its text, or follows one of these.
_ASKING = frozenset("to please how do can could may should will would".split())


def word_set(text: str) -> frozenset[str]:
    """The text's words, without its punctuation."""
    return frozenset(key for key in word_keys(text) if key.isalnum())


def are_opposites(a: str, b: str, comparison: Comparison, model: Model) -> bool:
    """Whether one of the comparison's reasons makes `b` the reverse of `a`, or another action."""
    for reason in comparison.reasons:
        if reason.kind in ("negation", "roles"):
            # With other words around it, a negation is mostly a way to put a need: "My parcel has
            # not arrived" asks "Where is my parcel?"
            found = _stems(a) == _stems(b) and (comparison.same or 0) <= _MOST_SAME
        elif reason.kind == "antonym" and _is_replacement(a, b, reason):
            found = (comparison.same or 0) <= _MOST_SAME or not _other_stems(a, b, reason)
        elif reason.kind == "content" and (comparison.contradicts or 0) >= _CONTRADICTS_FROM:
            alike = len(_other_stems(a, b, reason)) <= _MOST_OTHER_STEMS
            alike &= "not" not in word_set(a) ^ word_set(b)
            found = alike and _is_about_actions(a, b, reason, model)
        else:
            found = False
        if found:
            return True
    return False


def _is_replacement(a: str, b: str, reason: Reason) -> bool:
    """False for "stores" against "offline", where the other text has "offline stores"."""
    only_a, only_b = word_set(reason.a) - word_set(b), word_set(reason.b) - word_set(a)
    # "From on to off" and "from off to on" have each other's words.
    return bool(reason.a and reason.b) and bool(only_a) == bool(only_b)


def _is_about_actions(a: str, b: str, reason: Reason, model: Model) -> bool:
    """True for "track" against "cancel".

    False for "jazz" against "rock", which is a detail, and for "I forgot" against "reset", where
    one tells what happened and the other asks for the remedy.
    """
    sides = [(text, words) for text, words in ((a, reason.words_a), (b, reason.words_b)) if words]
    for text, positions in sides:
        words = model.skeleton(text).words
        verbs = [i for i in positions if words[i].role == "predicate"]
        if not verbs or (verbs[-1] and _ASKING.isdisjoint(word_keys(text)[: verbs[-1]])):
            return False
    return bool(sides)


def _other_stems(a: str, b: str, reason: Reason) -> set[str]:
    """The stems that only one text has, and that the reason does not name."""
    return (_stems(a) ^ _stems(b)) - _stems(f"{reason.a} {reason.b}")


def _stems(text: str) -> set[str]:
    return set(EnglishStemmer().stemWords(word_set(text) - _FUNCTION_WORDS))
