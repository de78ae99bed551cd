"""Two texts whose literals differ are not the same, whatever the network says."""

import re
from collections import Counter

from skelsim.model.outcome import Mark
from skelsim.text.analysis import Text
from skelsim.text.literals import Literal


def differing_literals(a: Text, b: Text) -> list[Mark]:
    """A mark for each place where the literals differ. A side is empty if it only lacks one."""
    hint = re.compile(a.lexicon.entry("literals.hint"), re.VERBOSE).search
    if a.text == b.text or not (a.values or b.values or hint(a.text) or hint(b.text)):
        return []
    only_a, only_b = _unmatched(a, b), _unmatched(b, a)
    marks = []
    for place in sorted(only_a.keys() | only_b.keys()):
        ours, theirs = only_a.get(place, []), only_b.get(place, [])
        if not (ours and theirs):
            ours, theirs = _lacking(ours, a, b), _lacking(theirs, b, a)
        in_a, in_b = (sorted({i for one in own for i in one.words}) for own in (ours, theirs))
        # Of two formulas with the same two operands, only what stands between those differs.
        if (operands := _operands(in_a, a)) and operands == _operands(in_b, b):
            in_a, in_b = in_a[1:-1], in_b[1:-1]
        if ours or theirs:
            marks.append(Mark((ours or theirs)[0].kind, in_a, in_b))
    return marks


def _unmatched(text: Text, other: Text) -> dict[str, list[Literal]]:
    """By place, the literals for which the other text has no twin left."""
    twins = Counter((literal.place, literal.meaning) for literal in other.literals)
    found: dict[str, list[Literal]] = {}
    for literal in text.literals:
        twins[literal.place, literal.meaning] -= 1
        if twins[literal.place, literal.meaning] < 0:
            found.setdefault(literal.place, []).append(literal)
    return found


def _lacking(literals: list[Literal], text: Text, other: Text) -> list[Literal]:
    """The firm ones, but for those that the other text has as plain words."""
    firm = [literal for literal in literals if literal.firm]
    plain = f" {' '.join(other.keys)} " if firm else ""
    return [one for one in firm if f" {' '.join(text.keys[i] for i in one.words)} " not in plain]


def _operands(words: list[int], text: Text) -> tuple[str, str] | None:
    """The first and the last word, if all between them are signs."""
    is_formula = len(words) > 2 and text.signs.keys() >= set(words[1:-1])
    return (text.keys[words[0]], text.keys[words[-1]]) if is_formula else None
