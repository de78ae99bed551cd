"""From a claim's coverage and the model's comparison to a verdict and a support."""

from dataclasses import dataclass

from skelsim.jobs.check import weights
from skelsim.jobs.check.claims import Claim
from skelsim.jobs.check.coverage import Coverage
from skelsim.jobs.check.explaining import explain
from skelsim.jobs.check.objections import (
    Objection,
    is_reordered,
    lacking,
    lacks_an_item,
    objections,
    replacements,
)
from skelsim.jobs.check.results import CONTRADICTED, SUPPORTED, SUPPORTED_FROM, UNSUPPORTED, Ruling
from skelsim.jobs.check.source import Passage
from skelsim.results import Comparison

# What is ruled out keeps this share of its support: under SUPPORTED_FROM, and still in order.
_RULED_OUT = 0.49


@dataclass(frozen=True)
class Trial:
    """A claim held against one passage, which is text a of the comparison."""

    claim: Claim
    passage: Passage
    covered: Coverage
    comparison: Comparison

    @property
    def signals(self) -> weights.Signals:
        return weights.signals(self.covered, self.comparison)


def judge(trial: Trial) -> Ruling:
    claim, evidence, covered = trial.claim, trial.passage.wording, trial.covered
    support = weights.weighed(
        trial.signals, weights.PHRASE if claim.is_phrase else weights.STATEMENT
    )
    found = objections(claim, trial.passage, covered)
    if found or (trial.comparison.entails or 0) < _least_entailment(trial):
        support *= _RULED_OUT
    if support >= SUPPORTED_FROM:
        return Ruling(SUPPORTED, support)
    verdict = CONTRADICTED if _is_contradicted(trial, found) else UNSUPPORTED
    return Ruling(verdict, support, explain(claim, evidence, covered, trial.comparison, found))


def _least_entailment(trial: Trial) -> float:
    """The less of a claim the words themselves settle, the more the model must vouch for it."""
    claim, covered = trial.claim, trial.covered
    if claim.is_phrase:
        replaced = replacements(claim, trial.passage.wording, covered)
        settled = covered.found >= weights.LEAST_FOUND and not replaced
        return 0 if settled and not lacks_an_item(claim, covered) else weights.ENTAILS_REWORDED
    reworded = lacking(claim, covered) or is_reordered(claim, covered)
    return weights.ENTAILS_REWORDED if reworded else weights.ENTAILS_QUOTED


def _is_contradicted(trial: Trial, found: list[Objection]) -> bool:
    """A clash contradicts only if the rest agrees: the bar's hours say nothing of the shop's."""
    clashes = [objection.mark for objection in found if objection.clashes]
    clashing = {position for mark in clashes for position in mark.b}
    if clashes and clashing.issuperset(lacking(trial.claim, trial.covered)):
        return True
    return trial.comparison.relation == "contradicts" and not trial.claim.is_phrase
