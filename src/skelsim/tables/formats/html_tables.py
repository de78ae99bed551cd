"""Read a table from HTML, which many programs export under the name .xls."""

import re
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from skelsim.errors import InputError, warn
from skelsim.tables.grid import grid_table
from skelsim.tables.source import Source
from skelsim.tables.table import Table, check_width

_MAX_MERGED_CELLS = 500_000
_SPACES = re.compile(r"[ \t\r\n\f]+")
_LINE_BREAKS = dict.fromkeys(("br", "p", "div", "li"), "\n")


def read_html(source: Source) -> Table:
    """The page's table with the most cells."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(source.document())
    page.strip_tags(["script", "style"])
    merged = page.css(":is(td, th):is([rowspan], [colspan])")
    if sum(prod(_spans(cell)) - 1 for cell in merged) > _MAX_MERGED_CELLS:
        raise InputError(f"{source.name} has over {_MAX_MERGED_CELLS:,} merged cells, the limit.")
    tables = []
    # From the last, so that a table is gone by the time that the one around it is read.
    for element in reversed(page.css("table")):
        if any(map(any, rows := _rows(source.name, element))):
            tables.append(rows)
        element.decompose()
    if not tables:
        raise InputError(
            f"{source.name} is HTML or XML with no table in it. If it opens in a spreadsheet, "
            "save it there as xlsx or CSV."
        )
    if len(tables) > 1:
        warn(f"{source.name}: reading the largest of its {len(tables):,} tables.")
    largest = max(reversed(tables), key=lambda rows: sum(map(len, rows)))
    table = grid_table(source.name, lambda: enumerate(map(list, largest), 1), source.header)
    return replace(table, lost="the page around its table")


def _rows(name: str, table: Any) -> list[list[str]]:
    """As in a spreadsheet, a merged cell has its text in its first row and column."""
    rows, covered = [], set[tuple[int, int]]()
    for number, row in enumerate(table.css("tr")):
        texts: list[str] = []
        for cell in (child for child in row.iter() if child.tag in ("td", "th")):
            while (number, len(texts)) in covered:
                texts.append("")
            height, width = _spans(cell)
            below = range(number + 1, number + height)
            covered.update(product(below, range(len(texts), len(texts) + width)))
            texts += [_text(cell)] + [""] * (width - 1)
            check_width(name, len(texts))
        rows.append(texts)
    return rows


def _spans(cell: Any) -> list[int]:
    spans = (cell.attributes.get(name) or "" for name in ("rowspan", "colspan"))
    return [max(int(span[:9]), 1) if span.isdecimal() else 1 for span in spans]


def _text(cell: Any) -> str:
    text = "".join(
        _LINE_BREAKS.get(node.tag) or _SPACES.sub(" ", node.text_content or "")
        for node in cell.traverse(include_text=True)
    )
    return "\n".join(line.strip() for line in text.strip().split("\n"))
