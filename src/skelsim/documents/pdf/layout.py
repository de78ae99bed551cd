"""From the lines on printed pages back to paragraphs and tables.

An edit moves every later line break and page break. None of them may show as a change of text.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from statistics import mode

from skelsim.documents.assembly import PAGES_OF_HEADERS, Content, Paragraph, Piece, part, shown
from skelsim.documents.document import Block, Cell, Part
from skelsim.documents.pdf.lines import BREAKING_HYPHEN, Line
from skelsim.documents.pdf.page import Page
from skelsim.documents.plain import could_be_heading
from skelsim.documents.structure import aligned_cells
from skelsim.text.sentences import is_wrapped

_PAGE_NUMBER = re.compile(
    r"(\bpage\s*|^\W*|[|·–—] )(\d{1,4})(?:\s*(?:of|/)\s*(\d+))?(?![\w.,])", re.I
)
_WORD = re.compile(r"\w+(?:-\w+)*")
_LONGEST_HEADING = 150
# Lines this many above and below show where a column's right edge is.
_NEARBY = 12
# The most pages that may come before the one that is numbered 1.
_UNNUMBERED = 30
_Group = list[Line]
_Row = list[_Group]


def laid_out(pages: Sequence[Page]) -> list[Content]:
    """The body, each running header once and with no page number, and the file's own parts."""
    running, headers = _running_lines(pages)
    body = [line for page in pages for line in page.lines if line not in running]
    _settle_hyphens(body)
    # What stands on every page, or on all but the first, is part of the header.
    recurring = Counter(key for page in pages for key in set(map(_known_by, page.loose)))
    on_pages, logos = [], {}
    for number, page in enumerate(pages, 1):
        for held in page.loose:
            pieces = [Piece(page=number, attached=[held])]
            if recurring[_known_by(held)] >= max(2, len(pages) - 1):
                logos[_known_by(held)] = Paragraph(pieces, Block(region="header"))
            else:
                on_pages.append(Paragraph(pieces))
    paragraphs = sorted([*on_pages, *_paragraphs(body)], key=lambda each: each.pieces[0].page or 0)
    return [*paragraphs, *headers, *logos.values()]


def _known_by(held: Content) -> str:
    return held.digest if isinstance(held, Part) else shown(held.pieces)


def _paragraphs(body: Sequence[Line]) -> Iterator[Paragraph]:
    body_size = mode([line.setting.size for line in body for _ in line.words] or [0.0])
    edge = min((line.left for line in body), default=0.0)
    for group, cell in _in_tables(_grouped(body)):
        pieces = [piece for line in group for piece in _pieces(line)]
        size, text = group[0].setting.size, shown(pieces)
        larger = size > 1.1 * body_size and len(text) <= _LONGEST_HEADING
        if cell:
            yield Paragraph(pieces, Block(cell=cell))
        elif larger or (all(line.setting.is_bold for line in group) and could_be_heading(text)):
            yield Paragraph(pieces, Block(kind="heading", level=max(1, round(100 - size))))
        else:
            yield Paragraph(pieces, Block(level=int((group[0].left - edge) / 12 + 0.5)))


def _pieces(line: Line) -> Iterator[Piece]:
    for word in line.words:
        yield Piece(word.gap, page=line.page, state=word.state * (len(word.state) > 1))
        text = word.text.replace(BREAKING_HYPHEN, "-")
        yield Piece(text, page=line.page, state=word.state, attached=word.attached)


def _running_lines(pages: Sequence[Page]) -> tuple[set[Line], list[Content]]:
    """The lines that recur at one height in a margin, and what is left of them."""
    alike = defaultdict(list)
    for line in (line for page in pages for line in page.margins):
        for text, lead in _readings(line, len(pages)):
            looks = repr([word.state for word in line.words if word.state])
            alike[text, looks, round(line.setting.baseline), lead].append(line)
    running: set[Line] = set()
    headers: list[Content] = []
    uneven = []
    for (text, _, _, lead), group in sorted(alike.items(), key=lambda item: repr(item[0][::3])):
        numbers = sorted({line.page for line in group})
        if len(numbers) < max(2, len(pages) // 3) and (lead != 0 or text):
            continue
        running.update(group)
        for line in group:
            # A picture at the top of a page has only the header above it. A logo is on each page.
            for word in line.words:
                pages[line.page - 1].loose.extend(word.attached)
                word.attached.clear()
        pieces = list(_pieces(group[0])) if lead is None else [Piece(text)]
        headers.append(Paragraph(pieces, Block(region="header")))
        # The first page may go without, and left and right pages may differ.
        usual = ([*range(2, len(pages) + 1)], [*range(2 + numbers[0] % 2, len(pages) + 1, 2)])
        if text and [number for number in numbers if number > 1] not in usual:
            uneven.append((numbers, f"{text}: page {', '.join(map(str, numbers))}"))
    lone = [line for page in pages for line in _apart(page) if line not in running]
    heights = Counter(round(line.setting.baseline) for line in lone)
    for line in sorted(lone, key=lambda line: line.text):
        if heights[round(line.setting.baseline)] > 1:
            uneven.append(([line.page], f"{line.text}: page {line.page}"))
    if uneven:
        numbered, listed = zip(*uneven, strict=True)
        headers.append(part(PAGES_OF_HEADERS, repr(numbered), "; ".join(listed)))
    return running, headers


def _apart(page: Page) -> Iterator[Line]:
    """The lines in the margins that have nothing close above or below them."""
    heights = {round(line.setting.baseline) for line in page.lines}
    for line in page.margins:
        distances = (abs(height - line.setting.baseline) for height in heights)
        if not any(1 < distance < 3 * line.setting.size for distance in distances):
            yield line


def _readings(line: Line, page_count: int) -> Iterator[tuple[str, int | None]]:
    """The line as it is, and with a number taken for the page's, ahead of it by so much."""
    text = line.text
    yield text, None
    for number in _PAGE_NUMBER.finditer(text):
        lead, is_named = int(number[2]) - line.page, number[1].lower().startswith("page")
        fits = -_UNNUMBERED <= lead <= 0 and (number[3] or "") in ("", str(page_count + lead))
        if is_named or fits:
            yield (text[: number.start()] + text[number.end() :]).strip(" -–—|·"), lead


def _settle_hyphens(lines: Sequence[Line]) -> None:
    """Each line starts as it joins the last: after a space, a hyphen, or part of a word.

    "third-/party" keeps its hyphen and "agree-/ment" loses it, as the document spells them
    elsewhere. A word that it has nowhere else is treated as most of the others were.
    """
    words = set(_WORD.findall(" ".join(line.text for line in lines).lower()))
    hyphens: dict[Line, str | None] = {}
    for above, below in pairwise(lines):
        upper, lower = above.words[-1].text, below.words[0].text
        below.words[0].gap = " "
        is_broken = upper.endswith((BREAKING_HYPHEN, "-")) and upper[-2:-1].isalnum()
        if is_broken and below.left < above.right:
            first = _WORD.findall(upper.lower())[-1]
            second = "".join(_WORD.findall(lower.lower())[:1])
            spellings = (mark for mark in ("-", "") if first + mark + second in words)
            hyphens[above] = next(spellings, None if lower[0].islower() else "-")
            below.words[0].gap = ""
    counts = Counter(hyphens.values())
    usual = "" if counts[""] > counts["-"] else "-"
    for line, hyphen in hyphens.items():
        line.words[-1].text = line.words[-1].text[:-1] + (usual if hyphen is None else hyphen)


def _grouped(lines: Sequence[Line]) -> list[_Group]:
    """The lines of each paragraph."""
    spacings = Counter(round(_spacing(*pair), 1) for pair in pairwise(lines))
    # The tightest spacing that is common is the one within paragraphs.
    common = (s for s, times in spacings.items() if 0.9 <= s < 3 and times >= len(lines) / 10)
    usual = min(common, default=1.2)
    groups = [[line] for line in lines[:1]]
    for index, (above, below) in enumerate(pairwise(lines), 1):
        nearby = lines[max(0, index - _NEARBY) : index + _NEARBY]
        last = groups[-2] if len(groups) > 1 else []
        ends_a_row = last and _is_beside(last, groups[-1][:1]) and below.left < last[-1].right
        # A wrapped cell may have its neighbours beside any of its lines.
        is_wrapping = (last and _is_beside(last, [below])) or below.text[0].islower()
        following = lines[index + 1 : index + 2]
        starts_a_row = following and _is_beside([below], following) and not is_wrapping
        # The next cell starts a little higher, where the next column starts at the top.
        rises = above.page == below.page and -_NEARBY < _spacing(above, below) < 1
        is_apart = ends_a_row or starts_a_row or (rises and below.left > above.right)
        if is_apart or _spacing(above, below) > 1.2 * usual or not _runs_on(above, below, nearby):
            groups.append([])
        groups[-1].append(below)
    return groups


def _spacing(above: Line, below: Line) -> float:
    """In font sizes; not above 0 where a new page or column starts."""
    fall = above.setting.baseline - below.setting.baseline
    return fall / (above.setting.size or 1) if above.page == below.page else 0


def _runs_on(above: Line, below: Line, nearby: Sequence[Line]) -> bool:
    upper, lower, size = above.text, below.text, below.setting.size
    if not below.words[0].gap:
        return True
    is_set_alike = (above.setting.size, above.setting.is_bold) == (size, below.setting.is_bold)
    if (not lower[0].islower() and not is_set_alike) or above.setting.size > 1.15 * size:
        return False
    edge = max((line.right for line in nearby if line.left < above.right), default=above.right)
    had_room = above.right + 0.75 * size * (len(lower.split()[0]) + 2) < edge
    # No column is this narrow, but a line of its own in the margin may be the page's longest.
    stands_alone = above.page != below.page and above.right - above.left < 12 * size
    return is_wrapped(upper, lower, had_room or stands_alone)


def _is_beside(left: Sequence[Line], right: Sequence[Line]) -> bool:
    """Whether the second lines stand to the right of the first, as the next cell of a row does."""
    if left[-1].page != right[0].page or right[0].left < max(left[0].right, left[-1].right):
        return False
    reach = right[0].setting.size
    top, bottom = left[0].setting.baseline + reach, left[-1].setting.baseline - reach
    runs_over = right[-1].page > right[0].page and right[0].setting.baseline < top
    return (runs_over or right[-1].setting.baseline < top) and right[0].setting.baseline > bottom


def _in_tables(groups: Sequence[_Group]) -> Iterator[tuple[_Group, Cell | None]]:
    rows: list[_Row] = []
    for group in groups:
        if not rows or not _is_beside(rows[-1][-1], group):
            rows.append([])
        rows[-1].append(group)
    # A table's rows in one run, and any other paragraph in a run of its own.
    runs: list[list[_Row]] = []
    for row in rows:
        table = runs[-1] if runs and len(runs[-1][0]) > 1 else []
        # A row may have only one cell that is not empty.
        is_lone = table and row[0][0].left > table[0][0][0].right
        if table and (len(row) > 1 or (is_lone and _spacing(table[-1][0][-1], row[0][0]) < 3)):
            table.append(row)
        else:
            runs.append([row])
    for number, run in enumerate(runs):
        yield from _cells(run, number) if len(run[0]) > 1 else [(run[0][0], None)]


def _cells(table: list[_Row], number: int) -> Iterator[tuple[_Group, Cell]]:
    pages = [row[0][0].page for row in table]
    texts = [[line.text for line in chain(*row)] for row in table]
    # Each page may repeat the first row.
    repeats = {i for i in range(1, len(table)) if pages[i] != pages[i - 1] and texts[i] == texts[0]}
    table = [row for index, row in enumerate(table) if index not in repeats]
    extents = [[(cell[0].left, max(line.right for line in cell)) for cell in row] for row in table]
    return zip(chain(*table), aligned_cells(extents, number), strict=True)
