"""What the comparer found in a pair, by word position, and the reasons that this gives."""

from collections.abc import Sequence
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


def read_findings(outputs: Arrays, sides: Sequence[Keys], explain: bool) -> list[Finding]:
    """One finding for each pair of a batch; with marks and links only if asked to `explain`."""
    scores = np.clip(5 * outputs["score"], 0, 5).tolist()
    if "same" not in outputs:
        return [Finding(score, None) for score in scores]
    sames = (0.5 + 0.5 * np.tanh(outputs["same"].astype(np.float64) / 2)).tolist()
    if not explain:
        return list(map(Finding, scores, sames))
    lengths = np.fromiter(map(len, sides), np.int64)
    mask = np.arange(outputs["links"].shape[1]) < lengths[:, None]
    partners = np.where(mask, outputs["links"], -1)
    marks = _marks(outputs["kinds"], mask, partners, sides, np.array(sames) < SAME_FROM)
    return list(map(Finding, scores, sames, marks, _mutual(partners)))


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
    spans_a, spans_b = word_spans(text_a), word_spans(text_b)
    return tuple(
        Reason(kind, _quoted(text_a, spans_a, a), _quoted(text_b, spans_b, b), (*a,), (*b,))
        for kind, a, b in marks
    )


def _marks(
    logits: np.ndarray,
    mask: np.ndarray,
    partners: np.ndarray,
    sides: Sequence[Keys],
    different: np.ndarray,
) -> list[list[Mark]]:
    """For each different pair, its likeliest kind, and the next one if that is likely too."""
    chances = np.exp(logits - logits.max(2, keepdims=True))
    chances = chances[..., 1:] / chances.sum(2, keepdims=True) * mask[..., None]
    chances = chances.reshape(len(different), 2, -1, len(KINDS))
    strength = chances.max((1, 2))
    ranked = np.argsort(-strength, 1, kind="stable")
    marks: list[list[Mark]] = [[] for _ in different]
    for rank, least in enumerate((0, _SECOND_FROM)):
        kinds = ranked[:, rank]
        pairs = np.flatnonzero(different & (strength[np.arange(len(kinds)), kinds] >= least))
        words = chances[pairs, :, :, kinds[pairs]]
        floor = np.maximum(words.max(2, keepdims=True) / 2, words.max((1, 2), keepdims=True) / 4)
        for pair, chosen in zip(pairs.tolist(), (words > floor).tolist(), strict=True):
            a, b = ([i for i, marked in enumerate(side) if marked] for side in chosen)
            rows = slice(2 * pair, 2 * pair + 2)
            marks[pair].append(_completed(KINDS[kinds[pair]], a, b, partners[rows], sides[rows]))
    return marks


def _completed(
    kind: str, a: list[int], b: list[int], partners: np.ndarray, sides: Sequence[Keys]
) -> Mark:
    """The mark, with an empty side filled from the alignment, and each value taken whole."""
    if kind not in ("negation", "content"):
        a = a or sorted({i for i in partners[1, b].tolist() if i >= 0})
        b = b or sorted({j for j in partners[0, a].tolist() if j >= 0})
    if kind == "number":
        a, b = _whole_values(a, sides[0]), _whole_values(b, sides[1])
    return Mark(kind, a, b)


def _whole_values(words: list[int], keys: Keys) -> list[int]:
    whole = set(words)
    for value in find_values(keys):
        if not whole.isdisjoint(span := range(value.start, value.end)):
            whole.update(span)
    return sorted(whole)


def _mutual(partners: np.ndarray) -> list[list[tuple[int, int]]]:
    """For each pair, the words that chose each other."""
    ahead, back = partners[::2], partners[1::2]
    chosen = np.take_along_axis(back, ahead.clip(0), 1) == np.arange(ahead.shape[1])
    rows = np.where(chosen, ahead, -1).tolist()
    return [[link for link in enumerate(row) if link[1] >= 0] for row in rows]


def _quoted(text: str, spans: Sequence[tuple[int, int]], words: Sequence[int]) -> str:
    runs: list[list[int]] = []
    for word in words:
        if runs and runs[-1][1] == word - 1:
            runs[-1][1] = word
        else:
            runs.append([word, word])
    return " … ".join(" ".join(text[spans[i][0] : spans[j][1]].split()) for i, j in runs)
