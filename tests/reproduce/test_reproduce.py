import hashlib
import json
import random
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from skelsim.errors import InputError
from skelsim.metrics import pearson
from skelsim.reproduce.datasets import fetch, reference_skeletons, role_pairs
from skelsim.reproduce.outcome import Difference, bootstrap, verdict
from skelsim.reproduce.plan import Plan, Run
from skelsim.reproduce.report import reproduce

WORDS = "a man dog is eating running the big rice in park two".split()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The three sets' layouts, with made-up sentences as long as SICK's own under each id."""
    folder, rng = tmp_path_factory.mktemp("data"), random.Random(0)
    references = reference_skeletons()
    short = [i for i, bits in references.items() if max(map(len, bits)) < 6][:12]
    long = [i for i, bits in references.items() if 13 < min(map(len, bits)) < 16][:12]

    def write(name, line, header=""):
        rows = [
            line.format(
                i,
                *(" ".join(rng.choices(WORDS, k=len(b))) for b in references[i]),
                rng.uniform(1, 5),
            )
            for i in short + long
        ]
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(header + "\n".join(rows) + "\n")

    header = "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n"
    for split in ("train", "trial", "test_annotated"):
        write(f"sick/SICK_{split}.txt", "{0}\t{1}\t{2}\t{3:.1f}\tNEUTRAL", header)
    for split in ("train", "dev", "test"):
        write(f"stsb/sts-{split}.csv", "main-captions\tMSRvid\t2012test\t{0:04}\t{3:.3f}\t{1}\t{2}")
    for split in ("train", "test"):
        write(f"msrvid/{split}/STS.input.MSRvid.txt", "{1}\t{2}")
        write(f"msrvid/{split}/STS.gs.MSRvid.txt", "{3:.3f}")
    return folder


def test_quick_makes_every_table_and_figure_and_resumes_run_by_run(data, tmp_path, capsys):
    results = reproduce(Plan(data, tmp_path, quick=True))
    assert capsys.readouterr().err.startswith("46 of 46 runs to go")
    assert list(results["tables"]) == [
        *(f"table{n}" for n in range(1, 7)),
        "figure7",
        "uses",
        "estimators",
    ]
    assert all((tmp_path / f"figure{n}.png").stat().st_size > 5000 for n in (6, 7))
    assert (
        "| Dependency Tree-LSTM (Tai et al. 2015) | 0.8676 |"
        in (tmp_path / "report.md").read_text()
    )
    assert len(results["claims"]) == 22
    assert all(claim["differences"] for claim in results["claims"])
    assert len(results["tables"]["uses"]) == 5
    plain, default, *_ = results["tables"]["estimators"]
    assert float(plain["variance, PNet untrained"]) > 5 * float(default["variance, PNet untrained"])

    def stored(name):
        return json.loads((tmp_path / "runs" / f"{name}-0.json").read_text())

    assert len(stored("sick-as-lstm-dev")["history"]) == stored("sick-as-lstm")["best_epoch"]
    lines = (data / "stsb" / "sts-test.csv").read_text().splitlines()
    sampled = [float(line.split("\t")[4]) for line in random.Random(0).sample(lines, len(lines))]
    expected = np.corrcoef(sampled, stored("stsb-bilstm")["predictions"])[0, 1]
    assert results["tables"]["table3"][0]["Pearson"] == pytest.approx(expected)

    older = stored("stsb-bilstm")
    del older["recipe"]["training"]["window_forget_bias"]
    (tmp_path / "runs" / "stsb-bilstm-0.json").write_text(json.dumps(older))
    (tmp_path / "runs" / "stsb-cc-lstm-0.json").unlink()
    again = reproduce(Plan(data, tmp_path, only=["table3"], quick=True))
    assert capsys.readouterr().err.startswith("1 of 3 runs to go")
    assert [row["seeds"] for row in again["runs"]] == [1, 1, 1]
    assert again["tables"] == {"table3": results["tables"]["table3"]}
    with pytest.raises(InputError, match="another size"):
        reproduce(Plan(data, tmp_path, only=["table3"], vectors="base"))


def test_a_figure_that_needs_no_run_is_reported_alone(data, tmp_path):
    assert reproduce(Plan(data, tmp_path, only=["figure6"], quick=True))["figures"] == ["figure6"]
    assert "](figure6.png)" in (tmp_path / "report.md").read_text()


def test_a_width_scales_the_papers_and_the_default_is_the_papers(tmp_path):
    def widths(setup, **size):
        network = Plan(tmp_path, tmp_path, **size).recipe(Run("sick", setup, 0)).network
        return network.widths, network.policy_width

    assert widths("AS-LSTM") == ((900, 300), 200)
    assert widths("AS-LSTM", width=96) == ((96, 32), 32)
    assert widths("CC-LSTM (300)", width=96) == ((32,), 32)
    assert widths("MaLSTM", width=96)[0] == (50,)
    with pytest.raises(InputError, match="12 or more, not 2"):
        widths("AS-LSTM", width=2)


def test_the_role_pairs_are_the_validation_sets_passives_and_swaps():
    lines = (Path(__file__).parents[2] / "labels/validation.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if line.startswith(("passive\t", "roles\t"))]
    expected = [(a, b, kind == "passive") for kind, a, b, _ in rows]
    assert [pair[:3] for pair in role_pairs()] == expected


def test_an_unknown_experiment_lists_the_choices(tmp_path):
    with pytest.raises(InputError, match="table1, table2"):
        Plan(tmp_path, tmp_path, only=["table9"])


def test_the_bootstrap_tells_a_real_gap_from_noise():
    rng = np.random.default_rng(0)
    labels = rng.normal(size=500)
    good, as_good, poor = (labels + rng.normal(0, noise, (1, 500)) for noise in (0.5, 0.5, 1))
    gap, noise, loss = (
        Difference("", *bootstrap(labels, first, second, pearson))
        for first, second in ((good, poor), (good, as_good), (poor, 0.85))
    )
    # r is 1 / sqrt(1 + noise²): 0.894 and 0.707.
    assert gap.low < 0.187 < gap.high
    assert verdict([gap]) == "held"
    assert verdict([gap, noise]) == "within noise"
    assert verdict([gap, loss]) == "not held"
    assert verdict([]) == "within noise"
    assert verdict([Difference("", *[float("nan")] * 3)]) == "within noise"


def test_missing_files_are_downloaded_checked_and_their_licence_shown(tmp_path, capsys):
    (tmp_path / "remote.txt").write_text("pairs")
    checksum = hashlib.sha256(b"pairs").hexdigest()
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    host = f"http://127.0.0.1:{server.server_port}/"
    file = {"name": "test/local.txt", "remote": "remote.txt", "sha256": checksum}
    good = {"licence": "Not for sale.", "place": host, "files": [file]}
    try:
        fetch(tmp_path / "set", good)
        for fault, cause in (({"sha256": "0" * 64}, "SHA256"), ({"remote": "gone.txt"}, "404")):
            with pytest.raises(InputError, match=cause):
                fetch(tmp_path / "set", good | {"files": [file | fault | {"name": "bad.txt"}]})
    finally:
        server.shutdown()
        server.server_close()
    assert (tmp_path / "set/test/local.txt").read_text() == "pairs"
    assert not (tmp_path / "set/bad.txt").exists()
    assert "Not for sale." in capsys.readouterr().err
    fetch(tmp_path / "set", good)
    assert capsys.readouterr().err == ""
