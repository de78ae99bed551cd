"""What the comparer found in a pair, by word position, and the reasons that this gives."""

from collections.abc import Sequence
from math import tanh
from typing import NamedTuple

import numpy as np

from skelsim.model.passages import Passage
from skelsim.results import KINDS, Reason
from skelsim.runtime.arrays import Keys
from skelsim.runtime.folder import Arrays
from skelsim.text.values import find_values
from skelsim.text.words import word_spans

SAME_FROM = 0.5
# A second reason is given only where the network is this sure of it.
_SECOND_FROM = 0.6
_MOST_REASONS = 4
_OVERRULED_SAME = 0.01


class Mark(NamedTuple):
    """A kind of difference, and the positions of its words on each side."""

    kind: str
    a: Sequence[int]
    b: Sequence[int]


class Finding(NamedTuple):
    """A Comparison before its positions are turned into the texts' own words."""

    score: float
    same: float | None
    marks: Sequence[Mark] = ()
    links: Sequence[tuple[int, int]] = ()

    def mirrored(self) -> "Finding":
        """The finding with a and b exchanged."""
        marks = [Mark(kind, b, a) for kind, a, b in self.marks]
        return Finding(self.score, self.same, marks, sorted([(j, i) for i, j in self.links]))

    def overruled(self, most: float, words: Sequence[Sequence[int]], explain: bool) -> "Finding":
        """`different`, with a score of at `most`, for words that the network can't judge."""
        if self.same is None:
            return self._replace(score=min(self.score, most))
        marks = [Mark("content", *words)] if explain else []
        return Finding(min(self.score, most), min(self.same, _OVERRULED_SAME), marks, self.links)


def read_findings(outputs: Arrays, sides: Sequence[Keys], explain: bool) -> list[Finding]:
    """One finding for each pair of a batch; with marks and links only if asked to `explain`."""
    scores = [min(max(5 * score, 0.0), 5.0) for score in outputs["score"].tolist()]
    if "same" not in outputs:
        return [Finding(score, None) for score in scores]
    sames = [0.5 + 0.5 * tanh(logit / 2) for logit in outputs["same"].tolist()]
    if not explain:
        return list(map(Finding, scores, sames))
    partners = [
        row[: len(keys)] for row, keys in zip(outputs["links"].tolist(), sides, strict=True)
    ]
    chances = _kind_chances(outputs["kinds"])
    findings = []
    for pair, (score, same) in enumerate(zip(scores, sames, strict=True)):
        rows = slice(2 * pair, 2 * pair + 2)
        ahead, back = partners[rows]
        links = [(i, j) for i, j in enumerate(ahead) if j >= 0 and back[j] == i]
        marks = _marks(chances[rows], (ahead, back), sides[rows]) if same < SAME_FROM else []
        findings.append(Finding(score, same, marks, links))
    return findings


def joined(parts: Sequence[tuple[Passage, Finding]]) -> Finding:
    """The finding for two long texts: the mean score by length, and the lowest `same`."""
    sizes = [len(a) + len(b) for (a, b), _ in parts]
    score = sum(size * found.score for size, (_, found) in zip(sizes, parts, strict=True))
    parts = sorted(parts, key=lambda part: part[1].same or 0)
    marks = [
        Mark(kind, [a[i] for i in in_a], [b[j] for j in in_b])
        for (a, b), found in parts
        for kind, in_a, in_b in found.marks
    ]
    links = sorted({(a[i], b[j]) for (a, b), found in parts for i, j in found.links})
    return Finding(score / sum(sizes), parts[0][1].same, marks[:_MOST_REASONS], links)


def reasons(marks: Sequence[Mark], text_a: str, text_b: str) -> tuple[Reason, ...]:
    """The marks in the texts' own words."""
    if not marks:
        return ()
    spans_a = word_spans(text_a, 1 + max([i for mark in marks for i in mark.a], default=-1))
    spans_b = word_spans(text_b, 1 + max([j for mark in marks for j in mark.b], default=-1))
    return tuple(
        Reason(kind, _quoted(text_a, spans_a, a), _quoted(text_b, spans_b, b), (*a,), (*b,))
        for kind, a, b in marks
    )


def _kind_chances(logits: np.ndarray) -> np.ndarray:
    """(sides, words, 1 + kinds) → (sides, kinds, words)."""
    odds = np.exp(logits, dtype=np.float64).transpose(0, 2, 1)
    return odds[:, 1:] / odds.sum(1, keepdims=True)


def _marks(chances: np.ndarray, partners: Sequence[list[int]], sides: Sequence[Keys]) -> list[Mark]:
    """A pair's likeliest kind, and the next one if that is likely too."""
    in_a, in_b = (chances[side, :, : len(sides[side])].tolist() for side in (0, 1))
    strength = list(map(max, map(max, in_a), map(max, in_b)))
    first, second, *_ = sorted(range(len(KINDS)), key=strength.__getitem__, reverse=True)
    marks = []
    for kind in (first, second) if strength[second] >= _SECOND_FROM else (first,):
        a, b = (_above(side[kind], strength[kind] / 4) for side in (in_a, in_b))
        marks.append(_completed(KINDS[kind], a, b, partners, sides))
    return marks


def _above(chances: list[float], least: float) -> list[int]:
    floor = max(max(chances) / 2, least)
    return [i for i, chance in enumerate(chances) if chance > floor]


def _completed(
    kind: str, a: list[int], b: list[int], partners: Sequence[list[int]], sides: Sequence[Keys]
) -> Mark:
    """The mark, with an empty side filled from the alignment, and each value taken whole."""
    if kind not in ("negation", "content"):
        a = a or sorted({partners[1][j] for j in b} - {-1})
        b = b or sorted({partners[0][i] for i in a} - {-1})
    if kind == "number":
        a, b = _whole_values(a, sides[0]), _whole_values(b, sides[1])
    return Mark(kind, a, b)


def _whole_values(words: list[int], keys: Keys) -> list[int]:
    whole = set(words)
    for value in find_values(keys):
        if not whole.isdisjoint(span := range(value.start, value.end)):
            whole.update(span)
    return sorted(whole)


def _quoted(text: str, spans: Sequence[tuple[int, int]], words: Sequence[int]) -> str:
    runs: list[list[int]] = []
    for word in words:
        if runs and runs[-1][1] == word - 1:
            runs[-1][1] = word
        else:
            runs.append([word, word])
    return " … ".join(" ".join(text[spans[i][0] : spans[j][1]].split()) for i, j in runs)
