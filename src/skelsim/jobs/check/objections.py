"""Differences that rule out support, however much else of a claim the evidence has."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from skelsim.jobs.check.claims import Claim
from skelsim.jobs.check.coverage import Coverage
from skelsim.jobs.check.matching.bounds import meets
from skelsim.jobs.check.matching.denial import (
    denial_after,
    denial_before,
    dismissed_opinion,
    unmatched_denial,
)
from skelsim.jobs.check.matching.likeness import gives
from skelsim.jobs.check.matching.source import Passage
from skelsim.jobs.check.matching.wording import Wording
from skelsim.model.outcome import Mark
from skelsim.runtime.clues import Written, case_clashes
from skelsim.text.case import written_forms
from skelsim.text.signs import clashing_signs
from skelsim.text.values import Value

_ROMAN = re.compile("[IVX]+")
# These stand before a surname without being another first name.
_TITLES = frozenset("mr mrs ms dr sir lord president professor general saint".split())
_AMOUNTS = {"number": "amount", "quantity": "amount"}


class Objection(NamedTuple):
    """Words that differ, the evidence's first.

    clashes: the evidence says otherwise there, where it might only have said nothing.
    """

    mark: Mark
    clashes: bool


def objections(claim: Claim, passage: Passage, covered: Coverage) -> list[Objection]:
    """A denial on one side only, an exact value that the evidence lacks, or a rival symbol."""
    evidence = passage.wording
    found = [*_denials(claim, evidence, covered), *_lacking_values(claim, passage, covered)]
    found.extend(_other_numerals(claim, evidence, covered))
    found.extend(_rival_signs(claim, evidence))
    found.extend(_other_case(claim, evidence))
    return found


def mention(claim: Claim, covered: Coverage) -> list[int]:
    """Where the evidence gives a phrase's own words, in order."""
    own = set(claim.wording.content(covered.links)) - claim.optional - set(covered.missing)
    return sorted({covered.links[position] for position in own})


def lacking(claim: Claim, covered: Coverage) -> list[int]:
    """The content words that the claim needs and the evidence does not have."""
    return [i for i in claim.wording.content(covered.missing) if i not in claim.optional]


def replacements(claim: Claim, evidence: Wording, covered: Coverage) -> list[int]:
    """The evidence's words that stand where a lacking one would: "North" for "South Korea"."""
    found = {i: j for i, j in covered.links.items() if i not in covered.missing}
    absent = lacking(claim, covered)
    beside = []
    for i, side in product(absent, (-1, 1)):
        is_joined = claim.wording.keys[i + side : i + side + 1] == ("_",)
        step = 2 * side if is_joined else side
        if i + step in found:
            beside.append(found[i + step] - step)
    others = {j for j in beside if 0 <= j < len(evidence.keys) and j not in found.values()}
    return [j for j in evidence.content(sorted(others)) if evidence.keys[j] not in _TITLES]


def _denials(claim: Claim, evidence: Wording, covered: Coverage) -> Iterator[Objection]:
    found = {i: j for i, j in covered.links.items() if i not in covered.missing}
    if claim.is_phrase:
        words = mention(claim, covered)
        at = denial_before(evidence, words, most_between=1) if words else None
        if at is None and words:
            at = denial_after(evidence, words, claim.question)
        at = None if at in found.values() else at
        opinion = dismissed_opinion(evidence, words[0]) if words else None
        if opinion is not None:
            yield Objection(Mark("content", [opinion], []), False)
    else:
        at = unmatched_denial(evidence, claim.wording, {j: i for i, j in found.items()})
    if at is not None:
        yield Objection(Mark("negation", [at], []), True)
    at = unmatched_denial(claim.wording, evidence, found)
    if at is not None:
        yield Objection(Mark("negation", [], [at]), True)


def _lacking_values(claim: Claim, passage: Passage, covered: Coverage) -> Iterator[Objection]:
    claimed, evidence = claim.wording.values, passage.wording
    spare = [other for other in evidence.values if not any(gives(other, own) for own in claimed)]
    absent = set(lacking(claim, covered))
    for value in claimed:
        words = range(value.start, value.end)
        if any(meets(evidence, other, claim.wording, value) for other in spare):
            continue
        if absent.isdisjoint(words):
            has_place = not claim.is_phrase or len(claimed) > 1
            rival = _in_its_place(value, claim, passage, covered) if has_place else None
        else:
            expected = _expected_place(value.start, covered)
            rivals = (other for other in spare if _kind(other) == _kind(value))
            rival = min(rivals, key=lambda other: abs(other.start - expected), default=None)
            # "One of the shops" need not be a count.
            if rival is None and (claim.is_phrase or claim.wording.keys[value.start] != "one"):
                yield Objection(Mark("number", [], words), False)
        if rival:
            yield Objection(Mark("number", range(rival.start, rival.end), words), True)


def _rival_signs(claim: Claim, evidence: Wording) -> Iterator[Objection]:
    """x < 5 for x > 5; but not signs that only spell one value in two ways, as in 10⁻³."""
    if signs := clashing_signs(evidence.keys, claim.wording.keys):
        stated, claimed = evidence.value_at(signs[0][0]), claim.wording.value_at(signs[1][0])
        if not (stated and claimed and gives(stated, claimed)):
            yield Objection(Mark("content", *signs), True)


def _other_case(claim: Claim, evidence: Wording) -> Iterator[Objection]:
    """40 mW for 40 MW, or -r for -R, unless the evidence has the claim's form too."""
    stated, claimed = (
        Written(written_forms(t.text, t.keys), t.keys) for t in (evidence, claim.wording)
    )
    for j, i in sorted(case_clashes(stated, claimed)):
        if claimed.forms[i] not in stated.forms:
            yield Objection(Mark("content", [j], [i]), True)


def _other_numerals(claim: Claim, evidence: Wording, covered: Coverage) -> Iterator[Objection]:
    """Henry VII for Henry VIII: the value reader leaves these alone, since most are words."""
    for i in covered.missing:
        j = covered.links.get(i - 1, len(evidence.keys)) + 1
        written = claim.wording.written[i : i + 1] + evidence.written[j : j + 1]
        if len(written) == 2 and all(map(_ROMAN.fullmatch, written)):
            yield Objection(Mark("number", [j], [i]), True)


def _in_its_place(value: Value, claim: Claim, passage: Passage, covered: Coverage) -> Value | None:
    """The value that the evidence has beside the same words, if it has the claim's elsewhere."""
    wording, evidence = claim.wording, passage.wording
    before = wording.content(range(value.start))[-1:]
    after = wording.content(range(value.end, len(wording.keys)))[:1]
    edges = [(i, value.start) for i in before] + [(i, value.end - 1) for i in after]
    rivals, confirmed = [], set()
    for anchor, edge in edges:
        if anchor not in covered.links:
            continue
        place = covered.links[anchor] + edge - anchor
        other = evidence.value_at(place)
        if place == covered.links.get(edge) or (other and gives(other, value)):
            confirmed.add(passage.sentence_at(place))
        elif other and _kind(other) == _kind(value):
            rivals.append(other)
    return next((v for v in rivals if passage.sentence_at(v.start) not in confirmed), None)


def _kind(value: Value) -> str:
    return _AMOUNTS.get(value.kind, value.kind)


def _expected_place(position: int, covered: Coverage) -> int:
    """Where the evidence would have the claim's word, going by its nearest aligned neighbour."""
    nearest = min(covered.links, key=lambda linked: abs(linked - position), default=position)
    return covered.links.get(nearest, nearest) + position - nearest
