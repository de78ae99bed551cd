import csv
import io
import json
import sys
from pathlib import Path

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import skelsim
from skelsim.cli import main, options

EXAMPLE = Path(__file__).parents[2] / "examples" / "pairs.csv"
FAQ = "id,question\n01,How do I reset my password?\n02,\n03,Where is my parcel?\n"


@pytest.fixture(scope="module")
def base():
    return skelsim.load(threads=1)


@pytest.fixture
def run(base, capsys, tmp_path, monkeypatch):
    """Runs a command that must succeed, in a folder that holds faq.csv."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(skelsim, "load", lambda *_, **__: base)
    Path("faq.csv").write_text(FAQ)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert stop.value.code == 0, printed.err
        return printed

    return run


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def save_pairs(*pairs):
    lines = (json.dumps({"text_a": a, "text_b": b}) + "\n" for a, b in pairs)
    Path("in.jsonl").write_text("".join(lines))
    return "in.jsonl"


def test_score_gives_the_librarys_results_and_nothing_else(run, base):
    printed = run("score", EXAMPLE)
    rows = records(printed.out)
    expected = base.score([row["text_a"] for row in rows], [row["text_b"] for row in rows])
    assert [float(row["score"]) for row in rows] == pytest.approx(expected, abs=2e-4)
    assert (len(rows), printed.err) == (12, "")


def test_score_reads_standard_input_and_prints_json(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"x,y\nA dog.,a  DOG.\n")))
    assert json.loads(run("score", "-", "-a", "x", "-b", "y", "--header", "--json").out) == [
        {"x": "A dog.", "y": "a  DOG.", "score": 5, "same": 1, "verdict": "same", "reasons": ""}
    ]


def test_the_benchmarks_layout_needs_no_flag(run):
    line = 'main-captions\tMSRvid\t2012test\t0001\t{}\tA man "sings.\t{}\n'
    Path("sts.csv").write_text(line.format(5.0, 'A man "sings.') + line.format(0.5, "Rain fell."))
    assert [row["input_score"] for row in records(run("score", "sts.csv").out)] == ["5.0", "0.5"]
    figures = json.loads(run("evaluate", "sts.csv", "--json").out)
    assert (figures["spearman"], figures["scale"], figures["worst"][0]["row"]) == (1, [0, 5], 2)


def test_a_bar_shows_on_a_terminal_only(run, monkeypatch):
    monkeypatch.setattr(options, "_QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    assert run("score", EXAMPLE).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    printed = run("score", EXAMPLE)
    assert "scoring" in printed.err and len(records(printed.out)) == 12


def test_a_change_in_the_last_of_many_sentences_is_seen(run):
    start = " ".join(f"Room {n} was cleaned in the morning by the staff." for n in range(60))
    pair = f"{start} The rent is due.", f"{start} Penguins eat fish."
    (row,) = records(run("score", save_pairs(pair)).out)
    assert float(row["score"]) < 5 and float(row["same"]) < 1


def test_spelling_variants_are_the_same_text(run):
    pair = "The café isn't open.", "THE CAFE\u0301 ISN’T\u200b  OPEN."
    assert records(run("score", save_pairs(pair)).out)[0]["score"] == "5.0000"


def test_unreadable_texts_are_scored_with_one_warning_and_never_the_same(run):
    printed = run("score", save_pairs(("今天下雨", "我喜欢猫"), ("😀", "😡")))
    assert [row["verdict"] for row in records(printed.out)] == ["different"] * 2
    assert printed.err.count("warning: ") == 1


def test_no_cell_becomes_a_formula(run):
    source = save_pairs(("=SUM(A1) 今天下雨", "@home -我喜欢猫"))
    printed = run("score", source)
    (row,) = records(printed.out)
    assert row["text_a"] == "'=SUM(A1) 今天下雨" and "2 cells start like a formula" in printed.err
    assert not any(cell.startswith(tuple("=+-@")) for cell in row.values())
    (raw,) = records(run("score", source, "--raw-csv").out)
    assert raw["text_a"] == "=SUM(A1) 今天下雨"
    Path("marked.csv").write_text(printed.out, "utf-8")
    (again,) = records(run("score", "marked.csv").out)
    assert {name: again[name] for name in row} == row
    run("score", source, "-o", "out.xlsx")
    cells = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0).to_python()[1]
    assert cells[:2] == ["=SUM(A1) 今天下雨", "@home -我喜欢猫"]


@pytest.mark.parametrize(
    "command",
    [
        "score in.jsonl",
        "dedupe in.jsonl -c text_a",
        "search --queries in.jsonl --query-column text_a --in faq.csv",
    ],
)
def test_a_csv_for_excel_has_its_mark_and_no_formula(run, command):
    save_pairs(('=HYPERLINK("x", "Click here")', "Click there"))
    run(*command.split(), "--excel-safe", "-o", "out.csv")
    (row,) = records(Path("out.csv").read_text("utf-8"))
    assert row["\ufefftext_a"] == '\'=HYPERLINK("x", "Click here")'


@pytest.mark.parametrize(
    "command", ["dedupe in.csv --drop", "search --queries two.csv --in in.csv -k 3"]
)
def test_too_many_rows_for_xlsx_are_refused_before_any_comparison(
    run, base, monkeypatch, capsys, command
):
    Path("in.csv").write_text("text\n" + "It rains.\n" * 6)
    Path("two.csv").write_text("text\nIt pours.\nIt snows.\n")
    monkeypatch.setattr("skelsim.tables.formats.workbooks._MAX_ROWS", 5)
    for stage in ("dedupe.table.dedupe_table", "search.table.search_table"):
        monkeypatch.setattr(f"skelsim.jobs.{stage}", lambda *_, **__: pytest.fail("work began"))
    with pytest.raises(SystemExit):
        main([*command.split(), "-o", "out.xlsx"])
    assert "this table may have 6 rows" in capsys.readouterr().err


def test_evaluate_prints_a_threshold_and_draws(run):
    rows = "It rains.,it rains.,yes\n今天下雨,我喜欢猫,no\n" * 3
    Path("in.csv").write_text(f"text_a,text_b,label\n{rows}", "utf-8")
    out = run("evaluate", "in.csv", "--precision", 0.9, "--plot", "curve.png").out
    assert "auc        1.0000\nthreshold  0.5" in out and "1.0000 cross-validated" in out
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")


def test_an_index_answers_as_its_file_does_and_can_be_added_to(run):
    assert "1 row has an empty text" in run("index", "faq.csv", "-o", "faq").err
    query = "where is my PARCEL?"
    direct, stored = (run("search", query, "--in", at, "--json").out for at in ("faq.csv", "faq"))
    best, _ = json.loads(stored)
    assert direct == stored
    assert (best["row"], best["score"], best["fields"]) == (3, 5, {"id": "03"})
    Path("more.csv").write_text("text,team\nThe lift is stuck.,works\n")
    added = run("index", "more.csv", "-o", "faq", "--add", "--json")
    assert json.loads(added.out) == {"index": "faq", "added": 1, "rows": 4}
    (row,) = records(run("search", "--queries", "more.csv", "--in", "faq").out)
    assert (row["match_row"], row["match_id"], row["match_team"]) == ("4", "", "works")
    replaced = run("index", "more.csv", "-o", "faq", "--overwrite")
    assert replaced.out == "Replaced the index faq. Rows: 1.\n"


def test_no_match_shows_the_nearest_rejected_row_and_why(run):
    search = "search", "我喜欢猫", "--in", "faq.csv", "--same-only"
    first, row, why = run(*search).out.splitlines()
    assert first.startswith("no match") and "different" in row and "content:" in why
    assert json.loads(run(*search, "--json").out) == []


def test_dedupe_marks_drops_and_finds_leaks(run):
    Path("in.csv").write_text("id,text\n1,Tea is hot.\n2,\n3,TEA IS HOT.\n4,where is my parcel?\n")
    dedupe = "dedupe", "in.csv", "--threshold", 0.999
    printed = run(*dedupe)
    assert [row["duplicate_of"] for row in records(printed.out)] == ["", "", "1", ""]
    assert "Duplicates: 1 of 4 rows" in printed.err
    leaks = records(run(*dedupe, "--against", "faq.csv").out)
    assert [row["duplicate_of"] for row in leaks] == ["", "", "", "3"]
    run(*dedupe, "--drop", "-o", "in.csv")
    assert Path("in.csv").read_text() == "id,text\n1,Tea is hot.\n2,\n4,where is my parcel?\n"


@pytest.mark.parametrize("command", ["dedupe faq.csv", "search --queries faq.csv --in faq.csv"])
def test_an_output_that_cannot_hold_the_columns_is_refused_before_any_work(
    run, monkeypatch, capsys, command
):
    monkeypatch.setattr(skelsim, "load", lambda *_, **__: pytest.fail("the work began"))
    with pytest.raises(SystemExit) as stopped:
        main([*command.split(), "-o", "out.txt"])
    assert stopped.value.code == 2
    assert "a .txt file holds one column" in capsys.readouterr().err


def test_beside_an_index_the_sheet_is_the_queries(run):
    with xlsxwriter.Workbook("asked.xlsx") as book:
        for name in ("May", "June"):
            book.add_worksheet(name).write_column(0, 0, ["text", f"Asked in {name}"])
    run("index", "faq.csv", "-o", "faq")
    (row,) = records(run("search", "--queries", "asked.xlsx", "--sheet", "June", "--in", "faq").out)
    assert row["text"] == "Asked in June"


def test_a_query_that_is_not_text_is_refused(monkeypatch, capsys):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO("Где моя посылка?".encode("cp1251")), "utf-8")
    )
    with pytest.raises(SystemExit) as stop:
        main(["search", "-", "--in", str(EXAMPLE)])
    assert stop.value.code == 2
    assert "standard input is not text that can be read" in capsys.readouterr().err


@pytest.mark.parametrize(("plot", "cause"), [("gone/a.png", "no folder"), ("a.png", "is a folder")])
def test_a_plot_that_cant_be_written_is_refused_before_the_work(run, capsys, plot, cause):
    Path("a.png").mkdir()
    with pytest.raises(SystemExit):
        main(["evaluate", "unread.csv", "--plot", plot])
    assert cause in capsys.readouterr().err
