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
# A little deeper, the parser puts a table's rows beside it, as a browser does.
_MAX_DEPTH = 500
_SPACES = re.compile(r"[ \t\r\n\f]+")


def read_html(source: Source) -> Table:
    """The page's table with the most cells."""
    from turbohtml import Text, parse

    page = parse(source.document(), positions=False).remove("script, style, template")
    if page.xpath_one("/*" * (_MAX_DEPTH + 1) + "//table") is not None:
        raise InputError(f"{source.name} has a table within over {_MAX_DEPTH} tags, the limit.")
    merged = page.select(":is(td, th):is([rowspan], [colspan])")
    if sum(prod(_spans(cell)) - 1 for cell in merged) > _MAX_MERGED_CELLS:
        raise InputError(f"{source.name} has over {_MAX_MERGED_CELLS:,} merged cells, the limit.")
    # The parser leaves no NUL in a page, so one can stand for a line break.
    for element in page.select("br, p, div, li"):
        element.insert_before(Text("\0"))
    tables = []
    # From the last, so that a table is gone by the time that the one around it is read.
    for element in reversed(page.select("table")):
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
    for number, row in enumerate(table.iter_elements("tr")):
        texts: list[str] = []
        for cell in row.select(":scope > :is(td, th)"):
            while (number, len(texts)) in covered:
                texts.append("")
            height, width = _spans(cell)
            below = range(number + 1, number + height)
            covered.update(product(below, range(len(texts), len(texts) + width)))
            lines = _SPACES.sub(" ", cell.text).split("\0")
            texts += ["\n".join(map(str.strip, lines)).strip()] + [""] * (width - 1)
            check_width(name, len(texts))
        rows.append(texts)
    return rows


def _spans(cell: Any) -> list[int]:
    spans = (cell.attr(name) or "" for name in ("rowspan", "colspan"))
    return [max(int(span[:9]), 1) if span.isdecimal() else 1 for span in spans]
