import shutil
import subprocess

import pytest
from openpyxl import load_workbook

from skelsim.errors import SkelsimWarning
from skelsim.tables import write_table
from skelsim.tables.cells import unmarked

FORMULAS = ["=SUM(1+1)", "+A1", "-A1", "-1+1", "@SUM(A1)", "\t=A1", "＝A1", "- Refunds take days."]
FORMULAS += ['=HYPERLINK("x", "y")', "+1234567+cmd|' /C calc'!A0", "-5*SUM(1)", "\ufeff=A1"]
NUMBERS = ["-5", "+1.5", "-1,234.50", "-1 234,5", "-2e-3", "-5%", "-$5.00", "-0:00:01.5"]
PHONES = ["+44 20 7946 0958", "+1 (555) 010-9999", "+44 (0)20 7946 0958 x12"]
OTHERS = ["-", "a=b →", "'-v' is a flag", "see;=1+1", "see\t=1+1"]
CELLS = FORMULAS + NUMBERS + PHONES + OTHERS
MARKED = [f"'{cell}" for cell in FORMULAS] + NUMBERS + PHONES + OTHERS


def written(path, cells=CELLS, **options):
    with write_table(path, ["id", "text"], **options) as out:
        out.write(enumerate(cells))
    return path


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.csv.gz"])
def test_formulas_are_marked_and_counted_and_nothing_else_is(tmp_path, grid, name):
    with pytest.warns(SkelsimWarning, match=f"^{len(FORMULAS)} cells start .* --raw-csv"):
        path = written(tmp_path / name)
    assert [text for _, text in grid(path)[1:]] == MARKED


@pytest.mark.filterwarnings("error")
def test_raw_cells_and_marked_ones_are_written_as_they_are(tmp_path, grid):
    assert [text for _, text in grid(written(tmp_path / "a.csv", raw_csv=True))[1:]] == CELLS
    assert [text for _, text in grid(written(tmp_path / "b.csv", MARKED))[1:]] == MARKED


def test_the_mark_is_no_part_of_the_text_that_is_compared():
    assert list(map(unmarked, MARKED)) == CELLS


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("a.csv", {}, "'=name\n'- milk\n"),
        ("a.csv", {"excel_safe": True}, "\ufeff'=name\n'- milk\n"),
        ("a.txt", {}, "- milk\n"),
        ("a.txt", {"excel_safe": True}, "\ufeff'- milk\n"),
    ],
)
def test_names_are_marked_too_and_plain_lines_only_for_excel(tmp_path, name, options, expected):
    with write_table(tmp_path / name, ["=name"], **options) as out:
        out.write([["- milk"]])
    assert (tmp_path / name).read_text("utf-8") == expected


@pytest.mark.filterwarnings("ignore")
def test_a_nul_which_a_spreadsheet_drops_hides_no_formula(tmp_path):
    path = written(tmp_path / "a.csv", ["\0=1+1", " \0 @A1", "see;\0=1+1"])
    assert path.read_text() == "id,text\n0,'\0=1+1\n1,' \0 @A1\n2,\"see;\0=1+1\"\n"


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.filterwarnings("ignore")
def test_libreoffice_runs_the_raw_file_and_nothing_in_the_default_one(tmp_path):
    files = written(tmp_path / "safe.csv"), written(tmp_path / "raw.csv", raw_csv=True)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    # As its dialog offers: commas, semicolons and tabs all separate. The last field runs formulas.
    reading = "--infilter=CSV:44/59/9,34,76,1,,0,false,false,false,false,false,0,true"
    command = ["soffice", profile, "--headless", reading, "--convert-to", "xlsx", *files]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    safe, raw = (list(load_workbook(path.with_suffix(".xlsx")).active)[1:] for path in files)
    assert raw[0][1].data_type == "f"
    assert [cell.value for row in safe for cell in row if cell.data_type == "f"] == []
    shown = [row[1].value for row in safe]
    assert shown[: len(FORMULAS)] == MARKED[: len(FORMULAS)]
    assert shown[len(FORMULAS) :][:2] == [-5, 1.5]
    assert shown[-len(PHONES + OTHERS) :] == PHONES + OTHERS
