"""The words to show for a claim that is not supported."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from skelsim.jobs.check.claims import Claim
from skelsim.jobs.check.coverage import Coverage
from skelsim.jobs.check.doubts import exchanged, hedge, other_tense
from skelsim.jobs.check.matching.wording import Wording
from skelsim.jobs.check.objections import Objection, lacking, replacements
from skelsim.model.outcome import Mark
from skelsim.model.quoting import reasons
from skelsim.results import Comparison, Reason

# The kinds that the model tells better than "content" would.
_NAMED_KINDS = ("antonym", "entity", "quantifier")
_MOST_WORDS = 4


def explain(
    claim: Claim,
    evidence: Wording,
    covered: Coverage,
    comparison: Comparison,
    found: Sequence[Objection],
) -> tuple[Reason, ...]:
    """The objections, then the claim's words that the evidence lacks or has in another role.

    That the evidence says more than the claim is no reason, unless nothing else differs.
    """
    marks = [objection.mark for objection in found]
    absent = set(lacking(claim, covered)).difference(*(mark.b for mark in marks))
    by_model = [Mark(why.kind, why.words_a, why.words_b) for why in comparison.reasons]
    for mark in by_model:
        # One word against itself, as a long passage can give, shows nothing.
        swapped = mark.kind == "roles" and mark.a and len(mark.b) > 1 and not marks
        if swapped or (mark.kind in _NAMED_KINDS and mark.a and not absent.isdisjoint(mark.b)):
            marks.append(mark)
            absent.difference_update(mark.b)
    if absent:
        taken = {position for mark in marks for position in mark.a}
        others = [j for j in replacements(claim, evidence, covered) if j not in taken]
        marks.append(Mark("content", others, sorted(absent)))
    hedging = None if claim.is_phrase else hedge(claim, evidence, covered)
    if hedging is not None:
        marks.append(Mark("content", [hedging], []))
    if not marks and (pair := exchanged(claim, evidence, covered)):
        marks.append(Mark("roles", sorted(covered.links[i] for i in pair), pair))
    if not marks and (tense := other_tense(claim, evidence, covered)):
        marks.append(tense)
    marks = marks or _splices(claim.wording, evidence, covered) or by_model
    whole = Mark("content", [], claim.wording.words)
    return reasons(marks or [whole], evidence.text, claim.wording.text)


def _splices(claim: Wording, evidence: Wording, covered: Coverage) -> list[Mark]:
    """The longest jump of the alignment: how the evidence goes on there, and how the claim does."""
    links = covered.links
    jumps = {
        (before, after): abs(links[after] - links[before] - 1)
        for before, after in pairwise(sorted(links))
    }
    if max(jumps.values(), default=0) <= 1:
        return []
    before, after = max(jumps, key=jumps.__getitem__)
    return [Mark("content", _run(evidence, links[before] + 1), _run(claim, after))]


def _run(text: Wording, start: int) -> list[int]:
    """A few words from `start`, up to the next punctuation."""
    return list(takewhile(text.words.__contains__, range(start, start + _MOST_WORDS)))
