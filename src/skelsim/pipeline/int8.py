"""BERT, RoBERTa and DeBERTa-v3 in int8 and without padding, to run teachers fast on a CPU."""

import json
import warnings
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from skelsim.pipeline.hub import read_tokenizer
from skelsim.runtime.arrays import length_batches

# Up to this distance, DeBERTa's relative positions are not yet put into buckets.
MAX_TOKENS = 128
_BATCH_TOKENS = 512
_CALIBRATION = [
    ("A woman is slicing two onions.", "Someone cuts up vegetables in the kitchen."),
    ("why was my card declined", "How do I change the address on my account?"),
    ("Shares fell 4.2% in Tokyo on Monday, the bank said.", "Japanese stocks did not rise."),
    ("He moved to Lyon in 1921 and taught there.", "From 1921 he was a teacher in France."),
    ("I don't think that's fair, honestly!", "a tool for making holes in leather"),
    ("Please book a table for six at 7 pm.", "Reserve dinner for six people at seven."),
]


class _Linear:
    """An int8 layer with a scale for each row: one for the batch changes a tenth of NLI labels.

    The first call runs in floats and calibrates it.
    """

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.weight, self.bias = weight, bias
        self.packed = None

    def __call__(self, x: Tensor) -> Tensor:
        if self.packed is None:
            return self._calibrate(x)
        x = torch.addcmul(self.shift, x, self.gain)
        scales = torch.maximum(x.amax(1, keepdim=True), -x.amin(1, keepdim=True))
        # Seven bits for the inputs: with eight, AVX2's 16-bit sums overflow.
        y = torch.ops.quantized.linear_dynamic(x.div_(scales), self.packed, reduce_range=True)
        return torch.addcmul(self.bias, y, scales, out=y)

    def _calibrate(self, x: Tensor) -> Tensor:
        """Centre the inputs, and move part of the loudest ones' range into the weights."""
        y = functional.linear(x, self.weight, self.bias)
        centre, spread = x.mean(0), x.std(0)
        self.gain = spread.clamp(min=spread.mean()) ** -0.5
        self.shift = -centre * self.gain
        self.bias = self.bias + self.weight @ centre
        weight = self.weight / self.gain
        scales = weight.abs().amax(1).double() / 127
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            weight = torch.quantize_per_channel(weight, scales, (0 * scales).long(), 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(weight, None)
        del self.weight
        return y


class Int8Encoder:
    """The encoder in a Hugging Face model folder. Sequences hold at most `MAX_TOKENS` ids."""

    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text())
        self.weights = {
            name.removeprefix("roberta.").removeprefix("deberta."): tensor.float()
            for name, tensor in load_file(folder / "model.safetensors").items()
        }
        self._heads = self.config["num_attention_heads"]
        self._relative = self.config["model_type"] == "deberta-v2"
        self._layers = [self._read_layer(i) for i in range(self.config["num_hidden_layers"])]
        self.tokenizer = read_tokenizer(folder)
        self.pool([pair.ids for pair in self.tokenizer.encode_batch(_CALIBRATION)], mean=True)

    def dense(self, name: str, x: Tensor) -> Tensor:
        """One of the model's linear layers, in floats."""
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def pool(self, sequences: Sequence[Sequence[int]], *, mean: bool = False) -> Tensor:
        """The last state of each sequence's first token, or the mean of all: (n, width)."""
        pooled = torch.empty(len(sequences), self.config["hidden_size"])
        for rows in length_batches(list(map(len, sequences)), _BATCH_TOKENS):
            runs = groupby((sequences[row] for row in rows), len)
            pooled[rows] = self._forward([torch.tensor(list(run)) for _, run in runs], mean)
        return pooled

    def _forward(self, blocks: list[Tensor], mean: bool) -> Tensor:
        """Blocks are (sequences, length) ids. Only attention needs them apart."""
        sizes = [block.numel() for block in blocks]
        lengths = torch.tensor([block.shape[1] for block in blocks for _ in block])
        x = self._norm("embeddings", torch.cat([self._embed(block) for block in blocks]))
        for layer in self._layers:
            name, project, merge, expand, shrink, positions = layer
            parts = zip(project(x).split(sizes), blocks, strict=True)
            mixed = torch.cat([self._attend(qkv, len(block), positions) for qkv, block in parts])
            if layer is self._layers[-1] and not mean:
                firsts = lengths.cumsum(0) - lengths
                x, mixed = x[firsts], mixed[firsts]
            x = self._norm(f"{name}.attention.output", merge(mixed).add_(x))
            x = self._norm(f"{name}.output", shrink(functional.gelu(expand(x))).add_(x))
        return torch.segment_reduce(x, "mean", lengths=lengths) if mean else x

    def _embed(self, ids: Tensor) -> Tensor:
        x = self.weights["embeddings.word_embeddings.weight"][ids]
        if not self._relative:
            start = 2 if self.config["model_type"] == "roberta" else 0
            x += self.weights["embeddings.position_embeddings.weight"][start:][: ids.shape[1]]
            x += self.weights["embeddings.token_type_embeddings.weight"][0]
        return x.flatten(0, 1)

    def _attend(self, qkv: Tensor, count: int, positions: list[Tensor]) -> Tensor:
        length = len(qkv) // count
        q, k, v = qkv.view(count, length, 3, self._heads, -1).permute(2, 3, 0, 1, 4).contiguous()
        scores = q @ k.mT
        if positions:
            middle = positions[0].shape[1] // 2
            at_q, at_k = (p[:, middle - length + 1 : middle + length].mT for p in positions)
            steps = torch.arange(length)
            offset = steps[:, None] - steps + length - 1
            shape = (*scores.shape[:3], -1)
            scores += (q.flatten(1, 2) @ at_k).view(shape).gather(3, offset.expand_as(scores))
            scores += (k.flatten(1, 2) @ at_q).view(shape).gather(3, offset.T.expand_as(scores)).mT
        scores /= (q.shape[-1] * (1 + len(positions))) ** 0.5
        return (scores.softmax(3) @ v).permute(1, 2, 0, 3).reshape(len(qkv), -1)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, weight.shape, weight, bias, self.config["layer_norm_eps"])

    def _read_layer(self, i: int) -> tuple[str, _Linear, _Linear, _Linear, _Linear, list[Tensor]]:
        name = f"encoder.layer.{i}"
        suffix = "_proj" if self._relative else ""
        qkv = [f"{name}.attention.self.{part}{suffix}" for part in ("query", "key", "value")]
        positions = []
        if self._relative:
            table = self._norm("encoder", self.weights["encoder.rel_embeddings.weight"])
            positions = [
                self.dense(part, table).unflatten(1, (self._heads, -1)).transpose(0, 1).contiguous()
                for part in qkv[:2]
            ]
        return (
            name,
            self._linear(*qkv),
            self._linear(f"{name}.attention.output.dense"),
            self._linear(f"{name}.intermediate.dense"),
            self._linear(f"{name}.output.dense"),
            positions,
        )

    def _linear(self, *names: str) -> _Linear:
        weight, bias = (
            torch.cat([self.weights.pop(f"{name}.{part}") for name in names])
            for part in ("weight", "bias")
        )
        return _Linear(weight, bias)
