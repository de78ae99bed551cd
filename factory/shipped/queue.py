"""Which pairs the adapted judge is asked about."""

from functools import partial
from pathlib import Path

import numpy as np

from factory.close.proposing import neighbours, word_edits
from factory.corpus import read_all_texts
from factory.natural import NaturalPair
from factory.natural.store import LabelFile
from factory.shipped.natural_targets import forms
from factory.shipped.sources import Sources
from skelsim.model.loading import load
from skelsim.runtime.arrays import unit
from skelsim.runtime.forms import FormReader
from skelsim.text.case import folded

Texts = tuple[str, str]
_FIRST_SENTENCES, _LATER_SENTENCES = 50_000, 40_000
# Under this score, a natural pair is plainly not the same.
_ALIKE_FROM = 3.8
_LONGEST = 200
# From this chance of `same`, an edit is either a rewording or an error.
_SUSPECT_FROM = 0.2


def first_proposals(sources: Sources, reader: FormReader) -> list[Texts]:
    """One-word edits, neighbours, and the natural pairs that may well be the same."""
    found = neighbours(read_all_texts(sources.data), partial(_encode, reader))
    natural = [(pair.text_a, pair.text_b) for pair in sources.natural if _may_be_same(pair)]
    return [*_edits(sources, reader, _FIRST_SENTENCES, 0), *found, *natural]


def likely_errors(sources: Sources, reader: FormReader, model: Path) -> list[Texts]:
    """Of new one-word edits, those that `model` does not clearly tell apart."""
    edits = _edits(sources, reader, _LATER_SENTENCES, 1)
    results = load(model).compare_many([a for a, _ in edits], [b for _, b in edits])
    return [
        e for e, found in zip(edits, results, strict=True) if (found.same or 0) >= _SUSPECT_FROM
    ]


def _may_be_same(pair: NaturalPair) -> bool:
    if pair.label or len(pair.text_a) + len(pair.text_b) > _LONGEST:
        return False
    return (pair.cosine or 0) >= 0.75 if pair.score is None else pair.score >= _ALIKE_FROM


def _edits(sources: Sources, reader: FormReader, count: int, seed: int) -> list[Texts]:
    kept = LabelFile(f"word-edits-{count}-{seed}.tsv.gz", ("a", "b"))
    if not kept.read(sources.work):
        texts = read_all_texts(sources.data)
        kept.append(sources.work, list(word_edits(texts, partial(_encode, reader), count, seed)))
    return [(a, b) for a, b in kept.read(sources.work)]


def _encode(reader: FormReader, texts: list[str]) -> np.ndarray:
    return unit(reader.embed([folded(forms(text) or (text,)) for text in texts]))
