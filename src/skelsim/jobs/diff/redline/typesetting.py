"""A document of any format as a plain Word file."""

from collections import defaultdict
from typing import Any

import docx
from docx.shared import Pt

from skelsim.documents import Block, Document
from skelsim.jobs.diff.overview import storable
from skelsim.jobs.diff.redline.merging import make
from skelsim.text.sentences import LIST_LABEL

_STYLES = {"quote": "Quote", "code": "MacroText", "link": "MacroText"}
# Word takes no more.
_MOST_COLUMNS = 63


def typeset(document: Document) -> tuple[Any, list[Any]]:
    """The Word file, and the paragraph of each block."""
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
    paragraph.style = _STYLES.get(block.kind)
    if block.kind == "heading":
        paragraph.style = f"Heading{min(block.level, 3) or 1}"
    elif block.kind == "item" and not (block.number or LIST_LABEL.match(words)):
        paragraph.style = "ListBullet"
    if block.level and block.kind != "heading":
        paragraph.get_or_add_pPr().ind_left = Pt(18 * min(block.level, 12))
    paragraph.add_r().add_t(storable(" ".join([*block.number.split(), *words.split()])))
    return paragraph
