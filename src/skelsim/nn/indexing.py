"""Row-by-row indexing of padded batches.

A single pair's time goes by the number of ONNX nodes. So while a network is traced, one node stands
for a step that the tracer would spell out in many.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor


class _Node(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, kind: str, settings: dict, shape: list[int], *inputs: Tensor) -> Tensor:
        return inputs[0].new_zeros(shape)

    @staticmethod
    def symbolic(graph: Any, kind: str, settings: dict, shape: list[int], *inputs: Any) -> Any:
        # Left to itself, the tracer would take the traced sizes for constants.
        any_sizes = inputs[0].type().with_sizes([None] * len(shape))
        return graph.op(kind, *inputs, **settings).setType(any_sizes)


def onnx_node(kind: str, shape: Sequence[int], *inputs: Tensor, **settings: Any) -> Tensor:
    """Trace one node. Only its result's shape matters meanwhile, so that is all zeros."""
    return _Node.apply(kind, settings, list(map(int, shape)), *inputs)


def regrouped(x: Tensor, *sizes: int) -> Tensor:
    """x, with its first two axes as they are, and the rest in these sizes."""
    result = x.reshape(*x.shape[:2], *sizes)
    if torch.jit.is_tracing():
        return onnx_node("Reshape", result.shape, x, torch.tensor([0, 0, *sizes]))
    return result


def take(x: Tensor, index: Tensor) -> Tensor:
    """x[b, index[b]]. x: (batch, words, width); index: (batch, ..., 1) → (batch, ..., width)."""
    if torch.jit.is_tracing():
        return onnx_node("GatherND", (*index.shape[:-1], x.shape[2]), x, index, batch_dims_i=1)
    places = index.flatten(1) + x.shape[1] * torch.arange(len(x), device=x.device)[:, None]
    return torch.nn.functional.embedding(places.view(index.shape[:-1]), x.flatten(0, 1))


def positions(x: Tensor) -> Tensor:
    """0, 1, ... along the second axis of x."""
    return torch.arange(x.shape[1], device=x.device)


def word_mask(x: Tensor, lengths: Tensor) -> Tensor:
    """(batch, words), true at the words of x and false at its padding."""
    return positions(x) < lengths[:, None]


def other_sides(x: Tensor) -> Tensor:
    """For each row of x, the row of the pair's other side: 1, 0, 3, 2, ..."""
    return torch.arange(x.shape[0], device=x.device).view(-1, 2).flip(1).view(-1)
