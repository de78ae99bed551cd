"""Each sentence of a claim: its passages, the model's comparisons, and the one that settles it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from skelsim.jobs.check.claims import Claim, read_claim
from skelsim.jobs.check.coverage import Coverage, coverage
from skelsim.jobs.check.judging import Trial, judge
from skelsim.jobs.check.matching.denial import denial_before
from skelsim.jobs.check.matching.likeness import Terms, respelled
from skelsim.jobs.check.matching.source import Passage, Source
from skelsim.jobs.check.matching.wording import Wording, sentences_of
from skelsim.jobs.check.objections import lacking, mention
from skelsim.jobs.check.results import SUPPORTED, UNSUPPORTED, CheckedSentence, Ruling
from skelsim.jobs.check.yes_no import implied, means_yes, outright, unanswered
from skelsim.model import Model


class Lead(NamedTuple):
    passage: Passage
    covered: Coverage


class Inquiry(NamedTuple):
    """A claim's sentence, with the one or two passages that may bear on it, the better first."""

    text: str
    source: Source
    claim: Claim
    leads: list[Lead]


def inquiries(source: Source, claim: str, question: str, model: Model) -> list[Inquiry]:
    """One for each sentence of the claim."""
    asked = Wording(question) if question else None
    found = []
    for start, end in sentences_of(claim):
        read = read_claim(claim[start:end], source, asked, model)
        leads = [
            Lead(passage, coverage(read, passage, Terms(passage.wording.word_keys, model)))
            for passage in source.passages(read.wording, read.terms, read.question)
        ]
        leads.sort(key=lambda lead: not _denies_outright(read, lead))
        found.append(Inquiry(claim[start:end], source, read, leads))
    return found


def settle(asked: Sequence[Inquiry], model: Model) -> list[CheckedSentence]:
    """One comparison a sentence, and a second where that left it open and a passage is left."""
    first = trials([(inquiry.claim, inquiry.leads[0]) for inquiry in asked], model)
    best = [(judge(trial), trial.passage) for trial in first]
    again = [
        i for i, inquiry in enumerate(asked) if inquiry.leads[1:] and _is_open(inquiry, best[i][0])
    ]
    second = trials([(asked[i].claim, asked[i].leads[1]) for i in again], model)
    for i, trial in zip(again, second, strict=True):
        ruling = judge(trial)
        if ruling.verdict == SUPPORTED:
            best[i] = ruling, trial.passage
    return [_result(inquiry, *found) for inquiry, found in zip(asked, best, strict=True)]


def trials(leads: Sequence[tuple[Claim, Lead]], model: Model) -> list[Trial]:
    """The model's comparison of each passage with its claim."""
    passages = [respelled(lead.passage.wording, claim.wording) for claim, lead in leads]
    comparisons = model.compare_many(passages, [claim.wording.text for claim, _ in leads])
    found = []
    for (claim, lead), passage, comparison in zip(leads, passages, comparisons, strict=True):
        if passage != lead.passage.wording.text:
            # Its positions are no longer those of the evidence.
            comparison = replace(comparison, reasons=())
        found.append(Trial(claim, lead.passage, lead.covered, comparison))
    return found


def _denies_outright(claim: Claim, lead: Lead) -> bool:
    """ "It is not Sydney" has the last word on the reference "Sydney", wherever else that comes."""
    words = mention(claim, lead.covered)
    if not claim.is_phrase or not words or lacking(claim, lead.covered):
        return False
    return denial_before(lead.passage.wording, words, most_between=0) is not None


def _is_open(inquiry: Inquiry, ruling: Ruling) -> bool:
    if inquiry.claim.is_phrase:
        return ruling.verdict == UNSUPPORTED
    return ruling.verdict != SUPPORTED


def _result(inquiry: Inquiry, ruling: Ruling, passage: Passage) -> CheckedSentence:
    source, reference = inquiry.source, Wording(inquiry.text)
    yes = means_yes(reference)
    if yes is not None:
        word = reference.written[reference.words[0]]
        if said := outright(source.sentences[0], word, yes):
            ruling, passage = said, source.passage(0, 1)
        else:
            ruling = unanswered(word) if inquiry.claim.is_phrase else implied(ruling, word, yes)
    start, end = passage.span
    evidence = source.text[start:end]
    return CheckedSentence(
        inquiry.text, ruling.verdict, ruling.support, evidence, ruling.reasons, start
    )
