"""Tracing our own modules into ONNX graphs that name their weights and hold none."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from skelsim.nn.tensors import ABSENT, Encoded, Inputs, Judgement
from skelsim.runtime.folder import Arrays

_PER_WORD = ("vectors", "prior", "pieces", "spelling", "ids", "values", "clues", "states", "kinds")
_FOR_TRAINING = ("levels", "gate")


def by_name(*groups: Any) -> dict[str, Tensor]:
    """The fields of the named tuples in `nn.tensors` that are present, and that a graph needs."""
    fields = (field for group in groups for field in group._asdict().items())
    return {name: t for name, t in fields if t is not ABSENT and name not in _FOR_TRAINING}


class _Positional(nn.Module):
    """A module over named tuples, with the plain tensors that tracing needs."""

    def __init__(
        self, module: nn.Module, arguments: Sequence[Inputs | Encoded | Judgement]
    ) -> None:
        super().__init__()
        self.module, self.arguments = module, arguments

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        given = iter(tensors)
        groups = [type(a)(**{name: next(given) for name in by_name(a)}) for a in self.arguments]
        return tuple(by_name(self.module(*groups)).values())


def traced_graph(
    module: nn.Module, arguments: Sequence[Inputs | Encoded | Judgement]
) -> tuple[bytes, dict[str, Tensor]]:
    """The module as ONNX, with its weights named and left out; and the weights that it uses."""
    batch, outputs = by_name(*arguments), list(by_name(module(*arguments)))
    # A graph's inputs and outputs can't share a name.
    batch = {f"first_{name}" if name in outputs else name: t for name, t in batch.items()}
    axes = {
        name: {0: f"{name}_rows"} | ({1: "words"} if name in _PER_WORD else {}) for name in batch
    }
    stream = io.BytesIO()
    with warnings.catch_warnings():
        # Tracing warns of what it might get wrong; check_parity tests what it did.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Positional(module, arguments).eval(),
            tuple(batch.values()),
            stream,  # type: ignore[arg-type]
            input_names=list(batch),
            output_names=outputs,
            dynamic_axes=axes | {name: {0: f"{name}_rows"} for name in outputs},
            opset_version=18,
            do_constant_folding=False,
            export_params=False,
            # The newer exporter refuses the encoder: its LSTMs' lengths depend on PNet's actions.
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    # The tracer defines a weight that equals another as a copy of it; ours are all supplied.
    nodes = [node for node in model.graph.node if not node.output[0].startswith("module.")]
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    # The tracer's long names for the values between nodes are most of the file.
    between = [name for node in model.graph.node for name in node.output if name not in outputs]
    short = {name: f"_{i}" for i, name in enumerate(between) if name}
    for node in model.graph.node:
        node.doc_string = node.name = ""
        for ends in (node.input, node.output):
            ends[:] = [short.get(name, name.removeprefix("module.")) for name in ends]
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    inputs = [item for item in model.graph.input if not item.name.startswith("module.")]
    del model.graph.input[:]
    model.graph.input.extend(inputs)
    read = {name for node in model.graph.node for name in node.input}
    used = {name: tensor for name, tensor in module.state_dict().items() if name in read}
    name_weights(model.graph, {name: tensor.numpy() for name, tensor in used.items()})
    return model.SerializeToString(), used


def name_weights(graph: onnx.GraphProto, weights: Arrays) -> None:
    """Declare the weights in the graph, and leave their values for the runtime to supply."""
    for name, array in weights.items():
        weight = graph.initializer.add(
            name=name,
            data_type=onnx.helper.np_dtype_to_tensor_dtype(array.dtype),
            dims=array.shape,
            data_location=onnx.TensorProto.EXTERNAL,
        )
        weight.external_data.add(key="location", value="weights")
