"""Making `same` a chance that can be taken at its word."""

from collections.abc import Sequence

import numpy as np
import torch

from skelsim.nn.network import Network
from skelsim.runtime.readers import Reader
from skelsim.training.inputs.examples import Example
from skelsim.training.validation import predict


def platt(logits: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """The scale and shift under which σ(scale · logit + shift) fits best (Platt 1999)."""
    inputs = np.stack([logits, np.ones_like(logits)], 1)
    weights = np.zeros(2)
    for _ in range(25):
        chance = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        curvature = (inputs.T * chance * (1 - chance)) @ inputs + np.eye(2)
        weights -= np.linalg.solve(curvature, inputs.T @ (chance - labels) + weights)
    return float(weights[0]), float(weights[1])


@torch.no_grad()
def calibrate(network: Network, reader: Reader, examples: Sequence[Example]) -> None:
    """Fit the verdict head to held-out pairs, and fold the result into its weights."""
    labels = np.array([example.same for example in examples])
    scale, shift = platt(predict(network, reader, examples)[:, 1], labels)
    network.get_parameter("comparer.same.weight").mul_(scale)
    network.get_parameter("comparer.same.bias").mul_(scale).add_(shift)
