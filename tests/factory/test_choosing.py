from pathlib import Path

import numpy as np

from factory.shipped.choosing import fit_arbiter, settled_config
from skelsim.metrics import auc
from skelsim.model.loading import locate
from skelsim.nn.arbiter import Arbiter
from skelsim.nn.relations import entailment_logits
from skelsim.runtime.folder import read_folder
from skelsim.tables import read_labelled
from skelsim.text.analysis import Text
from skelsim.training.inputs.examples import Example
from skelsim.training.recipe import read_recipe
from skelsim.training.train import stored_network
from skelsim.training.validation import judge

PAIRS = read_labelled(Path(__file__).parents[2] / "labels" / "validation.tsv", label="verdict")
SETS = "entailment negation questions news validation edits close written graded"


def examples(labels):
    rows = zip(PAIRS.texts_a, PAIRS.texts_b, labels, strict=False)
    return [Example(Text(a).forms, Text(b).forms, 0.2 * same, same) for a, b, same in rows]


def base():
    return stored_network(read_folder(locate("base")), read_recipe("fine-tune"))


def test_an_arbiter_learns_to_follow_a_judge_that_is_right():
    network, reader = base()
    # Labels that only the judge can know.
    labels = np.random.default_rng(0).integers(2, size=40).astype(float)
    pairs = examples(labels)
    odds = {(pair.a, pair.b): 6 * pair.same - 3 for pair in pairs}
    reader.second_opinion = lambda _, asked: np.float32(
        [[0.5, odds[pair], -odds[pair], odds[pair], -odds[pair], 1] for pair in asked]
    )
    always = network.config.doubt.model_copy(update={"settled_logit": 99, "settled_score": -9})
    arbiter = Arbiter(always)
    fit_arbiter(arbiter, network, reader, dict.fromkeys(SETS.split(), pairs))
    alone = entailment_logits(judge(network, reader, pairs)).amin(1)
    network.arbiter = arbiter
    together = entailment_logits(judge(network, reader, pairs)).amin(1)
    assert auc(alone.numpy(), labels > 0) < 0.75
    assert ((together.numpy() > 0) == labels).mean() >= 0.95


def test_settling_moves_same_towards_the_labels():
    network, reader = base()
    shifts = []
    for share in (0.15, 0.85):
        plain = examples(np.zeros(40))
        logits = entailment_logits(judge(network, reader, plain)).amin(1).numpy()
        pairs = examples((logits > np.quantile(logits, 1 - share)).astype(float))
        config = settled_config(network.config, network, reader, dict.fromkeys(SETS.split(), pairs))
        shifts.append(config.calibration.entails[1])
    assert shifts[0] < shifts[1]
