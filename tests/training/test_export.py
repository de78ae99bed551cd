"""Every kind of network, on the shapes that tracing never saw."""

import random

import numpy as np
import pytest
import torch

from skelsim.config import ModelConfig, NetworkConfig
from skelsim.model.loading import locate
from skelsim.nn.network import Network
from skelsim.runtime.folder import read_folder
from skelsim.runtime.network import Runtime, open_reader
from skelsim.training.export import check_parity, export
from skelsim.training.inputs.examples import Example, pair_batch, pair_targets
from skelsim.training.inputs.word_input import word_reader
from skelsim.training.losses import reinforce_step, supervised_step
from skelsim.training.recipe import InputSettings, PolicySettings

WORDS = ("the", "old", "dog", "did", "not", "eat", "2", "kg", "of", "rice", ".")
EVEN, ODD = {"widths": (6,), "policy_width": 4}, {"widths": (7, 2), "policy_width": 3}
ROLES = {"skeleton": "roles", "lexicon": 3, "relations": True}
SHAPES = [
    *({"encoder": kind} | widths for kind in ("as-lstm", "cc-lstm") for widths in (EVEN, ODD)),
    *({"encoder": kind, "skeleton": "none"} | ODD for kind in ("bilstm", "lstm", "malstm")),
    {"skeleton": "fixed", "state_noise": 0} | EVEN,
    {"alignment": 6} | ROLES | EVEN,
    {"alignment": 5, "encoder": "cc-lstm"} | ROLES | ODD,
]
# Each batch's pairs, as the lengths of their sides.
BATCHES = [[(1, 1)], [(1, 9)], [(2, 2)], [(1, 1)] * 3, [(40, 1), (3, 4), (1, 1), (17, 17), (2, 1)]]


def examples(lengths):
    rng = random.Random(len(lengths))
    sides = ([tuple(rng.choices(WORDS, k=count)) for count in pair] for pair in lengths)
    return [Example(a, b, 0.3, 1, 1, 1, 0) for a, b in sides]


@pytest.fixture(scope="module")
def readers():
    words = word_reader([WORDS], "base", InputSettings(common_words=0), seed=0)
    return {"words": words, "subwords": open_reader(read_folder(locate("base")))}


@pytest.fixture(params=SHAPES, ids=lambda shape: "-".join(map(str, shape.values())))
def parts(request, readers):
    shape = NetworkConfig(**request.param)
    config = ModelConfig(reader="subwords" if shape.relations else "words", network=shape)
    torch.manual_seed(0)
    return Network(config, readers[config.reader], 0.1, 0.1), readers[config.reader]


def test_the_graphs_give_torchs_answers_on_any_batch(parts, tmp_path):
    network, reader = parts
    network(pair_batch(reader, examples([(3, 4)]), "cpu"))  # Leaves an initial state.
    export(network, reader, tmp_path, examples([(3, 4)]))
    runtime = Runtime(read_folder(tmp_path), reader)
    for batch in map(examples, BATCHES):
        check_parity(network, runtime, batch)
        ours = runtime.encode([keys for pair in batch for keys in (pair.a, pair.b)])
        theirs = network.encoder(pair_batch(reader, batch, "cpu"))
        assert ours["actions"].tolist() == theirs.actions.tolist()
        assert np.allclose(ours["sentence"], theirs.sentence.detach(), atol=1e-5)


def test_a_step_has_finite_gradients_and_makes_its_tensors_on_the_inputs_device(parts):
    network, reader = parts
    for batch in map(examples, BATCHES):
        inputs, targets = pair_batch(reader, batch, "cpu"), pair_targets(batch)
        inputs = inputs._replace(prior=torch.rand(inputs.vectors.shape[:2]))
        # A tensor that names no device now lands on another one, as it would beside a GPU.
        with torch.device("meta"):
            loss = supervised_step(network, inputs, targets, by_rule=False).loss
            if network.config.network.skeleton in ("binary", "roles"):
                loss = loss + reinforce_step(network, inputs, targets, PolicySettings(), 1).loss
        loss.backward()
    assert all(w.grad.isfinite().all() for w in network.parameters() if w.grad is not None)
