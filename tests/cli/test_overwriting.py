"""No output replaces an input, unless it holds all that the input did."""

import sys
from pathlib import Path

import pytest
import xlsxwriter

import skelsim
from skelsim.cli import main
from skelsim.errors import InputError
from skelsim.model import Model

PAIRS = "text_a,text_b,label\nIt rains.,It pours.,yes\nTea is hot.,Cats purr.,no\n"
PAGE = "<table><tr><th>source<th>claim<tr><td>It rains.<td>It rains.</table>"


@pytest.fixture(scope="module")
def base():
    return skelsim.load(threads=1)


@pytest.fixture
def refused(base, tmp_path, monkeypatch, capsys):
    """Runs a command that must be refused before any work, with every file left as it was."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(skelsim, "load", lambda *_, **__: base)
    for work in ("encode", "compare_many"):
        monkeypatch.setattr(Model, work, lambda *_, **__: pytest.fail("the work began"))
    Path("parts").mkdir()
    for name in ("new.csv", "faq.csv", "parts/1.csv", "pairs.svg", "new.docx"):
        Path(name).write_text(PAIRS)
    Path("page.html").write_text(PAGE)

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def run(command):
        before = contents()
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        assert stop.value.code == 2 and contents() == before
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    "command",
    [
        "dedupe new.csv --against faq.csv -o faq.csv",
        "dedupe new.csv --against faq.csv -o parts/../faq.csv",
        "dedupe new.csv --against parts -o parts/1.csv",
        "dedupe new.csv --cache new.csv",
        "search --in faq.csv --queries new.csv -o faq.csv",
        "search --in faq.csv --queries faq.csv -o faq.csv",
        "score parts -o parts/1.csv",
        "check page.html -o page.html",
        "diff page.html faq.csv -o page.html",
        "diff page.html new.docx -o new.docx",
        "evaluate pairs.svg --plot pairs.svg",
    ],
)
def test_an_output_that_is_an_input_is_refused(refused, command):
    assert "would overwrite an input" in refused(command)


@pytest.mark.skipif(sys.platform == "win32", reason="links need rights there")
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize(("against", "file"), [("faq.csv", "faq.csv"), ("parts", "parts/1.csv")])
def test_so_is_a_link_to_an_input(refused, link, against, file):
    link(Path("link.csv"), file)
    assert f"({against})" in refused(f"dedupe new.csv --against {against} -o link.csv")


def test_so_is_the_file_on_standard_input(refused, monkeypatch):
    with Path("faq.csv").open() as piped:
        monkeypatch.setattr(sys, "stdin", piped)
        assert "(standard input)" in refused("search --in - --queries new.csv -o faq.csv")


def test_two_outputs_need_two_names(refused):
    assert "same name" in refused("dedupe new.csv --cache out.csv -o ./out.csv")


def test_an_output_of_diff_that_cannot_be_written_is_refused_before_any_work(refused):
    Path("report.html").mkdir()
    assert "it is a folder" in refused("diff new.csv page.html -o report.html")


MORE_THAN_ROWS = {
    "title.csv": ("Report for May\n" + PAIRS, "the rows above its header"),
    "semicolons.csv": (PAIRS.replace(",", ";"), "the way its cells are separated"),
    "wrapped.json": ('{"by": "Jo", "rows": [{"text_a": "Hi", "text_b": "Yo"}]}', "the object"),
}


@pytest.mark.parametrize("name", MORE_THAN_ROWS)
@pytest.mark.parametrize(
    "command",
    [
        "score",
        "dedupe -c text_a",
        "group -c text_a",
        "check -m base --source text_a --claim text_b",
        "search --in faq.csv -c text_a --query-column text_a --queries",
    ],
)
def test_a_file_with_more_than_its_rows_is_not_written_over(refused, command, name):
    content, lost = MORE_THAN_ROWS[name]
    Path(name).write_text(content)
    assert f"would lose {lost}" in refused(f"{command} {name} -o {name}")


def test_nor_are_lines_whose_header_would_not_be_written(refused):
    Path("lines.txt").write_text("Complaints\nIt rains.\n")
    assert "would lose its header" in refused("dedupe lines.txt --header --drop -o lines.txt")


def test_nor_is_a_workbook_by_the_library(base, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "links.xlsx") as book:
        sheet = book.add_worksheet("Tickets")
        sheet.write_row(0, 0, ["text_a", "text_b"])
        sheet.write_row(1, 0, ["https://example.com/1", "It rains."])
    before = path.read_bytes()
    with pytest.raises(InputError, match="links, hidden rows"):
        skelsim.score_file(path, path, base)
    assert path.read_bytes() == before


def test_a_plain_table_takes_its_results_in_place(base, tmp_path):
    (path := tmp_path / "pairs.csv").write_text(PAIRS)
    skelsim.score_file(path, path, base)
    before, after = PAIRS.splitlines(), path.read_text().splitlines()
    assert all(new.startswith(f"{old},") for old, new in zip(before, after, strict=True))
