import gzip
import json

import numpy as np
import pytest
from pytest import approx

from factory import reference
from factory.parses import Token, Tree
from factory.reference import fit_length_curve
from skelsim.errors import InputError
from skelsim.reproduce import datasets
from skelsim.reproduce.datasets import reference_skeletons
from skelsim.text.tagger import WEIGHTS
from skelsim.training.inputs import word_input
from skelsim.training.inputs.word_input import skeleton_rates


def test_nouns_and_verbs_are_skeleton_words_as_in_the_paper():
    rates = skeleton_rates()
    assert set(rates) == set(json.loads(WEIGHTS.read_bytes())["tags"])
    assert all(rates[tag] > 0.5 for tag in ("NN", "NNS", "VBG", "VBZ", "VBD", "VBN"))
    assert all(rates[tag] < 0.3 for tag in ("CD", "DT", "IN", "JJ", "RB"))


def test_every_trial_and_test_pair_has_skeletons():
    skeletons = reference_skeletons()
    assert len(skeletons) == 500 + 4927
    # "The young boys are playing outdoors and the man is smiling nearby"
    assert skeletons[4][0] == "001110001110"


def test_rates_come_from_trial_sentences_and_rare_tags_from_the_treebank(tmp_path, monkeypatch):
    links = (Token(0, 3, "DT", 1, "det"), Token(4, 7, "NN", -1, "root"))
    monkeypatch.setattr(
        reference, "parse", lambda texts, *_: [Tree(t, links, False) for t in texts]
    )
    monkeypatch.setattr(reference, "_RARE_BELOW", 2)
    for name in ("sick", "ud-ewt"):
        (tmp_path / name).mkdir()
    header = "pair_ID\tsentence_A\tsentence_B\trelatedness_score\n"
    (tmp_path / "sick/SICK_trial.txt").write_text(f"{header}7\tthe dog\tthe car\t2\n")
    (tmp_path / "sick/SICK_test_annotated.txt").write_text(f"{header}2\tthe cat\tthe dog\t3\n")
    rows = (
        "# text = this is\n1\tthis\t_\t_\tDT\t_\t2\tnsubj\t_\t_\n2\tis\t_\t_\tVBZ\t_\t0\troot\t_\t_"
    )
    (tmp_path / "ud-ewt/en_ewt-ud-train.conllu.gz").write_bytes(gzip.compress(rows.encode()))
    for reader, name in ((word_input, "RATES"), (datasets, "SKELETONS")):
        for module in (reference, reader):
            monkeypatch.setattr(module, name, tmp_path / name)
    reference.write_reference(tmp_path, tmp_path, tmp_path)
    assert skeleton_rates() == {"DT": 0, "NN": 1, "VBZ": 1}
    assert reference_skeletons() == {2: ("01", "01"), 7: ("01", "01")}


def test_the_fit_recovers_the_papers_curve_and_its_band_holds_most_points():
    random = np.random.default_rng(0)
    n = random.integers(3, 30, 5000)
    counts = np.log(0.4 * n**2) + 0.08 * n + random.normal(0, 0.5, len(n))
    alpha, beta, low, high = fit_length_curve(n, counts)
    assert (alpha, beta) == approx((0.4, 0.08), rel=0.06)
    inside = (np.polyval(low, n) <= counts) & (counts <= np.polyval(high, n))
    assert inside.mean() == approx(0.95, abs=0.005)


@pytest.mark.parametrize("points", [([], []), ([4, 4], [2, 3]), ([0, 4], [0, 2]), ([3, 4], [2])])
def test_points_that_fix_no_curve_are_refused(points):
    with pytest.raises(InputError, match="can't be fitted"):
        fit_length_curve(*points)
