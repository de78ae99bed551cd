"""Training on a GPU, against the CPU. These tests are skipped where there is no CUDA device."""

import copy

import numpy as np
import pytest
import torch

import skelsim
from skelsim.config import NetworkConfig
from skelsim.model.loading import locate
from skelsim.nn.network import Network
from skelsim.runtime.folder import read_folder
from skelsim.runtime.network import open_reader
from skelsim.text.analysis import Text
from skelsim.training.inputs.examples import Example, pair_batch, pair_targets
from skelsim.training.losses import supervised_step
from skelsim.training.train import Job, fine_tune

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")

PAIRS = [
    ("The old tenant sued the landlord in May.", "The landlord sued the old tenant.", 0.3),
    ("Go!", "Two small children are swimming in a very cold lake near the road.", 0.0),
    ("A man plays the guitar.", "The guitar is played by a man.", 1.0),
]


def gradients(network, reader, device):
    network = copy.deepcopy(network).to(device)
    examples = [Example(Text(a).keys, Text(b).keys, y) for a, b, y in PAIRS]
    inputs, targets = pair_batch(reader, examples, device), pair_targets(examples, device)
    supervised_step(network, inputs, targets, by_rule=False)[0].backward()
    return torch.cat([w.grad.cpu().flatten() for w in network.parameters() if w.grad is not None])


@pytest.mark.parametrize("encoder", ["as-lstm", "cc-lstm", "bilstm", "lstm", "malstm", None])
def test_gradients_are_those_of_the_cpu(encoder, monkeypatch):
    # By default, cuDNN multiplies with ten bits of mantissa.
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    folder = read_folder(locate("base"))
    config, reader = folder.config, open_reader(folder, 1)
    if encoder:
        shape = NetworkConfig(encoder=encoder, widths=(200, 12), state_noise=0)
        config = config.model_copy(update={"network": shape})
    torch.manual_seed(0)
    network = Network(config, reader)
    on_cpu, on_gpu = (gradients(network, reader, device) for device in ("cpu", "cuda"))
    assert (on_cpu - on_gpu).norm() < 0.001 * on_cpu.norm()


@pytest.mark.filterwarnings("error:RNN module weights")
def test_a_model_tuned_on_the_gpu_runs_on_the_cpu(tmp_path):
    firsts = [f"Order {n} was shipped." for n in range(40)]
    seconds = [f"Order {n} was {'lost' if n % 2 else 'sent'}." for n in range(40)]
    rows = [f"{a},{b},{5 * ('lost' in b)}" for a, b in zip(firsts, seconds, strict=True)]
    (tmp_path / "pairs.csv").write_text("\n".join(["a,b,score", *rows]))
    fine_tune("base", Job(tmp_path / "pairs.csv", tmp_path / "tuned", device="cuda"))
    before, after = (
        np.subtract(*skelsim.load(model).score(firsts[:2], seconds[:2]))
        for model in ("base", tmp_path / "tuned")
    )
    # The labels go against the model, and must take away most of its lead for "sent".
    assert before > 1 and after < before / 4
