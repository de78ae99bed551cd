"""What a close pair teaches."""

from difflib import SequenceMatcher
from math import isnan, nan

from factory.close.labelled import ClosePair
from factory.shipped.examples import MarkedExample, Marks
from factory.shipped.natural_targets import forms
from skelsim.results import KINDS
from skelsim.runtime.arrays import Keys
from skelsim.text.case import folded

_CONTENT = KINDS.index("content")
# Shorter words are mostly those of negation, quantity and direction, which are kinds of their own.
_SHORTEST_CONTENT = 5


def close_example(pair: ClosePair, repeat: float, score: float | None = None) -> MarkedExample:
    """score: 0-5, if a teacher gave one."""
    a, b = forms(pair.a), forms(pair.b)
    entails, entailed_by, contradicts = pair.entails, pair.entailed_by, pair.contradicts
    same = entails if isnan(entailed_by) else min(entails, entailed_by)
    marks: tuple[Marks, Marks] = None, None
    if same > 0.8:
        marks = {}, {}
    elif same < 0.2 and not contradicts > 0.3:
        marks = _replaced_content(a, b)
    grade = nan if score is None else score / 5
    chances = same, entails, entailed_by, contradicts
    return MarkedExample(a, b, grade, *chances, repeat, marks=marks)


def _replaced_content(a: Keys, b: Keys) -> tuple[Marks, Marks]:
    """The two words, where one plain word took another's place and nothing else changed."""
    steps = SequenceMatcher(None, folded(a), folded(b), autojunk=False).get_opcodes()
    match [step[1:] for step in steps if step[0] != "equal"]:
        case [(i, end_a, j, end_b)] if end_a - i == end_b - j == 1:
            if all(
                w.isalpha() and w.islower() and len(w) >= _SHORTEST_CONTENT for w in (a[i], b[j])
            ):
                return {i: _CONTENT}, {j: _CONTENT}
    return None, None
