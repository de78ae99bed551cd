"""The flows of a Word file's text, such as the body or a note, as paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

from skelsim.documents.assembly import BOX, HIDDEN, Content, Paragraph, Piece, link, part, shown
from skelsim.documents.document import Block, Cell, Part, Region
from skelsim.documents.limits import MAX_DEPTH, refuse_over
from skelsim.documents.notation import integer
from skelsim.documents.plain import could_be_heading
from skelsim.documents.word import objects
from skelsim.documents.word.package import Element, Package, R, Relation, W, is_on, local, value
from skelsim.documents.word.styles import Settings, Styles, as_shown, settings_of, state_of
from skelsim.text.lexicon import LEXICON

_BODY_TEXT = 9
_PAGE_NUMBER = re.compile(r"\d+|#|[ivx]+")
_CODE = re.compile(r"(?i)(?!d[89a-f]..)[0-9a-f]{1,4}")
# What Word would put into a field for a date, a count or the file's name.
_RENEWED = re.compile(r"\d|\.do[ct]|^$")


@dataclass
class _Field:
    """`element` opens it. What it shows starts at the piece `first`, once its code is read."""

    element: Element
    code: str = ""
    first: int | None = None
    # It has no marks, and so ends with its paragraph.
    is_loose: bool = False


class Reader:
    """Reads the stories of one file.

    notes: each note and comment that no story has referred to yet, by its kind and id.
    used: the parts that are accounted for, each with what stands for it if it is not read.
    """

    def __init__(self, package: Package) -> None:
        self.package, self._styles, self._tables = package, Styles(package), count()
        self.notes: dict[tuple[str, str], list[Paragraph]] = {}
        self.used: dict[str, Part | None] = {}
        self._cell: Cell | None = None
        self._boxes: list[Element] = []
        self._is_bold, self._ended_contents = True, False

    def open(self, name: str, region: Region) -> Element:
        """Turns to this part of the package, and gives its root."""
        self._name, self._region, self._relations = name, region, self.package.relations[name]
        root, self.used[name] = self.package.xml(name), None
        self._indices = {each: index for index, each in enumerate(root.iter(W + "p"))}
        self._suspect: dict[Element, list[Part]] = {}
        prefixes = LEXICON.entry("word.namespaces")
        for what, path in LEXICON.entry("word.suspect").items():
            for each in root.xpath(f"descendant::w:{path}", namespaces=prefixes):
                self._suspect.setdefault(each, []).append(part(what))
        # Word leaves this mark wherever a page began when it last saved the file.
        self._page = None if root.find(f".//{W}lastRenderedPageBreak") is None else 1
        self._line = 1 if region == "body" else None
        return root

    def story(self, root: Element) -> list[Paragraph]:
        """The paragraphs under this element of the open part."""
        self._paragraphs: list[Paragraph] = []
        self._written: list[Piece] = []
        self._fields: list[_Field] = []
        self._start()
        self._children(root, self._styles.defaults)
        return self._paragraphs

    def _children(self, parent: Element, settings: Settings) -> None:
        for element in parent:
            name = local(element.tag)
            if name in ("pPr", "rPr", "tblPr", "trPr", "tcPr"):
                known = LEXICON.words("word.settings")
                self._keep(*(objects.unknown(e) for e in element if local(e.tag) not in known))
            elif name not in LEXICON.words("word.formatting"):
                self._element(element, name, settings)

    def _element(self, element: Element, name: str, settings: Settings) -> None:
        if name in ("p", "r", "t", "tbl"):
            for key in set(map(local, element.keys())) - LEXICON.words("word.usual_attributes"):
                self._keep(part("markup", repr(element.items()), f"<{name} {key}>"))
        self._keep(*self._suspect.get(element, ()))
        match name:
            case "t":
                text = as_shown(element.text or "", settings)
                self._write(text, settings, is_exact=text != (element.text or ""))
            case "r":
                own = settings_of(element.find(W + "rPr"))
                self._children(element, settings | self._styles.named(own.get("rStyle")) | own)
            case "p":
                self._paragraph(element, settings)
            case "tbl":
                self._table(element, settings)
            case "sym" if _CODE.fullmatch(code := element.get(W + "char", "")):
                sign = as_shown(chr(int(code, 16)), {"rFonts": element.get(W + "font", "")})
                self._write(sign, settings, is_exact=True)
            case "sym":
                self._write("\ufffd", settings, is_exact=True)
                self._keep(objects.unknown(element))
            case "oMath" | "oMathPara":
                self._write(objects.equation(element), settings, is_exact=True)
            case "fldChar" | "instrText" | "fldSimple" | "hyperlink":
                self._field(element, name, settings)
            case "footnoteReference" | "endnoteReference" | "commentReference":
                # Only the first mark of a note brings it.
                note = self.notes.pop((name[:-9], element.get(W + "id")), [])
                self._keep(*note) if note else self._keep(part("a note's mark", name))
            case "sdt":
                self._control(element, settings)
            case "drawing" | "pict" | "object" | "txbxContent":
                self._drawing(element, settings)
            case "altChunk":
                kept = self._related(self._relations.get(element.get(R + "id"), Relation("", "")))
                self._keep(Part("an embedded document", kept.digest, is_unread=True))
            case "AlternateContent":
                # The later ones repeat the first for older programs.
                self._children(next(iter(element), ()), settings)
            case "bookmarkStart":
                self._paragraphs[-1].bookmarks.append(element.get(W + "name"))
            case "lastRenderedPageBreak":
                self._page = (self._page or 0) + 1
            case _ if character := LEXICON.entry("word.characters").get(name):
                self._write(character, settings)
            case _ if name in LEXICON.words("word.holders"):
                self._children(element, settings)
            case _:
                self._keep(objects.unknown(element))

    def _write(self, text: str, settings: Settings, *, is_exact: bool = False) -> None:
        if len(self._fields) > 1 and self._fields[-2].first is None:
            self._fields[-2].code += text
            return
        piece = Piece(text, self._line, self._page, is_exact, state_of(settings))
        self._paragraphs[-1].pieces.append(piece)
        self._written.append(piece)
        self._is_bold = self._is_bold and (is_on(settings.get("b")) or not text.strip())

    def _keep(self, *held: Content) -> None:
        if held:
            self._paragraphs[-1].pieces.append(Piece("", self._line, self._page, attached=held))

    def _related(self, relation: Relation) -> Part:
        """What a story refers to. It is read once."""
        kept = self.used.get(relation.target) or objects.related_part(self.package, relation)
        self.used[relation.target] = kept
        return kept

    def _start(self) -> Paragraph:
        self._paragraphs.append(Paragraph([], Block(region=self._region, cell=self._cell)))
        return self._paragraphs[-1]

    def _paragraph(self, element: Element, around: Settings) -> None:
        own = settings_of(element.find(W + "pPr"))
        style = self._styles.named(own.get("pStyle", self._styles.usual))
        settings, made, depth = around | style | own, self._start(), 0
        block, self._is_bold, self._ended_contents = made.block, True, False
        block.paragraph = self._name, self._indices[element]
        if counted := self._styles.count(settings):
            label, depth, of_the_list = counted
            block.kind, label = "item", as_shown(label, of_the_list)
            settings["ind"] = (style | of_the_list | own).get("ind", "")
            if of_the_list["numFmt"] != "bullet":
                block.number = label
            elif re.search(r"[+☐-☒✓-✘]|\w\w", label):
                self._write(f"{label} ", settings, is_exact=True)
        block.level = depth + max(0, integer(settings.get("ind"))) // 120
        self._children(element, settings)
        while self._fields and (self._fields[-1].is_loose or self._fields[-1].first is None):
            self._end_field(settings)
        text, outline = shown(made.pieces), integer(settings.get("outlineLvl"), _BODY_TEXT)
        if self._ended_contents or (self._fields and self._fields[0].code.lstrip()[:3] == "TOC"):
            _drop_the_page_number(made)
        elif outline < _BODY_TEXT:
            block.kind, block.level = "heading", outline + 1
        elif self._is_bold and not self._cell and could_be_heading(text):
            # Many people make a heading by setting a line in bold.
            block.kind, block.level = "heading", _BODY_TEXT + 1 + depth
        if re.fullmatch(r"(?i)(page )?#( of #)?", text) and self._region != "body":
            made.pieces = [piece for piece in made.pieces if piece.attached or piece.state]
        # Tabs in a row skip the columns of a table that is only laid out.
        if skips := re.findall(r"\t{2,}", "".join(piece.text for piece in made.pieces).strip()):
            self._keep(part("the spacing of columns", repr(skips)))
        if text and self._line and not self._cell:
            self._line += 1
        boxes, self._boxes = self._boxes, []
        for each in boxes:
            if local(each.tag) == "txbxContent":
                # A box may have a background of its own.
                self._children(each, self._styles.defaults | {"shd": "unknown"})
            else:
                self._start()
                self._write(each.get("string") or "".join(each.itertext("{*}t")), {})
        self._start()

    def _table(self, table: Element, around: Settings) -> None:
        """What is in a cell that another covers is hidden."""
        around = around | self._styles.named(value(table, "tblPr", "tblStyle"))
        number, outer = next(self._tables), self._cell
        # By column, the last cell that began in it.
        began: dict[int, Cell] = {}
        for index, row in enumerate(self._members(table, "tr")):
            of_the_row, page = settings_of(row.find(W + "trPr")), self._page
            column, last = max(0, integer(of_the_row.get("gridBefore"))), None
            for element in self._members(row, "tc"):
                own = settings_of(element.find(W + "tcPr"))
                width, heads = max(1, integer(own.get("gridSpan"))), of_the_row.get("tblHeader")
                self._cell = Cell(number, index, column, 1, width, is_on(heads), outer)
                if own.get("hMerge", "restart") != "restart" and last:
                    last.columns += width
                elif own.get("vMerge", "restart") != "restart" and column in began:
                    began[column].rows = index + 1 - began[column].row
                else:
                    began[column] = last = self._cell
                settings = around | {"shd": own.get("shd", around.get("shd", ""))}
                if self._cell is not last or is_on(of_the_row.get("hidden")):
                    settings["vanish"] = "on"
                # Every cell of the row that starts a page has the mark.
                reached, self._page = self._page, page
                self._children(element, settings)
                self._page = reached and max(reached, self._page or 0)
                column += width
            self._line = self._line and self._line + 1
        self._cell = outer

    def _members(self, parent: Element, name: str) -> Iterator[Element]:
        """A table's rows or a row's cells, which a content control may wrap."""
        for each in parent:
            if local(each.tag) == name:
                yield each
            elif local(each.tag) in ("sdt", "sdtContent", "customXml"):
                yield from self._members(each, name)
            else:
                self._children([each], {})

    def _field(self, element: Element, name: str, settings: Settings) -> None:
        step, here = element.get(W + "fldCharType"), len(self._written)
        if name == "instrText":
            self._fields = self._fields or [_Field(element, first=here, is_loose=True)]
            self._fields[-1].code += element.text or ""
        elif step == "begin":
            self._fields.append(_Field(element))
        elif name != "fldChar":
            address = self._relations.get(element.get(R + "id"), Relation("", "")).target
            code = f'HYPERLINK "{address}" \\l "{element.get(W + "anchor", "")}"'
            code += f' \\o "{element.get(W + "tooltip", "")}"'
            self._fields.append(_Field(element, element.get(W + "instr", code), here))
            self._children(element, settings)
            if self._fields and self._fields[-1].element is element:
                self._end_field(settings)
        elif self._fields and step == "separate":
            self._fields[-1].first = here
        elif self._fields:
            self._end_field(settings)

    def _end_field(self, settings: Settings) -> None:
        refuse_over(MAX_DEPTH, len(self._fields), "fields within each other", self.package.name)
        ended = self._fields.pop()
        code = re.sub(r"\\[*#@]\s*(?:\"[^\"]*\"|\S+)|\\[ot]\s*\"[^\"]*\"", "", ended.code)
        words = [word.strip('"') for word in re.findall(r'"[^"]*"|\S+', code)]
        kind, argument = "".join(words[:1]).upper(), "".join(words[1:2])
        result = [] if ended.first is None else self._written[ended.first :]
        bookmark = argument if kind in ("REF", "NOTEREF") else ""
        instead = objects.form_value(ended.element)
        is_renewed = kind in LEXICON.words("word.renewed_fields")
        if is_renewed and not is_on(ended.element.get(W + "fldLock")):
            if "PAGE" in kind:
                result, instead = [p for p in result if _PAGE_NUMBER.fullmatch(p.text)], "#"
            elif _RENEWED.search(shown(result)):
                instead = f"[{kind.lower()}]"
        self._ended_contents = self._ended_contents or kind == "TOC"
        if kind == "HYPERLINK":
            bookmark = dict(pairwise(words)).get("\\l", "")
            if address := argument.removeprefix("\\l"):
                address, bookmark = address + f"#{bookmark}" * bool(bookmark), ""
                self._keep(*link(address, shown(result), self._line, self._page))
            for tip in re.findall(r'\\o\s*"([^"]+)"', ended.code):
                self._keep(part("a link's tip", tip, tip))
        switches = {word.lower() for word in words if word.startswith("\\")}
        is_odd = bookmark and switches - LEXICON.words("word.usual_switches")
        if words and (is_odd or not (is_renewed or kind in LEXICON.words("word.read_fields"))):
            self._keep(part("a field's code", " ".join(words), " ".join(words)))
        for piece in result:
            piece.text = piece.text if instead is None else ""
            piece.target = piece.target or bookmark
            piece.is_exact = piece.is_exact or kind == "FORMTEXT"
        if instead is not None:
            self._write(instead, settings, is_exact=True)
        self._keep(*objects.choices(ended.element.iterfind(f"{W}ffData/*/{W}listEntry")))

    def _control(self, element: Element, settings: Settings) -> None:
        first = len(self._written)
        self._children(element, settings)
        if choices := objects.choices(element.iterfind(f"{W}sdtPr/*/{W}listItem")):
            self._keep(*choices)
            for piece in self._written[first:]:
                piece.is_exact = True
        for ticked in element.iterfind(f"{W}sdtPr/{{*}}checkbox/{{*}}checked"):
            state = is_on(next(iter(ticked.values()), "on"))
            if state == bool(re.search("[☐□\uf06f\uf0a8]", "".join(element.itertext(W + "t")))):
                self._keep(part("a box's stored state", BOX[state], BOX[state]))

    def _drawing(self, element: Element, settings: Settings) -> None:
        name = local(element.tag)
        if name in ("txbxContent", "p") or (name == "textpath" and element.get("string")):
            self._boxes.append(element)
            return
        self._keep(*objects.drawn(element))
        for key, identifier in element.items():
            relation = self._relations.get(identifier) if key.startswith(R) else None
            if relation and relation.kind not in LEXICON.words("word.formatting_parts"):
                self._keep(self._related(relation))
                if state_of(settings) == HIDDEN:
                    self._keep(part("a hidden picture"))
        for child in element[:1] if name == "AlternateContent" else element:
            self._drawing(child, settings)


def _drop_the_page_number(entry: Paragraph) -> None:
    """From an entry of the table of contents, which goes with the front matter."""
    entry.block.region, entry.block.kind = "front matter", "paragraph"
    typed = [piece for piece in entry.pieces if piece.text]
    if len(typed) > 2 and typed[-2].text == "\t" and _PAGE_NUMBER.fullmatch(typed[-1].text):
        typed[-1].text = ""
