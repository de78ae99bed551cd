"""The flags whose output needs a model with known answers."""

import csv
import json
from pathlib import Path

import pytest

import skelsim
from skelsim.cli import main

DETAILS = ["relation", "entails", "entailed_by", "contradicts"]
ENTAILS = ["entails", "1", "0.8", "0"]


@pytest.fixture
def run(model, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(skelsim, "load", lambda *_, **__: model)
    Path("rows.csv").write_text("text,topic\nb c d e,one\nx y z,two\nb c d e f,one\n")
    Path("pairs.csv").write_text("text_a,text_b\nb c d e f,b c d e\nb,\n")

    def run(line, *more, status=0):
        with pytest.raises(SystemExit) as stop:
            main([*line.split(), *more])
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


def cells(output):
    return list(csv.reader(output.splitlines()))


def test_details_of_score(run):
    header, scored, empty = cells(run("score pairs.csv --details"))
    assert (header[6:], scored[6:], empty[2:]) == (DETAILS, ENTAILS, [""] * 8)


def test_details_of_dedupe(run):
    header, kept, _, duplicate = cells(run("dedupe rows.csv --details"))
    assert header[5:] == [*DETAILS, "kept_text"]
    assert (kept[2:], duplicate[5:]) == ([""] * 8, [*ENTAILS, "b c d e"])
    against = cells(
        run("dedupe pairs.csv -c text_a --against rows.csv --against-column 1 --details")
    )
    assert against[1][2::7] == ["3", "b c d e f"]
    assert "does not go with" in run("dedupe rows.csv --details --drop", status=2)


def test_details_of_search(run):
    (plain,) = json.loads(run("search --in rows.csv -k 1 --json", "x y z w"))
    assert list(plain) == ["row", "text", "score", "same", "verdict", "reasons", "fields"]
    (full,) = json.loads(run("search --in rows.csv --json --details --match loose", "x y z w"))
    assert list(full)[7:] == ["confidence", *DETAILS] and full["entailed_by"] == 0.75
    assert "entails 1.000, entailed_by 0.750" in run("search --in rows.csv --details", "x y z w")
    header = cells(run("search --in rows.csv --queries rows.csv --details"))[0]
    assert header[-4:] == DETAILS


@pytest.mark.parametrize("line", ["score pairs.csv", "dedupe rows.csv", "search b --in rows.csv"])
def test_details_need_a_relation_and_say_so_before_any_work(run, model, line):
    model.has_relation = False
    assert "gives none" in run(line, "--details", status=2)
    assert model.encoded == model.compared == []


def test_evaluate_takes_labelled_queries(run):
    Path("asked.csv").write_text("query,topic\nb c d,one\n,one\nx y,two\np q,\nr s,\n")
    found = json.loads(run("evaluate asked.csv --in rows.csv --group-by topic --json"))
    assert [found[name] for name in ("queries", "answerable", "answered", "right")] == [4, 2, 2, 2]
    assert "go with --in" in run("evaluate asked.csv --group-by topic", status=2)
