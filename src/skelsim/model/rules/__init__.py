"""The rules after the network: for literals, for unreadable text, and for what format 1 misses."""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce

from skelsim.config import Decisions
from skelsim.model.outcome import Chances, Mark, Outcome
from skelsim.model.rules import unreadable
from skelsim.model.rules.languages import Languages
from skelsim.model.rules.literals import differing_literals
from skelsim.runtime.arrays import Keys
from skelsim.runtime.clues import Entry
from skelsim.runtime.thesaurus import Kinship
from skelsim.text.analysis import Text
from skelsim.text.signs import clashing_signs
from skelsim.text.words import absent

# Stored models' scores depend on these three.
_STRANGE_FROM = 1.5
_OVERRULED_SAME = 0.01
_CLASH_SCORE = 3.3

_SURELY_FOLLOWS = 0.8


class RelationRules:
    """Two texts that differ in a literal, or in what the model can't read, are never `same`."""

    def __init__(
        self, knows: Callable[[str], bool], entry: Callable[[str], Entry], decisions: Decisions
    ) -> None:
        self._languages, self._entry = Languages(knows), entry
        self._share, self._related_from = decisions.overruled_share, decisions.related_from

    def is_strange(self, text: Text) -> bool:
        """Whether the model can't be trusted to read the text."""
        return self._languages.is_foreign(text) or unreadable.only_signs(text.keys)

    def applied(self, outcome: Outcome, a: Text, b: Text, strange: bool) -> Outcome:
        """The outcome of two texts, of which one may be `strange`, after the rules."""
        if a.keys != b.keys:
            outcome = self._with_unread(outcome, a.keys, b.keys, strange)
        assert outcome.chances
        entails, entailed_by, contradicts = outcome.chances
        if max(entails, entailed_by) <= self._share or not (marks := differing_literals(a, b)):
            return outcome
        # What only one text holds is a detail: that text may still entail the other.
        entails = min(entails, self._share) if any(mark.b for mark in marks) else entails
        entailed_by = min(entailed_by, self._share) if any(m.a for m in marks) else entailed_by
        clashes = outcome.verdict == "same" or any(mark.a and mark.b for mark in marks)
        return Outcome(
            min(outcome.score, _CLASH_SCORE) if clashes else outcome.score,
            min(entails, entailed_by),
            Chances(entails, entailed_by, contradicts),
            reduce(_with_mark, (_operator(mark, a, b) for mark in marks), outcome.marks),
            outcome.links,
        )

    def relation(self, outcome: Outcome, a: Text, b: Text) -> str | None:
        """One word in another's place says more only if it is narrower, or the model is sure."""
        relation = outcome.relation(self._related_from)
        if relation not in ("entails", "entailed_by") or len(a.keys) != len(b.keys):
            return relation
        replaced = [(x, y) for x, y in zip(a.keys, b.keys, strict=True) if x != y]
        if len(replaced) != 1 or max(outcome.chances or ()) >= _SURELY_FOLLOWS:
            return relation
        one, other = map(self._entry, replaced[0][:: 1 if relation == "entails" else -1])
        return relation if one.relatives.get(other.root, 0) & Kinship.WIDER else "related"

    def _with_unread(self, outcome: Outcome, a: Keys, b: Keys, strange: bool) -> Outcome:
        words = unreadable.any_difference(a, b) if strange else unreadable.unread_words(a, b)
        if not words:
            return outcome
        # In another language, the network's own reasons mean nothing.
        marks = _with_mark([] if strange else outcome.marks, Mark("content", *words))
        if all(words):
            outcome = outcome._replace(
                score=min(outcome.score, 5 * unreadable.letter_overlap(a, b))
            )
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

    def is_strange(self, text: Text) -> bool:
        total = sum(map(self._strangeness, text.keys))
        return total >= _STRANGE_FROM or (total == 0 and unreadable.only_signs(text.keys))

    def applied(self, outcome: Outcome, a: Text, b: Text, strange: bool) -> Outcome:
        if a.keys == b.keys:
            return outcome
        if words := self._unread_difference(a.keys, b.keys, strange):
            most = 5 * unreadable.letter_overlap(a.keys, b.keys)
        elif words := clashing_signs(a.keys, b.keys, a.lexicon):
            most = _CLASH_SCORE
        else:
            return outcome
        outcome = outcome._replace(score=min(outcome.score, most))
        if outcome.same is None:
            return outcome
        marks = _with_mark([] if strange else outcome.marks, Mark("content", *words))
        return outcome._replace(same=min(outcome.same, _OVERRULED_SAME), marks=marks)

    def relation(self, outcome: Outcome, a: Text, b: Text) -> None:
        return None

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
        return [i for i in absent(keys, others) if self._strangeness(keys[i]) > 0]


def _is_foreign(keys: Keys) -> bool:
    return sum(map(unreadable.telling, keys)) >= _STRANGE_FROM or unreadable.only_signs(keys)


def _operator(mark: Mark, a: Text, b: Text) -> Mark:
    """Of two formulas with the same two operands, only what stands between those."""
    inner_a, inner_b = mark.a[1:-1], mark.b[1:-1]
    if not all(own and text.signs.keys() >= set(own) for own, text in ((inner_a, a), (inner_b, b))):
        return mark
    has_same_ends = all(a.keys[mark.a[end]] == b.keys[mark.b[end]] for end in (0, -1))
    return Mark(mark.kind, inner_a, inner_b) if has_same_ends else mark


def _with_mark(marks: Sequence[Mark], new: Mark) -> Sequence[Mark]:
    """The marks, and the new one in place of any that lies within it."""
    others = [mark for mark in marks if not new.holds(mark)]
    return others if any(mark.holds(new) for mark in others) else [*others, new]
