"""Deriving λ, the reference skeletons and the length curve from dependency parses."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from factory.parses import Tree, parse, read_treebank
from factory.roles import word_skeleton
from skelsim.errors import InputError
from skelsim.reproduce.datasets import SKELETONS
from skelsim.tables import read_labelled
from skelsim.text.tagger import tag
from skelsim.text.words import word_keys
from skelsim.training.inputs.word_input import RATES
from skelsim.training.recipe import Line

_RARE_BELOW = 10
_OUTSIDE_BAND = 0.05


def write_reference(data: Path, parser: Path, work: Path) -> None:
    """Make both files. λ comes from SICK trial; for a tag that is rare there, from UD EWT train."""
    trial, test = (
        _parse_sick(data / "sick" / f"SICK_{split}.txt", parser, work)
        for split in ("trial", "test_annotated")
    )
    rates = count_rates(read_treebank(data / "ud-ewt" / "en_ewt-ud-train.conllu.gz"))
    rates |= count_rates({t.text: t for pair in trial.values() for t in pair}.values(), _RARE_BELOW)
    RATES.write_text(json.dumps(rates, indent=1, sort_keys=True) + "\n")
    rows = (f"{pair}\t{_bits(a)}\t{_bits(b)}\n" for pair, (a, b) in sorted((trial | test).items()))
    SKELETONS.write_text("".join(rows))


def count_rates(trees: Iterable[Tree], least: int = 1) -> dict[str, float]:
    """λ for each tag that our tagger gives at least `least` words of the trees."""
    seen, chosen = Counter[str](), Counter[str]()
    for tree in trees:
        for word_tag, bit in zip(tag(word_keys(tree.text)), word_skeleton(tree), strict=True):
            seen[word_tag] += 1
            chosen[word_tag] += bit
    return {name: round(chosen[name] / n, 3) for name, n in seen.items() if n >= least}


def fit_length_curve(
    lengths: Sequence[int], counts: Sequence[int]
) -> tuple[float, float, Line, Line]:
    """Refit eq. 3, count ≈ ln(α n²) + β n, to sentences' lengths n and skeleton counts.

    Returns α, β, and the band's lower and upper (slope, intercept), which hold 95% of the points.
    """
    n, count = np.asarray(lengths, float), np.asarray(counts, float)
    if n.shape != count.shape or len(np.unique(n)) < 2 or n.min() < 1:
        raise InputError(
            f"eq. 3 can't be fitted to {len(n)} lengths and {len(count)} counts. "
            "Give a count for each length, and two or more different lengths, all above 0."
        )
    beta, log_alpha = np.polyfit(n, count - 2 * np.log(n), 1)
    low, high = (_quantile_line(n, count, q) for q in (_OUTSIDE_BAND / 2, 1 - _OUTSIDE_BAND / 2))
    return float(np.exp(log_alpha)), float(beta), low, high


def _quantile_line(x: np.ndarray, y: np.ndarray, quantile: float) -> Line:
    """Quantile regression. A word adds between 0 and 1 to the count, which bounds the slope."""
    fits = []
    for slope in np.arange(101) / 100:
        intercept = np.quantile(y - slope * x, quantile)
        error = y - slope * x - intercept
        fits.append((np.maximum(quantile * error, (quantile - 1) * error).sum(), slope, intercept))
    _, slope, intercept = min(fits)
    return float(slope), float(intercept)


def _parse_sick(path: Path, parser: Path, work: Path) -> dict[int, tuple[Tree, Tree]]:
    pairs = read_labelled(path)
    texts = sorted({*pairs.texts_a, *pairs.texts_b})
    trees = dict(zip(texts, parse(texts, parser, work), strict=True))
    rows = zip(pairs.ids or (), pairs.texts_a, pairs.texts_b, strict=True)
    return {int(pair): (trees[a], trees[b]) for pair, a, b in rows}


def _bits(tree: Tree) -> str:
    return "".join("01"[bit] for bit in word_skeleton(tree))
