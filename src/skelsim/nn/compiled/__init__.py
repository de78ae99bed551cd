"""Narrow LSTMs on a CPU, through lstm.c: at such widths torch spends its time between steps.

The results are `Lstm`'s, to rounding. Without a C compiler, `Lstm` itself does the work.
"""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from skelsim.nn.lstm import Lstm

# Past this width the weights leave the cache, and torch's products over a whole batch win.
_WIDEST = 128
_FLAGS = (
    "-O3 -march=native -mprefer-vector-width=512 -fno-trapping-math -ffinite-math-only "
    "-fno-signed-zeros -fno-loop-unroll-and-jam -shared -fPIC"
)


def compile_lstms(network: nn.Module) -> None:
    """Make each of the network's narrow LSTMs a CompiledLstm, if this machine can build one."""
    for module in network.modules():
        narrow = isinstance(module, Lstm) and module.width <= _WIDEST
        if narrow and module.bias.is_cpu and _library(module.width):
            module.__class__ = CompiledLstm


class CompiledLstm(Lstm):
    """An Lstm with the same weights and the same random draws."""

    def packs(self, x: Tensor) -> bool:
        return True

    def read_packed(self, x: Tensor, places: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
        copies = torch.arange(len(x))
        if not x.requires_grad:
            firsts, sums = torch.empty_like(copies), torch.empty_like(copies)
            found = _call(
                self.width, "distinct_rows", *x.shape, x.contiguous(), firsts, copies, sums
            )
            x = x.index_select(0, firsts[:found])
        places, sizes = places.contiguous(), sizes.contiguous()
        made = torch.zeros_like(places)
        words, parents, older = torch.zeros(3, places.numel() + 1, dtype=torch.long)
        tree = copies, made, words, parents, older, torch.zeros_like(copies)
        nodes = _call(self.width, "grow_tree", *places.shape, places, sizes, *tree)
        inputs = nn.functional.linear(x, self.input_weight, self.bias)
        start = self._initial_state()
        return _Tree.apply(inputs, self.state_weight, start, words, parents[:nodes]), made


class _Tree(torch.autograd.Function):
    """The state at each node, (nodes, width)."""

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, weight: Tensor, start: Tensor, words: Tensor, parents: Tensor
    ) -> Tensor:
        nodes, width = len(parents), len(start)
        gates = inputs.new_empty(nodes, 4 * width)
        cells, states = inputs.new_zeros(nodes, width), start.repeat(nodes, 1)
        arrays = inputs, weight.T.contiguous(), gates, cells, states
        _call(width, "forward", nodes, words, parents, *arrays)
        ctx.save_for_backward(words, parents, weight, gates, cells, states)
        ctx.input_shape = inputs.shape
        return states

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor | None, ...]:
        words, parents, weight, gates, cells, states = ctx.saved_tensors
        by_states = outer[0].clone(memory_format=torch.contiguous_format)
        by_gates, by_inputs = torch.empty_like(gates), gates.new_zeros(ctx.input_shape)
        arrays = weight, gates, cells, by_states, torch.zeros_like(cells), by_gates, by_inputs
        _call(weight.shape[1], "backward", len(parents), words, parents, *arrays)
        return by_inputs, by_gates[1:].T @ states.index_select(0, parents[1:]), None, None, None


def _call(width: int, name: str, *arguments: int | Tensor) -> int:
    """Tensors must be contiguous."""
    values = (
        ctypes.c_void_p(each.data_ptr()) if isinstance(each, Tensor) else ctypes.c_int64(each)
        for each in arguments
    )
    return getattr(_library(width), name)(*values)


@cache
def _library(width: int) -> ctypes.CDLL | None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source, built = Path(__file__).with_name("lstm.c"), Path(folder, f"lstm{width}.so")
        command = ["cc", *_FLAGS.split(), f"-DWIDTH={width}", str(source), "-o", str(built)]
        try:
            subprocess.run(command, check=True, capture_output=True)
            return ctypes.CDLL(str(built))
        except (OSError, subprocess.CalledProcessError):
            return None
