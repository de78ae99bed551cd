"""`check` against people's judgements, beside word overlap and an NLI model on its evidence.

    PYTHONPATH=. python benchmarks/check.py --data $DATA

Each one's figures are added to --output as they arrive. Settings were chosen on one half of each
set, so the figures of the other, held-out half stand beside those of the whole.
"""

import argparse
import json
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np

import skelsim
from factory.check.cases import EDITS, Case, edited, graded_answers, judging_sets
from skelsim.metrics import auc
from skelsim.runtime.deberta import open_deberta
from skelsim.runtime.folder import JUDGE
from skelsim.text.analysis import Text

RESULTS = Path(__file__).parent / "results" / "check.json"
RAG = ("qa", "summary", "data2txt")
Figures = dict[str, float]


def overlap(cases: list[Case]) -> list[float]:
    """The share of the claim's content words, by their stems, that the source has."""
    texts = ((set(Text(case.source).stems), Text(case.claim)) for case in cases)
    return [np.mean([own.stems[at] in stems for at in own.content] or [0]) for stems, own in texts]


def checked(cases: list[Case], model: skelsim.Model) -> list[skelsim.Check]:
    sources, claims, _, questions, _ = zip(*cases, strict=True)
    return skelsim.check(sources, claims, model, questions=questions)


def nli(cases: list[Case], base: skelsim.Model, large: skelsim.Model) -> tuple[list[float], float]:
    """The unadapted judge's least entailment of a sentence by its evidence, and its CPU time."""
    judge = open_deberta(large._folder.config.judge, large._folder.graphs[JUDGE], adapter={})
    results = checked(cases, base)
    started, scores = time.process_time(), []
    for result in results:
        pairs = ((sentence.evidence[:1500], sentence.text[:500]) for sentence in result.sentences)
        odds = [np.exp(judge.logits(pair)[0]) for pair in pairs if judge.fits(*pair)]
        scores.append(min((own[0] / own.sum() for own in odds), default=0))
    return scores, time.process_time() - started


def agreement(name: str, cases: list[Case], scores: list[float]) -> Figures:
    figures = {}
    for part, kept in (
        ("", np.ones(len(cases), bool)),
        (", held out", [c.held_out for c in cases]),
    ):
        own, labels = np.array(scores)[kept], np.array([case.supported for case in cases])[kept]
        right, wrong = (own[labels] >= 0.5).mean(), (own[~labels] >= 0.5).mean()
        least = np.quantile(own[~labels], 0.95, method="higher")
        figures |= {
            f"{name}: AUC{part}": auc(own, labels),
            f"{name}: right ones passed{part}": right,
            f"{name}: wrong ones passed{part}": wrong,
            f"{name}: right ones above 95% of wrong ones{part}": np.mean(own[labels] > least),
            f"{name}: balanced accuracy{part}": (right + 1 - wrong) / 2,
        }
    return figures


def changed(passed: list[Case], model: skelsim.Model) -> Figures:
    """The share of the faithful answers that passed which fail after one edit."""
    failed = {}
    for name, edit in EDITS.items():
        results = checked(list(edited(passed, edit, Random(1))), model)
        failed[name] = [result.verdict != "supported" for result in results]
    failed["any"] = [own for kind in failed.values() for own in kind]
    return {f"failed after an edit: {name}": np.mean(own) for name, own in failed.items()}


def measure(name: str, data: Path, load: Callable[[str], skelsim.Model]) -> Figures:
    sets, figures, passed, spent = judging_sets(data), {}, [], 0.0
    for task, cases in (sets | {"answers": graded_answers(data)}).items():
        started = time.process_time()
        if name == "overlap":
            scores = overlap(cases)
        elif name == "nli":
            if task == "answers":
                continue
            scores, seconds = nli(cases, load("base"), load("large"))
            started = time.process_time() - seconds
        else:
            scores = [result.support for result in checked(cases, load(name))]
        if task in RAG:
            spent += time.process_time() - started
            passed += [case for case, score in zip(cases, scores, strict=True) if score >= 0.5]
        figures |= agreement(task, cases, scores)
    for figure in ("AUC", "AUC, held out", "balanced accuracy", "balanced accuracy, held out"):
        figures[f"mean {figure}"] = np.mean([figures[f"{task}: {figure}"] for task in sets])
    figures["RAG answers a CPU-second"] = sum(len(sets[task]) for task in RAG) / spent
    return figures if name in ("overlap", "nli") else figures | changed(passed, load(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", nargs="*", default=["overlap", "base", "large", "nli"])
    parser.add_argument("--output", type=Path, default=RESULTS)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", skelsim.SkelsimWarning)
    models = {name: skelsim.load(name, threads=1) for name in ("base", "large")}
    results = json.loads(arguments.output.read_text()) if arguments.output.exists() else {}
    for name in arguments.models:
        figures = measure(name, arguments.data, models.__getitem__)
        results[name] = {key: round(float(value), 3) for key, value in figures.items()}
        arguments.output.write_text(json.dumps(results, indent=2) + "\n")
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
