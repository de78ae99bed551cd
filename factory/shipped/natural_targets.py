"""What a natural pair teaches, going by people's labels and the teachers' answers."""

from dataclasses import replace
from functools import cache
from math import isnan, nan
from typing import Any

import numpy as np

from factory.natural import NaturalPair
from factory.natural.labelling import TOO_SHORT, UNLIKE_BELOW
from factory.shipped.examples import MarkedExample
from skelsim.results import KINDS
from skelsim.runtime.arrays import Keys
from skelsim.text.analysis import Text
from skelsim.text.case import folded
from skelsim.text.values import find_values, same_value

# How often an epoch serves a pair of each source that people labelled.
_REPEATS = {
    "mnli": 0.9, "protocols": 0.4, "wiki": 0.45, "snli": 0.2, "cad-nli": 0.3, "monotonicity": 0.5,
    "lexical": 0.15, "restaurants": 0.17, "answers": 0.2, "spider": 0.15, "advising": 0.25,
    "schemas": 0.3, "disfl-qa": 0.04,
}  # fmt: skip
_JUDGED_REPEAT, _SCORED_REPEAT = 0.4, 0.2
_REWORDED_FROM, _MOST_DOUBT = 6, 0.35
_CONTENT = KINDS.index("content")
_ASKING = frozenset(
    "what who which when where why how can could would is are do does did please tell show".split()
)
forms = cache(lambda text: Text(text).forms)


def rated_example(a: str, b: str, score: float, repeat: float) -> MarkedExample:
    """A pair with only a score, 0-5. A low one rules out entailment; a very low one also makes the
    words that are not shared the reason.
    """
    same = 0.0 if score <= 3.2 else 0.9 if score >= 4.8 else nan
    example = MarkedExample(forms(a), forms(b), score / 5, same, repeat=repeat)
    if score < UNLIKE_BELOW:
        # A long text may still entail a short one that is not much like it.
        ahead, back = (
            0.0 if score < 2 or len(x) * TOO_SHORT < len(y) else nan for x, y in ((a, b), (b, a))
        )
        contradicts = 0.0 if score < 1.5 else 0.1
        example = replace(example, entails=ahead, entailed_by=back, contradicts=contradicts)
    return with_other_content(example) if score <= 1.6 else example


def with_other_content(example: MarkedExample) -> MarkedExample:
    """The example, with every word that its texts don't share as the reason."""
    a, b = folded(example.a), folded(example.b)
    marks = tuple(
        {i: _CONTENT for i, key in enumerate(keys) if key not in others and key[0].isalnum()}
        for keys, others in ((a, b), (b, a))
    )
    return replace(example, kind=_CONTENT, marks=(marks[0], marks[1]))


def natural_example(pair: NaturalPair) -> MarkedExample | None:
    """None for a pair of which nothing is known. People's labels win over a teacher's."""
    score = nan if pair.score is None else pair.score
    if pair.label in ("entailment", "neutral", "contradiction"):
        chances, repeat = _by_people(pair), _REPEATS.get(pair.source, _JUDGED_REPEAT)
    elif pair.contradiction is not None:
        chances, repeat = _by_teacher(pair), _JUDGED_REPEAT
    elif pair.label == "paraphrase" and pair.source in _REPEATS:
        chances, repeat = (0.85, 0.85, 0.0), _REPEATS[pair.source]
    elif isnan(score):
        return None
    else:
        return rated_example(pair.text_a, pair.text_b, score, _SCORED_REPEAT)
    entails, entailed_by, contradicts = chances
    same = min(entails, entailed_by)
    if isnan(entailed_by) and entails:
        same = nan
    one_way = min(entails, entailed_by) < 0.1 and max(entails, entailed_by) > 0.8
    example = MarkedExample(forms(pair.text_a), forms(pair.text_b), score / 5, same, repeat=repeat)
    example = replace(example, entails=entails, entailed_by=entailed_by, contradicts=contradicts)
    if same > 0.8:
        return replace(example, marks=({}, {}))
    return replace(example, kind=_CONTENT) if one_way else example


def given_the_doubt(example: MarkedExample) -> MarkedExample:
    """Teachers are strict about heavy rewording, so there a no counts for less the higher the
    score is. On a close pair it stands: doubt there teaches that a near word is the same word.
    """
    differing = set(folded(example.a)) ^ set(folded(example.b))
    if len(differing) < _REWORDED_FROM or not example.score > 0.5 or isnan(example.entails):
        return example
    doubt = _MOST_DOUBT * min((example.score - 0.5) / 0.46, 1) ** 2 * (1 - example.contradicts)
    names = "same", "entails", "entailed_by"
    raised: dict[str, Any] = {name: doubt for name in names if getattr(example, name) < doubt}
    return replace(example, **raised)


def _by_people(pair: NaturalPair) -> tuple[float, float, float]:
    """They judged b given a. The other direction is the teacher's, or follows from the lengths."""
    if pair.label == "contradiction":
        # Captions that describe different scenes were labelled so too.
        return 0.0, 0.0, 0.3 if (pair.score or 5) < 1.5 else 1.0
    back = pair.entail_ba
    if back is None:
        back = 0.0 if len(pair.text_b) < TOO_SHORT * len(pair.text_a) else nan
    return float(pair.label == "entailment"), back, 0.0


def _by_teacher(pair: NaturalPair) -> tuple[float, float, float]:
    a, b = forms(pair.text_a), forms(pair.text_b)
    entails = np.array([pair.entail_ab or 0, pair.entail_ba or 0], float)
    score = pair.score if pair.score is not None else 5 * (pair.cosine or 0.8) - 1
    # The teacher calls most unrelated pairs a contradiction, and two different questions too.
    contradicts = (pair.contradiction or 0) * np.clip((score - 1.5) / 2.5, 0, 0.8)
    if a[-1] == "?" or a[0].casefold() in _ASKING:
        contradicts *= 0.3
    if pair.label == "paraphrase" and pair.source in _REPEATS:
        entails = (entails + 1) / 2
    if _has_other_name_or_value(a, b) and _has_other_name_or_value(b, a):
        entails *= 0.1
    return float(entails[0]), float(entails[1]), float(contradicts)


def _has_other_name_or_value(own: Keys, other: Keys) -> bool:
    """Teachers overlook these."""
    keys, other_keys = folded(own), folded(other)
    for form, key in zip(own, keys, strict=True):
        if form[1:] != key[1:] and key not in other_keys:
            return True
    others = find_values(other_keys, extended=True)
    return not all(
        any(same_value(value, twin) for twin in others)
        for value in find_values(keys, extended=True)
    )
