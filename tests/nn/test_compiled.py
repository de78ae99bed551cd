import copy
import shutil
from types import SimpleNamespace

import pytest
import torch

from skelsim.config import ModelConfig, NetworkConfig
from skelsim.nn.compiled import CompiledLstm, compile_lstms
from skelsim.nn.network import Network
from skelsim.nn.tensors import Inputs
from skelsim.training.inputs.examples import Example, pair_targets
from skelsim.training.recipe import PolicySettings
from skelsim.training.reinforce import reinforce_step


def network_of(encoder, width):
    shape = NetworkConfig(encoder=encoder, widths=(width,), policy_width=12)
    return Network(ModelConfig(reader="words", network=shape), SimpleNamespace(width=7), 0.2)


def compiled_count(network):
    return sum(isinstance(module, CompiledLstm) for module in network.modules())


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize("encoder, lstms", [("as-lstm", 6), ("cc-lstm", 6), ("lstm", 3)])
def test_the_loss_and_every_gradient_are_torchs(encoder, lstms):
    torch.manual_seed(0)
    # With so few words, many rows and many starts of windows repeat.
    words, lengths = torch.randint(4, (8, 9)), torch.tensor([9, 9, 1, 4, 7, 2, 5, 5])
    inputs = Inputs(torch.randn(4, 7)[words], lengths, torch.rand(8, 9))
    targets = pair_targets([Example(("a",), ("b",), score=0.3)] * 4, "cpu")
    plain = network_of(encoder, 12)
    compiled = copy.deepcopy(plain)
    compile_lstms(compiled)
    assert compiled_count(compiled) == lstms

    def step(network):
        torch.manual_seed(1)
        loss, _ = reinforce_step(network, inputs, targets, PolicySettings(), 1)
        return loss, torch.autograd.grad(loss, list(network.parameters()))

    torch.testing.assert_close(step(compiled), step(plain), rtol=1e-4, atol=1e-5)


def test_without_a_compiler_the_network_stays_as_it_is(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    network = network_of("lstm", 101)
    compile_lstms(network.encoder.srm)
    assert compiled_count(network) == 0
