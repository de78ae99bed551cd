"""An LSTM's recurrence over packed sequences, for wide layers on a CPU.

torch's own kernels project a word again in every window that holds it, multiply the zero initial
state, and spend steps on padding. Here the caller projects each word once, and no step is wasted.
"""

from itertools import accumulate
from typing import Any

import torch
from torch import Tensor


class Recurrence(torch.autograd.Function):
    """The hidden state at every step, (steps of all sequences, width).

    gates: (steps of all sequences, 4 * width), the inputs' part of each gate, in the order of a
    PackedSequence. They are overwritten. sizes: how many sequences reach each step.
    """

    @staticmethod
    def forward(ctx: Any, gates: Tensor, weight: Tensor, sizes: list[int]) -> Tensor:
        gates = gates.detach()
        width = weight.shape[1]
        cells, states = gates.new_empty(2, len(gates), width)
        last = None
        for gate, cell, state in zip(
            *(x.split(sizes) for x in (gates, cells, states)), strict=True
        ):
            if last:
                gate.addmm_(last[1][: len(gate)], weight.T)
            enter, keep, new, show = gate.chunk(4, 1)
            # tanh(x) = 2σ(2x) - 1, which lets one call serve all four gates.
            new.mul_(2)
            gate.sigmoid_()
            torch.mul(enter, new.mul_(2).sub_(1), out=cell)
            if last:
                cell.addcmul_(keep, last[0][: len(gate)])
            torch.tanh(cell, out=state).mul_(show)
            last = cell, state
        ctx.sizes = sizes
        ctx.save_for_backward(gates, cells, states, weight)
        return states

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor, Tensor, None]:
        gates, cells, states, weight = ctx.saved_tensors
        sizes, first = ctx.sizes, ctx.sizes[0]
        starts = [0, *accumulate(sizes)]
        before = torch.tensor(
            [i for t, n in enumerate(sizes[1:]) for i in range(starts[t], starts[t] + n)],
            dtype=torch.long,
        )
        enter, keep, new, show = gates.chunk(4, 1)
        squashed = cells.tanh()
        state_to_cell = torch.addcmul(show, states, squashed, value=-1)

        # Each gate's slope, which the loop multiplies by its cell's or its state's gradient.
        slopes = torch.addcmul(gates, gates, gates, value=-1)
        by_enter, by_keep, by_new, by_show = slopes.chunk(4, 1)
        by_enter.mul_(new)
        by_keep[:first].zero_()
        by_keep[first:].mul_(cells.index_select(0, before))
        torch.addcmul(enter, enter * new, new, value=-1, out=by_new)
        by_show.mul_(squashed)

        later = None
        parts = slopes, outer[0].clone(memory_format=torch.contiguous_format), state_to_cell, keep
        for slope, by_state, by_cell, kept in reversed(
            list(zip(*(x.split(sizes) for x in parts), strict=True))
        ):
            if later:
                by_state[: len(later[0])].addmm_(later[0], weight)
            by_cell.mul_(by_state)
            if later:
                by_cell[: len(later[0])].addcmul_(later[1], later[2])
            four = slope.unflatten(1, (4, -1))
            four[:, :3].mul_(by_cell[:, None])
            four[:, 3].mul_(by_state)
            later = slope, by_cell, kept
        return slopes, slopes[first:].T @ states.index_select(0, before), None
