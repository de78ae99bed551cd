"""From a claim's coverage and the model's comparison to a verdict and a support."""

from dataclasses import dataclass

from skelsim.jobs.check import weights
from skelsim.jobs.check.claims import Claim
from skelsim.jobs.check.coverage import Coverage
from skelsim.jobs.check.doubts import least_entailment
from skelsim.jobs.check.explaining import explain
from skelsim.jobs.check.matching.source import Passage
from skelsim.jobs.check.objections import Objection, lacking, objections
from skelsim.jobs.check.results import CONTRADICTED, SUPPORTED, SUPPORTED_FROM, UNSUPPORTED, Ruling
from skelsim.results import Comparison

# The share of its support that a claim keeps if it fails: under SUPPORTED_FROM, and still in order.
_KEPT = {UNSUPPORTED: 0.49, CONTRADICTED: 0.25}
# Evidence that has less than this share of a claim is about something else, and can't deny it.
_ABOUT_IT_FROM = 0.2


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
    doubted = (trial.comparison.entails or 0) < least_entailment(claim, trial.passage, covered)
    if support >= SUPPORTED_FROM and not found and not doubted:
        return Ruling(SUPPORTED, support)
    verdict = CONTRADICTED if _is_contradicted(trial, found) else UNSUPPORTED
    reasons = explain(claim, evidence, covered, trial.comparison, found)
    return Ruling(verdict, _KEPT[verdict] * support, reasons)


def _is_contradicted(trial: Trial, found: list[Objection]) -> bool:
    """A clash contradicts only if the rest agrees: the bar's hours say nothing of the shop's."""
    clashes = [objection.mark for objection in found if objection.clashes]
    clashing = {position for mark in clashes for position in mark.b}
    if clashes and clashing.issuperset(lacking(trial.claim, trial.covered)):
        return True
    is_about_it = trial.covered.found >= _ABOUT_IT_FROM and not trial.claim.is_phrase
    return is_about_it and trial.comparison.relation == "contradicts"
