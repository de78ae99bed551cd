"""Which sentences of the old version became which of the new.

Each sentence ends in exactly one pair: a poor pairing can make an edit harder to read, and can't
hide it. No model takes part.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from heapq import nlargest
from operator import add, attrgetter

from rapidfuzz.distance import Indel

from skelsim.jobs.diff.alignment import Link, common, gaps, in_order, matched, near
from skelsim.jobs.diff.entries import Change
from skelsim.jobs.diff.version import Passage, Sentence, Version
from skelsim.text.analysis import Text
from skelsim.text.words import word_keys

_Links = Iterable[Link[Sentence]]
_WORDING, _PLACED = attrgetter("wording"), attrgetter("settings", "wording")
# A sentence that stays in its place and keeps this share of its words was edited there.
_EDITED_IN_PLACE = 0.7
_LONGEST_RUN_IN_PLACE = 3
# The least overlap of a pair: anywhere, between the same neighbours, and alone between them.
_ANYWHERE = 0.45
_NEARBY = 0.2
_ALONE = 0.05
# Texts of so few characters, such as a cell's "30" and "90", need nothing in common there.
_SHORT = 40
# Of two candidates about as alike, the one between the same neighbours wins.
_NEARBY_BONUS = 0.15
# How far from its expected place in a long stretch of edits a sentence counts as near.
_REACH = 3
# How many candidates a sentence has elsewhere.
_NEAREST = 4
# A word that more sentences have finds no candidates, which keeps the search linear.
_RARE = 50
# The share of their overlap that cells of different columns keep.
_ACROSS_COLUMNS = 0.8
# Neighbours join if that matches this share of the shorter one, and the overlap hardly falls.
_GAIN = 0.2
_SLACK = 0.05
_MOST_SENTENCES = 8


@dataclass(eq=False, slots=True)
class Pair:
    """Consecutive sentences of the old version, and of the new one. Either may be none.

    moved: whether it is out of order among the others.
    """

    old: Passage
    new: Passage
    moved: bool = False

    def has_both(self) -> bool:
        return bool(self.old and self.new)

    def leads_to(self, other: "Pair") -> bool:
        """Whether the other starts, on each side that both have, where this one ends."""
        sides = (self.old, other.old), (self.new, other.new)
        return all(a[-1].index + 1 == b[0].index for a, b in sides if a and b)

    def then(self, *others: "Pair") -> "Pair":
        old = Passage(sentence for pair in (self, *others) for sentence in pair.old)
        new = Passage(sentence for pair in (self, *others) for sentence in pair.new)
        return Pair(old, new, self.moved)


class _Overlap:
    """How much passages overlap: enough to tell which became which, not what they mean."""

    def __init__(self, sentences: list[Sentence]) -> None:
        texts = ((sentence, Text(sentence.wording)) for sentence in sentences)
        self.bags = {key: Counter(text.stems[word] for word in text.words) for key, text in texts}
        holders = Counter(stem for bag in self.bags.values() for stem in bag)
        # Inverse document frequency. An edited sentence brings each word twice, once a version.
        self._idf = {stem: math.log(1 + len(sentences) / max(n, 2)) for stem, n in holders.items()}
        self._weights = {s: sum(self._idf[x] for x in self.bags[s].elements()) for s in sentences}

    def __call__(self, old: Sequence[Sentence], new: Sequence[Sentence]) -> float:
        """From 0 to 1: the share of their weight that both sides have."""
        links = [sentence.is_link() for sentence in (*old, *new)]
        if any(links) and links != [True, True]:
            return -1.0
        share = 2 * self._shared(old, new) / (self._weight(*old, *new) or 1)
        if old[0].settings[2] != new[0].settings[2]:
            share *= _ACROSS_COLUMNS
        # Rounded, so that the last bits of a sum can't break a tie.
        return round(share, 4)

    def is_better(self, both: Pair, pair: Pair, other: Pair) -> bool:
        """Whether a pair and its neighbour read better as one."""
        sides = both.old, both.new
        if not all(len(side) <= _MOST_SENTENCES and side.is_one_flow() for side in sides):
            return False
        apart = self._shared(pair.old, pair.new) + self._shared(other.old, other.new)
        smaller = min(self._weight(*each.old, *each.new) for each in (pair, other))
        gains = self._shared(*sides) - apart > _GAIN * smaller
        return gains and self(*sides) > self(pair.old, pair.new) - _SLACK

    def nearest(self, olds: list[Sentence], news: list[Sentence]) -> _Links:
        """Each old sentence with the few new ones that share most of its rare words."""
        holders = defaultdict(list)
        for new in news:
            for stem in self.bags[new]:
                holders[stem].append(new)
        # All addresses on one site look alike, so a link pairs only by where it stands.
        for old in (old for old in olds if not old.is_link()):
            shared: defaultdict[Sentence, float] = defaultdict(float)
            for stem in (stem for stem in self.bags[old] if len(holders[stem]) <= _RARE):
                for new in holders[stem]:
                    shared[new] += self._idf[stem]
            yield from ((old, new) for new in nlargest(_NEAREST, shared, shared.__getitem__))

    def _shared(self, *sides: Sequence[Sentence]) -> float:
        """The weight of the words that both sides have."""
        bags = ([self.bags[sentence] for sentence in side] or [Counter()] for side in sides)
        old, new = (reduce(add, side) for side in bags)
        return sum(self._idf[stem] * min(n, new[stem]) for stem, n in old.items() if stem in new)

    def _weight(self, *sentences: Sentence) -> float:
        return sum(self._weights[sentence] for sentence in sentences)


class Pairing:
    """Two versions, with their sentences paired across edits, moves, splits and merges.

    pair_of: each sentence's pair.
    positions: the pairs in the new version's order, each with its place in that order.
    blocks: the old and the new blocks that have a pair in common.
    """

    def __init__(self, old: Version, new: Version) -> None:
        self.old, self.new = old, new
        self._whole = old.sentences, new.sentences
        self.pair_of: dict[Sentence, Pair] = {}
        for twins in _twins(*self._whole):
            self._add(*twins)
        olds, news = ([s for s in side if s not in self.pair_of] for side in self._whole)
        self.pair_of |= {old: Pair(Passage([old]), Passage()) for old in olds}
        self.pair_of |= {new: Pair(Passage(), Passage([new])) for new in news}
        if olds and news:
            self._pair_edits(olds, news)
        stayed = {self.pair_of[first] for first, _ in self._chain()}
        places = {self.pair_of[sentence]: sentence.index for sentence in new.sentences}
        place = -1
        for pair in map(self.pair_of.__getitem__, old.sentences):
            pair.moved = pair.has_both() and pair not in stayed
            # What was removed follows the last pair before it that stayed in order.
            place = places[pair] if pair in stayed else place
            places.setdefault(pair, place)
        self.positions = {pair: n for n, pair in enumerate(sorted(places, key=places.__getitem__))}
        links = (link for pair in places for link in near(pair.old, pair.new, _MOST_SENTENCES))
        self.blocks = {(a.owner, b.owner) for a, b in links}

    def covered(self, change: Change) -> list[int]:
        """The positions of an entry's pairs. For a part, of the one that it follows."""
        sentences = self.new.within(change.new_at) or self.old.within(change.old_at)
        return [self.positions[self.pair_of[sentence]] for sentence in sentences] or [-1]

    def _add(self, old: Iterable[Sentence], new: Iterable[Sentence]) -> None:
        """It replaces any pair that it holds."""
        pair = Pair(Passage(old), Passage(new))
        self.pair_of |= dict.fromkeys(pair.old + pair.new, pair)

    def _chain(self) -> list[Link[Sentence]]:
        """The first sentences of the pairs that stayed in order. Of two, the shorter one moved."""
        pairs = filter(Pair.has_both, set(self.pair_of.values()))
        lengths = {(p.old[0], p.new[0]): len(p.old.text() + p.new.text()) for p in pairs}
        return in_order(*self._whole, lengths)

    def _pair_edits(self, olds: list[Sentence], news: list[Sentence]) -> None:
        """The most alike first, and then by where they stand."""
        overlap = _Overlap(olds + news)
        for least, anywhere in ((_ANYWHERE, overlap.nearest(olds, news)), (_NEARBY, ())):
            nearby = {link for old, new in self._open_gaps() for link in near(old, new, _REACH)}
            self._take(overlap, nearby.union(anywhere), least, nearby)
            for old in olds:
                while (pair := self.pair_of[old]).new and (larger := self._larger(overlap, pair)):
                    self._add(larger.old, larger.new)
        alone = [(old[0], new[0]) for old, new in self._open_gaps() if len(old) == len(new) == 1]
        self._take(overlap, alone, _ALONE)
        self._take(overlap, [(a, b) for a, b in alone if len(a.text + b.text) <= _SHORT], 0)

    def _open_gaps(self) -> Iterator[list[list[Sentence]]]:
        """The unpaired sentences of each side that stand between the same neighbours."""
        for gap in gaps(*self._whole, self._chain()):
            yield [[s for s in side if not self.pair_of[s].has_both()] for side in gap]

    def _take(self, overlap: _Overlap, links: _Links, least: float, nearby: Container = ()) -> None:
        """Pair the sentences that are still free, by the best links first."""
        ranks = {
            (old, new): (-share - _NEARBY_BONUS * ((old, new) in nearby), old.index, new.index)
            for old, new in links
            if (share := overlap([old], [new])) >= least
        }
        for old, new in sorted(ranks, key=ranks.__getitem__):
            if not (self.pair_of[old].new or self.pair_of[new].old):
                self._add([old], [new])

    def _larger(self, overlap: _Overlap, pair: Pair) -> Pair | None:
        """With a neighbour that holds some of its words: a split or a merge."""
        for side, sentences in zip((pair.old, pair.new), self._whole, strict=True):
            beside = sentences[max(0, side[0].index - 1) : side[-1].index + 2]
            for other in (self.pair_of[s] for s in reversed(beside) if s in overlap.bags):
                if pair.leads_to(other) or not other.has_both():
                    both = pair.then(other) if pair.leads_to(other) else other.then(pair)
                    if overlap.is_better(both, pair, other):
                        return both
        return None


def _twins(olds: list[Sentence], news: list[Sentence]) -> Iterator[Link[Iterable[Sentence]]]:
    """Equal sentences: first those in order, then those that moved.

    A sentence that was edited where it stands pairs there, even if it now equals one elsewhere:
    when two fees change places, two clauses changed, and none moved.
    """
    links: list[Link[Sentence]] = []
    for key in (_PLACED, _address, _WORDING):
        links += [link for gap in gaps(olds, news, links) for link in common(*gap, key)]
        links.sort(key=lambda link: link[0].index)
    shared = set(map(_WORDING, olds)) & set(map(_WORDING, news))
    rest_old, rest_new = list[Sentence](), list[Sentence]()
    for old, new in [map(Passage, gap) for gap in gaps(olds, news, links)]:
        if old.text() == new.text() and old.is_one_flow() and new.is_one_flow():
            # Only the line breaks differ.
            yield old, new
        elif shared.intersection(map(_WORDING, old + new)) and _edited_in_place(old, new):
            links += zip(old, new, strict=True)
        else:
            rest_old += old
            rest_new += new
    moved = matched(rest_old, rest_new, _PLACED, _WORDING)
    yield from (([old], [new]) for old, new in [*links, *moved] if old and new)


def _address(sentence: Sentence) -> object:
    """A cell of one sentence is known by its row and column, whatever it says."""
    is_alone = (sentence.start, sentence.end) == (sentence.block.start, sentence.block.end)
    return sentence.settings if is_alone and all(sentence.settings[1:]) else sentence


def _edited_in_place(old: Passage, new: Passage) -> bool:
    return len(old) == len(new) <= _LONGEST_RUN_IN_PLACE and all(
        Indel.normalized_similarity(a.wording, b.wording, processor=word_keys) >= _EDITED_IN_PLACE
        for a, b in zip(old, new, strict=True)
    )
