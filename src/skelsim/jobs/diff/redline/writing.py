"""The redline as a file: both versions in Word's form, and their stories merged into one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import product
from typing import Any

import docx
from docx.opc.oxml import serialize_part_xml
from docx.opc.packuri import PackURI
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Pt

from skelsim.documents import Block, Document
from skelsim.documents.word.package import Package
from skelsim.documents.word.styles import Styles, settings_of, state_of
from skelsim.errors import InputError
from skelsim.jobs.diff.pairing import Pairing
from skelsim.jobs.diff.redline.comments import Entry, add_comments
from skelsim.jobs.diff.redline.merging import AUTHOR, RELATION, make, merge, spell_out_field
from skelsim.text.lexicon import LEXICON
from skelsim.text.sentences import LIST_LABEL
from skelsim.text.terminal import storable

# A body, a header, a footer or the notes: the part that it is in, and its XML.
_Story = tuple[Any, Any]
_ID = qn("w:id")
_NOTES = ("footnote", "endnote")
_STYLED_RUNS = "../parent::w:r | ../../w:r | ../../w:hyperlink/w:r"
# Word takes no more.
_MOST_COLUMNS = 63


def redline(entries: Sequence[Entry], pairing: Pairing) -> bytes:
    """Accept all its changes, and it reads as the new version; reject them, and as the old."""
    documents = pairing.old.document, pairing.new.document
    opened = _opened if all(document.package for document in documents) else _typeset
    (old, old_paragraphs), (new, new_paragraphs) = map(opened, documents)
    for part in old.part.package.iter_parts():
        part.partname = PackURI(f"{part.partname.baseURI.rstrip('/')}/old-{part.partname.filename}")
    notes = {kind: [_notes(word, kind) for word in (old, new)] for kind in _NOTES}
    stories = [*_margins(old, new), ((old.part, old.element.body), (new.part, new.element.body))]
    homes: dict[Any, Any] = {}
    for before, after in stories:
        _share_relations(before, after)
        homes |= merge(before[1], after[1])
    known = {style.style_id for style in new.styles}
    new.styles.element.extend([s.element for s in old.styles if s.style_id not in known])
    old_homes = [homes.get(paragraph, paragraph) for paragraph in old_paragraphs]
    add_comments(new, entries, pairing, {pairing.old: old_homes, pairing.new: new_paragraphs})
    kept = [story for kind in _NOTES for story in _merged_notes(new, kind, notes[kind], homes)]
    roots = [root for _, root in (*(after for _, after in stories), *kept)]
    for number, element in enumerate((each for root in roots for each in root.iter()), 1_000_000):
        if element.get(qn("w:author")) == AUTHOR:
            element.set(_ID, str(number))
        elif element.tag == qn("wp:docPr"):
            element.set("id", str(number))
    for part, root in kept:
        part._blob = serialize_part_xml(root)
    new.save(content := BytesIO())
    return content.getvalue()


def _opened(document: Document) -> tuple[Any, list[Any]]:
    """The file with its own tracked changes accepted, and each block's paragraph in the body."""
    package = Package(document.package or b"", document.name, accept=True)
    try:
        word = docx.Document(BytesIO(package.to_bytes()))
    except (KeyError, SyntaxError, ValueError) as error:
        raise InputError(
            f"no redline can be made of {document.name}, as a part of it is damaged or missing "
            f"({error}). Save it again in Word."
        ) from error
    for key, relation in list(word.part.rels.items()):
        if relation.reltype.endswith("vbaProject"):
            del word.part.rels[key]
    # Words that a style hides, strikes or raises are told from others only by their own settings.
    styles = Styles(package)
    for mark in word.element.xpath("//w:pStyle | //w:rStyle"):
        named = styles.named(mark.get(qn("w:val")))
        for run in mark.xpath(_STYLED_RUNS) if state_of(named) else ():
            own = settings_of(run.rPr)
            styled = named | styles.named(own.get("rStyle"))
            for name in LEXICON.words("redline.effects").intersection(styled).difference(own):
                getattr(run.get_or_add_rPr(), f"get_or_add_{name}")().set(qn("w:val"), styled[name])
    body: dict[Any, Any] = {(package.main, n): p for n, p in enumerate(word.element.xpath("//w:p"))}
    return word, [body.get(block.paragraph) for block in document.blocks]


def _typeset(document: Document) -> tuple[Any, list[Any]]:
    """A document of any format as a plain Word file, and the paragraph of each block."""
    word = docx.Document()
    word.core_properties.author = word.core_properties.comments = ""
    rows: defaultdict[int, dict[int, int]] = defaultdict(dict)
    widths: defaultdict[int, int] = defaultdict(int)
    for at in (block.cell for block in document.blocks if block.cell):
        rows[at.table].setdefault(at.row, len(rows[at.table]))
        widths[at.table] = min(max(widths[at.table], at.column + 1), _MOST_COLUMNS)
    end = word.add_paragraph()._p
    tables: dict[int, list[list[Any]]] = {}
    paragraphs = [_paragraph(b, document.words(i)) for i, b in enumerate(document.blocks)]
    for block, paragraph in zip(document.blocks, paragraphs, strict=True):
        if (cell := block.cell) is None:
            end.addprevious(paragraph)
            continue
        if cell.table not in tables:
            table = word.add_table(len(rows[cell.table]), widths[cell.table], "Table Grid")._tbl
            end.addprevious(table)
            end.addprevious(make.p())
            tables[cell.table] = [row.tc_lst for row in table.tr_lst]
        box = tables[cell.table][rows[cell.table][cell.row]][min(cell.column, _MOST_COLUMNS - 1)]
        if not len(box[-1]):
            box.remove(box[-1])
        box.append(paragraph)
    return word, paragraphs


def _paragraph(block: Block, words: str) -> Any:
    paragraph = make.p()
    paragraph.style = LEXICON.entry("redline.styles").get(block.kind)
    if block.kind == "heading":
        paragraph.style = f"Heading{min(block.level, 3) or 1}"
    elif block.kind == "item" and not (block.number or LIST_LABEL.match(words)):
        paragraph.style = "ListBullet"
    if block.level and block.kind != "heading":
        paragraph.get_or_add_pPr().ind_left = Pt(18 * min(block.level, 12))
    paragraph.add_r().add_t(storable(" ".join([*block.number.split(), *words.split()])))
    return paragraph


def _margins(old: Any, new: Any) -> Iterator[tuple[_Story, _Story]]:
    """The headers and footers that stand for each other."""
    sections = list(old.sections)
    for index, section in enumerate(new.sections if sections else ()):
        both = sections[min(index, len(sections) - 1)], section
        for pages, end in product(("", "first_page_", "even_page_"), ("header", "footer")):
            before, after = (getattr(each, pages + end) for each in both)
            if not after.is_linked_to_previous or not (index or before.is_linked_to_previous):
                copy = parse_xml(before.part.blob)
                yield (before.part, copy), (after.part, after.part.element)


def _notes(word: Any, kind: str) -> tuple[_Story | None, dict[Any, Any]]:
    """The story with the notes of this kind, and each note by its first mark."""
    for relation in word.part.rels.values():
        if relation.reltype.endswith(f"/{kind}s"):
            root = parse_xml(relation.target_part.blob)
            marks = {m.get(_ID): m for m in word.element.xpath(f"//w:{kind}Reference")[::-1]}
            notes = {marks[note.get(_ID)]: note for note in root if note.get(_ID) in marks}
            return (relation.target_part, root), notes
    return None, {}


def _merged_notes(word: Any, kind: str, sides: list[Any], homes: dict[Any, Any]) -> list[_Story]:
    """Both files' notes in one part, numbered in the order of their marks."""
    (old, olds), (new, news) = sides
    if not (olds or news):
        return []
    if old and new:
        _share_relations(old, new)
    part, root = new or old
    word.part.relate_to(part, f"{RELATION.strip('{}')}/{kind}s")
    root[:] = [note for note in root if note.get(qn("w:type"), "normal") != "normal"]
    first = 1 + max((int(note.get(_ID)) for note in root), default=0)
    olds = {homes.get(mark, mark): note for mark, note in olds.items()}
    for number, mark in enumerate(word.element.xpath(f"//w:{kind}Reference"), first):
        # Against an empty note, all of the other is deleted or inserted.
        note = news.get(mark, make(kind))
        merge(olds.get(mark, make(kind)), note)
        root.append(note if len(note) else make(kind, make.p()))
        for element in (mark, root[-1]):
            element.set(_ID, str(number))
    return [(part, root)]


def _share_relations(old: _Story, new: _Story) -> None:
    """Give each picture, object or address one id in both stories, which the new part knows."""
    for mark in list(old[1].iter(*map(qn, LEXICON.words("redline.of_the_old_file")))):
        mark.getparent().remove(mark)
    known: dict[tuple[str, object], str] = {}
    for part, root in (new, old):
        for link in list(root.iter(qn("w:hyperlink"), qn("w:fldSimple"))):
            relation = part.rels.get(link.get(qn("r:id")))
            spell_out_field(link, relation.target_ref if relation else "")
        for element in root.iter():
            for name, value in element.items():
                relation = part.rels.get(value) if name.startswith(RELATION) else None
                if relation is None or element.getparent().tag == qn("w:sectPr"):
                    continue
                is_external = relation.is_external
                target = relation.target_ref if is_external else relation.target_part
                key = relation.reltype, target if is_external else target.blob
                if key not in known:
                    known[key] = value if part is new[0] else f"old{len(known)}{value}"
                    new[0].rels.add_relationship(relation.reltype, target, known[key], is_external)
                element.set(name, known[key])
