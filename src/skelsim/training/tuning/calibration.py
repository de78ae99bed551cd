"""Making a model's chances ones that can be taken at their word (Platt 1999)."""

from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor

from skelsim.config import Calibration
from skelsim.nn.network import calibrated
from skelsim.nn.tensors import Judgement
from skelsim.training.inputs.examples import Example, pair_targets
from skelsim.training.losses import verdict_loss

# How hard each number is held to the one that it starts from, in pairs' worth of evidence.
_CAUTION = 1.0


def recalibrated(judged: Judgement, examples: Sequence[Example]) -> Calibration:
    """The scales and shifts under which held-out logits fit the examples' labels best."""
    targets = pair_targets(examples, torch.device("cpu"))
    start = torch.tensor([[1.0, 0.0], [1.0, 0.0]])
    lines = start.clone().requires_grad_()

    labels_contradiction = not targets.contradicts.isnan().all()

    def cost() -> Tensor:
        contradicts = lines[1] if labels_contradiction else start[1]
        misfit = verdict_loss(calibrated(judged, lines[0], contradicts), targets).sum()
        return misfit + _CAUTION * (lines - start).square().sum()

    minimise(cost, [lines])
    entails, contradicts = (
        tuple(line) for line in lines.detach().double().round(decimals=4).tolist()
    )
    return Calibration(entails=entails, contradicts=contradicts)


def minimise(cost: Callable[[], Tensor], weights: Iterable[Tensor]) -> None:
    """Move a handful of weights to where a smooth cost is lowest."""
    optimiser = torch.optim.LBFGS(weights, max_iter=200, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        (value := cost()).backward()
        return value

    optimiser.step(step)
