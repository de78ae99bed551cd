"""From torch to a model folder, whose ONNX graphs name their weights and hold none; and back."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from skelsim.errors import InputError, SkelsimError
from skelsim.nn.network import Network
from skelsim.nn.tensors import by_name
from skelsim.runtime.folder import JUDGE, Arrays, Folder, write_folder
from skelsim.runtime.forms import FormReader
from skelsim.runtime.network import Runtime
from skelsim.runtime.readers import Reader
from skelsim.text.analysis import Text
from skelsim.training.inputs.examples import Example, pair_batch

_TOLERANCE = 1e-4
_PER_WORD = ("vectors", "prior", "pieces", "spelling", "ids", "values", "clues", "states", "kinds")
_TRACED = (Example(("a", "small", "dog", "runs"), ("it", "ran")), Example(("go",), ("do", "not")))


def export(
    network: Network, reader: Reader, path: Path, checks: Sequence[Example], judge: bytes = b""
) -> None:
    """Write the model folder, unless the runtime disagrees with torch on the `checks`.

    Weights are stored as float16, and the network is left on the CPU with those rounded weights.
    judge: the graph of a second opinion, if the network takes one.
    """
    network = network.cpu().half().float().eval()
    if not all(weight.isfinite().all() for weight in network.parameters()):
        raise InputError("training diverged. Try a lower training.learning_rate, in a new folder.")
    weights = {f"input.{name}": table for name, table in reader.tables.items()}
    with torch.no_grad():
        inputs = pair_batch(reader, _TRACED, network.device)
        arguments = {"encoder": [inputs], "comparer": [inputs, network.encoder(inputs)]}
        graphs = {}
        if network.arbiter and isinstance(reader, FormReader):
            weights |= {f"adapter.{name}": array for name, array in reader.adapter.items()}
            arguments["arbiter"] = [inputs, network.comparer(*arguments["comparer"])]
            graphs[JUDGE] = judge
        for part, given in arguments.items():
            graphs[f"{part}.onnx"], used = traced_graph(network.get_submodule(part), given)
            weights |= {f"network.{part}.{name}": w.half().numpy() for name, w in used.items()}
    folder = Folder(network.config, weights, reader.vocabulary, graphs, reader.lexicon)
    check_parity(network, Runtime(folder, reader), checks)
    write_folder(path, folder)


def check_parity(network: Network, runtime: Runtime, examples: Sequence[Example]) -> None:
    """Raise an error unless the runtime's outputs are torch's."""
    lexicon = runtime.reader.lexicon
    ours = runtime.compare([Text.of_forms(side, lexicon) for e in examples for side in (e.a, e.b)])
    with torch.no_grad():
        theirs = by_name(network(pair_batch(runtime.reader, examples, network.device)))
    for name in ours.keys() & {"score", "kinds", "entails", "contradicts"}:
        if not np.allclose(ours[name], theirs[name].numpy(), _TOLERANCE, _TOLERANCE):
            gap = np.abs(ours[name] - theirs[name].numpy()).max()
            raise SkelsimError(f"can't export: the runtime's {name} is {gap:.2g} off torch's.")


def load_weights(network: Network, weights: Arrays) -> None:
    """Copy stored weights into a network. A folder holds only those that its graphs use."""
    state = network.state_dict()
    for name, array in weights.items():
        state[name].copy_(torch.tensor(array))


class _Positional(nn.Module):
    """A module over named tuples, with the plain tensors that tracing needs."""

    def __init__(self, module: nn.Module, arguments: list) -> None:
        super().__init__()
        self.module, self.arguments = module, arguments

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        given = iter(tensors)
        groups = [type(a)(**{name: next(given) for name in by_name(a)}) for a in self.arguments]
        return tuple(by_name(self.module(*groups)).values())


def traced_graph(module: nn.Module, arguments: list) -> tuple[bytes, dict[str, Tensor]]:
    """The module as ONNX, with its weights named and left out; and the weights that it uses."""
    batch, outputs = by_name(*arguments), list(by_name(module(*arguments)))
    # A graph's inputs and outputs can't share a name.
    batch = {f"first_{name}" if name in outputs else name: t for name, t in batch.items()}
    axes = {name: {0: f"{name}_rows"} for name in (*batch, *outputs)}
    axes |= {name: axes[name] | {1: "words"} for name in batch if name in _PER_WORD}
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
            dynamic_axes=axes,
            opset_version=18,
            do_constant_folding=False,
            export_params=False,
            keep_initializers_as_inputs=True,  # Else it merges the weights that are equal.
            # The newer exporter refuses the encoder: its LSTMs' lengths depend on PNet's actions.
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    # The weights are listed after the inputs, and must be constants instead.
    del model.graph.input[sum(item.name in batch for item in model.graph.input) :]
    # The tracer's long names for the values between nodes are most of the file.
    between = [name for node in model.graph.node for name in node.output if name not in outputs]
    short = {name: f"_{i}" for i, name in enumerate(between) if name}
    for node in model.graph.node:
        node.doc_string = node.name = ""
        for ends in (node.input, node.output):
            ends[:] = [short.get(name, name.removeprefix("module.")) for name in ends]
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    read = {name for node in model.graph.node for name in node.input}
    used = {name: tensor for name, tensor in module.state_dict().items() if name in read}
    name_weights(model.graph, {name: tensor.numpy() for name, tensor in used.items()})
    return model.SerializeToString(), used


def name_weights(graph: onnx.GraphProto, weights: Arrays) -> None:
    """Declare the weights in the graph, and leave their values for the runtime to supply."""
    for name, array in weights.items():
        kind = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
        weight = graph.initializer.add(name=name, data_type=kind, dims=array.shape)
        weight.data_location = weight.EXTERNAL
        weight.external_data.add(key="location", value="weights")
