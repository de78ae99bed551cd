"""The paper's claims, each as differences that should be above zero."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from skelsim.metrics import spearman
from skelsim.reproduce.intervals import Difference, bootstrap
from skelsim.reproduce.plan import ESTIMATORS, PLAIN_REINFORCE, RULE, TUNED, TUNED_BILSTM
from skelsim.reproduce.tables import PUBLISHED, Outcome

# all-MiniLM-L6-v2's Spearman on STS-B test, from benchmarks/accuracy.py.
_PRETRAINED = 0.820
_SKELETON_MODELS = ("CC-LSTM", "AS-LSTM")
# None stands for a difference whose runs are not done.
Differences = Sequence[Difference | None]


def verdict(differences: Differences) -> str:
    """Held if every interval is above zero, and not held if any is below it."""
    known = [difference for difference in differences if difference]
    if any(difference.high < 0 for difference in known):
        return "not held"
    if len(known) < len(differences):
        return "untested"
    return "held" if all(difference.low > 0 for difference in known) else "within noise"


def claims(outcome: Outcome) -> Iterator[tuple[str, Differences]]:
    """The claims that rest on this experiment."""

    def above(first: str, second: str, subset: str | None = None) -> Difference | None:
        if not outcome.has(first, second):
            return None
        kept = outcome.subsets[subset] if subset else slice(None)
        sides = (outcome.predictions(setup)[:, kept] for setup in (first, second))
        return bootstrap(f"{first} - {second}", outcome.labels[kept], *sides)

    def above_published(name: str) -> Difference | None:
        if not outcome.has("AS-LSTM"):
            return None
        ours = outcome.predictions("AS-LSTM")
        return bootstrap(f"AS-LSTM - {name}", outcome.labels, ours, PUBLISHED[name][0])

    def below_pretrained(model: str) -> Difference | None:
        if not outcome.has(model):
            return None
        what, ours = f"all-MiniLM-L6-v2 - {model}, Spearman", outcome.predictions(model)
        return bootstrap(what, outcome.labels, _PRETRAINED, ours, spearman)

    match outcome.experiment:
        case "table1":
            yield (
                "On SICK, AS-LSTM beats the models trained on the same data",
                [
                    *(above("AS-LSTM", other) for other in ("LSTM", "BiLSTM", "MaLSTM", "CC-LSTM")),
                    *map(above_published, PUBLISHED),
                ],
            )
            yield (
                "Parallel networks beat either alone",
                [above("AS-LSTM", f"AS-LSTM ({w})") for w in (300, 900)],
            )
            yield "Learned skeletons suit the task better than given ones", [above("AS-LSTM", RULE)]
            yield "Ours: on SICK, tuned AS-LSTM beats tuned BiLSTM", [above(TUNED, TUNED_BILSTM)]
        case "table2":
            models = ("LSTM", *_SKELETON_MODELS)
            yield (
                "300 suits short pairs",
                [above(f"{m} (300)", f"{m} (900)", "short") for m in models],
            )
            yield (
                "900 suits long pairs",
                [above(f"{m} (900)", f"{m} (300)", "long") for m in models],
            )
            yield (
                "Both skeleton models do well on long pairs",
                [
                    above(f"{m} ({w})", f"LSTM ({w})", "long")
                    for m, w in product(_SKELETON_MODELS, (300, 900))
                ],
            )
        case "table3":
            yield (
                "On STS-B, both are below pretrained transformers",
                [below_pretrained(model) for model in _SKELETON_MODELS],
            )
            yield (
                "On STS-B, both are above a model trained on the train split alone",
                [above(model, "BiLSTM") for model in _SKELETON_MODELS],
            )
        case "table4":
            yield "CC-LSTM suits MSRvid", [above("CC-LSTM", "AS-LSTM")]
        case "table5" | "table6" if outcome.results:
            yield from _tag_claims(outcome)
        case "figure7":
            yield "Reward_L adds to the loss alone", [above("L", "N")]
            yield "Rpos adds to the loss alone", [above("P", "N")]
            yield "All three rewards add to Rpos", [above("A", "P")]
            yield (
                "L and P peak sooner than N, and P sooner than L",
                [_sooner(outcome, *pair) for pair in (("L", "N"), ("P", "N"), ("P", "L"))],
            )
            yield "All three rewards peak sooner than P", [_sooner(outcome, "A", "P")]
            yield "BiLSTM overfits sooner", [_sooner(outcome, "BiLSTM (900)", "A")]
        case "estimators":
            for name in ESTIMATORS:
                if name != PLAIN_REINFORCE:
                    yield f'Ours: "{name}" beats plain REINFORCE', [above(name, PLAIN_REINFORCE)]


def _tag_claims(outcome: Outcome) -> Iterator[tuple[str, list[Difference]]]:
    learned = {row["tag"]: row["learned"] for row in outcome.rows()}

    def gap(what: str, value: float) -> Difference:
        return Difference(what, value, value, value)

    if outcome.experiment == "table5":
        chosen = [tag for tag in learned if tag.startswith(("NN", "VB"))]
        yield "Nouns and verbs are chosen", [gap(f"{t} - ½", learned[t] - 0.5) for t in chosen]
        others = [tag for tag in ("CD", "DT", "IN", "JJ", "RB") if tag in learned]
        yield "CD, DT, IN, JJ and RB are not", [gap(f"½ - {t}", 0.5 - learned[t]) for t in others]
    else:
        nouns = max(learned.get(tag, 0) for tag in ("NN", "NNS"))
        high = [tag for tag in ("JJ", "VBG", "VBD", "CD", "IN") if tag in learned]
        yield (
            "Accuracy is higher for JJ, VBG, VBD, CD and IN than for NN and NNS",
            [gap(f"{tag} - nouns", learned[tag] - nouns) for tag in high],
        )


def _sooner(outcome: Outcome, first: str, second: str) -> Difference | None:
    """With so few seeds, the interval is the whole range of differences. One seed gives none."""
    if any(len(outcome.results.get(setup, ())) < 2 for setup in (first, second)):
        return None
    early, late = ([run["best_epoch"] for run in outcome.results[s]] for s in (first, second))
    gaps = np.subtract.outer(late, early)
    what = f"epochs that {first} is ahead of {second}"
    return Difference(what, float(gaps.mean()), float(gaps.min()), float(gaps.max()))
