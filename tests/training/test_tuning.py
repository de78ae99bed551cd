from pathlib import Path

import numpy as np
import pytest
import torch

import skelsim
from skelsim.config import Calibration, NetworkConfig
from skelsim.errors import InputError
from skelsim.model.loading import locate
from skelsim.nn.tensors import Judgement
from skelsim.runtime.folder import read_config
from skelsim.tables import open_table
from skelsim.training.inputs.examples import Example
from skelsim.training.inputs.labelled import read_pairs
from skelsim.training.inputs.split import split_pairs
from skelsim.training.recipe import Recipe
from skelsim.training.train import Job, fine_tune
from skelsim.training.tuning import recalibrated

THINGS = "order invoice ticket account report parcel booking contract".split()
RELATIONS = NetworkConfig(alignment=4, relations=True)
FORMAT_1 = Path(__file__).parents[1] / "runtime" / "format-1" / "subwords"


def read(tmp_path, text, label=None):
    (tmp_path / "in.csv").write_text(text)
    with open_table(tmp_path / "in.csv") as table:
        return read_pairs(table, None, None, label, skelsim.load, seed=0)


def test_calibration_finds_the_true_scale_and_shift():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 4, 20_000)
    labels = rng.random(20_000) < 1 / (1 + np.exp(1 - 0.5 * logits))
    entails, never = torch.tensor(logits).float()[:, None].repeat(1, 2), torch.full([20_000], -30.0)
    judged = Judgement(torch.zeros(20_000), entails=entails, contradicts=never)
    found = recalibrated(judged, [Example(("a",), ("b",), same=float(y)) for y in labels])
    assert found.entails == pytest.approx((0.5, -1), abs=0.06)
    assert found.contradicts == (1, 0)


def test_two_calibrations_make_one():
    assert Calibration(entails=(2, 1)).then(Calibration(entails=(3, -1))).entails == (6, 2)


def test_groups_give_pairs_in_parts_that_share_no_text(tmp_path):
    rows = [f"{verb} my {thing},{verb.upper()}" for verb in ("cancel", "track") for thing in THINGS]
    found = read(tmp_path, "\n".join(["Text,Intent", *rows]))
    assert all(same == (a.split()[0] == b.split()[0]) for _, a, b, same in found.pairs)
    assert set(found.labels) == {0, 1}
    texts = [{text for i in part for text in found.pairs[i][1:3]} for part in found.parts]
    assert (len(texts), sum(map(len, texts)), len(set().union(*texts))) == (4, 16, 16)


@pytest.mark.parametrize(
    ("labels", "targets"),
    [
        (["Entailment", "CONTRADICTION"], [(1, 0), (0, 1)]),
        (["entailed by", "same", "entails"], [(0, 0), (1, 0)]),
    ],
)
def test_entailment_labels_and_relations_are_read_in_any_case(tmp_path, labels, targets):
    rows = [f"a {i} b,c {i} d,{labels[i % len(labels)]}" for i in range(12)]
    found = read(tmp_path, "\n".join(["premise,hypothesis,label", *rows]))
    split = split_pairs([found], Recipe(network=RELATIONS), cross_validate=True)
    assert [(e.entails, e.contradicts) for e in split.train[:2]] == targets
    assert sorted(i for fold in split.folds for i in fold) == list(range(12))
    with pytest.raises(InputError, match="does not give"):
        split_pairs([found], Recipe(), cross_validate=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text_a,text_b,label\na,b,entailment\nc,d,neutral\ne,f,maybe", 'row 4: "maybe"'),
        ("text,group\nhello there,a\nhi there,", "row 3: group is empty"),
    ],
)
def test_a_bad_label_is_refused_with_its_row(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_score_beside_an_entailment_column_is_still_the_label(tmp_path):
    text = "text_a,text_b,score,entailment_judgment\na,b,4.5,ENTAILMENT\nc,d,2,NEUTRAL"
    assert read(tmp_path, text).kind == "grades"
    assert read(tmp_path, text, "entailment_judgment").kind == "relations"


@pytest.mark.parametrize("label", [None, "rating"])
def test_pairs_beside_a_group_column_are_still_pairs(tmp_path, label):
    text = (
        "text,rewrite,rating,group\nit rains,rain falls,4.5,weather\nit snows,buy milk,0.5,shopping"
    )
    assert read(tmp_path, text, label).labels == [4.5, 0.5]


def test_large_is_fine_tuned_on_relations_and_keeps_its_judge(tmp_path):
    rows = [f"We flagged the {thing}.,The {thing} is approved.,entailment" for thing in THINGS]
    rows += [f"We flagged the {thing}.,The {thing} is marked.,contradiction" for thing in THINGS]
    (tmp_path / "in.csv").write_text("\n".join(["text_a,text_b,label", *rows]))
    settings = ["training.epochs=6", "training.batch=4"]
    job = Job(tmp_path / "in.csv", tmp_path / "out", tmp_path / "in.csv", settings=settings)
    report = fine_tune("large", job)
    assert report.after["entailment"] > report.before["entailment"]
    assert "| entailment, accuracy |" in (tmp_path / "out" / "README.md").read_text()
    result = skelsim.load(tmp_path / "out").compare("We flagged the claim.", "The claim is marked.")
    assert result.relation == "contradicts"


def test_a_format_1_model_with_a_verdict_is_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match="not trained further"):
        fine_tune(FORMAT_1, Job(tmp_path / "in.csv", tmp_path / "out"))
    assert not (tmp_path / "out").exists()


def test_base_is_fine_tuned_on_groups_and_cross_validated(tmp_path):
    rows = [f"{verb} my {thing},{verb}" for verb in ("cancel", "track") for thing in THINGS]
    (tmp_path / "in.csv").write_text("\n".join(["text,group", *rows]))
    report = fine_tune(
        "base", Job(tmp_path / "in.csv", tmp_path / "out", settings=["training.epochs=1"])
    )
    assert (report.folds, report.dev_pairs) == (4, report.train_pairs)
    assert report.general is not None
    folders = tmp_path / "out", locate("base")
    after, before = (read_config(folder / "config.json").calibration for folder in folders)
    assert after.entails != before.entails
    tuned = skelsim.load(tmp_path / "out")
    assert tuned.has_verdict and tuned.has_relation
    assert not list((tmp_path / "out").glob("*.pt"))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("premise,hypothesis,label", "'=total {},a sum,entailment"),
        ("text,group", "'=total {},sums"),
    ],
)
def test_a_cell_that_was_marked_for_spreadsheets_is_learned_without_its_mark(tmp_path, header, row):
    found = read(tmp_path, "\n".join([header, *map(row.format, THINGS)]))
    assert {text for _, text, *_ in found.pairs} <= {f"=total {thing}" for thing in THINGS}


def test_a_file_with_a_header_of_groups_and_no_rows_is_refused(tmp_path):
    (tmp_path / "in.csv").write_text("text,group\n")
    with pytest.raises(InputError, match="has 0 pairs"):
        fine_tune("base", Job(tmp_path / "in.csv", tmp_path / "out", header=True))


def test_finished_folds_are_not_trained_again(tmp_path, monkeypatch, capsys):
    rows = [f"{verb} my {thing},{verb}" for verb in ("cancel", "track") for thing in THINGS]
    (tmp_path / "in.csv").write_text("\n".join(["text,group", *rows]))
    whole, stopped = (
        Job(tmp_path / "in.csv", tmp_path / name, settings=["training.epochs=1"], threads=1)
        for name in ("whole", "stopped")
    )
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("skelsim.training.tuning.recalibrated", lambda *_: 1 / 0)
        fine_tune("base", stopped)
    resumed = fine_tune("base", stopped)
    assert capsys.readouterr().err.count("Resuming") == 4
    assert resumed == fine_tune("base", whole)
