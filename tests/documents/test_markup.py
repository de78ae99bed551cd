import pytest

from skelsim.documents import read_document
from skelsim.errors import InputError

MARKDOWN = """\
---
title: Terms
---
Payment
=======
Pay **within 30** days, as the [price list](https://example.com/prices)
says. Late &amp; *partial* pay<!-- why? -->ments
cost ~~1%~~ 2%.

3. Write to <name> about the <style> tag.

| Plan | Fee |
|---|---|
| Team | 10<sup>2</sup> |

## Code
```
retry = 3
wait = 5
```
<div align="center">
Raw <b>HTML</b> counts.
</div>
"""

HTML = """\
<!doctype html>
<title>Terms</title><style>p { color: red }</style>
<script>if (a < b) document.write("<p>No.</p>")</script>
<h2>Late <em>payment</em></h2>
<p>Pay within 30&nbsp;days.
   It costs <del>1%</del><ins>2%</ins>.<br>See <a href="#top">above</a>.
<ul><li>By card<li>By <img alt="bank"> transfer</ul>
<del><p>Gone.</p></del><![odd]>
<table><tr><td>Team<td>$4</table>
"""


def test_markdown_gives_what_a_reader_sees_with_its_heading_and_line(tmp_path, placed):
    (tmp_path / "terms.md").write_text(MARKDOWN)
    assert [entry[:3] for entry in placed(tmp_path / "terms.md")] == [
        ("Payment", "Payment", 4),
        ("Pay within 30 days, as the price list says.", "Payment", 6),
        ("Late & partial payments cost 2%.", "Payment", 7),
        ("[link] https://example.com/prices", "Payment", 6),
        ("Write to <name> about the <style> tag.", "Payment", 10),
        ("Plan | Fee", "Payment", 12),
        ("Team | 10^2", "Payment", 14),
        ("Code", "Code", 16),
        ("retry = 3", "Code", 18),
        ("wait = 5", "Code", 19),
        ("Raw HTML counts.", "Code", 22),
        ("title: Terms", "Front matter", 2),
    ]


def test_html_gives_what_a_reader_sees_though_its_tags_are_not_closed(tmp_path, placed):
    (tmp_path / "terms.html").write_text(HTML)
    assert [entry[:3] for entry in placed(tmp_path / "terms.html")] == [
        ("Late payment", "Late payment", 4),
        ("Pay within 30 days.", "Late payment", 5),
        ("It costs 2%.", "Late payment", 6),
        ("See above.", "Late payment", 6),
        ("[link] #top", "Late payment", 6),
        ("By card", "Late payment", 7),
        ("By bank transfer", "Late payment", 7),
        ("Team | $4", "Late payment", 9),
        ("Terms", "Front matter", 2),
    ]


def test_a_strike_tag_that_is_never_closed_hides_only_its_paragraph(tmp_path):
    (tmp_path / "a.md").write_text("The model starts with <s>\n\nPay within 30 days.")
    assert read_document(tmp_path / "a.md").text.endswith("Pay within 30 days.")


def test_a_comment_that_never_ends_hides_nothing(tmp_path):
    (tmp_path / "a.html").write_text("<p>Pay <!-- within <b>30 days")
    document = read_document(tmp_path / "a.html")
    assert (document.text, document.parts[0].text) == ("Pay", "within <b>30 days")


def test_a_raised_ordinal_is_no_power(tmp_path):
    (path := tmp_path / "terms.html").write_text("<p>10<sup>6</sup> by the 1<sup>st</sup></p>")
    assert read_document(path).text == "10^6 by the 1st"


def test_a_page_is_read_in_the_encoding_that_it_declares(tmp_path):
    (tmp_path / "a.html").write_bytes("<meta charset=iso-8859-15><p>€5".encode("iso-8859-15"))
    assert read_document(tmp_path / "a.html").text == "€5"


def test_a_character_reference_of_any_length_is_read(tmp_path):
    (tmp_path / "a.html").write_text(f"<p>Pay &#{'9' * 5000}; now")
    assert read_document(tmp_path / "a.html").text == "Pay \ufffd now"


@pytest.mark.parametrize("unit", ["<div>", "<ul><li>", "<p><s id=@>x", "<span><div></span>"])
def test_shapes_that_the_parser_would_not_read_as_a_browser_does_are_refused(tmp_path, unit):
    source = "".join(unit.replace("@", str(number)) for number in range(2000))
    (tmp_path / "a.html").write_text(source)
    with pytest.raises(InputError, match="which is the limit"):
        read_document(tmp_path / "a.html")


def test_a_tag_that_is_left_open_holds_in_later_paragraphs_or_the_page_is_refused(tmp_path):
    def read(others, tag="tt"):
        left_open = "".join(f"<{tag} id={number}>" for number in range(others))
        (tmp_path / "a.html").write_text(f"<p>Pay <s>now{left_open}<p>and later")
        return read_document(tmp_path / "a.html")

    assert read(14).text == read(100, "b").text == "Pay"
    with pytest.raises(InputError, match="more than 15 tags that are left open"):
        read(16)


@pytest.mark.parametrize(
    "unit",
    [
        "<p><font size=2>Rule @.</p>",
        "<p><font color=#@><b>Rule @.",
        "<div><b>Rule @.</div>",
        "<i><font face=Arial>Rule @.<br>",
        "<li><u>Rule @.</li>",
        "<table><tr><td><font color=white><b>Rule @.</table>",
    ],
)
def test_an_old_page_that_never_closes_its_fonts_is_read(tmp_path, unit):
    numbers = [str(number) for number in range(1000)]
    (tmp_path / "a.html").write_text("\n".join(unit.replace("@", each) for each in numbers))
    document = read_document(tmp_path / "a.html")
    assert document.text.split() == " ".join(f"Rule {each}." for each in numbers).split()
    assert document.place(len(document.text)).line == 1000


def test_every_one_of_thousands_of_attributes_is_compared(tmp_path):
    attributes = " ".join(f"a{number}" for number in range(5000))
    (tmp_path / "a.html").write_text(f"<p {attributes}>Pay.")
    (markup,) = read_document(tmp_path / "a.html").parts
    assert markup.text.count('=""') == 5000


def test_cells_beyond_the_header_stand_on_the_line_of_their_row(tmp_path):
    (tmp_path / "a.md").write_text("\n| Plan |\n|---|\n| Team | yearly |\n\nPay.")
    document = read_document(tmp_path / "a.md")
    assert [document.place(document.text.index(word)).line for word in ("yearly", "Pay")] == [4, 6]
