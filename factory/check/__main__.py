"""Fits the heads of `check`, and writes them into the shipped models' folders.

    python -m factory.check --data $DATA

What is costly is kept in --cache, so a second run goes on where the first stopped.
"""

import argparse
import warnings
from math import log
from pathlib import Path
from random import Random

import numpy as np

import skelsim
from factory.check import cases
from factory.check.cases import Case
from factory.check.fitting import INPUTS, bags_of, fit_logistic, fit_words, sentence_logits
from factory.check.measuring import Answer, Sentence, measure, opinions, source_of
from factory.heads import write_head
from skelsim.config import Head
from skelsim.jobs.check.deciding import DOUBT_HEADS, doubted, judge_of
from skelsim.jobs.check.evidence import Alignment
from skelsim.jobs.check.grading import PHRASE_HEADS, needed_terms, phrase_signals
from skelsim.jobs.check.statements import Statement
from skelsim.model import Model
from skelsim.model.loading import locate
from skelsim.text.analysis import Text

# Each set's weight: that of its supported claims, and that of its others.
WEIGHTS = {
    "ragtruth": (5.6, 3.2),
    "dolly": (1.2, 0.8),
    "summedits": (1.5, 1.5),
    "citations": (0.8, 0.8),
    "wice": (0.6, 0.6),
    "expertqa": (0.3, 0.3),
    "factcg": (0.5, 0.5),
    "written": (1.8, 1.7),
    "composed": (2, 0.8),
    "records": (0.2, 0.2),
    "amenities": (0.5, 0.5),
    "close": (0.6, 0.5),
    "parallel": (0.7, 0.7),
    "promises": (0.15, 0.35),
    "inferences": (0.3, 0.5),
    "inventions": (0, 0.4),
    "swapped": (0, 0.2),
    "padded": (0, 0.3),
    "number": (0, 2.5),
    "name": (0, 1.5),
    "not": (0, 4.5),
}
# The model is asked about so many answers of a set, and about none that it was trained on.
MOST_ASKED, TRAINED_ON = 400, ("close", "inferences", "records")
# The share of wrong answers that a short reference lets pass, on the half that is chosen on.
WRONG_PASSED = 0.045


def training_sets(data: Path) -> dict[str, list[Case]]:
    random = Random(0)
    names = "ragtruth dolly summedits citations wice expertqa factcg".split()
    sets = {name: sorted(cases.read_cases(data / "grounding" / f"{name}.tsv.gz")) for name in names}
    sets["swapped"] = [*cases.swapped_names(sets["factcg"] + sets["wice"] + sets["dolly"])][:150]
    sets["factcg"] = sets["factcg"][:900]
    sets["written"] = cases.written("check-claims.txt")
    sets["composed"] = list(cases.composed(sets["written"], random))
    sets["records"] = list(cases.records(data, random, 400))
    sets["amenities"] = list(cases.with_amenities(sets["composed"] * 4, random))
    sets["close"] = list(cases.close_pairs(data, random, 1000))
    sets["parallel"] = list(cases.parallel_facts(random, 500))
    sets["promises"] = list(cases.promises(random, 200))
    sets["inferences"] = list(cases.inferences(data, random, 600))
    sets["inventions"] = list(cases.inventions(random, 200))
    sets["padded"] = list(cases.padded(sets["ragtruth"], random))[::2]
    shorter = sets["dolly"] + sets["summedits"] + sets["citations"]
    true = sets["ragtruth"] + sets["composed"] + shorter[::3]
    return sets | {name: [*cases.edited(true, edit, random)] for name, edit in cases.EDITS.items()}


def fit_doubt(sets: dict[str, list[Answer]], first: Head, model: Model, cache: Path) -> Head:
    """Weighs the model's opinion of the sentences that `first` leaves in doubt."""
    chosen = {
        name: Random(0).sample(answers, min(len(answers), MOST_ASKED))
        for name, answers in sets.items()
        if name not in TRAINED_ON
    }
    lengths: dict[int, int] = {}
    for _, found in (answer for answers in chosen.values() for answer in answers if answer[1]):
        unearned = [own.inputs[:, INPUTS.index("negation unearned")].max() for own in found]
        in_doubt = doubted(sentence_logits(found, first), unearned, model)
        lengths |= {id(found[at]): len(found) for at in in_doubt}
    bags = bags_of([(answers, *WEIGHTS[name]) for name, answers in chosen.items()])
    logits = sentence_logits(bags.sentences, first)
    asked = np.array([id(sentence) in lengths for sentence in bags.sentences])
    heard = np.zeros((len(asked), 2))
    heard[asked] = opinions([own for own in bags.sentences if id(own) in lengths], model, cache)
    features = {"first": logits, "entails": heard[:, 0], "contradicts": heard[:, 1]}
    features["sentences"] = np.array([log(lengths.get(id(own), 1)) for own in bags.sentences])
    return fit_logistic(features, bags, np.where(asked, np.nan, logits))


def fit_phrases(data: Path, model: Model) -> Head:
    written = cases.written("check-answers.txt")
    turned = [Case(case.claim, case.source, case.supported) for case in written]
    sets, signals = (turned, list(cases.short_answers(data, Random(0), 300))), []
    for case in sets[0] + sets[1]:
        phrase = Statement(case.claim)
        aligned = Alignment(phrase, source_of(case.source, model).window(phrase))
        signals.append(phrase_signals(aligned, needed_terms(aligned, Text(""))))
    one = [Sentence(np.empty(0), np.empty(0), (("", ""), ("", "")), False)]
    bags = bags_of([([(case, one) for case in own], 1, 1) for own in sets])
    return fit_logistic(
        {name: np.array([own[name] for own in signals]) for name in signals[0]}, bags
    )


def with_threshold(head: Head, data: Path, name: str) -> Head:
    """The model's head, shifted so that it passes WRONG_PASSED of the wrong answers."""
    wrong = [case for case in cases.graded_answers(data) if not (case.held_out or case.supported)]
    results = skelsim.check([case.source for case in wrong], [case.claim for case in wrong], name)
    least = float(np.quantile([result.support for result in results], 1 - WRONG_PASSED))
    return head.model_copy(update={"bias": round(head.bias - log(least / (1 - least)), 3)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, default=Path("build/check"))
    parser.add_argument("--models", nargs="+", default=["base", "large"])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", skelsim.SkelsimWarning)
    data, cache, base = arguments.data, arguments.cache, skelsim.load("base", threads=1)
    cache.mkdir(parents=True, exist_ok=True)

    # A model that lacks a head takes base's, so that has them all.
    def write(name: str, head: Head, model: Model = base) -> None:
        for folder in {locate("base"), locate(model.name)}:
            write_head(folder, name, head)
        print(name, head.weights, head.bias, flush=True)

    sets = {name: measure(own, INPUTS, base, cache) for name, own in training_sets(data).items()}
    first = fit_words(bags_of([(answers, *WEIGHTS[name]) for name, answers in sets.items()]))
    write("check", first)
    for model in (skelsim.load(name, threads=1) for name in arguments.models):
        has_judge = bool(judge_of(model))
        write(DOUBT_HEADS[has_judge], fit_doubt(sets, first, model, cache), model)
        write(PHRASE_HEADS[has_judge], phrases := fit_phrases(data, model), model)
        write(PHRASE_HEADS[has_judge], with_threshold(phrases, data, model.name), model)


if __name__ == "__main__":
    main()
