"""From torch to a model folder, and back."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from skelsim.config import ModelConfig
from skelsim.errors import SkelsimError
from skelsim.nn.network import Network
from skelsim.runtime.folder import JUDGE, Arrays, Folder, write_folder
from skelsim.runtime.forms import FormReader
from skelsim.runtime.network import Runtime
from skelsim.runtime.readers import Reader
from skelsim.text.analysis import Text
from skelsim.training.inputs.examples import Example, pair_batch
from skelsim.training.tracing import by_name, traced_graph

_TOLERANCE = 1e-4
_TRACED = (Example(("a", "small", "dog", "runs"), ("it", "ran")), Example(("go",), ("do", "not")))


class ExportError(SkelsimError):
    """The runtime and torch disagree on a model."""


def export(
    network: Network,
    reader: Reader,
    config: ModelConfig,
    path: Path,
    checks: Sequence[Example],
    judge_graph: bytes = b"",
) -> None:
    """Write the model folder, unless the runtime disagrees with torch on the `checks`.

    Weights are stored as float16, and the network is left on the CPU with those rounded weights.
    """
    network = network.cpu().half().float().eval()
    weights = {f"input.{name}": table for name, table in reader.tables.items()}
    with torch.no_grad():
        inputs = pair_batch(reader, _TRACED, network.device)
        arguments: dict[str, list] = {
            "encoder": [inputs],
            "comparer": [inputs, network.encoder(inputs)],
        }
        graphs = {}
        if config.judge and isinstance(reader, FormReader):
            weights |= {f"adapter.{name}": array for name, array in reader.adapter.items()}
            arguments["arbiter"] = [inputs, network.comparer(*arguments["comparer"])]
            graphs[JUDGE] = judge_graph
        for part, given in arguments.items():
            graphs[f"{part}.onnx"], used = traced_graph(network.get_submodule(part), given)
            weights |= {f"network.{part}.{name}": w.half().numpy() for name, w in used.items()}
    folder = Folder(config, weights, reader.vocabulary, graphs, reader.lexicon)
    check_parity(network, Runtime(folder, reader), checks)
    write_folder(path, folder)


def check_parity(network: Network, runtime: Runtime, examples: Sequence[Example]) -> None:
    """Raise ExportError unless the runtime's outputs are torch's."""
    lexicon = runtime.reader.lexicon
    ours = runtime.compare([Text.of_forms(side, lexicon) for e in examples for side in (e.a, e.b)])
    with torch.no_grad():
        theirs = by_name(network(pair_batch(runtime.reader, examples, network.device)))
    for name in ours.keys() & {"score", "kinds", "entails", "contradicts"}:
        if not np.allclose(ours[name], theirs[name].numpy(), _TOLERANCE, _TOLERANCE):
            gap = np.abs(ours[name] - theirs[name].numpy()).max()
            raise ExportError(
                f"the runtime's {name} is {gap:.2g} off torch's; nothing was written."
            )


def load_weights(network: Network, weights: Arrays) -> None:
    """Copy stored weights into a network. A folder holds only those that its graphs use."""
    state = network.state_dict()
    for name, array in weights.items():
        state[name].copy_(torch.tensor(array))
