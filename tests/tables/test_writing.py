import gzip
import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skelsim.errors import InputError
from skelsim.tables import SAME, SCORE, cell_text, open_table, with_added, write_table

FORMATS = ["csv", "tsv", "csv.gz", "json", "jsonl", "xlsx", "parquet"]
RESULTS = [["a", np.float32(3.14159), 0.000012345678], ["b", 5, 1], ["c", None, math.nan]]
TEXTS = st.text(st.sampled_from("ab0 ,;|\"'\n\r\\=é日😀"), max_size=8)


def write(target, columns, *batches, **options):
    with write_table(target, columns, **options) as out:
        for batch in batches:
            out.write(batch)
    return target


@pytest.mark.filterwarnings("ignore::skelsim.errors.SkelsimWarning")
@pytest.mark.parametrize("extension", FORMATS)
@settings(max_examples=30)
@given(rows=st.lists(st.tuples(st.just("007"), TEXTS, TEXTS).map(list), min_size=1, max_size=5))
def test_any_text_comes_back_as_it_was_written(tmp_path_factory, grid, extension, rows):
    columns = ["id", "text_a", "text_b"]
    path = write(
        tmp_path_factory.getbasetemp() / f"a.{extension}", columns, rows[:2], rows[2:], raw_csv=True
    )
    assert [list(map(cell_text, row)) for row in grid(path)] == [columns, *rows]


def test_results_have_fixed_digits_in_csv(capsysbinary):
    write(None, ["text", SCORE, SAME], RESULTS)
    expected = b"text,score,same\na,3.1416,1.23457e-05\nb,5.0000,1\nc,,\n"
    assert capsysbinary.readouterr().out == expected


@pytest.mark.parametrize("extension", FORMATS[3:])
def test_results_are_numbers_and_cells_keep_their_types_elsewhere(tmp_path, grid, extension):
    rows = [[*row, 12, True] for row in RESULTS]
    found = grid(write(tmp_path / f"a.{extension}", ["text", SCORE, SAME, "n", "ok"], rows))
    assert repr(found[1]) == repr(["a", 3.1416, 0.0000123457, 12, True])
    assert found[3][1:3] == [None, None]


def test_json_is_valid_and_loses_no_column(capsys):
    write("-", ["x", "x", "", "x_2"], [], [[1, [math.nan], "\ud83d", math.inf]], json=True)
    found = json.loads(capsys.readouterr().out)
    assert found == [{"x": 1, "x_3": [None], "column3": "\ud83d", "x_2": "inf"}]


def test_a_table_without_rows_is_still_a_file(tmp_path, grid):
    assert write(tmp_path / "a.json", ["text"]).read_text() == "[]\n"
    for extension in ("csv", "xlsx", "parquet"):
        assert grid(write(tmp_path / f"a.{extension}", ["text"])) == [["text"]]


def test_rows_are_written_as_they_come(capsysbinary):
    def rows():
        yield ["a"]
        assert capsysbinary.readouterr().out == b"text\na\n"
        yield ["b"]

    write(None, ["text"], rows())
    assert capsysbinary.readouterr().out == b"b\n"


def test_lines_have_no_header_and_no_quotes(tmp_path):
    path = write(tmp_path / "a.TXT.gz", ["text"], [['a, "b"'], [None], ["c"]])
    assert gzip.decompress(path.read_bytes()) == b'a, "b"\n\nc\n'
    with pytest.raises(InputError, match="line break"):
        write(path, ["text"], [["a\nb"]])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.doc", "which format"),
        ("a.xlsx.gz", "which format"),
        ("gone/a.csv", "there is no folder"),
        ("a.txt", "holds one column"),
    ],
)
def test_a_bad_target_is_refused_before_any_work(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_table(tmp_path / name, ["id", "text"]).__enter__()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("extension", FORMATS)
def test_an_interrupted_write_leaves_the_old_file(saved, tmp_path, extension):
    path = saved("old", f"a.{extension}")
    with pytest.raises(KeyboardInterrupt), write_table(path, ["text"]) as out:
        out.write([["new"]])
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_file_can_be_scored_onto_itself_twice(saved):
    path = saved("text,Score\na,01\n")
    path.chmod(0o600)
    for score in (1, 2):
        with open_table(path) as table:
            write(path, with_added(table.columns, [SCORE]), ([*r.cells, score] for r in table))
    assert path.read_text() == "text,input_Score,input_input_score,score\na,01,1.0000,2.0000\n"
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("extension", FORMATS)
def test_a_long_number_keeps_every_digit(saved, tmp_path, grid, extension):
    line = '{"text": "a", "sum": 12345678901234567.89, "parts": [0.5, 0.12345678901234567890]}\n'
    with open_table(saved(line, "in.jsonl")) as table:
        path = write(tmp_path / f"a.{extension}", table.columns, (row.cells for row in table))
    expected = ["a", "12345678901234567.89", "[0.5, 0.12345678901234567890]"]
    assert list(map(cell_text, grid(path)[1])) == expected
    assert extension != "jsonl" or path.read_text() == line


@pytest.mark.parametrize("extension", FORMATS[3:])
def test_typed_formats_need_nothing_for_excel(tmp_path, grid, extension):
    path = write(tmp_path / f"a.{extension}", ["text"], [["=1+1"]], excel_safe=True)
    assert grid(path) == [["text"], ["=1+1"]]


@pytest.mark.parametrize("as_json", [False, True])
def test_a_terminal_gets_escapes_spelled_out_and_a_pipe_gets_them_as_they_are(
    capsys, monkeypatch, as_json
):
    rows = [["\x1b[2J \x9b31m \u202e"]]
    write(None, ["text"], rows, json=as_json)
    assert "\x9b31m \u202e" in capsys.readouterr().out
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    write(None, ["text"], rows, json=as_json)
    assert r"\u001b[2J \u009b31m \u202e" in capsys.readouterr().out


def test_thousands_of_equal_names_get_short_distinct_ones(tmp_path):
    columns = with_added(["note", "score"] * 8000, [SCORE])
    path = write(tmp_path / "a.jsonl", columns, [[1] * 16_001])
    keys = list(json.loads(path.read_text()))
    assert keys[:4] == ["note", "input_score", "note_2", "input_input_score"]
    assert keys[-3:] == ["note_8000", "input_score_8000", "score"]
