"""What a PDF page draws: ruling lines, filled areas, pictures, and how its text is painted."""

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from renvoi._read.layout.page import Rect

from .view import View

# In points: a shape no thicker than this is a line.
MAX_RULE_THICKNESS = 3.2
# In points: the sides of a box to tick.
MIN_BOX, MAX_BOX = 5.5, 20
# In points: the sides of a bullet.
MIN_DOT, MAX_DOT = 1.5, 9
MAX_SEGMENTS = 4000
MAX_FORM_DEPTH = 15

Colour = tuple[int, int, int]
_Point = tuple[float, float]
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


class Fill(NamedTuple):
    """An opaque rectangle, or a picture, which has no colour. `order` is its drawing rank."""

    rect: Rect
    colour: Colour | None
    order: float


class Paint(NamedTuple):
    """How a run of text is painted. It has no colour if it is not; a layer may be switched off."""

    colour: Colour | None
    order: int
    is_in_layer: bool


class Picture(NamedTuple):
    """Where a picture is, and what tells it from others."""

    rect: Rect
    identity: tuple[float, ...]


class Drawing:
    """The objects of a page. `paints` goes by the address of each text object."""

    def __init__(self, page: pypdfium2.PdfPage, view: View) -> None:
        self.rules: list[Rect] = []
        self.fills: list[Fill] = []
        self.pictures: list[Picture] = []
        self.small_squares: list[tuple[Rect, bool]] = []
        self.dots: list[Rect] = []
        self.paints: dict[int, Paint] = {}
        self.path_count = 0
        self._view = view
        self._texts: list[Any] = []
        self._order = 0
        self._channels = [ctypes.c_uint() for _ in range(4)]
        self._floats = [ctypes.c_float() for _ in range(4)]
        count = raw.FPDFPage_CountObjects(page.raw)
        objects = (raw.FPDFPage_GetObject(page.raw, index) for index in range(count))
        self._walk(objects, pypdfium2.PdfMatrix(), 0, is_in_layer=False)

    def hide_text(self) -> None:
        """Keep the page's own text out of the pictures that are drawn of it from now on."""
        for text in self._texts:
            raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def _walk(
        self, objects: Iterator[Any], matrix: pypdfium2.PdfMatrix, depth: int, is_in_layer: bool
    ) -> None:
        for item in objects:
            self._order += 1
            kind = raw.FPDFPageObj_GetType(item)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                is_painted = raw.FPDFTextObj_GetTextRenderMode(item) not in _UNPAINTED
                colour = self._colour(item, min_alpha=10) if is_painted else None
                paint = Paint(colour, self._order, is_in_layer or _is_in_layer(item))
                self.paints[ctypes.addressof(item.contents)] = paint
                self._texts.append(item)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._add_path(item, matrix)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                rect = self._bounds(item, matrix)
                length = raw.FPDFImageObj_GetImageDataRaw(item, None, 0)
                self.pictures.append(Picture(rect, (length, *map(round, rect))))
                self.fills.append(Fill(rect, None, self._order))
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < MAX_FORM_DEPTH:
                count = raw.FPDFFormObj_CountObjects(item)
                inner = (raw.FPDFFormObj_GetObject(item, index) for index in range(count))
                combined = _matrix_of(item).multiply(matrix)
                self._walk(inner, combined, depth + 1, is_in_layer or _is_in_layer(item))

    def _colour(self, item: Any, min_alpha: int) -> Colour | None:
        red, green, blue, alpha = self._channels
        if not raw.FPDFPageObj_GetFillColor(item, red, green, blue, alpha):
            return 0, 0, 0
        return (red.value, green.value, blue.value) if alpha.value >= min_alpha else None

    def _bounds(self, item: Any, matrix: pypdfium2.PdfMatrix) -> Rect:
        raw.FPDFPageObj_GetBounds(item, *self._floats)
        return self._view.rect(*matrix.on_rect(*(side.value for side in self._floats)))

    def _add_path(self, item: Any, matrix: pypdfium2.PdfMatrix) -> None:
        self.path_count += 1
        fill_mode, is_stroked = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(item, fill_mode, is_stroked)
        bounds = self._bounds(item, matrix)
        width, height = bounds.right - bounds.left, bounds.bottom - bounds.top
        if not (fill_mode.value or is_stroked.value):
            return
        if MIN_DOT <= width <= MAX_DOT and abs(width - height) < 0.25 * width:
            self.dots.append(bounds)
        if min(width, height) <= MAX_RULE_THICKNESS:
            self._add_rule(bounds)
        elif max(width, height) <= MAX_BOX and abs(width - height) < 0.12 * width:
            if width >= MIN_BOX:
                self.small_squares.append((bounds, bool(is_stroked.value)))
        elif raw.FPDFPath_CountSegments(item) <= MAX_SEGMENTS:
            shapes = self._shapes(item, _matrix_of(item).multiply(matrix))
            if is_stroked.value:
                for shape in shapes:
                    self._add_outline(shape)
            if fill_mode.value:
                self._add_filled(item, shapes)

    def _shapes(self, item: Any, matrix: pypdfium2.PdfMatrix) -> list[list[_Point]]:
        """The points of each subpath. Those of a curve count as corners."""
        shapes: list[list[_Point]] = []
        x, y = self._floats[:2]
        for index in range(raw.FPDFPath_CountSegments(item)):
            segment = raw.FPDFPath_GetPathSegment(item, index)
            if not shapes or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
                shapes.append([])
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            shapes[-1].append(self._view.point(*matrix.on_point(x.value, y.value)))
            if raw.FPDFPathSegment_GetClose(segment):
                shapes[-1].append(shapes[-1][0])
        return shapes

    def _add_outline(self, points: list[_Point]) -> None:
        for start, end in pairwise(points):
            if min(abs(start[0] - end[0]), abs(start[1] - end[1])) < 1:
                self._add_rule(_around([start, end]))

    def _add_filled(self, item: Any, shapes: list[list[_Point]]) -> None:
        rects = [_around(shape) for shape in shapes]
        thin = [r for r in rects if min(r.right - r.left, r.bottom - r.top) <= MAX_RULE_THICKNESS]
        for rect in thin:
            self._add_rule(rect)
        if len(rects) == 2 and not thin:
            # A border may be drawn as a rectangle with a hole.
            if all(abs(a - b) <= MAX_RULE_THICKNESS for a, b in zip(*rects, strict=True)):
                self._add_outline(shapes[0])
        elif len(rects) == 1 and not thin and (colour := self._colour(item, min_alpha=250)):
            self.fills.append(Fill(rects[0], colour, self._order))

    def _add_rule(self, rect: Rect) -> None:
        left, top, right, bottom = rect
        if right - left > bottom - top:
            self.rules.append(Rect(left, (top + bottom) / 2, right, (top + bottom) / 2))
        elif bottom > top:
            self.rules.append(Rect((left + right) / 2, top, (left + right) / 2, bottom))


def _around(points: list[_Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def _matrix_of(item: Any) -> pypdfium2.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _is_in_layer(item: Any) -> bool:
    for index in range(raw.FPDFPageObj_CountMarks(item)):
        name, length = (ctypes.c_ushort * 4)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(item, index), name, 8, length)
        if bytes(name).startswith("OC\0".encode("utf-16-le")):
            return True
    return False
