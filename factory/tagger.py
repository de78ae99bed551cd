"""Training the part-of-speech tagger on a treebank's Penn tags, over our word keys."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

from nltk.tag.perceptron import PerceptronTagger

from factory.parses import Tree
from skelsim.text.tagger import load_tagger
from skelsim.text.words import word_keys


def train_tagger(trees: Sequence[Tree], output: Path, least: int = 11, seed: int = 0) -> None:
    """Write the weights to `output`, in whole tenths, without those under `least` tenths."""
    tagger = PerceptronTagger(load=False)
    # NLTK shuffles with the global generator.
    random.seed(seed)
    tagger.train([_tagged(tree) for tree in trees], nr_iter=5)
    weights = {
        feature: kept
        for feature, row in tagger.model.weights.items()
        if (kept := {tag: n for tag, w in row.items() if abs(n := round(10 * w)) >= least})
    }
    stored = {"tags": sorted(tagger.classes), "known_words": tagger.tagdict, "weights": weights}
    output.write_text(json.dumps(stored, separators=(",", ":"), sort_keys=True) + "\n")
    load_tagger.cache_clear()


def tagger_accuracy(trees: Sequence[Tree], weights: Path) -> float:
    """The share of words that the tagger stored in `weights` tags as the trees do."""
    return load_tagger(weights).accuracy([_tagged(tree) for tree in trees])


def _tagged(tree: Tree) -> list[tuple[str, str]]:
    return list(zip(word_keys(tree.text), tree.word_tags(), strict=True))
