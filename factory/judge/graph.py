"""DeBERTa-v3 as an ONNX graph in int8, for sequences of one length. It holds no weights."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from skelsim.runtime.deberta import GELU_FLOOR, graph_weights
from skelsim.training.export import name_weights

_RUNTIME = "com.microsoft"


def deberta_graph(folder: Path) -> bytes:
    """The graph for the checkpoint in `folder`, as `runtime.deberta.Deberta` runs it."""
    config = json.loads((folder / "config.json").read_bytes())
    writer = _Writer(config["num_attention_heads"], config["layer_norm_eps"])
    x = writer.normalised("embeddings", "embedded")
    layers = config["num_hidden_layers"]
    for i in range(layers):
        x = writer.layer(f"encoder.layer.{i}", x, first_token_only=i == layers - 1)
    x = writer.op("Gemm", writer.op("Flatten", x), "pooler.weight", "pooler.bias", transB=1)
    x = writer.op("Gelu", x, domain=_RUNTIME)
    writer.op("Gemm", x, "classifier.weight", "classifier.bias", transB=1)
    writer.nodes[-1].output[0] = "logits"

    floats, integers = onnx.TensorProto.FLOAT, onnx.TensorProto.INT64
    inputs = [
        helper.make_tensor_value_info("embedded", floats, ["rows", "tokens", "width"]),
        helper.make_tensor_value_info("buckets", integers, ["tokens", "tokens"]),
        helper.make_tensor_value_info("first_bucket", integers, [1]),
        helper.make_tensor_value_info("bucket_end", integers, [1]),
    ]
    outputs = [helper.make_tensor_value_info("logits", floats, None)]
    graph = helper.make_graph(writer.nodes, "deberta", inputs, outputs, writer.constants)
    name_weights(graph, graph_weights(folder, {}))
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


class _Writer:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, heads: int, epsilon: float) -> None:
        self.heads, self.epsilon = heads, epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        result = f"_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [result], **attributes))
        return result

    def constant(self, value: Any, dtype: type = np.int64) -> str:
        name = f"{dtype.__name__} {value}"
        if all(name != known.name for known in self.constants):
            self.constants.append(numpy_helper.from_array(np.array(value, dtype), name))
        return name

    def layer(self, name: str, x: str, first_token_only: bool) -> str:
        mixed = self.attention(name, self.linear(f"{name}.project", x))
        if first_token_only:
            x, mixed = (self.op("Gather", v, self.constant([0]), axis=1) for v in (x, mixed))
        merged = self.linear(f"{name}.merge", mixed)
        x = self.normalised(f"{name}.attention.output", self.op("Add", merged, x))
        wide = self.op("Gelu", self.linear(f"{name}.expand", x), domain=_RUNTIME)
        raised = self.op("Sub", wide, self.constant(GELU_FLOOR, np.float32))
        narrow = self.linear(f"{name}.shrink", raised, signed=False)
        return self.normalised(f"{name}.output", self.op("Add", narrow, x))

    def attention(self, name: str, projected: str) -> str:
        """Content to content, content to position, and position to content."""
        split = self.op("Reshape", projected, self.constant([0, 0, 3, self.heads, -1]))
        by_head = self.op("Transpose", split, perm=[2, 0, 3, 1, 4])
        query, key, value = (self.op("Gather", by_head, self.constant(i)) for i in range(3))
        scores = self.op("MatMul", query, self.transposed(key))
        buckets = self.op("Expand", "buckets", self.op("Shape", scores))
        ahead = self.op("MatMul", query, self.positions(f"{name}.position_keys"))
        back = self.op("MatMul", key, self.positions(f"{name}.position_queries"))
        ahead = self.op("GatherElements", ahead, buckets, axis=3)
        back = self.op("GatherElements", back, self.transposed(buckets), axis=3)
        scores = self.op("Sum", scores, ahead, self.transposed(back))
        mixed = self.op("MatMul", self.op("Softmax", scores), value)
        by_token = self.op("Transpose", mixed, perm=[0, 2, 1, 3])
        return self.op("Reshape", by_token, self.constant([0, 0, -1]))

    def linear(self, name: str, x: str, signed: bool = True) -> str:
        """Each token's row has its own scale, so a loud token costs the others no precision."""
        size = self.op("ReduceMax", self.op("Abs", x) if signed else x, self.constant([-1]))
        step = self.constant(1 / 127 if signed else 1 / 255, np.float32)
        zero = self.constant(128 if signed else 0, np.uint8)
        codes = self.op("QuantizeLinear", self.op("Div", x, size), step, zero)
        inputs = codes, f"{name}.codes", step, f"{name}.scales", zero
        product = self.op("MatMulIntegerToFloat", *inputs, domain=_RUNTIME)
        return self.op("Add", self.op("Mul", product, size), f"{name}.bias")

    def normalised(self, name: str, x: str) -> str:
        parts = f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias"
        return self.op("LayerNormalization", x, *parts, epsilon=self.epsilon)

    def positions(self, table: str) -> str:
        return self.op("Slice", table, "first_bucket", "bucket_end", self.constant([2]))

    def transposed(self, x: str) -> str:
        return self.op("Transpose", x, perm=[0, 1, 3, 2])
