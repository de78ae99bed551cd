import pytest

import skelsim
from skelsim.errors import InputError
from skelsim.jobs.check import checking
from skelsim.jobs.check.table import check_table, claim_columns


@pytest.mark.parametrize(
    ("names", "given", "expected"),
    [
        ("id Claim Source", {}, (2, 1, None)),
        ("article summary", {}, (0, 1, None)),
        ("question reference answer", {}, (2, 1, 0)),
        ("question context answer", {}, (1, 2, 0)),
        ("context answer reference", {"claim": "reference"}, (1, 2, None)),
        ("x y", {"claim": "x"}, (1, 0, None)),
        ("x y z", {"source": "z", "claim": "1", "question": "y"}, (2, 0, 1)),
        ("question answer", {"source": "answer"}, (1, 0, None)),
    ],
)
def test_columns_are_found_by_name(table, names, given, expected):
    assert claim_columns(table(names), **given) == expected


@pytest.mark.parametrize(
    ("names", "given", "message"),
    [
        ("x y", {}, 'no column "source". Its columns are: x, y'),
        ("context answer reference", {}, "--source context --claim answer or --source answer"),
        ("x y z", {"source": "x"}, "Choose one with --claim"),
        ("x y", {"source": "x", "claim": "x"}, "against itself"),
    ],
)
def test_the_direction_is_never_guessed(table, names, given, message):
    with pytest.raises(InputError, match=message):
        claim_columns(table(names), **given)


def test_a_source_may_be_longer_than_a_claim(table):
    long = "word " * 5000
    assert claim_columns(table("source claim question", (long, "a", ""))) == (0, 1, 2)
    for row in (("a", long, ""), ("a", "a", long)):
        with pytest.raises(InputError, match=r"row 2: .* 25,000 characters, and the limit is 20,0"):
            claim_columns(table("source claim question", row))


def test_every_row_stays_and_rows_are_checked_as_they_are_read(table, believing, monkeypatch):
    monkeypatch.setattr(checking, "_BATCH_ROWS", 2)
    model = believing(0.9)
    source = "Rent is due on 3 May. Pets are\nwelcome."
    claims = ["Pets are welcome.", "", "Pets are welcome. Rent is due on 8 May."]
    rows = table("source claim verdict", *((source, claim, "x") for claim in claims))
    with pytest.warns(skelsim.SkelsimWarning, match="1 row has an empty text"):
        checked = check_table(rows, claim_columns(rows), model)
    assert checked.table.columns[2:] == "input_verdict support verdict evidence reasons".split()
    results = iter(checked.table)
    assert next(results).cells[4:] == ["supported", "Pets are welcome.", ""]
    assert len(model.compared) == 1
    assert next(results).cells[2:] == ["x", None, None, None, None]
    failed = ["contradicted", "Rent is due on 3 May.", "number: 3 May → 8 May"]
    assert next(results).cells[4:] == failed
    assert checked.verdicts == {"supported": 1, "contradicted": 1}
