"""The few numbers of each shipped model that are chosen on held-out pairs, and not trained."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from factory.natural.store import key
from factory.shipped.human import human_examples
from factory.shipped.sources import Sources
from skelsim.config import ModelConfig
from skelsim.nn.arbiter import Arbiter, structural_chances
from skelsim.nn.network import Network, calibrated
from skelsim.nn.relations import entailment_logits, leaning_on_score
from skelsim.nn.tensors import Judgement
from skelsim.runtime.arrays import Keys, length_batches
from skelsim.runtime.forms import FormReader, Opinions
from skelsim.runtime.opinions import judged_texts
from skelsim.runtime.readers import Reader
from skelsim.saving import save_bytes
from skelsim.training.inputs.examples import Example, pair_batch, pair_targets
from skelsim.training.losses import verdict_loss
from skelsim.training.tuning import minimise, recalibrated
from skelsim.training.validation import joined, judge, pair_figures

log = logging.getLogger(__name__)

_HUMAN_PAIRS = {"entailment": 900, "negation": 500, "questions": 700, "news": 600}
# Their labels allow a missing detail. They say how pairs rank, and not where `same` begins.
_LENIENT = ("questions", "news")
_STRICT = ("entailment", "negation", "validation", "edits", "close", "written")
# Where `same` begins is chosen on these, with a wrong `same` costing this many missed ones:
# more for `large`, which people choose to be safe.
_COSTED = ("negation", "validation", "close", "written")
_WRONG_BASE, _WRONG_LARGE = 2.0, 2.5
_GAINS = range(1, 13)
# A higher gain costs a little on negation, so it must win by this much.
_CLEAR_GAIN = 0.002
# The best on STS-B dev, SICK trial, SemRel dev and a sample of the other STS sets together.
_RISE_SHARE = 0.45
_L2 = 1e-4
_SCORE_WEIGHT = 10
_CPU = torch.device("cpu")
Sets = dict[str, Sequence[Example]]


def choosing_sets(sources: Sources) -> Sets:
    """People's labels, our validation set, pairs that training left out, and STS-B dev."""
    sets: Sets = {
        name: human_examples(sources.data, name, most) for name, most in _HUMAN_PAIRS.items()
    }
    ours = {"validation": sources.verdicts, "edits": sources.unseen_edits()}
    ours |= {name: sources.close_dev(name) for name in ("close", "written")}
    return sets | ours | {"graded": sources.rated_dev()}


def settled_config(
    config: ModelConfig, network: Network, reader: Reader, sets: Sets
) -> ModelConfig:
    """The config, with entailment's gain, the calibration and `related_from` chosen."""
    judged = {name: judge(network, reader, sets[name]) for name in (*_LENIENT, *_STRICT)}

    def leaning(name: str, gain: float, pivot: float = config.score.entailment_pivot) -> Judgement:
        score = config.score.model_copy(update={"entailment_gain": gain, "entailment_pivot": pivot})
        return leaning_on_score(judged[name], score)

    def mean_auc(gain: float) -> float:
        names = (*_LENIENT, "negation")
        return float(np.mean([pair_figures(leaning(n, gain), sets[n])["auc"] for n in names]))

    aucs = {float(gain): mean_auc(gain) for gain in _GAINS}
    gain = min(gain for gain, found in aucs.items() if found > max(aucs.values()) - _CLEAR_GAIN)
    examples = [example for name in _STRICT for example in sets[name]]
    strict = joined([leaning(name, gain) for name in _STRICT], [range(len(examples))])
    calibration = recalibrated(strict, examples)

    def final(name: str, caution: float) -> Judgement:
        pivot = config.score.entailment_pivot + caution / gain
        return calibrated(leaning(name, gain, pivot), calibration)

    caution = _caution(final, sets, _WRONG_BASE)
    for name in judged:
        log.info("%s: %s", name, pair_figures(final(name, caution), sets[name]))
    pivot = round(config.score.entailment_pivot + caution / gain, 4)
    chosen = {"entailment_gain": gain, "entailment_pivot": pivot, "rise_share": _RISE_SHARE}
    score = config.score.model_copy(update=chosen)
    related_from = _related_from(judge(network, reader, sets["graded"]), sets["graded"])
    decisions = config.decisions.model_copy(update={"related_from": related_from})
    return config.model_copy(
        update={"score": score, "calibration": calibration, "decisions": decisions}
    )


def _caution(judged: Callable[[str, float], Judgement], sets: Sets, wrong: float) -> float:
    """What to take off the weaker entailment's logit, so that errors of `same` cost least."""

    def cost(caution: float) -> float:
        total = 0.0
        for name in _COSTED:
            # A soft verdict, so that a few pairs near the line don't decide.
            said = (3 * entailment_logits(judged(name, caution)).amin(1)).sigmoid().numpy()
            is_same = np.array([example.same > 0.5 for example in sets[name]])
            total += wrong * said[~is_same].mean() + 1 - said[is_same].mean()
        return total

    caution = min((step / 20 for step in range(-40, 61)), key=cost)
    log.info("caution: %.2f", caution)
    return caution


def _related_from(judged: Judgement, graded: Sequence[Example]) -> float:
    """The score that best parts STS's 0, "on different topics", from its 1, "on the same topic"."""
    ours, grades = 5 * judged.score.numpy(), np.array([5 * example.score for example in graded])
    apart, near = ours[grades < 0.5], ours[(grades >= 0.5) & (grades < 1.5)]
    cuts = np.arange(1, 41) / 20
    return float(max(cuts, key=lambda cut: (apart < cut).mean() + (near >= cut).mean()))


def fit_arbiter(arbiter: Arbiter, network: Network, reader: Reader, sets: Sets) -> None:
    """Choose the weights of its sums. Each set counts as much as another."""
    for weight in arbiter.parameters():
        torch.nn.init.zeros_(weight)
    cases = {name: _cases(network, reader, examples) for name, examples in sets.items()}
    targets = {name: pair_targets(examples, _CPU) for name, examples in sets.items()}
    # A scale and a shift for each lenient set, which are then thrown away.
    lines = {name: torch.tensor([1.0, 0.0], requires_grad=True) for name in _LENIENT}

    def decided(name: str) -> Judgement:
        return calibrated(arbiter.decide(*cases[name]), network.config.calibration)

    def cost() -> Tensor:
        total = _L2 * arbiter.entails.weight.square().sum()
        for name in ("graded", "edits"):
            known = ~targets[name].score.isnan()
            errors = decided(name).score[known] - targets[name].score[known]
            total += _SCORE_WEIGHT * errors.square().mean()
        for name in _STRICT:
            total += verdict_loss(decided(name), targets[name]).mean()
        for name, (scale, shift) in lines.items():
            logits = scale * entailment_logits(decided(name)).amin(1) + shift
            total += torch.nn.functional.binary_cross_entropy_with_logits(
                logits, targets[name].same
            )
        return total

    minimise(cost, [*arbiter.parameters(), *lines.values()])
    with torch.no_grad():
        fitted = arbiter.likeness.bias.clone()

        def cautious(name: str, caution: float) -> Judgement:
            arbiter.likeness.bias.copy_(fitted - caution)
            return decided(name)

        arbiter.likeness.bias.copy_(fitted - _caution(cautious, sets, _WRONG_LARGE))
        for name, examples in sets.items():
            doubt = (arbiter.decide(*cases[name]).doubt > 0).float().mean()
            log.info("%s: %.2f in doubt, %s", name, doubt, pair_figures(decided(name), examples))


@dataclass
class StoredOpinions:
    """Stands in for a SecondOpinion, and keeps its answers in a file."""

    ask: Opinions
    path: Path

    def __post_init__(self) -> None:
        self._known = json.loads(self.path.read_bytes()) if self.path.exists() else {}

    def __call__(self, reader: FormReader, pairs: list[tuple[Keys, Keys]]) -> np.ndarray:
        names = [key(*judged_texts(reader, a, b), " ".join(b)) for a, b in pairs]
        new = {
            name: pair for name, pair in zip(names, pairs, strict=True) if name not in self._known
        }
        if new:
            self._known.update(zip(new, self.ask(reader, list(new.values())).tolist(), strict=True))
            save_bytes(self.path, json.dumps(self._known).encode())
        return np.array([self._known[name] for name in names], np.float32)


@torch.no_grad()
def _cases(network: Network, reader: Reader, examples: Sequence[Example]) -> tuple:
    """The arguments of `Arbiter.decide` for all the pairs."""
    batches = list(length_batches([max(len(e.a), len(e.b)) for e in examples], 1024))
    firsts, parts = [], []
    for batch in batches:
        inputs = pair_batch(reader, [examples[i] for i in batch], _CPU)
        firsts.append(network.eval().comparer(inputs, network.encoder(inputs)))
        parts.append((inputs.opinions, *structural_chances(inputs, firsts[-1])))
    order = torch.tensor([i for batch in batches for i in batch]).argsort()
    return joined(firsts, batches), *(torch.cat(field)[order] for field in zip(*parts, strict=True))
