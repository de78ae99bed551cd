"""Fitting a head on whole answers, each of which is as good as its weakest sentence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from factory.check.measuring import Answer, Sentence
from skelsim.config import Head
from skelsim.jobs.check.deciding import OVERRULED, word_risks

# A word's risk never falls as one of these rises,
RISING = (
    *("weight", "name", "first capital", "rare", "value", "digits or signs", "qualifier"),
    *("missing", "missing name", "missing digits", "not in evidence", "opposite", "sister"),
    *("far from source", "far from evidence", "own share far", "share missing", "share far"),
    *("negation", "negation added", "we deny", "we govern", "only we negate", "they deny"),
    *("they govern", "they leave open", "field denies", "field is unknown", "hedge dropped"),
    *("condition dropped", "other tense", "turned", "rival's lead", "rival between"),
    *("used rival in place", "other statement's lead", "other subject", "like subject"),
    *("negation unearned", "all left open", "answer's share far"),
)
# never rises with one of these,
FALLING = ("discourse", "asked", "wider", "prose for a record", "sentences")
# and may go either way with these.
FREE = ("words", "source words", "rival's likeness")
INPUTS = (*RISING, *FALLING, *FREE)
HIDDEN, STEPS, RATE, DECAY = 12, 250, 0.04, 1e-4
# How much the second weakest sentence shares the blame while fitting.
_SOFTNESS = 0.3


class Bags(NamedTuple):
    """Groups of sentences with one label. members: (bags, most), indices padded with -1."""

    sentences: list[Sentence]
    members: Tensor
    labels: Tensor
    weights: Tensor


def bags_of(sets: Sequence[tuple[list[Answer], float, float]]) -> Bags:
    """sets: each with the weight of all its supported answers, and of all its others.

    Where an answer's errors are marked, only the sentences that hold them are to blame.
    """
    sentences: list[Sentence] = []
    members, labels, weights = [], [], []
    for answers, *shares in sets:
        own = []
        for case, found in answers:
            numbers = range(len(sentences), len(sentences) + len(found))
            sentences += [sentence for sentence in found if sentence.is_wrong or not case.errors]
            if len(sentences) > numbers.start:
                members.append(torch.arange(numbers.start, len(sentences)))
                own.append(case.supported)
        labels += own
        weights += [shares[not label] / own.count(label) for label in own]
    padded = torch.nn.utils.rnn.pad_sequence(members, batch_first=True, padding_value=-1)
    return Bags(
        sentences, padded, torch.tensor(labels).float(), torch.tensor(weights) / sum(weights)
    )


def fit_words(bags: Bags, seed: int = 0) -> Head:
    """The network of `deciding.word_risks`, held to the signs above."""
    inputs = torch.from_numpy(np.concatenate([sentence.inputs for sentence in bags.sentences]))
    overruled = torch.from_numpy(np.concatenate([own.overruled for own in bags.sentences]))
    owners = torch.repeat_interleave(torch.tensor([len(own.inputs) for own in bags.sentences]))
    signs = torch.tensor([(name in RISING) - (name in FALLING) for name in INPUTS])[:, None]
    middle = inputs.mean(0)
    inputs = inputs - middle
    torch.manual_seed(seed)
    hidden = (0.2 * torch.randn(len(INPUTS), HIDDEN)).requires_grad_()
    shift = torch.linspace(-2, 1, HIDDEN).requires_grad_()
    output, bias = (
        torch.full((HIDDEN,), 0.5, requires_grad=True),
        torch.tensor(-2.0, requires_grad=True),
    )
    direct = torch.zeros(len(INPUTS), requires_grad=True)

    def loss() -> Tensor:
        with torch.no_grad():
            hidden.masked_fill_(hidden * signs < 0, 0)
            direct.masked_fill_(direct * signs[:, 0] <= 0, 0)
            output.clamp_(min=0)
        risks = torch.tanh(inputs @ hidden + shift) @ output + inputs @ direct + bias
        risks = risks + OVERRULED * overruled
        logits = -torch.zeros(len(bags.sentences)).index_add(0, owners, risks.exp()).log()
        return (
            _loss(logits, bags)
            + DECAY * (hidden.square().sum() + output.square().sum())
            + DECAY / 3 * direct.square().sum()
        )

    _minimise(loss, [hidden, shift, output, direct, bias])
    loss()
    arrays = {
        "hidden": hidden,
        "hidden bias": shift - middle @ hidden,
        "output": output,
        "direct": direct,
    }
    rounded = {
        name: array.detach().double().round(decimals=3).tolist() for name, array in arrays.items()
    }
    return Head(inputs=INPUTS, arrays=rounded, bias=round((bias - middle @ direct).item(), 3))


def fit_logistic(
    features: dict[str, np.ndarray], bags: Bags, fixed: np.ndarray | None = None
) -> Head:
    """features: each has a number for each sentence. fixed: the logit of each that is not NaN."""
    inputs = torch.tensor(np.column_stack(list(features.values()))).float()
    kept = torch.tensor(np.full(len(inputs), np.nan) if fixed is None else fixed).float()
    weights, bias = (
        torch.zeros(len(features), requires_grad=True),
        torch.zeros((), requires_grad=True),
    )

    def loss() -> Tensor:
        logits = torch.where(kept.isnan(), inputs @ weights + bias, kept)
        return _loss(logits, bags) + 10 * DECAY * weights.square().sum()

    _minimise(loss, [weights, bias])
    fitted = {
        name: round(weight, 3) for name, weight in zip(features, weights.tolist(), strict=True)
    }
    return Head(weights=fitted, bias=round(bias.item(), 3))


def sentence_logits(sentences: Sequence[Sentence], head: Head) -> np.ndarray:
    inputs = np.concatenate([sentence.inputs for sentence in sentences])
    risks = word_risks(inputs, np.concatenate([own.overruled for own in sentences]), head)
    starts = np.cumsum([0, *(len(sentence.inputs) for sentence in sentences[:-1])])
    return -np.logaddexp.reduceat(risks, starts)


def _loss(logits: Tensor, bags: Bags) -> Tensor:
    members = logits[bags.members].masked_fill(bags.members < 0, 99)
    weakest = (functional.softmin(members.detach() / _SOFTNESS, 1) * members).sum(1)
    # A fiftieth of people's labels are taken to be wrong, so that no one row can pull far.
    chances = 0.02 + 0.96 * weakest.sigmoid()
    return functional.binary_cross_entropy(chances, bags.labels, bags.weights, reduction="sum")


def _minimise(loss: Callable[[], Tensor], parameters: list[Tensor]) -> None:
    optimiser = torch.optim.Adam(parameters, RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS, RATE / 10)
    for _ in range(STEPS):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()
