"""What word vectors can't show about a pair, found word by word for the network to weigh.

A word's clues are the bits of one integer. Stored models depend on those bits.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntFlag
from itertools import product

from skelsim.runtime.arrays import Keys
from skelsim.text.analysis import Text
from skelsim.text.case import case_clash
from skelsim.text.likeness import is_slip, written_apart, written_out
from skelsim.text.values import Value, paired_values, same_value


class Kinship(IntFlag):
    """What another word is to a word. These are its first clues."""

    FAMILY = 1  # Another form of it, or a word derived from it.
    SYNONYM = 2
    OPPOSITE = 4
    WIDER = 8
    NARROWER = 16
    SISTER = 32


CLUES = len(Kinship) + 15
(
    MATCHED_VALUE,
    UNMATCHED_VALUE,
    # An equal value on the other side has the same word before it, or after it.
    SAME_BEFORE,
    SAME_AFTER,
    # An unequal value on the other side has.
    RIVAL_BEFORE,
    RIVAL_AFTER,
    MATCHED_SIGN,
    UNMATCHED_SIGN,
    OTHER_CASE,
    # One slip away from a word on the other side. Of the two, one is known, or neither is.
    SLIP_OF_KNOWN,
    SLIP_OF_UNKNOWN,
    REVERSED,
    RESPACED,
    INITIALS,
    UNMATCHED_CODE,
) = (1 << bit for bit in range(len(Kinship), CLUES))
_IN_PLACE = SAME_BEFORE | SAME_AFTER
_LONGEST_SYMBOL = 8
_CODE_MARKS = frozenset("_/=#\\")


@dataclass(slots=True)
class Entry:
    """What is known of a word by itself.

    root: the WordPiece id of its dictionary form; -1 if the vocabulary lacks it.
    kin: that root and its relatives, as characters, since nothing is searched faster than a string.
    kinships: the Kinship bits of each of those.
    """

    pieces: tuple[int, ...]
    root: int
    kin: str
    kinships: bytes
    unreversed: tuple[str, ...]
    is_code: bool
    # Function words and punctuation are left to the network.
    is_telling: bool
    # Whether its letters may give it a clue, though the other text does not contain them.
    is_odd: bool

    @property
    def relatives(self) -> dict[int, int]:
        """Each related root, its own among them, with its Kinship bits."""
        return dict(zip(map(ord, self.kin[::-1]), self.kinships[::-1], strict=True))


class PairClues:
    """bits: the clues of each word that has any, by its side and its position.
    twins: stretches of words, one on each side, that say one thing in two spellings.
    respellings: those of the twins that say exactly as much as each other.
    values_clash: whether two unequal values stand between the same two words.
    """

    def __init__(self, a: Text, b: Text, entry: Callable[[str], Entry]) -> None:
        self._sides, self._lexicon = (a, b), a.lexicon
        self.bits: dict[tuple[int, int], int] = defaultdict(int)
        self.twins: list[tuple[Sequence[int], Sequence[int]]] = []
        self.respellings: list[tuple[Sequence[int], Sequence[int]]] = []
        self.values_clash = False
        if a.values and b.values:
            self._compare_values(*paired_values(a.keys, b.keys, a.values, b.values))
        else:
            for value in a.values or b.values:
                self._mark(int(not a.values), _words(value), UNMATCHED_VALUE)
        if a.signs or b.signs:
            self._compare_signs()
        in_a, in_b = set(a.keys), set(b.keys)
        if len({*a.forms, *b.forms}) > len(in_a | in_b):
            for i, j in case_clashes(a, b):
                self._mark_both(0, i, [j], OTHER_CASE)
        # The words that the other side lacks, by position.
        alone_a = {i: entry(a.forms[i]) for i, key in enumerate(a.keys) if key not in in_b}
        alone_b = {j: entry(b.forms[j]) for j, key in enumerate(b.keys) if key not in in_a}
        self._compare_words(0, alone_a, alone_b)
        self._compare_words(1, alone_b, alone_a)

    def _mark(self, side: int, words: Iterable[int], clue: int) -> None:
        for word in words:
            self.bits[side, word] |= clue

    def _mark_both(self, side: int, word: int, others: Iterable[int], clue: int) -> None:
        self.bits[side, word] |= clue
        self._mark(1 - side, others, clue)

    def _compare_values(self, *values: Sequence[Value]) -> None:
        places = [[_place(s, v) for v in own] for s, own in zip(self._sides, values, strict=True)]
        clues = [[0] * len(own) for own in values]
        rivals = []
        for i, (value, (before, after)) in enumerate(zip(values[0], places[0], strict=True)):
            for j, (other, place) in enumerate(zip(values[1], places[1], strict=True)):
                if same_value(value, other):
                    clue = MATCHED_VALUE + SAME_BEFORE * (before == place[0])
                    clue += SAME_AFTER * (after == place[1])
                    self.twins.append((_words(value), _words(other)))
                    if value.year == other.year:
                        self.respellings.append(self.twins[-1])
                else:
                    clue = RIVAL_BEFORE * (before == place[0]) + RIVAL_AFTER * (after == place[1])
                    if clue == RIVAL_BEFORE + RIVAL_AFTER:
                        rivals.append((i, j))
                clues[0][i] |= clue
                clues[1][j] |= clue
        for side in (0, 1):
            for value, clue in zip(values[side], clues[side], strict=True):
                unmatched = 0 if clue & MATCHED_VALUE else UNMATCHED_VALUE
                self._mark(side, _words(value), clue | unmatched)
        a, b = self._sides
        for i, j in rivals:
            both_matched = clues[0][i] & clues[1][j] & MATCHED_VALUE
            # Then one text only lists a further value in the same words.
            one_in_place = _IN_PLACE in (clues[0][i] & _IN_PLACE, clues[1][j] & _IN_PLACE)
            one_place = _edges(a.keys, values[0][i]) == _edges(b.keys, values[1][j])
            self.values_clash |= one_place and not (both_matched or one_in_place)

    def _compare_signs(self) -> None:
        signs = [side.signs for side in self._sides]
        shared = set(signs[0].values()) & set(signs[1].values())
        for side in (0, 1):
            for word, meaning in signs[side].items():
                self.bits[side, word] |= MATCHED_SIGN if meaning in shared else UNMATCHED_SIGN
        for meaning in sorted(shared):
            in_a, in_b = ([word for word in own if own[word] == meaning] for own in signs)
            self.twins.append((in_a, in_b))
            self.respellings.append((in_a, in_b))

    def _compare_words(self, side: int, alone: dict[int, Entry], others: dict[int, Entry]) -> None:
        keys, other_keys = self._sides[side].keys, self._sides[1 - side].keys
        telling = [(i, entry) for i, entry in alone.items() if entry.is_telling]
        all_kin = "".join([entry.kin for _, entry in telling])
        roots = [other.kin[0] for other in others.values() if other.kin and other.kin[0] in all_kin]
        for root, (i, entry) in product(roots, telling):
            if root in entry.kin:
                self.bits[side, i] |= entry.kinships[entry.kin.index(root)]
        letters = "".join(other_keys).replace("-", "").replace("_", "")
        has_code = not _CODE_MARKS.isdisjoint(keys)
        for i, entry in telling:
            # Few words pass these quick tests, one of which each later search implies.
            if not (entry.is_odd or has_code or keys[i] in letters):
                continue
            if entry.is_code or not _CODE_MARKS.isdisjoint(keys[max(i - 1, 0) : i + 2]):
                self.bits[side, i] |= UNMATCHED_CODE
            for stem in entry.unreversed:
                if stem in other_keys:
                    self._mark_both(side, i, [other_keys.index(stem)], REVERSED)
            if others:
                self._compare_letters(side, i, entry.root < 0, others, keys[i] in letters)

    def _compare_letters(
        self, side: int, word: int, unknown: bool, others: dict[int, Entry], contained: bool
    ) -> None:
        key, other_keys = self._sides[side].keys[word], self._sides[1 - side].keys
        if not key[0].isalpha() or len(key) < 2:
            return
        # "pet" is a word, though it may be the initials of "paid eye test".
        may_be_initials = len(key) <= 5 and (unknown or self._sides[side].forms[word].isupper())
        if contained and (parts := written_apart(key, other_keys)):
            self._twin(side, word, parts, RESPACED)
        elif may_be_initials and (parts := written_out(key, other_keys, self._lexicon)):
            function_words = self._lexicon.words("english.function_words")
            telling = (j for j in parts if other_keys[j] not in function_words)
            if all(j in others or other_keys[j] == "-" for j in telling):
                self._twin(side, word, parts, INITIALS)
                self.respellings.append(self.twins[-1])
        elif unknown and len(key) > 3:
            for j, entry in others.items():
                other = other_keys[j]
                near = other[0] == key[0] or other[-1] == key[-1]
                if near and abs(len(other) - len(key)) <= 1 and is_slip(key, other, self._lexicon):
                    clue = SLIP_OF_UNKNOWN if entry.root < 0 else SLIP_OF_KNOWN
                    self._mark_both(side, word, [j], clue)

    def _twin(self, side: int, word: int, others: range, clue: int) -> None:
        self._mark_both(side, word, others, clue)
        self.twins.append((others, [word]) if side else ([word], others))


def case_clashes(a: Text, b: Text) -> list[tuple[int, int]]:
    """The positions of each two words that only their case tells apart, where that matters."""
    if a.keys == b.keys:
        words = enumerate(zip(a.forms, b.forms, ("", *a.keys), strict=False))
        return [
            (i, i)
            for i, (one, other, before) in words
            if case_clash(one, other, before, before, a.lexicon)
        ]
    unlike = set(a.forms).symmetric_difference(b.forms)
    recased = set(a.keys).intersection(b.keys, map(str.casefold, unlike))
    clashes = []
    for key in recased:
        in_a, in_b = ([i for i, other in enumerate(side.keys) if other == key] for side in (a, b))
        for i, j in product(in_a, in_b) if len(key) <= _LONGEST_SYMBOL else ():
            before = a.keys[i - 1] if i else "", b.keys[j - 1] if j else ""
            is_unlike = a.forms[i] in unlike or b.forms[j] in unlike
            if is_unlike and case_clash(a.forms[i], b.forms[j], *before, a.lexicon):
                clashes.append((i, j))
    return clashes


def _words(value: Value) -> range:
    return range(value.start, value.end)


def _place(text: Text, value: Value) -> tuple[str, str]:
    """The nearest words that say something, before and after the value."""
    keys, function_words = text.keys, text.lexicon.words("english.function_words")

    def first_telling(words: Iterable[str]) -> str:
        return next((key for key in words if key not in function_words and key.isalnum()), "")

    return first_telling(reversed(keys[: value.start])), first_telling(keys[value.end :])


def _edges(keys: Keys, value: Value) -> tuple[Keys, Keys]:
    return keys[max(value.start - 1, 0) : value.start], keys[value.end : value.end + 1]
