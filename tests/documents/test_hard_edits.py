"""Edits that leave the words as they are, and formatting that changes nothing."""

import re
import zipfile

import pytest
from reportlab.pdfgen.canvas import Canvas

import skelsim

OFFICE = "http://schemas.openxmlformats.org"
RELATIONS = f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{{}}</Relationships>'
SPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:a="{OFFICE}/drawingml/2006/main" '
    f'xmlns:r="{OFFICE}/officeDocument/2006/relationships" '
    f'xmlns:m="{OFFICE}/officeDocument/2006/math"'
)


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, settings=""):
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{settings}</w:pPr>{content}</w:p>"


def item(text, level=0):
    return paragraph(
        text, settings=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'
    )


def row(*cells, settings=""):
    held = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells)
    return f"<w:tr><w:trPr>{settings}</w:trPr>{held}</w:tr>"


def refunds(settings):
    return paragraph("Refunds are ", run("often ", settings), "given.")


def field(code, result, attributes=""):
    return f'<w:fldSimple w:instr="{code}" {attributes}>{run(result)}</w:fldSimple>'


def free(style):
    return f'<p>It is <b style="{style}">often</b> free.'


def chart(content):
    drawing = '<w:r><w:drawing><a:chart r:id="chart"/></w:drawing></w:r>'
    return f"{paragraph('Sales', drawing)}¶chart¶{content}"


def drawing(content):
    return paragraph("Go", f"<w:r><w:drawing>{content}</w:drawing></w:r>")


def lines(*texts):
    return "</w:t><w:br/><w:t>".join(texts)


def numbering(label, style="decimal", start="1"):
    level = f'<w:start w:val="{start}"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{label}"/>'
    levels = "".join(f'<w:lvl w:ilvl="{depth}">{level}</w:lvl>' for depth in (0, 1))
    return (
        f'¶numbering¶<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )


def write_word(path, source):
    """The body, then each other part after its kind, with ¶ between them."""
    body, *rest = source.split("¶")
    relation = '<Relationship Id="{0}" Type="x/{0}" Target="{1}.xml"/>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", RELATIONS.format(relation.format("officeDocument", "main")))
        archive.writestr("main.xml", f"<w:document {SPACES}><w:body>{body}</w:body></w:document>")
        listed = "".join(relation.format(kind, kind) for kind in rest[::2])
        archive.writestr("_rels/main.xml.rels", RELATIONS.format(listed))
        for kind, content in zip(rest[::2], rest[1::2], strict=True):
            archive.writestr(f"{kind}.xml", f"<w:{kind} {SPACES}>{content}</w:{kind}>")


def write_pdf(path, operators):
    canvas = Canvas(str(path), (600, 800))
    for page in operators.split("¶"):
        canvas.drawString(70, 660, "These are the terms.")
        canvas.addLiteral(page)
        canvas.showPage()
    canvas.save()


def shown(text, x=70, y=600, before=""):
    return f"q BT /F1 12 Tf {before} {x} {y} Td ({text}) Tj ET Q "


# Each is a file's suffix and its source, in which ⟦old→new⟧ marks the edit.
MARK = '<w:r><w:footnoteReference w:id="1"/></w:r>'
CHOICE = shown("Yes", 90) + shown("No", 90, 580) + "70 600 9 9 re S 70 580 9 9 re S "
PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI"
SALE = "Seller shall:", "pay the tax", "Buyer shall:"
UNCLOSED = "<p><font size=2>Pay.</p>\n" * 40
OF_MEANING = [
    ("docx", refunds('⟦→<w:color w:val="FFFFFF"/>⟧')),
    ("docx", refunds('⟦→<w:sz w:val="2"/>⟧')),
    ("docx", refunds('⟦→<w:highlight w:val="black"/>⟧')),
    ("docx", refunds("<w:⟦strike→vanish⟧/>")),
    ("docx", refunds("⟦→<w:unheardOf/>⟧")),
    (
        "docx",
        refunds('<w:rStyle w:val="B"/>')
        + '¶styles¶<w:style w:styleId="A"><w:rPr>⟦→<w:vanish/>⟧</w:rPr>'
        '</w:style><w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>',
    ),
    ("docx", paragraph("Take 10", run("2", '<w:vertAlign w:val="⟦super→sub⟧script"/>'))),
    ("docx", paragraph("Take 10", run("2", '<w:position w:val="⟦8→0⟧"/>'))),
    ("docx", paragraph('<w:r><w:sym w:font="Wingdings" w:char="F0F⟦C→B⟧"/></w:r>', " Insured")),
    ("docx", paragraph(run("P", '<w:rFonts w:ascii="Wingdings⟦ 2→ 3⟧"/>'), " Insured")),
    ("docx", paragraph("<w:r><w:ruby><w:rt>" + run("⟦30→90⟧") + "</w:rt></w:ruby></w:r>", "days")),
    (
        "docx",
        paragraph(
            '<m:oMath><m:d><m:dPr><m:begChr m:val="⟦⌊→⌈⟧"/></m:dPr>'
            "<m:e><m:r><m:t>x</m:t></m:r></m:e></m:d></m:oMath>"
        ),
    ),
    (
        "docx",
        paragraph(
            "Go",
            '<w:r><w:drawing><a:xfrm flipH="⟦0→1⟧"/>'
            '<a:prstGeom prst="rightArrow"/></w:drawing></w:r>',
        ),
    ),
    ("docx", chart("<a:v>⟦30→90⟧</a:v>")),
    ("docx", paragraph("Terms.") + "¶customXml¶<a:fee>⟦30→90⟧</a:fee>"),
    ("docx", paragraph("Terms.") + '<w:altChunk r:id="aFChunk"/>¶aFChunk¶⟦30→90⟧'),
    ("docx", item("Covered:") + item("fire", 1) + item("flood", "⟦1→0⟧") + numbering("%1.")),
    ("docx", item("Insured") + numbering("⟦☐→☒⟧", "bullet")),
    ("docx", item("Pay the tax.") + numbering("⟦Buyer→Seller⟧ %1:")),
    (
        "docx",
        item("Pay.")
        + item("Ship.")
        + paragraph("Clause 2 is void.")
        + numbering("%1.", start="⟦1→2⟧"),
    ),
    (
        "docx",
        "⟦"
        + "".join(map(paragraph, SALE))
        + "→"
        + "".join(paragraph(SALE[i]) for i in (0, 2, 1))
        + "⟧",
    ),
    ("docx", f"<w:tbl>{row('Item', 'Fee')}{row('Rent', '30', settings='⟦→<w:hidden/>⟧')}</w:tbl>"),
    (
        "docx",
        f"<w:tbl>{row('Debit', 'Credit')}"
        + row("30", settings='<w:gridBefore w:val="⟦0→1⟧"/>')
        + "</w:tbl>",
    ),
    (
        "docx",
        f"<w:tbl>{row('Item', '⟦Debit→Credit⟧', '⟦Credit→Debit⟧')}{row('Rent', '30', '')}</w:tbl>",
    ),
    (
        "docx",
        paragraph("Terms.") + "<w:sectPr>"
        '<w:headerReference w:type="first" r:id="header"/>⟦<w:titlePg/>→⟧</w:sectPr>¶header¶'
        + paragraph("Draft"),
    ),
    (
        "docx",
        paragraph("Pay.", '<w:r><w:endnoteReference w:id="⟦1→2⟧"/></w:r>')
        + paragraph("Ship.", '<w:r><w:endnoteReference w:id="⟦2→1⟧"/></w:r>')
        + f'¶endnotes¶<w:endnote w:id="1">{paragraph("Optional.")}</w:endnote>'
        f'<w:endnote w:id="2">{paragraph("By May.")}</w:endnote>',
    ),
    ("html", "<style>.a{⟦color:red→display:none⟧}</style><p>It is <b class=a>often</b> free."),
    (
        "html",
        "<style>@media print{.a{display:none}}</style><p>It is <b class=⟦a→b⟧>often</b> free.",
    ),
    ("html", "<style>.a::before{content:'not '}</style><p>It is <b class=⟦a→b⟧>free</b>."),
    (
        "html",
        "<style>b{display:none}⟦→.a{display:inline}⟧</style><p>It is <b class=a>often</b> free.",
    ),
    (
        "html",
        "<style>:root{--a:⟦inline→none⟧}b{display:var(--a)}</style><p>It is <b>often</b> free.",
    ),
    ("html", "<link rel=stylesheet href=a.css><p>It is <b class=⟦a→d-none⟧>often</b> free."),
    ("html", "<p>It is <b style='⟦color:red→color:#FFF⟧'>often</b> free."),
    ("html", "<p>It is <b style='⟦→position:absolute;left:-9999px⟧'>often</b> free."),
    ("html", "<p>It is <b style='⟦→display:none !important⟧'>often</b> free."),
    ("html", "<p>Pay ⟦19→<bdo dir=rtl>19</bdo>⟧ pounds."),
    ("html", "<p>Pay <input type=⟦text→hidden⟧ value=30>"),
    ("html", "<p><input type=radio ⟦checked→⟧> Yes <input type=radio ⟦→checked⟧> No"),
    ("html", "<p><a href=⟦a→b⟧.html>Buy</a> or <a href=⟦b→a⟧.html>cancel</a>."),
    ("html", "<p>See <a href=#a>this</a>.<p id=⟦a→b⟧>Pay.<p id=⟦b→a⟧>Ship."),
    ("html", "<p>Used: <progress value=⟦3→9⟧ max=10></progress>"),
    ("html", "<ol ⟦→reversed⟧><li>Pay.<li>Ship.</ol><p>Step 1 is optional."),
    ("html", "<table><tr><th>Day<th>Fee<tr><td>Monday<td rowspan=⟦1→2⟧>5<tr><td>Friday</table>"),
    ("html", "<base href=https://⟦a→b⟧.example><p><a href=pay>Pay</a>"),
    ("html", "<p>It is 1⟦<br>→⟧5 pounds."),
    ("md", "- [⟦ →x⟧] Insured"),
    ("md", "Soup⟦[^1]→⟧ and cake⟦→[^1]⟧.\n\n[^1]: It has nuts."),
    ("md", "It is ⟦often→~~often~~⟧ free."),
    ("md", "Run `rm ⟦-r→-R⟧ x` now."),
    ("md", "The area is ⟦2*3*4→234⟧ feet."),
    ("md", "---\nlimits:\n  a: 1\n⟦  →⟧b: 2\n---\nTerms."),
    ("md", "# Covered\n\nFire.\n\n⟦##→#⟧ Abroad\n\nFlood."),
    ("md", "Covered:\n\n- Fire\n⟦- Flood\n→⟧\nExcluded:\n\n- War\n⟦→- Flood\n⟧"),
    ("txt", "Item    Debit    Credit\nRent    ⟦→         ⟧500\n"),
    ("txt", "Item\tDebit\tCredit\nRent\t⟦500\t→\t500⟧\n"),
    ("txt", "Item,Debit,Credit\nRent,⟦500,→,500⟧\n"),
    ("txt", "- Covered:\n  - Fire\n⟦  →⟧- Flood\n"),
    ("pdf", shown("Refunds are given.", before="⟦0→3⟧ Tr")),
    ("pdf", shown("Refunds are given.", x="⟦70→900⟧")),
    ("pdf", shown("Refunds are given.") + "⟦→60 595 200 16 re f⟧"),
    ("pdf", shown("Fee 130") + "⟦→1 g 93 598 7 13 re f⟧"),
    ("pdf", shown("Fee 130") + "⟦→94 604 m 99 604 l S⟧"),
    ("pdf", shown("Yes", 90) + shown("No", 90, 580) + "70 ⟦600→580⟧ 8 8 re f"),
    ("pdf", shown("Yes or no") + "⟦68→104⟧ 596 22 14 re S"),
    ("pdf", shown("Yes", 90) + shown("No", 190) + shown("X", "⟦70→170⟧")),
    ("pdf", shown("Debit", 200) + shown("Credit", 300) + shown("500", "⟦200→300⟧", 580)),
    ("pdf", shown("Total ⟦1→7⟧", y=20)),
    (
        "pdf",
        shown("Pay the tax.")
        + shown("⟦Buyer→Seller⟧", y=770)
        + "¶"
        + shown("Ship it.")
        + shown("⟦Seller→Buyer⟧", y=770),
    ),
    ("docx", paragraph("Due on ", field("DATE", "⟦1→9⟧ May", 'w:fldLock="1"'))),
    ("docx", paragraph("Refunds are given ", field("FILENAME", "⟦always→never⟧"))),
    ("docx", paragraph(f'<w:hyperlink w:tooltip="⟦Free→Paid⟧">{run("Order")}</w:hyperlink>')),
    (
        "docx",
        paragraph("Pay.", MARK)
        + paragraph("Ship.", f"<w:r/>⟦→{MARK}⟧")
        + f'¶footnotes¶<w:footnote w:id="1">{paragraph("Optional.")}</w:footnote>',
    ),
    ("docx", paragraph('<w:r><w:sym w:font="X" w:char="z⟦0→1⟧"/></w:r>', " Insured")),
    ("docx", refunds('⟦→<w:color w:val="FEFEFE"/>⟧')),
    ("docx", refunds('⟦→<w:color w:val="000000" w:themeColor="background1"/>⟧')),
    ("docx", refunds('⟦→<w:shd w:val="solid" w:color="101010"/>⟧<w:color w:val="000000"/>')),
    ("docx", refunds('⟦→<w:w w:val="1"/>⟧')),
    ("docx", paragraph("Rent</w:t><w:tab/>⟦→<w:tab/>⟧<w:t>500")),
    ("docx", item("is the fee.") + numbering("⟦$→£⟧%1")),
    ("docx", item("Pay.") + numbering("Within ⟦30→90⟧ days:")),
    ("docx", item("days to pay") + numbering("%1", start="⟦30→90⟧")),
    ("docx", item("10 degrees") + numbering("⟦+→-⟧", "bullet")),
    (
        "docx",
        paragraph(
            '<m:oMath><m:r><m:rPr>⟦→<m:scr m:val="script"/>⟧</m:rPr><m:t>R</m:t></m:r></m:oMath>'
        ),
    ),
    ("html", free("color:⟦red→#fefefe⟧")),
    ("html", free("color:⟦red→hsl(0 0% 100%)⟧")),
    ("html", free("color:⟦red→black⟧;background:black")),
    ("html", free("⟦→font:0/0 a⟧")),
    ("html", free("⟦→font-size:.01px⟧")),
    ("html", free("⟦→text-indent:-99em⟧")),
    ("html", "<style>b{display:none⟦→!important⟧}</style>" + free("display:inline")),
    ("html", "<style media=⟦print→screen⟧>b{display:none}</style>" + free("")),
    ("html", "<dialog ⟦open→⟧>Refunds are given.</dialog>"),
    ("html", "<p>It is ⟦free→<q>free</q>⟧."),
    ("html", "<p><input type=radio name=⟦a→b⟧ checked> Yes <input type=radio name=a> No"),
    ("html", "<ul style=\"list-style-type:'⟦☐→☒⟧'\"><li>Insured</ul>"),
    ("html", "<p style='display:flex;⟦→flex-direction:row-reverse⟧'><b>1</b><b>9</b>"),
    ("html", "<p>Pay ⟦→&#x202e;⟧19 pounds."),
    ("md", "It is $⟦a*b*c→abc⟧$ here."),
    ("pdf", CHOICE + "73 ⟦603→583⟧ 3 3 re f"),
    ("pdf", CHOICE + "0.85 g 70 ⟦600→580⟧ 9 9 re f"),
    ("pdf", shown("Fee 130", before="⟦0→0.93⟧ g")),
    ("docx", chart('<a:numFmt formatCode="⟦$→£⟧0"/><a:v>30</a:v>')),
    ("docx", chart("<a:formatCode>⟦General→0%⟧</a:formatCode><a:v>3</a:v>")),
    ("docx", chart('<a:orientation val="⟦minMax→maxMin⟧"/>')),
    ("docx", chart('<a:builtInUnit val="⟦thousands→millions⟧"/>')),
    ("docx", chart('<a:pt idx="⟦0→1⟧"><a:v>30</a:v></a:pt>')),
    ("docx", paragraph("Take 5 ", run("mg", "⟦→<w:caps/>⟧"), " daily.")),
    ("docx", paragraph(run("It draws 5mW.", "⟦→<w:smallCaps/>⟧"))),
    ("html", "<p style='⟦→text-transform:capitalize⟧'>Take 5 <b>mg</b> daily."),
    ("html", "<p>Signed: <img src=a.png width=⟦90→0⟧>"),
    ("html", "<p><input type=⟦radio→checkbox⟧> Fire"),
    (
        "docx",
        paragraph(
            "Signed:",
            '<w:r><w:drawing><a:inline><a:extent cx="⟦900000→0⟧" cy="900000"/><a:blip/>'
            "</a:inline></w:drawing></w:r>",
        ),
    ),
    ("md", "```\ncut -d '⟦ →\t⟧' -f 2\n```"),
    ("md", "```\n# Check first⟦\n→ ⟧verify all\n```"),
    ("md", "1. ⟦Cut the power→Open the case⟧.\n2. ⟦Open the case→Cut the power⟧."),
    (
        "docx",
        item("⟦Unplug it→Open the case⟧.") + item("⟦Open the case→Unplug it⟧.") + numbering("%1."),
    ),
    (
        "docx",
        paragraph(lines("Seller: Ship it. ⟦Pay all taxes.→⟧", "Buyer: Sign it. ⟦→Pay all taxes.⟧")),
    ),
    ("docx", paragraph(lines("Seller:", "freight⟦, tax→⟧", "Buyer:", "storage⟦→, tax⟧"))),
    ("html", "<p>Seller: freight⟦, tax→⟧<br><b>Buyer</b>: storage⟦→, tax⟧"),
    ("txt", "Seller: Ship it.\n⟦Pay all taxes.\n→⟧\nBuyer: Sign for it.\n⟦→Pay all taxes.⟧"),
    ("pdf", shown("Sales") + "0.9 g 120 598 ⟦90→190⟧ 12 re f"),
    ("pdf", shown("Sales") + "120 598 ⟦90→190⟧ 12 re S"),
    ("pdf", shown("Sales") + "1 g 120 598 ⟦90→190⟧ 12 re B"),
    ("pdf", shown("Sales") + "10 w 120 604 m ⟦200→300⟧ 604 l S"),
    ("pdf", shown("Balance") + shown("500", 130) + "⟦→123 604 m 128 604 l S⟧"),
    ("pdf", shown("Signed") + "q 40 0 0 40 120 590 cm " + PICTURE + " Q ⟦→1 g 115 585 50 50 re f⟧"),
    (
        "docx",
        "<w:tbl>" + row("Rent", settings='⟦→<w:trHeight w:val="1" w:hRule="exact"/>⟧') + "</w:tbl>",
    ),
    ("docx", paragraph("No refunds.", settings='⟦→<w:spacing w:line="1" w:lineRule="exact"/>⟧')),
    ("docx", paragraph("No refunds.", settings='⟦→<w:ind w:left="-30000"/>⟧')),
    ("docx", refunds('⟦→<w:spacing w:val="-400"/>⟧')),
    ("docx", refunds("⟦→<a:textFill><a:noFill/></a:textFill>⟧")),
    (
        "docx",
        "<w:tbl><w:tr><w:tc><w:tcPr><w:tcBorders><w:tl2br w:val='⟦nil→single⟧'/></w:tcBorders>"
        f"</w:tcPr>{paragraph('Fee 30')}</w:tc></w:tr></w:tbl>",
    ),
    ("docx", paragraph("Pay ", run("10 - 5", "⟦→<w:rtl/>⟧"))),
    (
        "docx",
        paragraph("Pay.", MARK.replace("<w:r>", "<w:r><w:rPr>⟦→<w:vanish/>⟧</w:rPr>"))
        + f'¶footnotes¶<w:footnote w:id="1">{paragraph("Optional.")}</w:footnote>',
    ),
    (
        "docx",
        paragraph(
            '<m:oMath><m:r><w:rPr>⟦→<w:color w:val="FFFFFF"/>⟧</w:rPr><m:t>5</m:t></m:r></m:oMath>'
        ),
    ),
    ("docx", drawing('<a:blip/><a:xfrm flipH="⟦0→1⟧"/>')),
    ("docx", drawing('<a:⟦head→tail⟧End type="triangle"/>')),
    (
        "docx",
        drawing(
            '<a:anchor behindDoc="⟦1→0⟧"><a:prstGeom prst="rect"/>'
            '<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill></a:anchor>'
        ),
    ),
    ("docx", paragraph("5 ", run("m", '<w:rFonts w:ascii="⟦Arial→symbol⟧"/>'), "g")),
    ("html", free("⟦→background:black⟧")),
    ("html", "<table><tr><td ⟦→bgcolor=black⟧>No refunds.</table>"),
    ("html", "<body ⟦→text=white⟧>No refunds."),
    ("html", free("⟦→-webkit-text-fill-color:transparent⟧")),
    ("html", free("⟦→-webkit-text-security:disc⟧")),
    ("html", free("⟦→opacity:.02⟧")),
    ("html", free("grid-column:⟦1→2⟧")),
    ("html", "<p dir=⟦ltr→rtl⟧>10 - 5"),
    ("html", "<p>10<span style='⟦→vertical-align:6px⟧'>6</span>"),
    ("md", "```\n⟦back up\nwipe it all→wipe it all\nback up⟧\n```"),
    (
        "md",
        "Is fire covered? ⟦We pay in full→We never pay⟧. "
        "Is war covered? ⟦We never pay→We pay in full⟧.",
    ),
    (
        "html",
        "<input type=radio id=⟦a→b⟧ checked><input type=radio id=⟦b→a⟧><label for=a>Yes</label>",
    ),
    ("html", free("⟦→height:1em;overflow:hidden⟧")),
    ("html", free("max-width:⟦50→2⟧em;overflow-x:clip")),
    ("html", free("⟦→-webkit-line-clamp:1⟧")),
    ("md", "> We pay.\n>\n> ⟦→> ⟧Floods are not covered."),
    ("md", "> > We pay.\n> ⟦>→⟧\n> ⟦> →⟧Floods are not covered."),
    ("md", "⟦→> ⟧# Floods\n\nWe pay."),
    ("html", "<p>Take 5 <font face=⟦Arial→Symbol⟧>m</font>g."),
    ("html", "<p>Rent <meta itemprop=price content=⟦30→90⟧>"),
    ("html", "<p>Signed <b ⟦→hidden⟧><svg><text>Ann</text></svg></b>"),
    ("html", "<p>It is <font color=white>often ⟦</font>not→not</font>⟧ free."),
    ("html", "<p>It is 2<sup>n⟦-1</sup>→</sup>-1⟧ bytes."),
    ("html", "<p>It is 10<sup>2⟦3</sup>→</sup>3⟧ bytes."),
    ("html", UNCLOSED + "<p><s>Refunds are given.⟦</s>→⟧<p>Always."),
    ("html", UNCLOSED + "<style>b q{display:none}</style><p>⟦→<b>⟧Pay.<p>Do <q>not</q> ship."),
    ("txt", "Take 5 ⟦mg→Mg⟧ daily."),
    ("yaml", "limits:\n  a: 1\n⟦  →⟧b: 2\n"),
    ("py", "if paid:\n    thank()\n⟦    →⟧ship()\n"),
    ("pdf", shown("1 5") + "⟦→77.5 600 1.3 1.3 re f⟧"),
    ("pdf", shown("Go") + f"q ⟦40 0 0 40 120→-40 0 0 40 160⟧ 590 cm {PICTURE} Q"),
]
OF_FORM = [
    ("docx", chart('⟦<a:formatCode>"$"0_)</a:formatCode>→<a:numFmt formatCode="\\$0\\ "/>⟧')),
    ("docx", refunds('⟦→<w:rtl w:val="0"/><w:spacing w:val="-10"/>⟧')),
    ("html", "<table><tr><td ⟦→bgcolor=yellow width=1 dir=ltr⟧>No refunds.</table>"),
    ("docx", paragraph(run("No warranty is given for 30 days.", "⟦→<w:caps/>⟧"))),
    ("docx", paragraph("Seller: Ship it.⟦ →</w:t><w:br/><w:t>⟧Buyer: Sign it. Pay the tax.")),
    ("html", "<h1 style='⟦→text-transform:uppercase⟧'>Terms</h1><img src=a.png width=⟦90→40⟧>"),
    ("pdf", "⟦→0.9 g 65 595 80 18 re B 145 595 80 18 re B 0 g⟧ " + shown("Rent")),
    ("docx", paragraph("Printed on ", field("DATE", "⟦1→9⟧ May"))),
    ("html", free("⟦→color:white;background:navy⟧")),
    ("docx", refunds('⟦→<w:b/><w:u w:val="single"/><w:color w:val="FF0000"/><w:sz w:val="40"/>⟧')),
    (
        "docx",
        paragraph(
            "Pay ⟦→</w:t></w:r><w:proofErr/><w:r><w:t>⟧now.", settings='⟦→<w:jc w:val="center"/>⟧'
        ),
    ),
    (
        "docx",
        paragraph(
            "Pay",
            "⟦→<w:del><w:r><w:delText> soon</w:delText></w:r></w:del>⟧".join(["<w:r/>", ""]),
            ".",
        ),
    ),
    (
        "html",
        "<style>p{margin:⟦1→2⟧em}</style>"
        "<⟦p→div class=a style='color:red'⟧>Pay ⟦now→<em>now</em>⟧.",
    ),
    ("html", free("max-width:⟦50→20⟧em;overflow:auto")),
    ("md", "> > We pay⟦ →\n> > ⟧in full.\n> >\n> > Ask us."),
    ("html", "<ul><li>⟦Fire→<p>Fire</p>⟧<li>Flood</ul>"),
    (
        "md",
        "⟦# Terms→Terms\n=====⟧\n\nPay ⟦*now*→_now_⟧,⟦ →\n⟧"
        "by ⟦[card](a.html)→[card][1]\n\n[1]: a.html⟧",
    ),
    ("md", "⟦*→-⟧ Fire\n⟦→\n⟧⟦*→-⟧ Flood\n\n1. Pay\n⟦1→2⟧. Ship"),
    ("pdf", shown("Refunds are given.", "⟦70→90⟧", "⟦600→560⟧") + "⟦→70 630 m 500 630 l S⟧"),
    ("pdf", shown("Refunds are given.") + "⟦→70 598 m 170 598 l S⟧"),
]


@pytest.fixture(scope="module")
def model():
    return skelsim.load("base")


def compared(folder, suffix, source, model):
    paths = [folder / f"{side}.{suffix}" for side in ("old", "new")]
    for side, path in enumerate(paths, 1):
        version = re.sub("⟦(.*?)→(.*?)⟧", rf"\{side}", source, flags=re.S)
        {"docx": write_word, "pdf": write_pdf}.get(suffix, type(path).write_text)(path, version)
    return skelsim.diff(*paths, model)


@pytest.mark.filterwarnings("ignore:.*embeds another file")
@pytest.mark.parametrize(("suffix", "source"), OF_MEANING, ids=range(len(OF_MEANING)))
def test_it_is_a_change_of_meaning(tmp_path, model, suffix, source):
    result = compared(tmp_path, suffix, source, model)
    assert result.changes_meaning or any(part.may_differ for part in result.unread)


@pytest.mark.parametrize(("suffix", "source"), OF_FORM, ids=range(len(OF_FORM)))
def test_formatting_gives_no_entry(tmp_path, model, suffix, source):
    assert not compared(tmp_path, suffix, source, model).changes
