"""The shipped models' training pairs: each source's targets, and its weight in an epoch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from math import isnan, nan
from random import Random
from typing import NamedTuple

from skelsim.pipeline.edits import Edit
from skelsim.pipeline.natural import NaturalPair
from skelsim.pipeline.shipped.families import Family, source_of
from skelsim.results import KINDS
from skelsim.runtime.arrays import Keys
from skelsim.tables import LabelledPairs
from skelsim.text.sentences import READ_WHOLE
from skelsim.training.inputs.examples import UNKNOWN, Example, keys_of

# Scores, 0-5, for pairs whose difference is known by construction. People rate a contradiction
# as about the same thing, and a score teacher can't see a role swap, so we set these ourselves.
# An entity or other content may matter much or little, which only the rated pairs can teach.
_KEPT = 4.85
_REWORDED = 4.6
_ALTERED = {"negation": 2.8, "antonym": 2.5, "roles": 1.6, "number": 3.3, "quantifier": 3.4}
_LONGEST = 56
_EDIT_REPEAT, _LONG_REPEAT = 0.15, 0.55
# Edits that move words and keep the meaning look just like role swaps, and are slow to be learned.
_HARMLESS_SWAPS = {"conjunct_order", "planted_mutual_verb", "planted_link", "planted_relation"}
_CONTENT = KINDS.index("content")
_keys = cache(keys_of)


class Shares(NamedTuple):
    """How much of each large source to use. The edits that are used come more often."""

    natural: float = 1
    edits: float = 1
    long: float = 1


def mixture(
    rated: LabelledPairs,
    natural: Sequence[NaturalPair],
    edits: Sequence[Edit],
    families: Sequence[Family],
    shares: Shares,
    seed: int,
) -> list[Example]:
    """Every example, with only `shares` of the two large sources."""
    rng = Random(seed)
    pairs = zip(rated.texts_a, rated.texts_b, rated.labels, strict=True)
    examples = [_rated(a, b, score, nan, repeat=1) for a, b, score in pairs]
    natural = [pair for pair in natural if _drawn(pair.text_a, shares.natural)]
    examples += filter(None, map(_natural, natural))
    examples += _edits(edits, shares.edits, _EDIT_REPEAT)
    for family in families:
        examples += _related(family)
    examples = [e for e in examples if e.a != e.b and max(len(e.a), len(e.b)) <= _LONGEST]
    # Each example's texts cost `large` an encoding, which the rarest ones don't repay.
    examples = [e for e in examples if shares == Shares() or e.repeat > 0.15]
    examples += _unrelated(examples, rng)
    return [_varied(example, examples, rng) for example in examples]


def long_examples(edits: Sequence[Edit], share: float) -> list[Example]:
    """The edits of long sentences, weighted so that their stage serves every one of them."""
    return _edits(edits, share, _LONG_REPEAT)


def _edits(edits: Sequence[Edit], share: float, repeat: float) -> list[Example]:
    return [_edited(edit, repeat / share**0.7) for edit in edits if _drawn(edit.text_a, share)]


def _drawn(text: str, share: float) -> bool:
    """By the text, so that the pairs which share one, and its encoding, stay together."""
    return share >= 1 or Random(text).random() < share


def _rated(a: str, b: str, score: float, same: float, repeat: float) -> Example:
    """A low score means `different`; a very low one, that the words not shared are the reason."""
    if isnan(same):
        same = 0.0 if score <= 3.2 else 0.9 if score >= 4.8 else nan
    example = Example(_keys(a), _keys(b), score / 5, same, repeat=repeat)
    return _other_content(example) if score <= 1.6 else example


def _other_content(example: Example) -> Example:
    def unshared(keys: Keys, others: Keys) -> list[int]:
        return [i for i, key in enumerate(keys) if key not in others and key[0].isalnum()]

    marks = unshared(example.a, example.b), unshared(example.b, example.a)
    return replace(example, kind=_CONTENT, marks=marks)


def _natural(pair: NaturalPair) -> Example | None:
    score = nan if pair.score is None else pair.score
    same = nan if pair.same is None else pair.same
    if pair.label in ("contradiction", "neutral") and pair.same is None:
        same = 0.0
    if pair.source == "wikisplit" and isnan(score):
        score, same = _REWORDED, 0.8 if isnan(same) else same
        return _rated(pair.text_a, pair.text_b, score, same, 0.04)
    if isnan(score) and isnan(same):
        return None
    # The entailment teacher is strict about wording. Where it says no to a pair that the score
    # teacher finds equivalent, and sees no contradiction either, neither is believed.
    if score >= 4.3 and same < 0.5 and (pair.contradiction or 0) < 0.5:
        same = 0.5
    repeat = 0.5 if same > 0.5 else 0.06 if isnan(score) else 0.45
    return _rated(pair.text_a, pair.text_b, score, same, repeat)


def _edited(edit: Edit, repeat: float) -> Example:
    a, b = _keys(edit.text_a), _keys(edit.text_b)
    if not edit.kind:
        repeat *= 2 if _HARMLESS_SWAPS.intersection(edit.edits) else 1
        score = _REWORDED if edit.natural else _KEPT
        return Example(a, b, score / 5, 1.0, marks=((), ()), repeat=repeat)
    score = _ALTERED.get(edit.kind, nan) - 0.2 * edit.natural
    return Example(
        a, b, score / 5, 0.0, KINDS.index(edit.kind), (edit.marks_a, edit.marks_b), repeat
    )


def _related(family: Family) -> Iterator[Example]:
    members = list(map(_keys, family.texts))
    for a, b in combinations(members, 2):
        yield Example(a, b, _REWORDED / 5, 1.0, marks=((), ()), repeat=0.5)
    for miss in family.misses:
        source, changed = source_of(miss, members)
        score, kind = _ALTERED.get(miss.kind, nan), KINDS.index(miss.kind)
        for i, keys in enumerate(members):
            if i == source:
                yield Example(keys, miss.keys, score / 5, 0.0, kind, (changed, miss.marks), 0.5)
            else:
                marks = None, miss.marks
                yield Example(keys, miss.keys, (score - 0.2) / 5, 0.0, kind, marks, 0.17)


def _unrelated(examples: Sequence[Example], rng: Random) -> list[Example]:
    """Sentences drawn at random, which mining never yields."""
    pairs = (rng.sample(examples, 2) for _ in range(len(examples) // 40))
    return [_other_content(Example(x.a, y.b, 0.03, 0.0, repeat=0.2)) for x, y in pairs]


def _varied(example: Example, examples: Sequence[Example], rng: Random) -> Example:
    """Now and then, without a last full stop, or beside a sentence that both sides have."""
    luck = rng.random()
    a, b, (marks_a, marks_b) = example.a, example.b, example.marks
    if luck < 0.1 and len(a) > 1 and a[-1] in ".?!" and len(a) - 1 not in (marks_a or ()):
        return replace(example, a=a[:-1])
    shared = rng.choice(examples).a
    fits = max(len(a), len(b)) + len(shared) <= READ_WHOLE and shared[-1] in ".?!"
    if luck > 0.93 and fits and example.same in (0, 1) and marks_b is not None:
        score = example.score if example.same or example.kind == UNKNOWN else nan
        if luck > 0.965 and a[-1] in ".?!" and b[-1] in ".?!":
            return replace(example, a=a + shared, b=b + shared, score=score)
        in_a, in_b = (m and [i + len(shared) for i in m] for m in (marks_a, marks_b))
        return replace(example, a=shared + a, b=shared + b, score=score, marks=(in_a, in_b))
    return example
