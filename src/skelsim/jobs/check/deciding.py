"""One learned decision: from what was measured of each word to each sentence's support.

The head "check" gives each word its odds of being an error, and a sentence's odds are their sum.
The few weakest sentences that this leaves in doubt go to the model, and "check_doubt" weighs its
opinion against the first.
"""

from collections.abc import Iterator, Sequence
from math import ceil, log
from typing import NamedTuple

import numpy as np

from skelsim.config import Head
from skelsim.jobs.check.evidence import Alignment
from skelsim.jobs.check.explaining import Finding, differences
from skelsim.jobs.check.signals import Signals, measured
from skelsim.jobs.check.source import Source
from skelsim.jobs.check.statements import Statement
from skelsim.jobs.run import Run
from skelsim.model import Model
from skelsim.model.loading import head_of
from skelsim.runtime.deberta import Deberta
from skelsim.text.analysis import Text

_STAGE = "checking sentences"
# By whether the model has a judge.
DOUBT_HEADS = {False: "check_doubt", True: "check_judged"}
# Added to the log odds of a word for which the source has another value, or a denial.
OVERRULED = 12.0
# The model is asked about this share of an answer's sentences at most, and only within this logit.
_ASKED_OF_JUDGE, _ASKED_OF_COMPARER = (0.25, 3.0), (0.1, 1.0)
# The most characters of evidence that it reads, past the best statement.
_LONGEST_PREMISE = 500
_SURELY_CONTRADICTS = 3.0
# A word is named if its log odds of being an error are this near to the worst word's.
_NEAR_THE_WORST = 1.5
# Only so many alignments are kept, of so many cells each. Another that fails is aligned anew.
_KEPT_ALIGNMENTS, _KEPT_CELLS = 20, 50_000


class Trial(NamedTuple):
    """A sentence, its evidence with the best first, and its signals."""

    statement: Statement
    evidence: list[Statement]
    signals: Signals
    aligned: Alignment | None

    def inputs(self, names: Sequence[str]) -> np.ndarray:
        """(words, names)."""
        inputs = np.empty((len(self.signals["overruled"]), len(names)))
        for column, name in enumerate(names):
            inputs[:, column] = self.signals[name]
        return inputs

    def pair(self, whole: bool) -> tuple[str, str]:
        """What the model is asked: the evidence, or only its best statement, and the sentence."""
        texts = [self.evidence[0].text.text]
        for statement in self.evidence[1:] if whole else ():
            if sum(map(len, texts)) + len(statement.text.text) <= _LONGEST_PREMISE:
                texts.append(statement.text.text)
        premise = " ".join(text if text[-1] in ".!?" else text + "." for text in texts)
        own = self.statement
        return premise, own.own if len(own.text.keys) > 2 * own.opening else own.text.text


def tried(source: Source, claims: list[Statement], question: Text, run: Run) -> list[Trial]:
    """Each sentence against the source. Its signals include some of the whole answer."""
    trials = []
    for done, claim in enumerate(claims):
        run.report(_STAGE, done, len(claims))
        aligned = Alignment(claim, source.window(claim))
        kept = aligned if done < _KEPT_ALIGNMENTS and aligned.firm.size < _KEPT_CELLS else None
        trials.append(Trial(claim, aligned.statements, measured(aligned, question), kept))
    count = max(len(trials), 1)
    far = sum(trial.signals["share far"] for trial in trials) / count
    whole = {"sentences": log(count), "answer's share far": far}
    return [trial._replace(signals=trial.signals | whole) for trial in trials]


def decided(trials: list[Trial], source: Source, threshold: float, run: Run) -> Iterator[Finding]:
    """Each sentence's support, with the words that differ if it is under the threshold."""
    model, head = source.model, head_of(source.model, "check")
    risks = [word_risks(own.inputs(head.inputs), own.signals["overruled"], head) for own in trials]
    logits = np.array([-np.logaddexp.reduce(own) for own in risks])
    has_judge = bool(judge_of(model))
    asked = doubted(logits, [trial.signals["negation unearned"].max() for trial in trials], model)
    for at, (claim, evidence, signals, aligned) in enumerate(trials):
        run.report(_STAGE, len(trials), len(trials))
        support, contradicts = 0.5 + 0.5 * np.tanh(logits[at] / 2), 0.0
        if at in asked:
            entails, contradicts = opinion(trials[at].pair(whole=has_judge), model)
            heard = {"first": logits[at], "entails": entails, "contradicts": contradicts}
            support = head_of(model, DOUBT_HEADS[has_judge]).chance(signals | heard)
        found = Finding(claim, float(support.round(6)), evidence, [])
        if found.support < threshold:
            worst = np.flatnonzero(risks[at] >= risks[at].max() - _NEAR_THE_WORST).tolist()
            aligned = aligned or Alignment(claim, source.window(claim))
            is_denied = contradicts >= _SURELY_CONTRADICTS
            found.differences.extend(differences(aligned, signals, worst, is_denied))
        yield found


def word_risks(inputs: np.ndarray, overruled: np.ndarray, head: Head) -> np.ndarray:
    """One hidden layer, and a path around it. inputs: (words, head.inputs). Returns (words,)."""
    hidden = np.tanh(inputs @ head.arrays["hidden"] + head.arrays["hidden bias"])
    risks = hidden @ head.arrays["output"] + inputs @ head.arrays["direct"] + head.bias
    return np.asarray(risks + OVERRULED * overruled)


def doubted(logits: np.ndarray, unearned: Sequence[float], model: Model) -> set[int]:
    """The weakest sentences; sooner those with an unearned negation, which a model judges well."""
    share, doubt = _ASKED_OF_JUDGE if judge_of(model) else _ASKED_OF_COMPARER
    order = np.argsort(logits - doubt * np.array(unearned), kind="stable").tolist()
    return {at for at in order[: ceil(share * len(order))] if abs(logits[at]) < doubt}


def judge_of(model: Model) -> Deberta | None:
    second_opinion = getattr(model._runtime.reader, "second_opinion", None)
    return second_opinion.judge if second_opinion else None


def opinion(pair: tuple[str, str], model: Model) -> tuple[float, float]:
    """The log odds of entailment and of contradiction: the judge's, or else the comparer's."""
    judge = judge_of(model)
    if judge and judge.fits(*pair):
        entails, neutral, contradicts = judge.logits(pair)[0].tolist()
        return entails - float(np.logaddexp(neutral, contradicts)), contradicts - neutral
    outputs = model._runtime.first_opinion([Text(text, model._folder.lexicon) for text in pair])
    return float(outputs["entails"][0, 0]), float(outputs["contradicts"][0])
