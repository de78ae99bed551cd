from math import isnan

import numpy as np
import pytest

from skelsim.pipeline.edits import Edit
from skelsim.pipeline.natural import NaturalPair
from skelsim.pipeline.shipped.calibration import platt
from skelsim.pipeline.shipped.families import read_families, source_of
from skelsim.pipeline.shipped.mixture import Shares, long_examples, mixture
from skelsim.results import KINDS
from skelsim.tables import LabelledPairs
from skelsim.training.inputs.examples import keys_of
from skelsim.training.validation import role_f1

FAMILY = """= Ann paid Bo twice.
+ Bo got two payments from Ann.
roles: [Bo] paid [Ann] twice.
number: Bo got [three] payments from Ann.
"""


@pytest.fixture
def families(tmp_path):
    (tmp_path / "families.txt").write_text(FAMILY)
    return read_families(tmp_path / "families.txt")


def test_a_near_miss_is_traced_to_the_words_that_it_changed(families):
    (family,) = families
    members = list(map(keys_of, family.texts))
    assert [miss.marks for miss in family.misses] == [[0, 2], [2]]
    assert [source_of(miss, members) for miss in family.misses] == [(0, [0, 2]), (1, [2])]


def test_marks_stay_on_their_words_whatever_is_added_around_them(families):
    edits = [Edit("It is on.", "It is not on.", "negation", [], [2], [], False)] * 400
    examples = mixture(LabelledPairs([], [], [], False, []), [], edits, families, Shares(), seed=0)
    negated = [example for example in examples if example.kind == KINDS.index("negation")]
    assert len({example.b for example in negated}) > 2
    assert {tuple(example.b[i] for i in example.marks[1]) for example in negated} == {("not",)}


def test_natural_pairs_take_their_targets_from_the_teachers():
    natural = [
        NaturalPair("a b", "c d", "teacher", score=4.0, entail_ab=0.9, entail_ba=0.7),
        NaturalPair("e f", "g h", "snli", label="contradiction"),
        NaturalPair("i j", "k l", "neighbours/news"),
    ]
    first, second = mixture(LabelledPairs([], [], [], False, []), natural, [], [], Shares(), seed=0)
    assert (first.score, first.same, second.same) == (0.8, 0.7, 0)
    assert isnan(second.score)


def test_long_edits_are_drawn_by_their_first_text_and_come_more_often_when_few():
    edits = [
        Edit(f"Text {i // 2}.", f"Other {i}.", "roles", [0], [0], [], False) for i in range(400)
    ]
    every, some = long_examples(edits, 1), long_examples(edits, 0.25)
    assert len(every) == 400 and 60 < len(some) < 140
    assert len({example.a for example in some}) == len(some) / 2
    assert some[0].repeat > 2 * every[0].repeat


def test_platt_scaling_finds_the_true_scale_and_shift():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 4, 20_000)
    labels = rng.random(20_000) < 1 / (1 + np.exp(1 - 0.5 * logits))
    assert platt(logits, labels) == pytest.approx((0.5, -1), abs=0.06)


def test_role_f1_ignores_agreement_on_qualifiers():
    assert role_f1([0, 0, 1, 2, 3], [0, 2, 1, 2, 1]) == pytest.approx(2 * 2 / (3 + 4))
