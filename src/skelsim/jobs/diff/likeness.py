"""How alike two passages are: enough to tell which became which, not what they mean."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from skelsim.documents.document import LINK_MARK
from skelsim.errors import hushed
from skelsim.jobs.diff.order import Pair
from skelsim.jobs.diff.version import Version
from skelsim.jobs.nearest import Vectors
from skelsim.model import Model
from skelsim.text.words import is_blank, word_keys

# Words that start with the same five letters count as one: "terminate", "termination".
_STEM = 5
_NEAREST = 4


class _Side:
    """The stems and the vector of some sentences of one version."""

    def __init__(self, version: Version, sentences: Sequence[int], model: Model) -> None:
        self.sentences = sentences
        self.links = {i for i in sentences if version.texts[i].startswith(LINK_MARK)}
        texts = [version.wordings[i] for i in sentences]
        self.stems = {i: _stems(text) for i, text in zip(sentences, texts, strict=True)}
        # An address or a line of code is not English, and still pairs well enough.
        with hushed():
            self.matrix = model.encode(["-" if is_blank(text) else text for text in texts])
        self.vectors = dict(zip(sentences, self.matrix, strict=True))

    def bag(self, sentences: range) -> Counter[str]:
        first, *rest = (self.stems[i] for i in sentences)
        return sum(rest, first)

    def vector(self, sentences: range) -> np.ndarray:
        if len(sentences) == 1:
            return self.vectors[sentences[0]]
        total = np.sum([self.vectors[i] * (1 + self.stems[i].total()) for i in sentences], axis=0)
        return total / (np.linalg.norm(total) or 1)


class Likeness:
    """Compares passages made of the sentences that have no twin."""

    def __init__(
        self, old: Version, new: Version, rest_old: list[int], rest_new: list[int], model: Model
    ) -> None:
        self._old, self._new = _Side(old, rest_old, model), _Side(new, rest_new, model)
        self._threads = model.threads
        bags = [*self._old.stems.values(), *self._new.stems.values()]
        holders = Counter(stem for bag in bags for stem in bag)
        # Inverse document frequency. An edited sentence brings each word twice, once a version.
        self._weights = {
            stem: math.log(1 + len(bags) / max(count, 2)) for stem, count in holders.items()
        }

    def __call__(self, pair: Pair) -> float:
        """From 0 to 1: the mean of the share of words in common, and the cosine."""
        sides = ((self._old, pair.old), (self._new, pair.new))
        links = [i in side.links for side, sentences in sides for i in sentences]
        if any(links) and links != [True, True]:
            return 0.0
        overlap = 2 * self.shared(pair) / (self.weight(pair) or 1)
        cosine = float(self._old.vector(pair.old) @ self._new.vector(pair.new))
        # Rounded, so that the last bits of a sum can't break a tie.
        return round((overlap + max(cosine, 0)) / 2, 4)

    def shared(self, pair: Pair) -> float:
        """The weight of the words that both sides have."""
        if not pair.old or not pair.new:
            return 0.0
        return self._weigh(self._old.bag(pair.old) & self._new.bag(pair.new))

    def weight(self, pair: Pair) -> float:
        """The weight of all its words."""
        bags = [self._old.stems[i] for i in pair.old] + [self._new.stems[j] for j in pair.new]
        return sum(map(self._weigh, bags))

    def nearest_pairs(self) -> set[Pair]:
        """Each sentence with its few nearest on the other side, wherever they stand."""
        ahead = {Pair.of(i, j) for i, j in self._nearest(self._old, self._new)}
        back = {Pair.of(i, j) for j, i in self._nearest(self._new, self._old)}
        # All addresses on one site look alike, so a link pairs only by where it stands.
        return {pair for pair in ahead | back if pair.old.start not in self._old.links}

    def _nearest(self, queries: _Side, among: _Side) -> Iterator[tuple[int, int]]:
        vectors = Vectors(self._threads)
        vectors.add(np.array(among.sentences), among.matrix)
        for start in range(0, len(queries.sentences), 2048):
            part = slice(start, start + 2048)
            rows, _ = vectors.nearest(queries.matrix[part], _NEAREST)
            for sentence, found in zip(queries.sentences[part], rows.tolist(), strict=True):
                yield from ((sentence, other) for other in found if other >= 0)

    def _weigh(self, bag: Counter[str]) -> float:
        return sum(self._weights[stem] * count for stem, count in bag.items())


def _stems(text: str) -> Counter[str]:
    return Counter(key[:_STEM] for key in word_keys(text) if key[0].isalnum())
