"""Where each block stands: in which column, and under which headings and lead-in."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from skelsim.documents.document import Block, Cell, Document, Place, Span
from skelsim.text.lexicon import LEXICON
from skelsim.text.sentences import LIST_LABEL

LABEL = re.compile(rf"(?!#){LIST_LABEL.pattern}|[●○■](?=\s)|\d{{1,3}}(\.\d{{1,3}})+(?=\s+[A-Z“\"])")
CASED = re.compile(LEXICON.entry("documents.cased"))
# Boxes and ticks, the signs of symbol fonts, those that turn words round, the mark of a note in
# Markdown, empty fields, and units whose case matters.
_MARK = re.compile(
    r"[☐-☒✓-✘✅❌\ue000-\uf8ff\u202a-\u202e\u2066-\u2069]|\[[ xX]\]|(?<!\S)X(?!\S)"
    r"|\[\^\w{1,40}\]|[,;]{2,}\S{0,40}|(?<=\d) ?" + CASED.pattern
)
# Of lead-ins above a block, and of headings beside a cell: more would only cost time.
_MOST = 24
Extent = tuple[float, float]


def structured(
    text: str, name: str, places: dict[int, Place], blocks: list[Block], exact: list[Span]
) -> Document:
    """The document of these blocks, put in their context. Typed marks are no prose either."""
    _put_in_context(text, blocks)
    spans: list[Span] = []
    marks = (mark.span() for mark in _MARK.finditer(text))
    for span in sorted([*exact, *marks], key=lambda span: (span[0], -span[1])):
        if not spans or spans[-1][1] <= span[0]:
            spans.append(span)
    return Document(text, name, tuple(places), tuple(places.values()), tuple(blocks), tuple(spans))


def _put_in_context(text: str, blocks: Sequence[Block]) -> None:
    cells = _cell_headings(blocks)
    headings: tuple[int, ...] = ()
    flows: dict[object, _Flow] = defaultdict(_Flow)
    for index, block in enumerate(blocks):
        if block.kind == "link":
            continue
        label = LABEL.match(text, block.start, block.end)
        if label and block.kind == "paragraph":
            block.kind = "item"
        block.headings = headings if block.region == "body" else ()
        if block.kind == "heading" and block.region == "body" and not block.cell:
            block.headings = tuple(each for each in headings if blocks[each].level < block.level)
            headings = (*block.headings, index)
        flow = flows[block.region, block.anchor, block.cell]
        block.lead_in = flow.lead_in(index, block, label[0] if label else "", text[block.end - 1])
        if block.lead_in is None and block.cell:
            block.lead_in = flows[block.region, block.anchor, None].before_a_table()
        block.row_headings, block.column_headings = cells.get(block.cell, ((), ()))


class _Flow:
    """The blocks that follow each other in the body, in a note or in a cell."""

    def __init__(self) -> None:
        self.last: int | None = None
        self._opening: int | None = None
        self._colon: int | None = None
        # The open items, the outermost first: level, style of label, label and index.
        self._items: list[tuple[int, str, str, int]] = []
        self._code: list[tuple[int, int]] = []
        self._is_closed = False

    def lead_in(self, index: int, block: Block, label: str, ending: str) -> int | None:
        if block.kind == "code":
            self._code = [line for line in self._code if line[0] < block.level][: _MOST - 1]
            self._code.append((block.level, index))
            return self._code[-2][1] if len(self._code) > 1 else self.last
        self.last, self._code = None if block.kind == "heading" else index, []
        if block.kind == "item":
            self._colon = None
            return self._nest(index, block.level, label, ending)
        if block.level and block.kind != "heading":
            self._items = [item for item in self._items if item[0] <= block.level]
            if self._items:
                return self._items[-1][-1]
        self._items, self._opening = [], self.last
        if block.kind == "heading" or ending == ":":
            self._colon = index if block.cell else self.last
            return None
        return self._colon

    def before_a_table(self) -> int | None:
        self._colon = None
        return self.last

    def _nest(self, index: int, level: int, label: str, ending: str) -> int | None:
        """Typed labels nest by their styles where the indents don't tell: 1., 1.1, (a), (i)."""
        items = [item for item in self._items if item[0] <= level][: _MOST - 1]
        if self._is_closed and items and items[-1][0] == level:
            items.pop()
        letter = label.strip("(.)")
        follows = len(letter) == 1 and any(item[2] == chr(ord(letter) - 1) for item in items)
        style = label if follows else re.sub(r"[ivx]+", "¡", re.sub(r"[IVX]+", "!", label))
        style = re.sub(r"\d+", "1", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", style)))
        items = list(takewhile(lambda item: item[:2] != (level, style), items))
        self._is_closed = not letter.isalnum() and "." not in letter and ending != ":"
        self._items = [*items, (level, style, letter, index)]
        return items[-1][-1] if items else self._opening


def aligned_cells(rows: Sequence[Sequence[Extent]], table: int) -> Iterator[Cell]:
    """A cell for each stretch of a table that is only laid out, given its extent in its row.

    The fullest rows set the columns, and a stretch that lies over several of them is merged.
    """
    lefts: list[float] = []
    rights: list[float] = []
    for row in sorted(rows, key=len, reverse=True):
        for left, right in row:
            first, last = bisect_right(rights, left), bisect_left(lefts, right)
            if first >= last:
                lefts.insert(first, left)
                rights.insert(first, right)
            elif last - first == 1:
                lefts[first], rights[first] = min(lefts[first], left), max(rights[first], right)
    for number, row in enumerate(rows):
        for left, right in row:
            first, last = bisect_right(rights, left), bisect_left(lefts, right)
            yield Cell(table, number, first, columns=max(1, last - first))


def _cell_headings(blocks: Sequence[Block]) -> dict[Cell | None, tuple[tuple[int, ...], ...]]:
    """For each cell, the first blocks of the cells that head its rows, and its columns."""
    tables: dict[int, dict[Cell, list[int]]] = defaultdict(dict)
    for index, block in enumerate(blocks):
        if block.cell and block.kind != "link":
            tables[block.cell.table].setdefault(block.cell, [index])
            outer = block.cell.outer
            while outer and outer not in tables[outer.table]:
                tables[outer.table][outer], outer = [], outer.outer
    found: dict[Cell | None, tuple[tuple[int, ...], ...]] = {}
    for _, table in sorted(tables.items()):
        for cell, *sides in _headed(table):
            own = (tuple(index for head in heads for index in table[head]) for heads in sides)
            around = found.get(cell.outer, ((), ()))
            found[cell] = tuple((a + b)[-_MOST:] for a, b in zip(around, own, strict=True))
    return found


def _headed(table: Iterable[Cell]) -> Iterator[tuple[Cell, list[Cell], list[Cell]]]:
    """Each cell with those that head it from the left, and from above."""
    rows = defaultdict(list)
    for cell in table:
        rows[cell.row].append(cell)
    above: list[list[Cell]] = []
    beside: list[Cell] = []
    band: list[Cell] = []
    heads = True
    for number, row in sorted(rows.items()):
        # A row of one merged cell heads the rows below it.
        if is_band := len(row) == 1 and row[0].columns > 1 and row[0].column == 0:
            band = []
        beside = [cell for cell in beside if cell.row + cell.rows > number]
        is_head = all(cell.is_heading for cell in row)
        for cell in row:
            over = [head for line in above for head in _overlapping(line, cell)]
            left = band + [head for head in beside if head.column < cell.column]
            yield cell, left, over
            follows_merged = any(h.rows > 1 and h.column + h.columns == cell.column for h in beside)
            is_marked = cell.is_heading and not is_head
            if (cell.column == 0 or is_marked or follows_merged) and len(beside) < _MOST:
                beside.append(cell)
        if is_band:
            band = row
        elif (heads or is_head) and len(row) + row[0].column > 1:
            above = [*above[-3:], row]
            # Merged headings have finer ones below them.
            heads = len(above) == 1 and any(cell.columns > 1 for cell in row)


def _overlapping(line: Sequence[Cell], cell: Cell) -> list[Cell]:
    first = bisect_right(line, cell.column, key=lambda head: head.column + head.columns)
    return [h for h in line[first : first + _MOST] if h.column < cell.column + cell.columns]
