"""All that a page holds: text, seen or not, pictures, drawings, fields and annotations."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import compress, pairwise
from typing import Any, Self

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from skelsim.documents.assembly import BOX, HIDDEN, STRUCK, Content, Paragraph, Piece, link, part
from skelsim.documents.document import Block, Part, Place
from skelsim.documents.limits import MAX_DEPTH
from skelsim.documents.pdf.lines import Box, page_lines

# A scan may have this much real text: a page number, a stamp or a header.
_STAMP_CHARACTERS = 600
_MARGIN = 0.12
# Of 255 shades.
_FAINTEST = 24
# In points. A thinner shape is a rule, and a smaller one may be a bullet or a box to tick.
_THIN, _SMALL = 3, 16
_MOST_PIXELS = 4_000_000
_MARKINGS = (raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE, raw.FPDF_ANNOT_SQUIGGLY)
_WORDED = (*_MARKINGS, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_STRIKEOUT)
_Points = list[tuple[float, float]]


class Page:
    """One page. `loose` holds what has no word on it to be attached to."""

    def __init__(self, pdf: pdfium.PdfDocument, index: int) -> None:
        self._page, self._number, self._form = pdf[index], index + 1, pdf.formenv
        self._pdf, self._text = pdf, self._page.get_textpage()
        self._page.set_rotation(0)
        self._bounds: Box = self._page.get_bbox()
        paths = self._page.get_objects([raw.FPDF_PAGEOBJ_PATH], MAX_DEPTH)
        self._outlines = [outline for path in paths for outline in _outlines(path)]
        edges = (edge for points, *_ in self._outlines for edge in pairwise(points))
        upright = ((a, b) for a, b in edges if abs(a[0] - b[0]) < 0.3)
        walls = [(a[0], *sorted((a[1], b[1]))) for a, b in upright if abs(a[1] - b[1]) > _SMALL / 2]
        self.lines = page_lines(self._text, self._number, np.array(walls, order="F"))
        _, bottom, _, top = self._bounds
        low, high = bottom + _MARGIN * (top - bottom), top - _MARGIN * (top - bottom)
        self.margins = [line for line in self.lines if not low < line.setting.baseline < high]
        self._words = [word for line in self.lines for word in line.words]
        self._line_lengths = [len(line.words) for line in self.lines for _ in line.words]
        self._boxes = np.array([word.box for word in self._words], order="F").reshape(-1, 4)
        self._scale = min(1.5, 2000 / max(*self._page.get_size(), 1))
        self.loose: list[Content] = []
        self._drawings: dict[int, list[str]] = defaultdict(list)
        self._patched: set[int] = set()
        frames = (a for points, a, *_ in self._outlines if len(points) > 3 and self._touching(a))
        self._rows_and_columns = {sides for area in frames for sides in (area[::2], area[1::2])}

    def read(self) -> Self:
        """Closes the page, and lets go of its shapes."""
        pixels = self._rendered(with_annotations=False)
        for word in self._words:
            # Whatever hides a word, a colour, a patch or a layer, leaves no ink where it stands.
            if word.setting.size < 1.5 or self._is_blank(pixels, word.box):
                word.state = HIDDEN
        pictured = 0.0
        for image in self._page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], MAX_DEPTH):
            area = _to_the_page(image).on_rect(*image.get_bounds())
            pictured += (area[2] - area[0]) * (area[3] - area[1])
            self._attach(self._nearest(area), _picture(image))
            if self._within(pixels, area).min(initial=255) > 255 - _FAINTEST:
                self._attach(self._nearest(area), part("a hidden picture"))
        for outline in self._outlines:
            self._outline(*outline)
        for index in sorted(self._patched):
            self._mark(index, HIDDEN, lambda letter: self._is_blank(pixels, letter))
        for nearest, shapes in self._drawings.items():
            self._attach(nearest, part("a drawing", repr(shapes)))
        count = raw.FPDFPage_GetAnnotCount(self._page)
        annotated = self._rendered(with_annotations=True) if count else pixels
        for index in range(count):
            annotation = raw.FPDFPage_GetAnnot(self._page, index)
            self._annotation(annotation, pixels, annotated)
            raw.FPDFPage_CloseAnnot(annotation)
        why, at = self._why_unreadable(pictured), Place(page=self._number)
        self.unread = (
            [replace(part(why, pixels.tobytes()), place=at, is_unread=True)] if why else []
        )
        self._page.close()
        del self._outlines, self._drawings, self._rows_and_columns
        return self

    def _why_unreadable(self, pictured: float) -> str:
        left, bottom, right, top = self._bounds
        typed = "".join(word.text for word in self._words)
        if pictured > (right - left) * (top - bottom) / 2 and len(typed) < _STAMP_CHARACTERS:
            return "a scanned page"
        if not typed and self._drawings:
            return "a page that is drawn"
        unmapped = (raw.FPDFText_HasUnicodeMapError(self._text, w.indices[0]) for w in self._words)
        is_nameless = "\ufffd" in typed or any(unmapped)
        return "a page in a font that does not name its letters" if is_nameless else ""

    def _rendered(self, *, with_annotations: bool) -> np.ndarray:
        options = {"draw_annots": with_annotations, "may_draw_forms": with_annotations}
        with closing(self._page.render(self._scale, grayscale=True, **options)) as bitmap:
            return bitmap.to_numpy().copy()

    def _within(self, pixels: np.ndarray, area: Box) -> np.ndarray:
        left, _, _, top = self._bounds
        edges = top - area[3], top - area[1], area[0] - left, area[2] - left
        up, down, first, last = (
            max(0, round(edge * self._scale + 0.6 * side))
            for edge, side in zip(edges, (-1, 1, -1, 1), strict=True)
        )
        return pixels[up:down, first:last]

    def _is_blank(self, pixels: np.ndarray, area: Box) -> bool:
        ink = self._within(pixels, area)
        return not ink.size or ink.max() - ink.min() < _FAINTEST

    def _touching(self, area: Box) -> list[int]:
        """The words that overlap the area."""
        left, bottom, right, top = self._boxes.T
        overlap = (left < area[2]) & (right > area[0]) & (bottom < area[3]) & (top > area[1])
        return np.flatnonzero(overlap).tolist()

    def _nearest(self, area: Box) -> int:
        """The word that the area goes with: the nearest beside it, the last above it, or -1."""
        left, bottom, right, top = self._boxes.T
        middle = (area[1] + area[3]) / 2
        is_beside = (bottom < area[3]) & (top > area[1])
        if is_beside.any():
            apart = np.maximum(left - area[2], area[0] - right) + 5 * abs(bottom + top - 2 * middle)
            return int(np.where(is_beside, apart, np.inf).argmin())
        lowest = bottom[bottom > middle].min(initial=1e9)
        above = np.flatnonzero((bottom > middle) & (bottom < lowest + 5))
        return int(above[-1]) if len(above) else -1

    def _attach(self, index: int, *held: Content) -> None:
        (self.loose if index < 0 else self._words[index].attached).extend(held)

    def _outline(self, points: _Points, area: Box, shade: list[int] | None, pen: float) -> None:
        """Rules, frames and the shading behind text are formatting. All else is a drawing."""
        left, bottom, right, top = area
        if top - bottom <= _THIN < right - left:
            self._strike(area)
        is_square = all(min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.3 for a, b in pairwise(points))
        short, long = sorted((right - left, top - bottom))
        # A small box may be ticked in grey.
        is_pale = shade is None or min(shade) > (200 if long > _SMALL else 240)
        is_rule = is_square and (is_pale or short <= (_THIN if long > _SMALL else _THIN / 2))
        is_large = short > _SMALL / 2 and long > _SMALL
        under = self._touching(area) if short > _THIN else []
        if shade and under:
            # A patch that covers some of a word's letters ends within it.
            reaching_out = (self._boxes[under, 0] < left) | (self._boxes[under, 2] > right)
            self._patched.update(compress(under, reaching_out))
        picks_words = under and not shade and len(under) < self._line_lengths[under[0]]
        is_behind = under and is_large and (is_square or (is_pale and shade))
        is_speck = long < _THIN - 1 and self._words
        # An empty cell is in line with one that has words, and a chart's bar is not.
        is_alone = len(points) > 3 and self._rows_and_columns.isdisjoint([area[::2], area[1::2]])
        is_bar = pen > _THIN or (is_large and is_alone and (pen or min(shade or [255]) < 250))
        is_dash = top - bottom <= _THIN and long <= _SMALL and not self._touching(area)
        is_sign = is_dash and self._touching((right, bottom, right + _SMALL / 2, top))
        is_drawing = picks_words or (is_bar and not under) or not (is_rule or is_behind)
        if is_sign or (is_drawing and not is_speck):
            shape = [(round(x - left), round(y - bottom)) for x, y in points]
            self._drawings[self._nearest(area)].append(repr((shape, shade)))

    def _strike(self, area: Box) -> None:
        """Strikes out the words, or the letters, that the area's middle line runs through."""
        height = (area[1] + area[3]) / 2
        for index in self._touching((area[0], height - 4, area[2], height + 4)):
            word = self._words[index]
            if 0.12 < (height - word.setting.baseline) / (word.setting.size or 1) < 0.6:
                self._mark(index, STRUCK, lambda at: area[0] <= (at[0] + at[2]) / 2 <= area[2])

    def _mark(self, index: int, state: str, is_in_it: Callable[[Box], bool]) -> None:
        """Puts the word into a state. If only some of its letters are in it, they are a part."""
        word = self._words[index]
        hits = [is_in_it(self._text.get_charbox(each)) for each in word.indices]
        if all(hits):
            word.state = state
        elif letters := "".join(compress(word.text, hits)):
            self._attach(index, part(state, letters, letters))

    def _annotation(self, annotation: Any, pixels: np.ndarray, annotated: np.ndarray) -> None:
        given = partial(text_of, raw.FPDFAnnot_GetStringValue, annotation)
        kind, edges = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(annotation, edges)
        area = _around([(edges.left, edges.bottom), (edges.right, edges.top)])
        under = self._touching((area[0] + 1, area[1] + 1, area[2] - 1, area[3] - 1))
        index = under[-1] if under and kind != raw.FPDF_ANNOT_WIDGET else self._nearest(area)
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & (2 | 32)
        if kind == raw.FPDF_ANNOT_LINK:
            words = "".join(self._words[each].text for each in under).strip("().,;")
            self._attach(index, *link(self._address(annotation), words, None, self._number))
            return
        if kind == raw.FPDF_ANNOT_WIDGET:
            value = self._field(annotation, given(b"T"), given(b"AS") or given(b"V"))
            shown = Piece(value, None, self._number, True, HIDDEN * bool(is_hidden))
            self._attach(index, Paragraph([shown]))
            option = partial(text_of, raw.FPDFAnnot_GetOptionLabel, self._form, annotation)
            count = raw.FPDFAnnot_GetOptionCount(self._form, annotation)
            if listed := [option(each) for each in range(count)]:
                self._attach(index, part("a list's choices", repr(listed), ", ".join(listed)))
        elif kind != raw.FPDF_ANNOT_POPUP and (contents := given(b"Contents")):
            said = Piece(contents, page=self._number, state=HIDDEN * bool(is_hidden))
            self._attach(index, Paragraph([said], Block(region="comments")))
        if kind == raw.FPDF_ANNOT_STRIKEOUT and not is_hidden:
            for marked in list(_quadrilaterals(annotation)) or [area]:
                self._strike(marked)
        elif kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
            # What it shows need not be what it stores.
            drawn = text_of(raw.FPDFAnnot_GetAP, annotation, 0)
            typed = " ".join(re.findall(r"\(([ -'*-\[\]-~]*)\)\s*Tj", drawn))
            stored = "".join((given(b"V") + given(b"Contents")).split())
            if not given(b"AS") and "".join(typed.split()) not in stored:
                self._attach(index, part("what a field shows", typed, typed))
        elif kind not in _WORDED:
            ink, paper = self._within(annotated, area), self._within(pixels, area)
            looks = np.where(ink == paper, 255, ink).tobytes()
            file = raw.FPDFAnnot_GetFileAttachment(annotation)
            data = bytes(pdfium.PdfAttachment(file, self._pdf).get_data()) if file else b""
            self._attach(index, part("an annotation", bytes([kind % 256]) + looks + data))

    def _address(self, annotation: Any) -> str:
        handle = raw.FPDFAnnot_GetLink(annotation)
        action = raw.FPDFLink_GetAction(handle)
        address = text_of(raw.FPDFAction_GetURIPath, self._pdf, action, encoding="utf-8")
        address += text_of(raw.FPDFAction_GetFilePath, action, encoding="utf-8")
        page = raw.FPDFDest_GetDestPageIndex(self._pdf, raw.FPDFLink_GetDest(self._pdf, handle)) + 1
        return address + (f"#page={page}" if page else "")

    def _field(self, annotation: Any, title: str, stored: str) -> str:
        name = text_of(raw.FPDFAnnot_GetFormFieldName, self._form, annotation) or title
        value = text_of(raw.FPDFAnnot_GetFormFieldValue, self._form, annotation) or stored
        kind = raw.FPDFAnnot_GetFormFieldType(self._form, annotation)
        if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            value = BOX[stored not in ("", "Off")] + f" {value}" * (value not in (stored, "Off"))
        return f"[field] {name}: {value}"


def text_of(function: Callable[..., int], *arguments: Any, encoding: str = "utf-16-le") -> str:
    """From one of PDFium's functions that fill a buffer."""
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*arguments, buffer, size)
    return bytes(buffer).decode(encoding, "replace").rstrip("\0")


def _to_the_page(held: pdfium.PdfObject) -> pdfium.PdfMatrix:
    """The way to the page's coordinates from those of the form that holds the object."""
    form = held.container
    return form.get_matrix().multiply(_to_the_page(form)) if form else pdfium.PdfMatrix()


def _picture(image: pdfium.PdfImage) -> Part:
    """Its data has neither its palette nor its mask, which may be all that there is to see."""
    width, height = image.get_px_size()
    content = bytes(image.get_data(decode_simple=True))
    if 0 < width * height < _MOST_PIXELS:
        matrix = image.get_matrix()
        image.set_matrix(pdfium.PdfMatrix().scale(width, height))
        content += bytes(image.get_bitmap(render=True, scale_to_original=False).buffer)
        content += bytes([matrix.a < 0, matrix.b > 0.01, matrix.d < 0])
        image.set_matrix(matrix)
    return part("a picture", content)


def _around(points: _Points) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _outlines(path: pdfium.PdfObject) -> Iterator[tuple[_Points, Box, list[int] | None, float]]:
    """Each part of a path: its points, its area, the colour that fills it, and its line's width."""
    fill, stroke, colour = ctypes.c_int(), ctypes.c_int(), [ctypes.c_uint() for _ in "rgba"]
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    raw.FPDFPageObj_GetFillColor(path, *colour)
    shade = [each.value for each in colour[:3]] if fill.value else None
    matrix = path.get_matrix().multiply(_to_the_page(path))
    outlines: list[_Points] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
    raw.FPDFPageObj_GetStrokeWidth(path, width := ctypes.c_float())
    pen = max(width.value * abs(complex(matrix.a, matrix.b)), 0.1) if stroke.value else 0
    return ((points, _around(points), shade, pen) for points in outlines)


def _quadrilaterals(annotation: Any) -> Iterator[Box]:
    at = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, at)
        yield _around([(at.x1, at.y1), (at.x2, at.y2), (at.x3, at.y3), (at.x4, at.y4)])
