"""Plain text, and Markdown as it is typed: the structure that its layout shows."""

import re
from collections.abc import Iterator
from itertools import groupby

from skelsim.documents.document import Block, Cell, Document, Place
from skelsim.documents.structure import Extent, aligned_cells, structured
from skelsim.text.lexicon import LEXICON
from skelsim.text.sentences import LINE, LIST_LABEL, paragraph_spans

_LONGEST_HEADING = 80
_FENCE = re.compile(r"\s*(?:```|~~~)[^`]*$")
_RULE = re.compile(r"[-=:|+\s]*$")
_BETWEEN_GAPS = re.compile(r"\S+(?: \S+)*")
# Two spaces may follow a sentence, and a tab a label.
_GAP = re.compile(r"\S(?: {3,}+| ?\t\s*+)\S")
_MARKED_HEADING = re.compile(r"(#{1,6}) |\*\*[^*\n]{1,80}\*\*$")
_Line = re.Match[str]


def plain_document(text: str, name: str = "") -> Document:
    """The text as it is, so that offsets into the document are offsets into `text`.

    Blocks keep the marks that they are typed with, such as "## " and "- ".
    """
    lines = [line for line in LINE.finditer(text) if line[0]]
    is_code = name.lower().endswith(tuple(LEXICON.words("documents.code")))
    blocks = list(_blocks(text, lines, is_code))
    headings = {b.start: text[b.start : b.end].strip("#* ") for b in blocks if b.kind == "heading"}
    places, heading = {}, None
    for number, line in enumerate(lines, 1):
        if content := line[0].lstrip():
            start = line.end() - len(content)
            heading = headings.get(start, heading)
            places[start] = Place(heading, number)
    code = [(block.start, block.end) for block in blocks if block.kind == "code"]
    return structured(text, name, places, blocks, code)


def could_be_heading(text: str) -> bool:
    """Whether it is one short line that starts as a title does, and ends as no sentence does."""
    return (
        0 < len(text) <= _LONGEST_HEADING
        and len(text.splitlines()) == 1
        and (text[0].isupper() or text[0].isdigit() or text[0] == "§")
        and (text[-1].isalnum() or text[-1] == ")")
        and any(character.isalpha() for character in text)
    )


def _blocks(text: str, lines: list[_Line], is_code: bool) -> Iterator[Block]:
    for number, (shape, group) in enumerate(groupby(_shapes(lines), lambda pair: pair[0])):
        run = [line for _, line in group]
        if shape == "code" or (shape and is_code):
            for line in run:
                span = line.end() - len(line[0].lstrip()), line.start() + len(line[0].rstrip())
                yield Block(*span, "code", level=indent(line[0]))
        elif shape == "bars" and (len(run) > 1 or run[0][0].lstrip().startswith("|")):
            yield from _barred_cells(run, number)
        elif shape == "gaps" and len(run) > 1:
            yield from _spaced_cells(run, number)
        elif shape:
            yield from _prose(text, run)


def _shapes(lines: list[_Line]) -> Iterator[tuple[str, _Line]]:
    in_code, shape = False, ""
    for line in lines:
        is_fence = bool(_FENCE.match(line[0]))
        label = LIST_LABEL.match(content := line[0].strip())
        if not content:
            shape = ""
        elif in_code or is_fence:
            shape = "code"
        elif "|" in content or (shape == "bars" and _RULE.match(content)):
            shape = "bars"
        elif _GAP.search(content, label.end() if label else 0):
            shape = "gaps"
        elif shape != "gaps" or not (_RULE.match(content) or indent(line[0]) > 3):
            shape = "prose"
        in_code ^= is_fence
        yield shape, line


def _barred_cells(lines: list[_Line], table: int) -> Iterator[Block]:
    for row, line in enumerate(lines):
        if not (_RULE.match(line[0]) and re.search(r"--|==|:-|-:|\|-\|", line[0])):
            start = line.start() + len(line[0]) - len(line[0].lstrip().removeprefix("|"))
            for column, cell in enumerate(re.split(r"(?<!\\)\|", line.string[start : line.end()])):
                if words := cell.strip():
                    first = start + cell.index(words)
                    yield Block(first, first + len(words), cell=Cell(table, row, column))
                start += len(cell) + 1


def _spaced_cells(lines: list[_Line], table: int) -> Iterator[Block]:
    lines = [line for line in lines if not re.fullmatch(r"\s*[-=]{3}[-=\s]*", line[0])]
    cells = (cell for line in lines for cell in _BETWEEN_GAPS.finditer(line.string, *line.span()))
    placed = aligned_cells([list(_extents(line[0])) for line in lines], table)
    return (Block(*cell.span(), cell=at) for cell, at in zip(cells, placed, strict=True))


def _extents(line: str) -> Iterator[Extent]:
    """In a line that has tabs, they count the columns."""
    for tabs, between in enumerate(stretches := line.split("\t")):
        for cell in _BETWEEN_GAPS.finditer(between):
            yield (tabs, tabs + 0.5) if len(stretches) > 1 else cell.span()


def _prose(text: str, lines: list[_Line]) -> Iterator[Block]:
    offset = lines[0].start()
    source = text[offset : lines[-1].end()]
    spans = list(paragraph_spans(source))
    for index, (start, end) in enumerate(spans):
        words, span = source[start:end], (offset + start, offset + end)
        below = source[slice(*spans[index + 1])] if index + 1 < len(spans) else ""
        if marked := _MARKED_HEADING.match(words):
            yield Block(*span, "heading", level=len(marked[1] or "#" * 7))
        elif re.fullmatch("={3,}|-{3,}", below) and len(words) <= _LONGEST_HEADING:
            yield Block(*span, "heading", level=1 if below[0] == "=" else 2)
        elif not index and could_be_heading(words) and not (below and LIST_LABEL.match(words)):
            yield Block(*span, "heading", level=7 if words.isupper() else 8)
        elif not re.fullmatch("={3,}|-{3,}", words):
            before = source[max(0, start - 80) : start].rsplit("\n", 1)[-1]
            yield Block(*span, level=indent(before + "x") // 2)


def indent(line: str) -> int:
    """In spaces, with a tab at every fourth."""
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))
