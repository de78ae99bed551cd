import pandas as pd
import pytest

from skelsim.errors import InputError, SkelsimWarning
from skelsim.tables import open_table

pytestmark = pytest.mark.filterwarnings("error::skelsim.errors.SkelsimWarning")

ROWS = [["id", "text"], ["007", "Café <b> & co, £5"], ["008", ""]]


@pytest.mark.parametrize("name", ["a.xls", "a.xlsx", "a.html", "a.csv", "a"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_html_is_read_under_any_name(saved, grid, name, encoding):
    page = pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_html(index=False)
    assert grid(saved(page.encode(encoding), name)) == ROWS


def test_a_page_is_read_in_the_encoding_that_it_declares(saved, grid):
    page = '<meta charset="windows-1250"><table><tr><th>text<tr><td>Dvořák</table>'
    assert grid(saved(page.encode("cp1250"), "a.xls")) == [["text"], ["Dvořák"]]


def test_cells_are_what_a_browser_shows(saved, grid):
    page = """<meta charset=utf-8><TABLE><TR><TH>team<TH>text<TH>n
        <tr><td rowspan=2>Sales<td>It <b>rains</b>
            hard.<br>Stay&nbsp;in.<style>td {color: red}</style><td>1
        <tr><td>b</td> <td>2</td>
        <tr><td colspan=2>Total<td>3</table>"""
    assert grid(saved(page, "a.xls"))[1:] == [
        ["Sales", "It rains hard.\nStay\xa0in.", "1"],
        ["", "b", "2"],
        ["Total", "", "3"],
    ]


def test_the_largest_table_is_read_even_inside_another(saved, grid):
    page = "<table><tr><td>Export<table><tr><td>text<tr><td>a</table></table>"
    with pytest.warns(SkelsimWarning, match="largest of its 2 tables"):
        assert grid(saved(page, "a.xls")) == [["text"], ["a"]]


@pytest.mark.parametrize(
    "page",
    [
        "<!DOCTYPE html><html><body>Please sign in, or register.</body></html>",
        '<?xml version="1.0"?><Workbook><Table><Row><Cell>text</Cell></Row></Table></Workbook>',
    ],
)
def test_markup_without_a_table_is_refused(saved, page):
    with pytest.raises(InputError, match="HTML or XML with no table"):
        open_table(saved(page, "a.xls"))


def test_excels_single_file_page_is_refused(saved):
    with pytest.raises(InputError, match="is not a table"):
        open_table(saved("MIME-Version: 1.0\n\n<table><tr><td>a=\nb=3Dc</table>", "a.xls"))


def test_a_cells_text_leaves_out_comments_and_the_table_inside_it(saved, grid):
    inner = "<table><tr><td>logo</table>"
    page = f"<table><tr><th>id<th>text<tr><td>1<td>It <!-- x -->rains{inner} hard.</table>"
    with pytest.warns(SkelsimWarning, match="largest of its 2 tables"):
        assert grid(saved(page, "a.xls")) == [["id", "text"], ["1", "It rains hard."]]


def test_tags_that_are_never_closed_stay_in_their_cell(saved, grid):
    page = f"<table><tr><th>id<th>text<tr><td><b>1<td>{'<div>' * 40_000}It <i> rains.<td>"
    assert grid(saved(page, "a.xls")) == [["id", "text"], ["1", "It rains."]]


def test_a_table_so_deep_that_the_parser_takes_it_apart_is_refused(saved, grid):
    table = "<table><tr><th>text<tr><td>a</table>"
    assert grid(saved("<div>" * 490 + table, "a.xls")) == [["text"], ["a"]]
    with pytest.raises(InputError, match="a table within over 500 tags"):
        open_table(saved(table + "<div>" * 40_000 + table, "a.xls"))
