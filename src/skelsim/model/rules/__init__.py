"""The rules after the network: for text that it can't read, and for what format 1 can't see."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Protocol

from skelsim.config import Decisions
from skelsim.model.outcome import Mark, Outcome
from skelsim.model.rules import unreadable
from skelsim.model.rules.languages import Languages
from skelsim.runtime.arrays import Keys
from skelsim.text.signs import clashing_signs

# Format 1's scores depend on these three.
_STRANGE_FROM = 1.5
_OVERRULED_SAME = 0.01
_CLASH_SCORE = 3.3


class Rules(Protocol):
    def is_strange(self, text: str, keys: Keys) -> bool:
        """Whether the model can't be trusted to read the text."""

    def applied(self, outcome: Outcome, a: Keys, b: Keys, strange: bool) -> Outcome:
        """The outcome of two unequal texts, of which one may be `strange`, after the rules."""


class RelationRules:
    """Two texts that differ in what the model can't read are never `same`."""

    def __init__(self, knows: Callable[[str], bool], decisions: Decisions) -> None:
        self._languages, self._share = Languages(knows), decisions.overruled_share

    def is_strange(self, text: str, keys: Keys) -> bool:
        return self._languages.is_foreign(text, keys) or unreadable.only_signs(keys)

    def applied(self, outcome: Outcome, a: Keys, b: Keys, strange: bool) -> Outcome:
        words = unreadable.any_difference(a, b) if strange else unreadable.unread_words(a, b)
        if not words:
            return outcome
        # In another language, the network's own reasons mean nothing.
        marks = _with_mark([] if strange else outcome.marks, words)
        if all(words):
            outcome = outcome._replace(
                score=min(outcome.score, 5 * unreadable.letter_overlap(a, b))
            )
        # What only one text holds is a detail: that text may still entail the other.
        ahead, back = (self._share if unread else 1 for unread in reversed(words))
        return outcome.overruled(ahead, back)._replace(marks=marks)


class Format1Rules:
    """For a model without the relation head, whose network sees no signs and no jargon."""

    def __init__(self, knows: Callable[[str], bool]) -> None:
        @lru_cache(maxsize=1 << 17)
        def strangeness(key: str) -> float:
            if telling := unreadable.telling(key):
                return telling
            if not key.isalpha():
                return 0
            return -0.3 if knows(key) else 0.5

        self._strangeness = strangeness

    def is_strange(self, text: str, keys: Keys) -> bool:
        total = sum(map(self._strangeness, keys))
        return total >= _STRANGE_FROM or (total == 0 and unreadable.only_signs(keys))

    def applied(self, outcome: Outcome, a: Keys, b: Keys, strange: bool) -> Outcome:
        if words := self._unread_difference(a, b, strange):
            most = 5 * unreadable.letter_overlap(a, b)
        elif words := clashing_signs(a, b):
            most = _CLASH_SCORE
        else:
            return outcome
        outcome = outcome._replace(score=min(outcome.score, most))
        if outcome.same is None:
            return outcome
        marks = _with_mark([] if strange else outcome.marks, words)
        return outcome._replace(same=min(outcome.same, _OVERRULED_SAME), marks=marks)

    def _unread_difference(self, a: Keys, b: Keys, strange: bool) -> unreadable.Positions | None:
        """A text that is merely full of unknown words may be jargon, so only those must agree."""
        if strange:
            if _is_foreign(a) or _is_foreign(b):
                return unreadable.any_difference(a, b)
            unknown = self._unknown(a, b), self._unknown(b, a)
            if any(unknown):
                return unknown
        return unreadable.other_symbols(a, b)

    def _unknown(self, keys: Keys, others: Keys) -> list[int]:
        return [i for i in unreadable.absent(keys, others) if self._strangeness(keys[i]) > 0]


def _is_foreign(keys: Keys) -> bool:
    return sum(map(unreadable.telling, keys)) >= _STRANGE_FROM or unreadable.only_signs(keys)


def _with_mark(marks: Sequence[Mark], words: unreadable.Positions) -> list[Mark]:
    """The marks, and one for the words in place of any that lies within them."""
    a, b = words
    others = [mark for mark in marks if not ({*mark.a} <= {*a} and {*mark.b} <= {*b})]
    return [*others, Mark("content", a, b)]
