"""The rules after the network: for literals, for unreadable text, and for what format 1 misses."""

from collections.abc import Callable
from functools import lru_cache, partial

from skelsim.config import Decisions
from skelsim.model.outcome import SAME_FROM, Mark, Outcome
from skelsim.model.rules import unreadable
from skelsim.model.rules.literals import differing_literals
from skelsim.runtime.clues import Kinship
from skelsim.runtime.forms import FormReader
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

    def __init__(self, reader: FormReader, decisions: Decisions) -> None:
        self._oddness = lru_cache(maxsize=1 << 17)(partial(unreadable.word_oddness, reader.knows))
        self._entry = reader.entry
        self._share, self._related_from = decisions.overruled_share, decisions.related_from

    def is_strange(self, text: Text) -> bool:
        """Whether the model can't be trusted to read the text."""
        return unreadable.is_foreign(text, self._oddness) or unreadable.only_signs(text.keys)

    def applied(self, outcome: Outcome, a: Text, b: Text, strange: bool) -> Outcome:
        """The outcome of two texts, of which one may be `strange`, after the rules."""
        assert outcome.chances
        entails, entailed_by, contradicts = outcome.chances
        unread = unreadable.any_difference if strange else unreadable.unread_words
        if a.keys != b.keys and (words := unread(a.keys, b.keys)):
            entails *= self._share if words[1] else 1
            entailed_by *= self._share if words[0] else 1
            most = unreadable.letter_score(a.keys, b.keys) if all(words) else outcome.score
            outcome = _marked(outcome, Mark("content", *words), most, strange)
        seems_same = min(entails, entailed_by) >= SAME_FROM
        for mark in differing_literals(a, b) if max(entails, entailed_by) > self._share else ():
            # What only one text holds is a detail: that text may still entail the other.
            entails = min(entails, self._share) if mark.b else entails
            entailed_by = min(entailed_by, self._share) if mark.a else entailed_by
            most = _CLASH_SCORE if seems_same or (mark.a and mark.b) else outcome.score
            outcome = _marked(outcome, mark, most)
        same, chances = min(entails, entailed_by), (entails, entailed_by, contradicts)
        return Outcome(outcome.score, same, chances, outcome.marks, outcome.links)

    def relation(self, outcome: Outcome, a: Text, b: Text) -> str:
        """One word in another's place says more only if it is narrower, or the model is sure."""
        relation = outcome.relation(self._related_from)
        if relation not in ("entails", "entailed_by") or len(a.keys) != len(b.keys):
            return relation
        replaced = [(x, y) for x, y in zip(a.keys, b.keys, strict=True) if x != y]
        if len(replaced) != 1 or max(outcome.chances or ()) >= _SURELY_FOLLOWS:
            return relation
        one, other = map(self._entry, replaced[0][:: 1 if relation == "entails" else -1])
        return relation if one.relatives.get(other.root, 0) & Kinship.WIDER else "related"


class Format1Rules:
    """For a model without the relation head, whose network sees no signs and no jargon."""

    def __init__(self, knows: Callable[[str], bool]) -> None:
        self._strangeness = lru_cache(maxsize=1 << 17)(partial(unreadable.strangeness, knows))

    def is_strange(self, text: Text) -> bool:
        total = sum(map(self._strangeness, text.keys))
        return total >= _STRANGE_FROM or (total == 0 and unreadable.only_signs(text.keys))

    def applied(self, outcome: Outcome, a: Text, b: Text, strange: bool) -> Outcome:
        if a.keys == b.keys:
            return outcome
        if words := self._unread_difference(a, b, strange):
            most = unreadable.letter_score(a.keys, b.keys)
        elif words := clashing_signs(a.keys, b.keys, a.lexicon):
            most = _CLASH_SCORE
        else:
            return outcome
        same = outcome.same and min(outcome.same, _OVERRULED_SAME)
        return _marked(outcome._replace(same=same), Mark("content", *words), most, strange)

    def relation(self, outcome: Outcome, a: Text, b: Text) -> None:
        return None

    def _unread_difference(self, a: Text, b: Text, strange: bool) -> unreadable.Positions | None:
        """A text that is merely full of unknown words may be jargon, so only those must agree."""
        if strange and (_is_foreign(a) or _is_foreign(b)):
            return unreadable.any_difference(a.keys, b.keys)
        if strange and any(unknown := (self._unknown(a, b), self._unknown(b, a))):
            return unknown
        return unreadable.other_symbols(a.keys, b.keys)

    def _unknown(self, text: Text, other: Text) -> list[int]:
        return [i for i in absent(text.keys, other.keys) if self._strangeness(text.keys[i]) > 0]


def _is_foreign(text: Text) -> bool:
    keys = text.keys
    return sum(map(unreadable.telling, keys)) >= _STRANGE_FROM or unreadable.only_signs(keys)


def _marked(outcome: Outcome, new: Mark, most: float, strange: bool = False) -> Outcome:
    """With a score of at `most` that much, and the mark in place of any that lies within it."""
    # In another language, the network's own reasons mean nothing.
    marks = [] if strange else [mark for mark in outcome.marks if not new.holds(mark)]
    if outcome.verdict and not any(mark.holds(new) for mark in marks):
        marks.append(new)
    return outcome._replace(score=min(outcome.score, most), marks=marks)
