from math import log

import pytest
import torch

from factory.hub import equal_batches
from factory.shipped.examples import Data, MarkedExample, RoleExample
from factory.shipped.trainer import StageTrainer, kind_loss, untrained_network
from skelsim.config import NetworkConfig
from skelsim.model.loading import locate
from skelsim.results import KINDS
from skelsim.runtime.folder import read_folder
from skelsim.runtime.network import open_reader
from skelsim.training.recipe import read_recipe

NEGATION = KINDS.index("negation")
NEGATED = MarkedExample(
    ("it", "runs"), ("it", "never", "runs"), same=0, kind=NEGATION, marks=({}, {1: NEGATION})
)


def test_the_kinds_cost_only_where_they_are_known():
    logits = torch.zeros(2, 3, 1 + len(KINDS))
    wanted = 0.2 * 5 * log(1 + len(KINDS)) + 0.4 * log(len(KINDS))
    assert kind_loss(logits, [NEGATED]).item() == pytest.approx(wanted)
    assert kind_loss(logits, [MarkedExample(NEGATED.a, NEGATED.b)]).item() == 0


@pytest.mark.parametrize("pairs", [[], [NEGATED]])
def test_a_stage_learns_the_roles_with_pairs_or_without(tmp_path, pairs):
    settings = "epochs=30", "patience=0", "learning_rate=0.02", "decay=1", "dropout=0"
    recipe = read_recipe(
        "paper-lstm", [*(f"training.{s}" for s in settings), "policy.role_weight=1"]
    )
    shape = NetworkConfig(
        widths=(4,), skeleton="roles", policy_width=8, alignment=8, lexicon=2, relations=True
    )
    reader = open_reader(read_folder(locate("base")))
    network = untrained_network(reader, recipe.model_copy(update={"network": shape}))
    roles = [RoleExample(("the", "dog", "ate", "rice"), [0, 1, 2, 3]), RoleExample(("go",), [2])]
    data = Data(pairs, (), roles, roles, prior=lambda keys: [0.5] * len(keys))
    last = StageTrainer(network, reader, recipe, tmp_path / "checkpoint.pt", data).fit().history[-1]
    assert last["role_f1"] == 1
    assert ("pos" in last) == bool(pairs)


def test_equal_batches_keep_the_rows_order_within_each_length():
    sequences = [[7], [7, 7], [7], [7], [7, 7]]
    assert list(equal_batches(sequences, [4, 3, 2, 1, 0], 2)) == [[4, 1], [3, 2], [0]]
