from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from reportlab.lib.pagesizes import A4, A5, A6
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from skelsim.documents import read_document
from skelsim.errors import InputError, SkelsimWarning

CLAUSES = [
    f"The Supplier shall deliver lot {number} to the Buyer's warehouse in Leeds within "
    f"{number + 5} working days of the Order, unless the Parties agree otherwise in writing."
    for number in range(60)
]


def typeset(path, size):
    def decorate(canvas, _):
        canvas.drawString(40, size[1] - 25, "Acme, confidential")
        canvas.drawString(40, 20, f"Page {canvas.getPageNumber()} of 9")

    styles, story = getSampleStyleSheet(), []
    for start in range(0, len(CLAUSES), 10):
        story.append(Paragraph(f"Part {start}", styles["Heading2"]))
        story.append(Paragraph(" ".join(CLAUSES[start : start + 10]), styles["BodyText"]))
    template = SimpleDocTemplate(str(path), pagesize=size, leftMargin=30, rightMargin=30)
    template.build(story, onFirstPage=decorate, onLaterPages=decorate)


def drawn(path, *pages, **options):
    """Each page is its lines, or None for a scan."""
    canvas = Canvas(str(path), A4, **options)
    for lines in pages:
        if lines is None:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, *A4)
        for number, line in enumerate(lines or []):
            canvas.drawString(72, 700 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return path


@pytest.mark.parametrize("size", [A4, A5, A6])
def test_line_breaks_page_breaks_and_page_numbers_leave_no_trace(tmp_path, placed, size):
    typeset(tmp_path / "terms.pdf", size)
    *body, header = placed(tmp_path / "terms.pdf")
    assert [(text, heading) for text, heading, *_ in body if not text.startswith("Part")] == [
        (clause, f"Part {number // 10 * 10}") for number, clause in enumerate(CLAUSES)
    ]
    assert header[:2] == ("Acme, confidential", "Page header")


def test_a_sentence_has_the_page_that_it_starts_on(tmp_path, placed):
    path = drawn(tmp_path / "a.pdf", ["It is due. Pay it within"], ["thirty days. Thank you."])
    assert [(text, page) for text, _, _, page in placed(path)] == [
        ("It is due.", 1),
        ("Pay it within thirty days.", 1),
        ("Thank you.", 2),
    ]


def test_a_hyphen_at_a_line_end_stays_only_where_the_word_has_one(tmp_path):
    lines = ["This agreement on third-party goods is an agree-", "ment on third-", "party goods."]
    assert read_document(drawn(tmp_path / "a.pdf", lines)).text == (
        "This agreement on third-party goods is an agreement on third-party goods."
    )


def test_a_scan_is_refused_and_a_few_scanned_pages_are_named(tmp_path):
    with pytest.raises(InputError, match=r"scan\.pdf looks scanned.*OCR"):
        read_document(drawn(tmp_path / "scan.pdf", None, None))
    with pytest.warns(SkelsimWarning, match="scanned pages, whose words are not read: 2"):
        read_document(drawn(tmp_path / "mixed.pdf", ["Pay now."], None, ["Thank you."]))


def test_a_password_is_named_as_the_cause(tmp_path):
    with pytest.raises(InputError, match="needs a password"):
        read_document(drawn(tmp_path / "a.pdf", ["Pay now."], encrypt="secret"))


def test_a_power_is_not_joined_to_its_number(tmp_path):
    markup = 'At most 10<super size="7" rise="4">12</super> of the 106 kinds.'
    story = [Paragraph(markup, getSampleStyleSheet()["BodyText"])]
    SimpleDocTemplate(str(tmp_path / "limit.pdf")).build(story)
    assert read_document(tmp_path / "limit.pdf").text == "At most 10^12 of the 106 kinds."


def test_a_scan_under_a_long_stamp_is_unread_and_known_by_its_looks(tmp_path):
    def scan(shade):
        canvas = Canvas(str(tmp_path / "a.pdf"), A4)
        canvas.drawImage(ImageReader(Image.new("L", (8, 8), shade)), 0, 0, *A4)
        for height in (800, 785, 770):
            canvas.drawString(40, height, "Envelope 0A1B2C3D-4E5F-6789-ABCD-EF0123456789")
        canvas.save()
        with pytest.warns(SkelsimWarning):
            return read_document(tmp_path / "a.pdf").unread

    (page,) = scan(200)
    assert (page.name, page.place.page) == ("a scanned page", 1)
    assert scan(200) == (page,) != scan(220)


@pytest.mark.parametrize("aligned", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_stay_whole_wherever_their_neighbours_stand(tmp_path, aligned):
    style = getSampleStyleSheet()["BodyText"]
    long = "Free for orders that are placed before noon on a working day"
    rows = [["Service", "Basic", "Plus"], ["Delivery", long, "Never"], [long, "No", "Always"]]
    cells = [[Paragraph(cell, style) for cell in row] for row in rows]
    table = Table(cells, 130, style=[("VALIGN", (0, 0), (-1, -1), aligned)])
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([table])
    assert read_document(tmp_path / "a.pdf").text == "\n\n".join(map(" | ".join, rows))


def test_a_wrapped_cell_has_the_headings_of_its_row_and_column(tmp_path):
    style = getSampleStyleSheet()["BodyText"]
    long = "Free for orders that are placed before noon on a working day"
    rows = [["Service", "Basic", "Plus"], ["Delivery", "", long], ["Returns", "Never", "Always"]]
    table = Table([[Paragraph(cell, style) for cell in row] for row in rows], 110)
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([table])
    document = read_document(tmp_path / "a.pdf")
    found = {
        document.words(index): [*map(document.words, block.row_headings + block.column_headings)]
        for index, block in enumerate(document.blocks)
    }
    assert (found[long], found["Never"]) == (["Delivery", "Plus"], ["Returns", "Basic"])


def test_many_threads_may_read_at_once(tmp_path):
    typeset(tmp_path / "terms.pdf", A5)
    with ThreadPoolExecutor(8) as pool:
        documents = list(pool.map(read_document, [tmp_path / "terms.pdf"] * 16))
    assert documents == [read_document(tmp_path / "terms.pdf")] * 16


def test_a_signature_that_is_only_a_pictures_mask_is_compared(tmp_path):
    def signed(stroke):
        picture = Image.new("RGBA", (8, 8))
        picture.putpixel(stroke, (0, 0, 0, 255))
        canvas = Canvas(str(tmp_path / "a.pdf"))
        canvas.drawString(70, 700, "Signed:")
        canvas.drawImage(ImageReader(picture), 120, 690, 30, 30, mask="auto")
        canvas.save()
        return read_document(tmp_path / "a.pdf").parts

    assert signed((1, 1)) == signed((1, 1)) != signed((5, 5))


def test_a_link_within_the_file_names_its_page(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.drawString(70, 700, "See the fees.")
    canvas.linkAbsolute("", "fees", (70, 695, 150, 712))
    canvas.showPage()
    canvas.bookmarkPage("fees")
    canvas.drawString(70, 600, "Fees are due.")
    canvas.save()
    assert "[link] #page=2" in read_document(tmp_path / "a.pdf").text


def test_a_link_of_any_length_and_the_choices_of_a_list_are_read(tmp_path):
    address = "https://example.com/?" + "x" * 9000
    canvas = Canvas(str(tmp_path / "a.pdf"), A4)
    canvas.drawString(72, 700, "Choose a plan.")
    canvas.linkURL(address, (72, 695, 160, 715))
    canvas.acroForm.choice(name="plan", value="Team", options=["Team", "Solo"], x=72, y=600)
    canvas.save()
    document = read_document(tmp_path / "a.pdf")
    assert f"[link] {address}" in document.text
    assert [each.text for each in document.parts] == ["Team, Solo"]
