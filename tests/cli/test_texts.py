import json

import pytest

import skelsim
from skelsim.cli import main
from skelsim.cli.drawing.texts import draw_comparison


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(arguments))
    return stop.value.code, *capsys.readouterr()


def test_compare_draws_the_skeletons_and_marks_what_differs(capsys):
    status, out, _ = run(capsys, "compare", "The parcel has arrived", "The parcel has not arrived")
    lines = [line.split() for line in out.splitlines()]
    assert status == 0
    assert ["reason", "negation:", "∅", "→", "not"] in lines
    assert lines[-4:] == [
        ["subject", "parcel", "─", "parcel", "subject"],
        ["predicate", "has", "─", "has", "predicate"],
        ["≠", "not", "negation"],
        ["predicate", "arrived", "─", "arrived", "predicate"],
    ]


def test_markup_and_escapes_in_a_text_stay_text(capsys):
    status, out, _ = run(capsys, "compare", "Use [/bold] here \x1b[2J", "My aunt grows tomatoes")
    assert (status, "\x1b" in out, "bold" in out) == (0, False, True)


def test_json_has_the_librarys_fields(capsys):
    result = json.loads(run(capsys, "compare", "Hello there", "HELLO  there", "--json")[1])
    expected = {"score": 5, "same": 1, "verdict": "same", "reasons": []}
    expected |= {"alignment": [[0, 0], [1, 1]], "more_reasons": 0, "warnings": []}
    assert result.keys() - expected.keys() == {"relation", "entails", "entailed_by", "contradicts"}
    assert {name: result[name] for name in expected} == expected
    word = json.loads(run(capsys, "skeleton", "The dog bit the boy", "--json")[1])["words"][1]
    assert word == {"text": "dog", "start": 4, "end": 7, "role": "subject", "in_skeleton": True}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "a", " "], "text b is empty"),
        (["skeleton", "a", "--model", "nowhere"], 'no model "nowhere"'),
        (["train", "--train", "x.csv", "-o", "out"], "either a recipe"),
        (["train", "paper-lstm", "--train", "missing.csv", "-o", "out"], "missing.csv"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(capsys, arguments, message):
    status, out, err = run(capsys, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(("b", "status"), [("HELLO there", 0), ("My aunt grows tomatoes", 3)])
def test_the_exit_code_tells_the_verdict(capsys, b, status):
    assert run(capsys, "compare", "Hello there", b, "--exit-code")[0] == status
    assert run(capsys, "compare", "Hello there", b, "--exit-code", "--json")[0] == status


def test_two_file_names_bring_a_hint_at_diff(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("old terms.md", "new.md"):
        (tmp_path / name).write_text("Rent is due.")
    status, out, err = run(capsys, "compare", "old terms.md", "new.md")
    assert (status, "score" in out) == (0, True)
    assert "skelsim diff 'old terms.md' new.md" in err
    assert "diff" not in run(capsys, "compare", "a long text " * 40, "new.md")[2]


def test_the_relation_further_reasons_and_warnings_are_shown(capsys):
    extra = {"relation": "entails", "more_reasons": 3, "warnings": ("[b]not English",)}
    words = skelsim.Skeleton("", ())
    draw_comparison(skelsim.Comparison(2.0, 0.1, "different", (), (), **extra), words, words)
    assert capsys.readouterr().out.splitlines()[2:5] == [
        "relation entails: the first says all that the second does, and more",
        "         and 3 more",
        "warning  [b]not English",
    ]
