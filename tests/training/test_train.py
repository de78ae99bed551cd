import json
import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import skelsim
from skelsim.config import ModelConfig, NetworkConfig
from skelsim.errors import InputError, SkelsimError, StorageError
from skelsim.nn.network import Network
from skelsim.runtime.folder import WEIGHTS, read_folder
from skelsim.runtime.network import Runtime, open_reader
from skelsim.text.analysis import Text
from skelsim.training.export import check_parity, export, load_weights
from skelsim.training.inputs.examples import Example, epoch_batches
from skelsim.training.recipe import read_recipe
from skelsim.training.train import Job, fine_tune, train
from skelsim.training.validation import merit

SUBJECTS = ["a man", "the old woman", "a small dog", "two children"]
ACTIONS = ["is eating rice", "plays the guitar", "is swimming", "reads a long book"]
SMALL = ["network.widths=[12, 8]", "network.policy_width=8", "network.scm_width=16"]
SMALL += ["training.epochs=2", "training.pretrain_epochs=1", "training.batch=16"]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Pairs labelled from 10 to 100 by the parts that they share, and vectors for their words."""
    folder, rng = tmp_path_factory.mktemp("data"), random.Random(0)
    rows = ["left;right;label"]
    for _ in range(120):
        (s, t), (a, b) = rng.choices(SUBJECTS[:3], k=2), rng.choices(ACTIONS[:2], k=2)
        rows.append(f"{s} {a};{t} {b};{10 + 30 * (s == t) + 60 * (a == b)}")
    (folder / "pairs.csv").write_text("\n".join(rows))
    words = sorted(set(" ".join(SUBJECTS + ACTIONS).split()))
    lines = (" ".join([w, *(f"{rng.gauss():.3f}" for _ in range(8))]) for w in words)
    (folder / "vectors.txt").write_text("\n".join(lines))
    return folder


def trained(files, output, recipe="paper-as-lstm", settings=(), pairs="pairs.csv", device=None):
    job = Job(files / pairs, output, settings=[*SMALL, *settings], threads=1, device=device)
    return train(recipe, job, str(files / "vectors.txt"))


@pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
@pytest.mark.parametrize(
    ("recipe", "settings"),
    [
        ("paper-as-lstm", []),
        ("paper-as-lstm", ["network.skeleton=fixed"]),
        ("paper-as-lstm", ["network.widths=[101, 9]"]),
        ("paper-cc-lstm", []),
        ("paper-lstm", []),
        ("paper-bilstm", []),
        ("paper-malstm", []),
    ],
)
def test_every_recipe_learns_and_runs_in_the_runtime(files, tmp_path, recipe, settings):
    quick = ["training.learning_rate=0.02", "training.epochs=4", "training.dropout=0.1"]
    report = trained(files, tmp_path, recipe, [*settings, *quick])
    assert report.after["pearson"] > 0.8
    assert (report.train_pairs, report.dev_pairs) == (108, 12)
    assert (tmp_path / "learning-curve.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads((tmp_path / "config.json").read_text())["label_range"] == [10, 100]

    model = skelsim.load(tmp_path)
    a = ["a man is eating rice", "a man is eating rice", "Go!", "man"]
    b = [
        "a small dog is eating rice",
        "the old woman plays the guitar",
        "an unseen word " * 20,
        "dog",
    ]
    scores = model.score(a, b)
    assert scores[0] > scores[1]
    assert scores == pytest.approx(
        [model.score(y, x)[0] for x, y in zip(a, b, strict=True)], abs=1e-4
    )
    result = model.compare(a[0], b[0])
    assert (result.same, result.verdict, result.reasons) == (None, None, ())
    assert np.linalg.norm(model.encode(b), axis=1) == pytest.approx(1, abs=1e-5)
    assert any(word.in_skeleton for word in model.skeleton(a[0]).words)


KILLED_MID_EPOCH = """
import os, signal, sys
from skelsim.cli import main
from skelsim.training import fit

def save_then_die(path, progress, *rest, save=fit.save_checkpoint):
    save(path, progress, *rest)
    if (progress.epoch, progress.step) == (1, 3):
        os.kill(os.getpid(), signal.SIGKILL)

fit._SAVE_EVERY_SECONDS, fit.save_checkpoint = 0, save_then_die
main(sys.argv[1:])
"""


def test_a_killed_run_resumes_to_the_same_weights(files, tmp_path, capsys):
    whole, killed = tmp_path / "whole", tmp_path / "killed"
    arguments = ["train", "paper-as-lstm", "--train", files / "pairs.csv", "-o", killed]
    arguments += ["--vectors", files / "vectors.txt", "--threads", "1", "--device", "cpu"]
    arguments += [f"--set={setting}" for setting in SMALL]
    run = subprocess.run([sys.executable, "-c", KILLED_MID_EPOCH, *map(os.fspath, arguments)])
    assert run.returncode == -signal.SIGKILL
    with pytest.raises(InputError, match="another recipe or other data"):
        trained(files, killed, settings=["training.seed=1"])
    (draft := killed / ".checkpoint.pt.0a1b2c3d4e5f.part").write_bytes(b"half a checkpoint")
    trained(files, killed, device="cpu")
    assert not draft.exists()
    assert "Resuming in epoch 2" in capsys.readouterr().err
    trained(files, whole, device="cpu")
    assert (killed / WEIGHTS).read_bytes() == (whole / WEIGHTS).read_bytes()
    assert not (killed / "checkpoint.pt").exists()
    with pytest.raises(InputError, match=r"config\.json would be overwritten"):
        trained(files, whole)


def test_a_killed_fine_tuning_resumes_in_another_process(files, tmp_path, capsys):
    job = Job(files / "pairs.csv", tmp_path, settings=["training.epochs=2"], threads=1)
    arguments = ["train", "--from=base", f"--train={job.train}", "-o", tmp_path, "--threads=1"]
    command = [sys.executable, "-c", KILLED_MID_EPOCH, *arguments, f"--set={job.settings[0]}"]
    assert subprocess.run(command).returncode == -signal.SIGKILL
    report = fine_tune("base", job)
    assert "Resuming in epoch 2" in capsys.readouterr().err
    assert report.after["pearson"] > report.before["pearson"]


def test_fine_tuning_a_model_with_no_verdict_resumes(files, tmp_path, monkeypatch):
    trained(files, tmp_path / "first", "paper-lstm")
    pairs = files / "pairs.csv"
    job = Job(pairs, tmp_path / "second", pairs, settings=["training.epochs=1"], threads=1)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("skelsim.training.train.export", lambda *_: 1 / 0)
        fine_tune(tmp_path / "first", job)
    report = fine_tune(tmp_path / "first", job)
    assert report.after["pearson"] >= report.before["pearson"]


@pytest.mark.parametrize("recipe", ["paper-lstm", "paper-as-lstm"])
def test_a_run_that_diverged_names_the_setting_and_writes_no_model(files, tmp_path, recipe):
    with pytest.raises(InputError, match=r"diverged.*training\.learning_rate"):
        trained(files, tmp_path, recipe, ["training.learning_rate=1e30"])
    assert not (tmp_path / "config.json").exists()


def test_pnet_alone_can_be_trained_after_pretraining_that_moves_nothing(files, tmp_path):
    settings = ['training.freeze=["encoder.srm", "comparer"]', "training.warm_policy=false"]
    assert "pos" in trained(files, tmp_path, "paper-as-lstm", settings).history[-1]


def test_an_epoch_that_serves_no_pair_is_passed_over(files, tmp_path):
    settings = ["training.portion=0.005", "training.epochs=20", "training.patience=0"]
    history = trained(files, tmp_path, "paper-as-lstm", settings).history
    assert "loss" not in history[0] or "loss" not in history[1]
    assert any("pos" in record for record in history)


def test_a_users_readme_is_not_overwritten(files, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match=r"README\.md would be overwritten"):
        trained(files, tmp_path)


def test_accuracy_decides_between_epochs_of_one_auc():
    assert merit({"auc": 1.0, "accuracy": 0.9}) > merit({"auc": 1.0, "accuracy": 0.5})


def test_a_damaged_checkpoint_is_named(files, tmp_path):
    (tmp_path / "checkpoint.pt").write_bytes(b"half a file")
    with pytest.raises(StorageError, match=r"checkpoint\.pt is damaged"):
        trained(files, tmp_path)


def test_training_stops_once_validation_stands_still(files, tmp_path):
    still = ["training.learning_rate=1e-12", "network.state_noise=0", "training.patience=2"]
    report = trained(files, tmp_path, settings=[*still, "training.epochs=20"])
    assert (report.best_epoch, len(report.history)) == (2, 4)
    assert {"loss", "pos", "length"} <= report.history[-1].keys()


@pytest.mark.parametrize(
    ("row", "settings", "message"),
    [
        ("a man;;40", [], "row 122"),
        ("a man;a dog;high", [], "row 122"),
        (f"a man;{'dog ' * 301};40", [], "row 122: a text has 301 words"),
        ("a man;a dog;400", ["training.label_range=[0, 100]"], "row 122: 400 is not between"),
    ],
)
def test_bad_data_is_refused_with_its_row(files, tmp_path, row, settings, message):
    (tmp_path / "bad.csv").write_text((files / "pairs.csv").read_text() + f"\n{row}")
    with pytest.raises(InputError, match=message):
        trained(files, tmp_path / "out", settings=settings, pairs=tmp_path / "bad.csv")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("recipe", "settings", "message"),
    [
        ("paper-as-lsmt", [], "paper-as-lstm, paper-bilstm"),
        ("paper-as-lstm", ["training.epoch=3"], "training.epoch: there is no such setting"),
        ("paper-as-lstm", ["training.epochs=0"], "training.epochs: .*greater than 0"),
        ("paper-as-lstm", ["network.widths=[]"], "network.widths: .*at least 1"),
        ("paper-as-lstm", ["network.widths=[1]"], "network.widths.0: .*2"),
        ("paper-as-lstm", ["epochs"], "section.key=value"),
    ],
)
def test_a_bad_recipe_is_refused(recipe, settings, message):
    with pytest.raises(InputError, match=message):
        read_recipe(recipe, settings)


def test_a_model_with_a_verdict_and_no_relations_is_not_trained_further(files, tmp_path):
    stored = Path(__file__).parents[1] / "runtime" / "format-1" / "subwords"
    with pytest.raises(InputError, match="--from base"):
        fine_tune(stored, Job(files / "pairs.csv", tmp_path))


def test_an_unknown_device_is_refused(files, tmp_path):
    with pytest.raises(InputError, match="--device cpu"):
        train("paper-lstm", Job(files / "pairs.csv", tmp_path, device="abacus"))


def test_base_serves_as_word_vectors(files, tmp_path):
    settings = [*SMALL, "input.common_words=0"]
    train("paper-lstm", Job(files / "pairs.csv", tmp_path, settings=settings), "base")
    assert read_folder(tmp_path).weights["input.codes"].shape[1] == 256 + 50


def test_torch_and_the_runtime_agree_on_base_and_parity_notices_when_they_do_not():
    folder = read_folder(Path(skelsim.__file__).parent / "pretrained" / "base")
    runtime = Runtime(folder, open_reader(folder))
    network = Network(folder.config, runtime.reader).eval()
    load_weights(network, folder.section("network"))
    examples = [Example(Text("Ann paid Bo five euros.").keys, Text("Bo did not pay €5").keys)]
    check_parity(network, runtime, examples)
    with torch.no_grad():
        network.comparer.entails.bias += 0.01
    with pytest.raises(SkelsimError, match="entails"):
        check_parity(network, runtime, examples)


def test_a_network_with_unused_weights_is_exported(tmp_path):
    folder = read_folder(Path(skelsim.__file__).parent / "pretrained" / "base")
    shape = NetworkConfig(
        encoder="bilstm", skeleton="none", widths=(4,), alignment=4, lexicon=2, relations=True
    )
    config, reader = ModelConfig(reader="subwords", network=shape), open_reader(folder)
    export(Network(config, reader), reader, tmp_path, [Example(("a", "b"), ("c",))])
    assert skelsim.load(tmp_path).has_verdict


def test_fine_tuning_teaches_a_users_own_jargon_and_keeps_the_rest(tmp_path):
    things = "order invoice ticket account report parcel booking contract file refund".split()
    rows = ["text_a,text_b,same"]
    for thing in things:
        for frame in ("Please {} the {}.", "Can you {} my {}?", "We {} every {}."):
            pairs = ("park", "archive", "yes"), ("park", "print", "no"), ("sign", "archive", "no")
            rows += [f"{frame.format(a, thing)},{frame.format(b, thing)},{y}" for a, b, y in pairs]
    (tmp_path / "ours.csv").write_text("\n".join(rows))
    job = Job(
        tmp_path / "ours.csv", tmp_path / "tuned", settings=["training.patience=0"], threads=1
    )
    report = fine_tune("base", job)
    assert report.after["accuracy"] > report.before["accuracy"]
    tuned = skelsim.load(tmp_path / "tuned")
    assert tuned.compare("Please park the lease.", "Please archive the lease.").verdict == "same"
    assert tuned.compare("The dog bit the boy.", "The boy bit the dog.").verdict == "different"
    assert tuned.fingerprint != skelsim.load().fingerprint


def test_epochs_serve_each_example_as_often_as_it_asks():
    lengths, repeats = np.arange(90) % 7, np.repeat([1 / 3, 1, 2], 30)
    served = np.concatenate([b for e in range(3) for b in epoch_batches(lengths, repeats, 8, 0, e)])
    assert np.bincount(served).tolist() == [1] * 30 + [3] * 30 + [6] * 30
