"""The shipped models' training pairs: each source's targets, and its weight in an epoch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from math import nan
from random import Random

from factory.edits import Edit
from factory.shipped.examples import UNKNOWN, MarkedExample, Marks
from factory.shipped.families import Family, source_of
from factory.shipped.natural_targets import forms, with_other_content
from skelsim.results import KINDS
from skelsim.text.case import folded
from skelsim.text.sentences import READ_WHOLE

# Scores, 0-5, for pairs whose difference is known by construction. People rate a contradiction
# as about the same thing, and a score teacher can't see a role swap, so we set these ourselves.
# An entity or other content may matter much or little, which only the rated pairs can teach.
_KEPT = 4.85
_REWORDED = 4.6
_ALTERED = {"negation": 2.8, "antonym": 2.5, "roles": 1.6, "number": 3.3, "quantifier": 3.4}
# How likely a near miss of each kind is to contradict its family.
_CONTRADICTS = {"negation": 0.95, "antonym": 0.9, "number": 0.9, "roles": 0.5}
_LONGEST = 72
# Edits that move words and keep the meaning look just like role swaps, and are slow to be learned.
_HARMLESS_SWAPS = {"conjunct_order", "planted_mutual_verb", "planted_link", "planted_relation"}
_STOPS = (".", "?", "!")


def mixture(examples: Sequence[MarkedExample], seed: int) -> list[MarkedExample]:
    """The examples that can be read whole, varied, with unrelated and twice-changed pairs added."""
    rng = Random(seed)
    kept = [e for e in examples if e.a != e.b and max(len(e.a), len(e.b)) <= _LONGEST]
    kept += [*_unrelated(kept, rng), *_twice_changed(kept, rng)]
    return [_varied(example, kept, rng) for example in kept]


def edit_example(edit: Edit, repeat: float) -> MarkedExample:
    """A rule-made pair."""
    a, b = forms(edit.text_a), forms(edit.text_b)
    if not edit.kind:
        repeat *= 2 if _HARMLESS_SWAPS.intersection(edit.edits) else 1
        return _same(a, b, _REWORDED if edit.natural else _KEPT, repeat)
    score, kind = _ALTERED.get(edit.kind, nan) - 0.2 * edit.natural, KINDS.index(edit.kind)
    marks = _marked(edit.marks_a, kind), _marked(edit.marks_b, kind)
    entails, entailed_by, contradicts = (
        nan if x is None else x for x in (edit.entails, edit.entailed_by, edit.contradicts)
    )
    return MarkedExample(
        a, b, score / 5, 0.0, entails, entailed_by, contradicts, repeat, kind, marks
    )


def family_examples(family: Family) -> Iterator[MarkedExample]:
    """Every two members, and every member with every near miss."""
    members = list(map(forms, family.texts))
    for a, b in combinations(members, 2):
        yield _same(a, b, _REWORDED, 0.33)
    for miss in family.misses:
        source, changed = source_of(miss, list(map(folded, members)))
        score, kind = _ALTERED.get(miss.kind, nan), KINDS.index(miss.kind)
        entails = nan if miss.kind in ("quantifier", "content") else 0.0
        logic = entails, entails, _CONTRADICTS.get(miss.kind, nan)
        for i, member in enumerate(members):
            near = i == source
            marks = _marked(changed if near else None, kind), _marked(miss.marks, kind)
            grade, repeat = (score, 0.25) if near else (score - 0.2, 0.15)
            yield MarkedExample(member, miss.keys, grade / 5, 0.0, *logic, repeat, kind, marks)


def _same(a: tuple[str, ...], b: tuple[str, ...], score: float, repeat: float) -> MarkedExample:
    return MarkedExample(a, b, score / 5, 1.0, 1.0, 1.0, 0.0, repeat, marks=({}, {}))


def _marked(words: Sequence[int] | None, kind: int) -> Marks:
    return None if words is None else dict.fromkeys(words, kind)


def _moved(marks: Marks, by: int) -> Marks:
    return marks and {word + by: kind for word, kind in marks.items()}


def _unrelated(examples: Sequence[MarkedExample], rng: Random) -> Iterator[MarkedExample]:
    """Sentences drawn at random, which mining never yields."""
    for _ in range(len(examples) // 60):
        x, y = rng.sample(examples, 2)
        example = MarkedExample(x.a, y.b, 0.03, 0.0, repeat=0.17)
        yield with_other_content(replace(example, entails=0.0, entailed_by=0.0, contradicts=0.0))


def _twice_changed(examples: Sequence[MarkedExample], rng: Random) -> Iterator[MarkedExample]:
    """Two changed pairs as the clauses of one, so that one difference does not hide the next."""
    short = [e for e in examples if all(e.marks) and e.entails == e.entailed_by == 0]
    short += [e for e in examples if e.kind == KINDS.index("negation") and None not in e.marks]
    short = [e for e in short if e.a[-1] == e.b[-1] == "." and not e.score < 0.3]
    short = [e for e in short if max(len(e.a), len(e.b)) <= READ_WHOLE // 2]
    for _ in range(len(short) // 8):
        x, y = rng.sample(short, 2)
        link = rng.choice([(".",), ("and",), (",", "and"), (",", "but")])
        a, b = x.a[:-1] + link, x.b[:-1] + link
        in_a = {**(x.marks[0] or {}), **(_moved(y.marks[0], len(a)) or {})}
        in_b = {**(x.marks[1] or {}), **(_moved(y.marks[1], len(b)) or {})}
        yield MarkedExample(a + y.a, b + y.b, nan, 0.0, 0.0, 0.0, repeat=0.17, marks=(in_a, in_b))


def _varied(
    example: MarkedExample, examples: Sequence[MarkedExample], rng: Random
) -> MarkedExample:
    """Now and then, without a last full stop, or beside a sentence that both sides have."""
    luck = rng.random()
    a, b, (marks_a, marks_b) = example.a, example.b, example.marks
    if luck < 0.1 and len(a) > 1 and a[-1] in _STOPS and len(a) - 1 not in (marks_a or ()):
        return replace(example, a=a[:-1])
    shared = rng.choice(examples).a
    fits = max(len(a), len(b)) + len(shared) <= READ_WHOLE and shared[-1] in _STOPS
    if luck > 0.93 and fits and example.same in (0, 1) and marks_b is not None:
        score = example.score if example.same or example.kind == UNKNOWN else nan
        if luck > 0.965 and a[-1] in _STOPS and b[-1] in _STOPS:
            return replace(example, a=a + shared, b=b + shared, score=score)
        marks = _moved(marks_a, len(shared)), _moved(marks_b, len(shared))
        return replace(example, a=shared + a, b=shared + b, score=score, marks=marks)
    return example
