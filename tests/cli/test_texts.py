import json

import pytest

from skelsim.cli import main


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
    assert result == expected | {"alignment": [[0, 0], [1, 1]]}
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
