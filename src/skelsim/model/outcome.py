"""How a pair came out, by word position: a Comparison before it is put in the texts' own words."""

from collections.abc import Sequence
from typing import NamedTuple

from skelsim.model.passages import Passage

SAME_FROM = 0.5
# That b follows from a, that a follows from b, and that they contradict each other.
Chances = tuple[float, float, float]


class Mark(NamedTuple):
    """A kind of difference, and the positions of its words on each side."""

    kind: str
    a: Sequence[int]
    b: Sequence[int]

    def holds(self, other: "Mark") -> bool:
        """Whether it has all of the other's words."""
        return {*self.a} >= {*other.a} and {*self.b} >= {*other.b}


class Outcome(NamedTuple):
    """same, chances: None for a model without that head."""

    score: float
    same: float | None = None
    chances: Chances | None = None
    marks: Sequence[Mark] = ()
    links: Sequence[tuple[int, int]] = ()

    @property
    def verdict(self) -> str | None:
        if self.same is None:
            return None
        return "same" if self.same >= SAME_FROM else "different"

    def relation(self, related_from: float) -> str:
        """`same`; or else the likeliest of entailment, contradiction and neither."""
        assert self.chances
        if self.verdict == "same":
            return "same"
        entails, entailed_by, contradicts = self.chances
        stronger = max(entails, entailed_by)
        neither = 1 - stronger - contradicts
        if contradicts > max(stronger, neither):
            return "contradicts"
        if stronger > neither and entails != entailed_by:
            return "entails" if entails > entailed_by else "entailed_by"
        return "related" if self.score >= related_from else "unrelated"

    def mirrored(self) -> "Outcome":
        """The outcome with a and b exchanged."""
        chances = self.chances and (self.chances[1], self.chances[0], self.chances[2])
        marks = [Mark(kind, b, a) for kind, a, b in self.marks]
        links = sorted([(j, i) for i, j in self.links])
        return Outcome(self.score, self.same, chances, marks, links)


def joined(parts: Sequence[tuple[Passage, Outcome]]) -> Outcome:
    """The outcome for two long texts: the mean score by length. Each passage must follow for the
    whole to follow, and one contradiction is enough.
    """
    sizes = [len(a) + len(b) for (a, b), _ in parts]
    score = sum(size * found.score for size, (_, found) in zip(sizes, parts, strict=True))
    parts = sorted(parts, key=lambda part: part[1].same or 0)
    marks = [
        Mark(kind, [a[i] for i in in_a], [b[j] for j in in_b])
        for (a, b), found in parts
        for kind, in_a, in_b in found.marks
    ]
    links = sorted({(a[i], b[j]) for (a, b), found in parts for i, j in found.links})
    chances = None
    if known := [found.chances for _, found in parts if found.chances]:
        entails, entailed_by, contradicts = zip(*known, strict=True)
        chances = min(entails), min(entailed_by), max(contradicts)
    return Outcome(score / sum(sizes), parts[0][1].same, chances, marks, links)
