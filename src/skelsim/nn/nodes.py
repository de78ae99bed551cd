"""ONNX nodes that each stand for dozens of traced ones: a single pair's time goes by their number.

They are used only while a network is traced, where a result's shape matters and its values don't.
"""

from typing import Any

import torch
from torch import Tensor


class GatherRows(torch.autograd.Function):
    """x[b, index[b, i]], for index: (batch, n, 1)."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, index: Tensor) -> Tensor:
        return x.new_zeros(*index.shape[:2], x.shape[2])

    @staticmethod
    def symbolic(graph: Any, x: Any, index: Any) -> Any:
        return graph.op("GatherND", x, index, batch_dims_i=1)


class BothWaysBySteps(torch.autograd.Function):
    """ONNX's bidirectional LSTM in its own layout: (steps, batch, inputs) gives the states of
    (steps, 2, batch), as rows.

    inputs: the node's own, after x: W, R, B and the lengths.
    """

    @staticmethod
    def forward(ctx: Any, width: int, x: Tensor, *inputs: Tensor) -> Tensor:
        return x.new_zeros(2 * x.shape[0] * x.shape[1], width)

    @staticmethod
    def symbolic(graph: Any, width: int, *inputs: Any) -> Any:
        states = graph.op("LSTM", *inputs, direction_s="bidirectional", hidden_size_i=width)
        return graph.op("Flatten", states, axis_i=3)


class BothWays(torch.autograd.Function):
    """ONNX's bidirectional LSTM, from (batch, steps, inputs) to (batch, steps, 2 * width).

    inputs: the node's own, after x: W, R, B, and then the lengths and the initial state, if any.
    """

    @staticmethod
    def forward(ctx: Any, width: int, x: Tensor, *inputs: Tensor) -> Tensor:
        return x.new_zeros(*x.shape[:2], 2 * width)

    @staticmethod
    def symbolic(graph: Any, width: int, x: Any, *inputs: Any) -> Any:
        by_step = graph.op("Transpose", x, perm_i=[1, 0, 2])
        states = graph.op(
            "LSTM", by_step, *inputs, direction_s="bidirectional", hidden_size_i=width
        )
        shape = graph.op("Constant", value_t=torch.tensor([0, 0, -1]))
        return graph.op("Reshape", graph.op("Transpose", states, perm_i=[2, 0, 1, 3]), shape)
