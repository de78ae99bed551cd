"""From torch to a model folder, and back."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from skelsim.config import ModelConfig
from skelsim.errors import SkelsimError
from skelsim.nn.network import Network
from skelsim.nn.tensors import ABSENT, Encoded, Inputs
from skelsim.runtime.folder import COMPARER, ENCODER, Arrays, Folder, write_folder
from skelsim.runtime.network import Runtime
from skelsim.runtime.readers import Reader
from skelsim.training.inputs.examples import Example, pair_batch

_TOLERANCE = 1e-4
_PER_WORD = ("vectors", "prior", "pieces", "spelling", "ids", "values", "states")
_TRACED = (Example(("a", "small", "dog", "runs"), ("it", "ran")), Example(("go",), ("do", "not")))


class ExportError(SkelsimError):
    """The runtime and torch disagree on a model."""


def export(
    network: Network, reader: Reader, config: ModelConfig, path: Path, checks: Sequence[Example]
) -> None:
    """Write the model folder, unless the runtime disagrees with torch on the `checks`.

    Weights are stored as float16, and the network is left on the CPU with those rounded weights.
    """
    network = network.cpu().half().float().eval()
    weights = {f"input.{name}": table for name, table in reader.tables.items()}
    with torch.no_grad():
        inputs = pair_batch(reader, _TRACED, network.device)
        arguments = {"encoder": [inputs], "comparer": [inputs, network.encoder(inputs)]}
        graphs = {}
        for part, file in (("encoder", ENCODER), ("comparer", COMPARER)):
            graphs[file], used = _graph(network.get_submodule(part), arguments[part])
            weights |= {f"network.{part}.{name}": w.half().numpy() for name, w in used.items()}
    folder = Folder(config, weights, reader.vocabulary, graphs)
    check_parity(network, Runtime(folder, reader), checks)
    write_folder(path, folder)


def check_parity(network: Network, runtime: Runtime, examples: Sequence[Example]) -> None:
    """Raise ExportError unless the runtime's outputs are torch's."""
    ours = runtime.compare([keys for example in examples for keys in (example.a, example.b)])
    with torch.no_grad():
        theirs = _by_name(network(pair_batch(runtime.reader, examples, network.device)))
    for name in ours.keys() & {"score", "same", "kinds"}:
        if not np.allclose(ours[name], theirs[name].numpy(), _TOLERANCE, _TOLERANCE):
            gap = np.abs(ours[name] - theirs[name].numpy()).max()
            raise ExportError(
                f"the runtime's {name} is {gap:.2g} off torch's; nothing was written."
            )


def load_weights(network: Network, weights: Arrays) -> None:
    """Copy stored weights into a network.

    A layer that has gained inputs, as `large`'s have over `base`'s, starts with zeros for them.
    """
    state = network.state_dict()
    for name, array in weights.items():
        state[name].zero_()[tuple(map(slice, array.shape))] = torch.tensor(array)


def _by_name(*groups: Any) -> dict[str, Tensor]:
    """The fields of the named tuples in `nn.tensors`, without those that are absent."""
    fields = (field for group in groups for field in group._asdict().items())
    return {name: tensor for name, tensor in fields if tensor is not ABSENT}


class _Positional(nn.Module):
    """A module over named tuples, with the plain tensors that tracing needs."""

    def __init__(self, module: nn.Module, arguments: Sequence[Inputs | Encoded]) -> None:
        super().__init__()
        self.module, self.arguments = module, arguments

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        given = iter(tensors)
        groups = [type(a)(**{name: next(given) for name in _by_name(a)}) for a in self.arguments]
        return tuple(_by_name(self.module(*groups)).values())


def _graph(
    module: nn.Module, arguments: Sequence[Inputs | Encoded]
) -> tuple[bytes, dict[str, Tensor]]:
    """The module as ONNX, with its weights named and left out; and the weights that it uses."""
    batch, outputs = _by_name(*arguments), list(_by_name(module(*arguments)))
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
