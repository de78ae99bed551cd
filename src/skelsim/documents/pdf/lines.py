"""The lines of text on a page, as PDFium finds them."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from skelsim.documents.assembly import LOWERED, RAISED, Content
from skelsim.documents.structure import LABEL
from skelsim.text.lexicon import LEXICON

# PDFium gives this for a hyphen at the end of a line, and no line break after it.
BREAKING_HYPHEN = "\x02"
_WORD = re.compile(rf"[^\s{BREAKING_HYPHEN}]+{BREAKING_HYPHEN}?|{BREAKING_HYPHEN}")
_SPELLED = str.maketrans(LEXICON.entry("documents.printed"))
_BOLD_NAME = re.compile(rb"bold|black|demi|bx", re.IGNORECASE)

# Left, bottom, right and top, in points.
Box = tuple[float, float, float, float]


class Setting(NamedTuple):
    """How a run of text is set. Lengths are in points, and `baseline` grows upwards."""

    size: float
    baseline: float
    is_bold: bool
    is_level: bool


@dataclass(slots=True)
class Word:
    """A word, or as much of it as is set in one way. `gap` is the space before it, if any."""

    text: str
    gap: str
    box: Box
    setting: Setting
    indices: range
    state: str = ""
    attached: list[Content] = field(default_factory=list)


class Line:
    """A line of a paragraph or of a cell, which is set as most of its words are.

    Its words that stand higher or lower than the rest are put into that state.
    """

    def __init__(self, words: list[Word], page: int) -> None:
        self.words, self.page = words, page
        self.left, self.right = words[0].box[0], words[-1].box[2]
        settings = sorted(word.setting for word in words for _ in word.text)
        usual = settings[len(settings) // 2 if len(words) > 3 else -1]
        is_bold = all(word.setting.is_bold for word in words[len(words) > 1 :])
        self.setting = usual._replace(is_bold=is_bold)
        for word in words:
            rise = (word.setting.baseline - usual.baseline) / (usual.size or 1)
            least = 0.08 if word.setting.size < 0.9 * usual.size else 0.25
            if word.setting.is_level and abs(rise) > least:
                word.state = RAISED if rise > 0 else LOWERED

    @property
    def text(self) -> str:
        return "".join(word.gap + word.text for word in self.words).strip()


def page_lines(text: pdfium.PdfTextPage, page: int, walls: np.ndarray) -> list[Line]:
    """In the order in which they are drawn. `walls` are upright rules: x, bottom and top."""
    lines: list[list[Word]] = []
    for word, starts_a_run in _words(text):
        if not lines or _starts_a_line(lines[-1], word, starts_a_run, walls):
            lines.append([])
        lines[-1].append(word)
    return [Line(words, page) for words in lines]


def _starts_a_line(words: list[Word], word: Word, starts_a_run: bool, walls: np.ndarray) -> bool:
    last = words[-1]
    size, gap = max(last.setting.size, word.setting.size), word.box[0] - last.box[2]
    if not (word.setting.is_level and last.setting.is_level):
        return word.setting.is_level != last.setting.is_level
    if abs(word.setting.baseline - last.setting.baseline) > 0.7 * size or gap < -2 * size:
        return True
    if starts_a_run and word.gap and len(walls):
        x, bottom, top = walls.T
        height = word.setting.baseline + size / 4
        if ((last.box[2] < x) & (x < word.box[0]) & (bottom < height) & (height < top)).any():
            return True
    follows_a_label = len(words) == 1 and LABEL.match(f"{last.text} {word.text}")
    return gap > (1.1 if starts_a_run else 2.5) * size and not (follows_a_label and gap < 5 * size)


def _words(text: pdfium.PdfTextPage) -> Iterator[tuple[Word, bool]]:
    # One character for each of PDFium's indices, which its own joined text doesn't keep to.
    handle = text.raw
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text.count_chars()))
    characters = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
    end, current, setting = 0, b"", None
    for match in _WORD.finditer(characters):
        runs = (bytes(raw.FPDFText_GetTextObject(handle, index)) for index in range(*match.span()))
        for run, group in groupby(runs):
            start = max(end, match.start())
            stop = start + len(list(group))
            if run != current or setting is None:
                setting = _setting(text, start)
            first, last = text.get_charbox(start), text.get_charbox(stop - 1)
            box = (*map(min, first[:2], last[:2]), *map(max, first[2:], last[2:]))
            # With pairs of UTF-16 surrogates joined.
            typed = characters[start:stop].encode("utf-16", "surrogatepass")
            spelled = typed.decode("utf-16", "replace").translate(_SPELLED)
            gap = " " * (start > end)
            yield Word(spelled, gap, box, setting, range(start, stop)), run != current
            end, current = stop, run


def _setting(text: pdfium.PdfTextPage, index: int) -> Setting:
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    raw.FPDFText_GetMatrix(text, index, matrix)
    font = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    is_level = abs(matrix.b) <= 0.05 * abs(matrix.a)
    return Setting(round(size, 1), y.value, bool(_BOLD_NAME.search(font.value)), is_level)
