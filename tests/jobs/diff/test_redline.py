import random
import re
import shutil
import subprocess
import zipfile
from io import BytesIO
from pathlib import Path

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from PIL import Image

import skelsim
from skelsim.documents import read_document
from skelsim.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")

EXAMPLES = Path(__file__).parents[3] / "examples"
WORDS = "buyer seller must pay ship goods invoice within days notice law fee 30 14 not all".split()
NAMESPACES = nsdecls("w", "r")
MACRO = """<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
 script:language="StarBasic">
Sub Settle(folder, count)
  Dim hidden(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  Dim asWord(0) As New com.sun.star.beans.PropertyValue
  asWord(0).Name = "FilterName" : asWord(0).Value = "MS Word 2007 XML"
  helper = createUnoService("com.sun.star.frame.DispatchHelper")
  For number = 0 To CInt(count) - 1
    For Each way In Array("Accept", "Reject")
      start = folder + "/" + CStr(number)
      file = StarDesktop.loadComponentFromURL(start + ".docx", "_blank", 0, hidden())
      command = ".uno:" + way + "AllTrackedChanges"
      helper.executeDispatch(file.CurrentController.Frame, command, "", 0, Array())
      file.storeToURL(start + way + ".docx", asWord())
      file.close(True)
    Next
  Next
End Sub
</script:module>"""


def settled_by_libreoffice(redlines, folder):
    """Each redline as it reads after Accept All, and after Reject All."""
    office = [shutil.which("soffice") or pytest.skip("needs LibreOffice"), "--headless"]
    office.append(f"-env:UserInstallation={(folder / 'profile').as_uri()}")
    subprocess.run([*office, "--terminate_after_init"], check=True, timeout=300)
    (folder / "profile/user/basic/Standard/Module1.xba").write_text(MACRO)
    for number, content in enumerate(redlines):
        (folder / f"{number}.docx").write_bytes(content)
    macro = f'macro:///Standard.Module1.Settle("{folder.as_uri()}", "{len(redlines)}")'
    subprocess.run([*office, macro], check=True, timeout=300)
    return [
        [read_document(folder / f"{number}{way}.docx") for way in ("Accept", "Reject")]
        for number in range(len(redlines))
    ]


def said(document, without=None):
    """Its words and pictures, but for comments and the blocks of one kind."""
    kept = (block.region != "comments" and block.kind != without for block in document.blocks)
    blocks = [index for index, is_kept in enumerate(kept) if is_kept]
    pictures = [part.digest for part in document.parts if part.name == "a picture"]
    return [document.words(block) for block in blocks], pictures


def write_word(path, blocks, header="Terms of sale"):
    """A block is a table's rows, or a style and runs. "^" makes a run a note, "@" a link,
    "*" bold and "!" a picture of that colour; "+" and "~" make it a tracked change."""
    word, notes = docx.Document(), []
    word.sections[0].header.paragraphs[0].text = header
    for first, *rest in blocks:
        if isinstance(first, list):
            table = word.add_table(0, len(first), "Table Grid")
            for row in (first, *rest):
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
            word.add_paragraph()
            continue
        paragraph = word.add_paragraph(style=first)
        for run in rest:
            _add_run(paragraph, run[0], run, notes)
    if notes:
        rule = '<w:footnote w:type="{0}" w:id="{1}"><w:p><w:r><w:{0}/></w:r></w:p></w:footnote>'
        rules = rule.format("separator", -1) + rule.format("continuationSeparator", 0)
        xml = f"<w:footnotes {NAMESPACES}>{rules}{''.join(notes)}</w:footnotes>".encode()
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml, None)
        word.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    word.save(path)
    return path


def _add_run(paragraph, mark, run, notes):
    text = f'<w:r><w:t xml:space="preserve">{run[1:]}</w:t></w:r>'
    if mark == "^":
        number = f'w:id="{len(notes) + 1}"'
        note = f"<w:p><w:r><w:footnoteRef/></w:r>{text}</w:p>"
        notes.append(f"<w:footnote {number}>{note}</w:footnote>")
        paragraph._p.append(parse_xml(f"<w:r {NAMESPACES}><w:footnoteReference {number}/></w:r>"))
    elif mark == "@":
        address = f"https://example.com/{run[1:].strip()}"
        key = paragraph.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link = f'<w:hyperlink {NAMESPACES} r:id="{key}">{text}</w:hyperlink>'
        paragraph._p.append(parse_xml(link))
    elif mark in "+~":
        tag, text = ("ins", text) if mark == "+" else ("del", re.sub(r"w:t\b", "w:delText", text))
        change = f'<w:{tag} {NAMESPACES} w:id="9" w:author="Seller">{text}</w:{tag}>'
        paragraph._p.append(parse_xml(change))
    elif mark == "!":
        Image.new("RGB", (40, 20), run[1:]).save(picture := BytesIO(), "png")
        paragraph.add_run().add_picture(picture)
    else:
        paragraph.add_run(run.removeprefix("*")).bold = mark == "*" or None


def random_versions(seed):
    chance = random.Random(seed)

    def words():
        return " ".join(chance.choices(WORDS, k=chance.randint(1, 6)))

    def run():
        plain = [f"{words()} ", f"{words().capitalize()}. ", f"*{words()} ", chance.choice(WORDS)]
        other = [f"^{words()}", f"@{chance.choice(WORDS)} ", f"!{chance.choice(['red', 'blue'])}"]
        return chance.choice(plain * 3 + other)

    def row():
        return [words() for _ in range(3)]

    def block():
        style = chance.choice(["Normal", "Normal", "List Number", "List Bullet", "Heading 1", None])
        return [style, f"{words()} ", run(), run(), run()] if style else [row(), row(), row()]

    def edited(items, fresh, first):
        items = list(items)
        for _ in range(chance.choice([0, 1, 1, 2])):
            start = chance.randint(first, len(items))
            items[start : start + chance.randint(0, 1)] = [fresh()] * chance.randint(0, 1)
        return items

    def revised(old):
        if isinstance(old[0], str):
            return edited(old, run, 2)
        return [[words() if chance.random() < 0.2 else t for t in r] for r in edited(old, row, 1)]

    old = [block() for _ in range(10)]
    return old, edited(edited(map(revised, old), block, 0), block, 0)


def redline_of(base, folder, old, new, **options):
    paths = write_word(folder / "old.docx", old), write_word(folder / "new.docx", new, **options)
    documents = list(map(read_document, paths))
    return *documents, skelsim.diff(*documents, base).to_docx()


def reread(content, folder):
    (folder / "redline.docx").write_bytes(content)
    return read_document(folder / "redline.docx")


def test_in_libreoffice_accept_all_gives_the_new_text_and_reject_all_the_old(base, tmp_path):
    cases = [
        redline_of(base, tmp_path, *random_versions(seed), header="Terms of hire")
        for seed in range(4)
    ]
    texts = (
        "Fees\n\nPay in 30 days. Go.\n\nGone.\n\nEnd.",
        "Fees\n\nNew.\n\nPay in 60 days.\n\nEnd.",
    )
    cases.append((None, None, skelsim.diff(*texts, base).to_docx()))
    *of_word, of_text = settled_by_libreoffice([redline for *_, redline in cases], tmp_path)
    for (old, new, _), (accepted, rejected) in zip(cases, of_word, strict=False):
        assert accepted.rejected is None and rejected.rejected is None
        # LibreOffice 7 lets any tracked link run on over the words after it.
        assert said(accepted, "link") == said(new, "link")
        assert said(rejected, "link") == said(old, "link")
    assert [said(document)[0] for document in of_text] == [t.split("\n\n") for t in texts[::-1]]


@pytest.mark.parametrize("seed", range(4, 16))
def test_the_redline_holds_both_versions(base, tmp_path, seed):
    old, new, content = redline_of(base, tmp_path, *random_versions(seed))
    redline = reread(content, tmp_path)
    assert (said(redline), said(redline.rejected)) == (said(new), said(old))
    names = zipfile.ZipFile(BytesIO(content)).namelist()
    assert len(names) == len(set(names))


def test_only_the_edited_words_are_tracked_and_they_keep_their_formatting(base, tmp_path):
    old = [["List Number", "The goods ship from Leeds. Pay within ", "*30 days", " of the order."]]
    new = [["List Number", "The goods ship from Leeds. Pay within ", "*60 days", " of the order."]]
    word = docx.Document(BytesIO(redline_of(base, tmp_path, old, new)[2]))
    (paragraph,) = word.paragraphs
    assert paragraph.style.name == "List Number"
    assert paragraph._p.xpath("w:del/w:r[w:rPr/w:b]/w:delText/text()") == ["30"]
    assert paragraph._p.xpath("w:ins/w:r[w:rPr/w:b]/w:t/text()") == ["60"]
    tags = [child.tag for child in paragraph._p]
    start, end = (tags.index(qn(f"w:commentRange{end}")) for end in ("Start", "End"))
    assert tags[start + 1 : end] == [qn("w:del"), qn("w:ins")]
    (comment,) = word.comments
    assert "number: 30 days → 60 days" in comment.text


def test_a_note_with_two_marks_is_merged_once_and_every_mark_has_a_note(base, tmp_path):
    paths = []
    for days in ("30", "60"):
        blocks = [["Normal", "Pay.", f"^Within {days} days.", " Ship.", "^Unused."]]
        word = docx.Document(write_word(tmp_path / "a.docx", blocks))
        word.element.xpath("//w:footnoteReference")[1].set(qn("w:id"), "1")
        paths.append(tmp_path / f"{days}.docx")
        word.save(paths[-1])
    content = skelsim.diff(*paths, base).to_docx()
    notes = parse_xml(zipfile.ZipFile(BytesIO(content)).read("word/footnotes.xml"))
    marks = docx.Document(BytesIO(content)).element.xpath("//w:footnoteReference/@w:id")
    assert marks == [note.get(qn("w:id")) for note in notes[2:]]
    redline = reread(content, tmp_path)
    assert "Within 60 days." in said(redline)[0] and "Within 30 days." in said(redline.rejected)[0]


def test_each_change_of_meaning_has_a_comment_and_a_rewording_has_none(base):
    result = skelsim.diff(EXAMPLES / "terms-old.md", EXAMPLES / "terms-new.md", base)
    word = docx.Document(BytesIO(result.to_docx()))
    of_meaning = [change for change in result.changes if change.changes_meaning]
    assert len(result.changes) > len(of_meaning) == len(word.comments) > 0
    assert len(word.element.xpath("//w:commentReference")) == len(of_meaning)


def test_characters_that_xml_cant_hold_are_spelled_out(base, tmp_path):
    content = skelsim.diff("Pay now.", "Pay \x01 <b> \ud800 now.", base).to_docx()
    assert said(reread(content, tmp_path))[0] == ["Pay \\u0001 <b> \ufffd now."]


def test_tracked_edits_are_told_from_silent_ones(base, tmp_path):
    ship, law = "The goods ship from {}.", "English law governs this agreement."
    old = ["Pay within 30 days.", ship.format("Leeds"), "The fee is £5 a day.", "Keep it secret."]
    new = [
        ["Pay within ", "~30", "+60", " days."],
        [ship.format("Paris")],
        ["The fee is ", "~£5", "+£9", " a week."],
        ["~Keep it secret."],
        [law.replace("English", "French")],
        ["+Disputes go to arbitration in London."],
        ["Returns cost ", "~nothing", "+money", "."],
    ]
    old_path = write_word(tmp_path / "old.docx", [["Normal", text] for text in [*old, law]])
    new_path = write_word(tmp_path / "new.docx", [["Normal", *runs] for runs in new])
    result = skelsim.diff(old_path, new_path, base)
    assert [(change.kind, change.tracked) for change in result.changes] == [
        ("changed", True),
        ("changed", False),
        ("changed", False),
        ("removed", True),
        ("changed", False),
        ("added", True),
        ("added", False),
    ]
    redline = reread(result.to_docx(), tmp_path)
    assert said(redline.rejected) == said(read_document(old_path))
    assert redline.text.count("was not tracked") == 4


def test_a_file_that_lacks_a_part_gives_a_message(base, tmp_path):
    whole = zipfile.ZipFile(write_word(tmp_path / "old.docx", [["Normal", "Pay now."]]))
    with zipfile.ZipFile(tmp_path / "new.docx", "w") as archive:
        for name in set(whole.namelist()) - {"word/fontTable.xml"}:
            archive.writestr(name, whole.read(name))
    with pytest.raises(InputError, match=r"new\.docx, as a part of it is damaged or missing"):
        skelsim.diff(tmp_path / "old.docx", tmp_path / "new.docx", base).to_docx()


def test_words_made_white_are_tracked_and_a_link_keeps_its_tip(base, tmp_path):
    paths = []
    for colour in ("000000", "FFFFFF"):
        word = docx.Document(write_word(tmp_path / "a.docx", [["Normal", "Pay ", "not ", "@now"]]))
        word.paragraphs[0].runs[1].font.color.rgb = docx.shared.RGBColor.from_string(colour)
        word.paragraphs[0].hyperlinks[0]._element.set(qn("w:tooltip"), "By card")
        paths.append(tmp_path / f"{colour}.docx")
        word.save(paths[-1])
    redline = reread(skelsim.diff(*paths, base).to_docx(), tmp_path)
    assert (redline.words(0), redline.rejected.words(0)) == ("Pay now", "Pay not now")
    assert [part.text for part in redline.parts] == ["not", "By card"]


def test_a_row_made_hidden_and_a_unit_put_in_capitals_are_tracked(base, tmp_path):
    blocks = [["Normal", "Take 5 ", "mg"], [["Item", "Fee"], ["Rent", "30"]]]
    word = docx.Document(write_word(tmp_path / "old.docx", blocks))
    word.paragraphs[0].runs[1].font.all_caps = True
    word.tables[0].rows[1]._tr.get_or_add_trPr().append(parse_xml(f"<w:hidden {NAMESPACES}/>"))
    word.save(tmp_path / "new.docx")
    content = skelsim.diff(tmp_path / "old.docx", tmp_path / "new.docx", base).to_docx()
    redline = reread(content, tmp_path)
    assert said(redline)[0] == ["Take 5 MG", "Item", "Fee", "Terms of sale"]
    assert said(redline.rejected)[0] == ["Take 5 mg", "Item", "Fee", "Rent", "30", "Terms of sale"]


@pytest.mark.parametrize(
    ("effect", "shown"),
    [("strike", "Take 10 mg"), ("hidden", "Take 10 mg"), ("superscript", "Take 10^6 mg")],
)
def test_what_a_style_inherits_is_tracked_if_it_changes_the_words(base, tmp_path, effect, shown):
    word = docx.Document(write_word(tmp_path / "old.docx", [["Normal", "Take 10", "6", " mg"]]))
    parent, child = (word.styles.add_style(name, WD_STYLE_TYPE.CHARACTER) for name in "AB")
    setattr(parent.font, effect, True)
    child.base_style = parent
    word.paragraphs[0].runs[1].style = child
    word.save(tmp_path / "new.docx")
    content = skelsim.diff(tmp_path / "old.docx", tmp_path / "new.docx", base).to_docx()
    redline = reread(content, tmp_path)
    assert (redline.words(0), redline.rejected.words(0)) == (shown, "Take 106 mg")


def test_a_paragraph_that_gets_a_number_loses_it_on_rejection(base, tmp_path):
    word = docx.Document(write_word(tmp_path / "old.docx", [["Normal", "Pay now."]]))
    listed = f'<w:numPr {NAMESPACES}><w:ilvl w:val="0"/><w:numId w:val="5"/></w:numPr>'
    word.paragraphs[0]._p.get_or_add_pPr().append(parse_xml(listed))
    word.save(tmp_path / "new.docx")
    content = skelsim.diff(tmp_path / "old.docx", tmp_path / "new.docx", base).to_docx()
    redline = reread(content, tmp_path)
    assert (redline.blocks[0].number, redline.rejected.blocks[0].number) == ("1.", "")


def test_tables_and_lists_of_other_formats_are_set_as_such(base, tmp_path):
    for fee in ("30", "60"):
        table = f"| Item | Fee |\n|-|-|\n| Rent | {fee} |"
        (tmp_path / f"{fee}.md").write_text(f"- Pay now.\n\n{table}")
    content = skelsim.diff(tmp_path / "30.md", tmp_path / "60.md", base).to_docx()
    redline = reread(content, tmp_path)
    for version, fee in ((redline, "60"), (redline.rejected, "30")):
        assert said(version)[0] == ["Pay now.", "Item", "Fee", "Rent", fee]
        item, cell = version.blocks[0], version.blocks[4].cell
        assert (item.kind, cell.row, cell.column) == ("item", 1, 1)
