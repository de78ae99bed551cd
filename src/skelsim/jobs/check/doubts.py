"""How far the model must vouch for a claim: the less its words settle, the further."""

from skelsim.jobs.check import weights
from skelsim.jobs.check.claims import Claim
from skelsim.jobs.check.coverage import Coverage
from skelsim.jobs.check.matching.source import Passage
from skelsim.jobs.check.matching.wording import Wording
from skelsim.jobs.check.objections import lacking, replacements
from skelsim.model.outcome import Mark

_CONDITIONS = frozenset("if unless whether when provided until".split())
_FIRM_CONDITIONS = frozenset("if unless whether".split())
_HEDGES = frozenset("may might could allegedly reportedly supposedly possibly perhaps".split())
# Each is followed by "to".
_INTENTIONS = frozenset(
    "plan plans planned planning want wants wanted hope hopes hoped try tries tried trying "
    "intend intends intended threaten threatens threatened".split()
)
_BE = frozenset("is are was were be been being".split())
_PAST = frozenset("was were has have had did".split())
_AUXILIARIES = _BE | _PAST | {"will"}
_LIST_WORDS = frozenset([",", "and", "&"])
_AFTER_THE_HEAD = frozenset(", of in at for from on".split())


def least_entailment(claim: Claim, passage: Passage, covered: Coverage) -> float:
    """The value of `entails` under which the claim is not supported."""
    evidence = passage.wording
    if claim.is_phrase:
        if exchanged(claim, evidence, covered) and _LIST_WORDS.isdisjoint(claim.wording.keys):
            return weights.ENTAILS_DOUBTED
        if _names_it(claim, evidence, covered):
            return 0
        replaced = replacements(claim, evidence, covered)
        return weights.ENTAILS_DOUBTED if replaced else weights.ENTAILS_REWORDED
    if hedge(claim, evidence, covered) is not None or exchanged(claim, evidence, covered):
        return weights.ENTAILS_DOUBTED
    partners = [covered.links[i] for i in claim.wording.content(sorted(covered.links))]
    subjects = set(map(passage.subject_at, partners))
    reworded = lacking(claim, covered) or partners != sorted(partners) or len(subjects) > 1
    if reworded or other_tense(claim, evidence, covered):
        return weights.ENTAILS_REWORDED
    return weights.ENTAILS_QUOTED


def hedge(claim: Claim, evidence: Wording, covered: Coverage) -> int | None:
    """The evidence's "if", "may" or "plans to", where the claim says outright what follows it."""
    own, linked = set(claim.wording.keys), set(covered.links.values())
    for at, key in enumerate(evidence.keys):
        if key in _FIRM_CONDITIONS and own.isdisjoint(_CONDITIONS):
            # A condition opens its sentence or follows the claim; "asked if" does neither.
            opens = not at or evidence.keys[at - 1] in ".!?"
            if (opens or max(linked, default=at) < at) and _in_one_sentence(evidence, at, linked):
                return at
        intends = key in _INTENTIONS and evidence.keys[at + 1 : at + 2] == ("to",)
        if (intends or key in _HEDGES) and not evidence.value_at(at):
            governed = evidence.content(range(at + 1, len(evidence.keys)))[:1]
            hedged = own & (_HEDGES | _INTENTIONS | {"can"})
            if linked.intersection(governed) and at not in linked and not hedged:
                return at
    return None


def exchanged(claim: Claim, evidence: Wording, covered: Coverage) -> tuple[int, ...]:
    """Two words that changed sides around a third, or kept them while its voice changed."""
    found = claim.wording.content(sorted(covered.links))
    for before, pivot, after in zip(found, found[1:], found[2:], strict=False):
        first, middle, last = (covered.links[i] for i in (before, pivot, after))
        # "Italy's capital" and "the capital of Italy" turn words around, and change nothing.
        if ("'s",) in (claim.wording.keys[pivot + 1 :][:1], evidence.keys[middle + 1 :][:1]):
            continue
        same_voice = _is_passive(claim.wording, pivot) == _is_passive(evidence, middle)
        if first > middle > last if same_voice else first < middle < last:
            return before, after
    return ()


def other_tense(claim: Claim, evidence: Wording, covered: Coverage) -> Mark | None:
    """The auxiliaries of a word that only one text puts in the past: "will be", "has been"."""
    for i in claim.wording.content(sorted(covered.links)):
        stated, claimed = _auxiliaries(evidence, covered.links[i]), _auxiliaries(claim.wording, i)
        if not (stated and claimed):
            continue
        if (evidence.keys[stated[0]] in _PAST) != (claim.wording.keys[claimed[0]] in _PAST):
            return Mark("content", stated, claimed)
    return None


def _auxiliaries(text: Wording, word: int) -> range:
    first = word
    while first and text.keys[first - 1] in _AUXILIARIES:
        first -= 1
    return range(first, word)


def _is_passive(text: Wording, verb: int) -> bool:
    before = text.keys[max(verb - 2, 0) : verb]
    return text.keys[verb + 1 : verb + 2] == ("by",) and not _BE.isdisjoint(before)


def _in_one_sentence(text: Wording, position: int, others: set[int]) -> bool:
    nearest = min(others, key=lambda other: abs(other - position), default=position)
    return "." not in text.keys[min(position, nearest) : max(position, nearest)]


def _names_it(claim: Claim, evidence: Wording, covered: Coverage) -> bool:
    """Whether the evidence has the phrase, or enough to stand for it, as a surname does."""
    phrase, absent = claim.wording, lacking(claim, covered)
    needed = [i for i in phrase.content(phrase.words) if i not in claim.optional]
    if not absent:
        return covered.found > 0 and (bool(needed) or not covered.missing)
    if covered.found < weights.LEAST_FOUND or replacements(claim, evidence, covered):
        return False
    # Each item of a list has a head. One comma only says where: "Seattle, Washington".
    is_list = "and" in phrase.keys or "&" in phrase.keys or phrase.keys.count(",") > 1
    ends = _LIST_WORDS if is_list else _AFTER_THE_HEAD
    cuts = [i for i, key in enumerate(phrase.keys) if key in ends and i > needed[0]]
    cuts.append(len(phrase.keys))
    # "291" answers for "291 episodes".
    if phrase.value_at(needed[0]) and needed[0] not in absent and not is_list:
        return True
    heads = [max(i for i in needed if i < cut) for cut in (cuts if is_list else cuts[:1])]
    return all(_has_name(head, phrase, evidence, covered) for head in heads)


def _has_name(position: int, phrase: Wording, evidence: Wording, covered: Coverage) -> bool:
    """Any ocean is not the Ocean of "Atlantic Ocean", in a text that uses capitals."""
    if position in covered.missing:
        return False
    is_common = evidence.written[covered.links[position]].islower() and not evidence.text.islower()
    return not (is_common and phrase.written[position].istitle())
