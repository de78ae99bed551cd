"""What word vectors can't show about a pair, found word by word for the network to weigh.

A word's clues are the bits of one integer. Stored models depend on those bits.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from skelsim.runtime.arrays import Keys
from skelsim.runtime.thesaurus import Kinship
from skelsim.text.case import case_clash
from skelsim.text.likeness import FUNCTION_WORDS, is_slip, written_apart, written_out
from skelsim.text.signs import sign_meanings
from skelsim.text.values import Value, find_values, paired_values, same_value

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
_CODE_MARKS = ("_", "/", "=", "#", "\\")


class Entry(NamedTuple):
    """What is known of a word by itself. root: -1 if the vocabulary lacks it."""

    root: int
    relatives: dict[int, int]
    unreversed: tuple[str, ...]
    is_code: bool


class Side:
    """One text, with all that can be found without the other."""

    __slots__ = "forms", "keys", "present", "signs", "values"

    def __init__(self, forms: Keys, keys: Keys) -> None:
        self.forms, self.keys, self.present = forms, keys, set(keys)
        self.values = find_values(keys, extended=True)
        self.signs = sign_meanings(keys)


class PairClues:
    """bits: each side's clues, word by word.
    twins: stretches of words, one on each side, that say one thing in two spellings.
    values_clash: whether two unequal values stand between the same two words.
    """

    def __init__(self, a: Side, b: Side, entry: Callable[[str], Entry]) -> None:
        self._sides = a, b
        self.bits = [0] * len(a.keys), [0] * len(b.keys)
        self.twins: list[tuple[Sequence[int], Sequence[int]]] = []
        self.values_clash = False
        if a.values or b.values:
            self._compare_values(*paired_values(a.keys, b.keys, a.values, b.values))
        if a.signs or b.signs:
            self._compare_signs()
        if a.forms is not a.keys or b.forms is not b.keys:
            self._compare_case()
        alone = self._alone(0, entry), self._alone(1, entry)
        for side in (0, 1):
            self._compare_words(side, alone[side], alone[1 - side])

    def _mark(self, side: int, words: Iterable[int], clue: int) -> None:
        for word in words:
            self.bits[side][word] |= clue

    def _compare_values(self, *values: Sequence[Value]) -> None:
        places = [
            [_place(s.keys, v) for v in own] for s, own in zip(self._sides, values, strict=True)
        ]
        clues = [[0] * len(own) for own in values]
        rivals = []
        for i, (value, (before, after)) in enumerate(zip(values[0], places[0], strict=True)):
            for j, (other, place) in enumerate(zip(values[1], places[1], strict=True)):
                if same_value(value, other):
                    clue = MATCHED_VALUE + SAME_BEFORE * (before == place[0])
                    clue += SAME_AFTER * (after == place[1])
                    self.twins.append((_words(value), _words(other)))
                else:
                    clue = RIVAL_BEFORE * (before == place[0]) + RIVAL_AFTER * (after == place[1])
                    if clue == RIVAL_BEFORE + RIVAL_AFTER:
                        rivals.append((i, j))
                clues[0][i] |= clue
                clues[1][j] |= clue
        for side in (0, 1):
            for value, clue in zip(values[side], clues[side], strict=True):
                self._mark(
                    side, _words(value), clue if clue & MATCHED_VALUE else clue | UNMATCHED_VALUE
                )
        a, b = self._sides
        for i, j in rivals:
            both_matched = clues[0][i] & clues[1][j] & MATCHED_VALUE
            if not both_matched and _edges(a.keys, values[0][i]) == _edges(b.keys, values[1][j]):
                self.values_clash = True

    def _compare_signs(self) -> None:
        signs = [side.signs for side in self._sides]
        shared = set(signs[0].values()) & set(signs[1].values())
        for side in (0, 1):
            for word, meaning in signs[side].items():
                self.bits[side][word] |= MATCHED_SIGN if meaning in shared else UNMATCHED_SIGN
        for meaning in sorted(shared):
            in_a, in_b = ([word for word in own if own[word] == meaning] for own in signs)
            self.twins.append((in_a, in_b))

    def _compare_case(self) -> None:
        for i, j in case_clashes(*self._sides):
            self.bits[0][i] |= OTHER_CASE
            self.bits[1][j] |= OTHER_CASE

    def _alone(self, side: int, entry: Callable[[str], Entry]) -> dict[int, Entry]:
        """The words that the other side lacks, by position."""
        own, others = self._sides[side], self._sides[1 - side].present
        return {i: entry(own.forms[i]) for i, key in enumerate(own.keys) if key not in others}

    def _compare_words(self, side: int, alone: dict[int, Entry], others: dict[int, Entry]) -> None:
        keys, other, bits = self._sides[side].keys, self._sides[1 - side], self.bits[side]
        roots = {entry.root for entry in others.values()}
        letters = "".join(other.keys).replace("-", "").replace("_", "")
        has_code = not self._sides[side].present.isdisjoint(_CODE_MARKS)
        for i, entry in alone.items():
            key = keys[i]
            if key in FUNCTION_WORDS or not key.isalnum():
                continue
            for root in entry.relatives.keys() & roots:
                bits[i] |= entry.relatives[root]
            if entry.is_code or (has_code and _touches_code(keys, i)):
                bits[i] |= UNMATCHED_CODE
            for stem in other.present.intersection(entry.unreversed):
                bits[i] |= REVERSED
                self.bits[1 - side][other.keys.index(stem)] |= REVERSED
            if not others or not key[0].isalpha() or len(key) < 2:
                continue
            if key in letters and (parts := written_apart(key, other.keys)):
                self._twin(side, i, parts, RESPACED)
            elif len(key) <= 5 and (parts := written_out(key, other.keys)):
                if all(
                    j in others or other.keys[j] in FUNCTION_WORDS
                    for j in parts
                    if other.keys[j] != "-"
                ):
                    self._twin(side, i, parts, INITIALS)
            elif entry.root < 0 and len(key) > 3:
                self._find_slips(side, i, others)

    def _find_slips(self, side: int, word: int, others: dict[int, Entry]) -> None:
        key, other_keys = self._sides[side].keys[word], self._sides[1 - side].keys
        for j, entry in others.items():
            if abs(len(other_keys[j]) - len(key)) <= 1 and is_slip(key, other_keys[j]):
                clue = SLIP_OF_UNKNOWN if entry.root < 0 else SLIP_OF_KNOWN
                self.bits[side][word] |= clue
                self.bits[1 - side][j] |= clue

    def _twin(self, side: int, word: int, others: range, clue: int) -> None:
        self.bits[side][word] |= clue
        self._mark(1 - side, others, clue)
        self.twins.append((others, [word]) if side else ([word], others))


def case_clashes(a: Side, b: Side) -> list[tuple[int, int]]:
    """The positions of each two words that only their case tells apart, where that matters."""
    if a.forms == b.forms:
        return []
    clashes = []
    unlike = set(a.forms).symmetric_difference(b.forms)
    for i, key in enumerate(a.keys):
        if key in b.present and len(key) <= 8:
            for j, other in enumerate(b.keys):
                if other == key and (a.forms[i] in unlike or b.forms[j] in unlike):
                    before = a.keys[i - 1] if i else "", b.keys[j - 1] if j else ""
                    if case_clash(a.forms[i], b.forms[j], *before):
                        clashes.append((i, j))
    return clashes


def _words(value: Value) -> range:
    return range(value.start, value.end)


def _place(keys: Keys, value: Value) -> tuple[str, str]:
    """The nearest words that say something, before and after the value."""

    def first_telling(words: Iterable[str]) -> str:
        return next((key for key in words if key not in FUNCTION_WORDS and key.isalnum()), "")

    return first_telling(reversed(keys[: value.start])), first_telling(keys[value.end :])


def _edges(keys: Keys, value: Value) -> tuple[Keys, Keys]:
    return keys[max(value.start - 1, 0) : value.start], keys[value.end : value.end + 1]


def _touches_code(keys: Keys, word: int) -> bool:
    return any(key in _CODE_MARKS for key in keys[max(word - 1, 0) : word + 2])
