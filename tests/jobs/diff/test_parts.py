from dataclasses import replace
from io import BytesIO

import docx
import openpyxl
import pytest

import skelsim
from skelsim.cli.drawing.diff import draw_diff
from skelsim.documents import Part, Place, plain_document

TEXT = "Pay within 30 days. The goods ship from Leeds."


def version(parts=(), unread=()):
    return replace(plain_document(TEXT), parts=tuple(parts), unread=tuple(unread))


def picture(digest, offset=19):
    return Part("a picture", digest, place=Place(page=4), offset=offset)


def scan(digest, page):
    return Part("a scanned page", digest, place=Place(page=page))


def outputs(result, capsys):
    draw_diff(result, "old", "new")
    comments = " ".join(
        comment.text for comment in docx.Document(BytesIO(result.to_docx())).comments
    )
    cells = str(list(openpyxl.load_workbook(BytesIO(result.to_xlsx())).active.values))
    return [text.lower() for text in (capsys.readouterr().out, result.to_html(), comments, cells)]


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ([picture("a")], [picture("a")], []),
        ([picture("a")], [picture("b")], ["changed"]),
        ([picture("a")], [picture("a", len(TEXT))], ["changed"]),
        ([picture("a")], [], ["removed"]),
        ([picture("a")], [picture("a"), picture("a")], ["added"]),
        ([picture("a"), picture("b")], [picture("b"), picture("a")], ["changed"]),
        ([picture("a"), picture("b")], [picture("c"), picture("a"), picture("b")], ["added"]),
        ([picture("a", None), picture("b", None)], [picture("b", None), picture("a", None)], []),
    ],
)
def test_a_part_that_differs_is_a_change_of_meaning(base, old, new, kinds):
    result = skelsim.diff(version(old), version(new), base)
    assert ([change.kind for change in result.changes], result.changes_meaning) == (
        kinds,
        bool(kinds),
    )


def test_every_output_names_a_changed_part_and_its_place(base, capsys):
    result = skelsim.diff(version([picture("a")]), version([picture("b")]), base)
    assert all("a picture changed" in text and "page 4" in text for text in outputs(result, capsys))


@pytest.mark.parametrize(
    ("new", "may_differ"),
    [
        ([scan("a", 1), scan("b", 2)], False),
        ([scan("a", 1), scan("c", 2)], True),
        ([scan("b", 1), scan("a", 2)], True),
        ([scan("a", 1)], True),
    ],
)
def test_what_is_unread_is_in_every_output_and_counts_while_it_may_differ(
    base, capsys, new, may_differ
):
    result = skelsim.diff(version(unread=[scan("a", 1), scan("b", 2)]), version(unread=new), base)
    assert (result.changes, len(result.unread), result.changes_meaning) == ((), 2, may_differ)
    for text in outputs(result, capsys):
        assert "a scanned page, page 1" in text and ("it may differ" in text) == may_differ


@pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
@pytest.mark.parametrize(
    "text", ["=1+1", "=", "<r><t>x</t></r>", "{=A1}", "007", "http://example.com"]
)
def test_the_workbooks_cells_stay_text(base, text):
    cell = openpyxl.load_workbook(BytesIO(skelsim.diff("", text, base).to_xlsx())).active["F2"]
    assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)


def test_the_workbook_prints_one_page_wide_with_its_headings_on_each(base):
    content = skelsim.diff("Pay in 30 days.", "Pay in 60 days.", base).to_xlsx()
    sheet = openpyxl.load_workbook(BytesIO(content)).active
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert (sheet.page_setup.orientation, sheet.page_setup.fitToHeight) == ("landscape", 0)
    assert sheet.print_title_rows == "$1:$1"
