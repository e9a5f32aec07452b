"""The lines of a PDF page, with their place and their type, as PDFium finds them."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from .lines import Cell, Line
from .superscripts import raised

# PDFium puts one of these for a hyphen that ends a line, and no line end after it.
_BREAKING_HYPHEN = re.compile("[\x02\ufffe]")
_LINE = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_WORD = re.compile(r"\S+")
_LAST_NUMBER = re.compile(r"[-−]?\d{1,9}(?=\W{0,3}$)")
_WORD_END = re.compile(r"[^\W\d]{3}\W{0,2}$")
_MONOSPACE = re.compile(rb"mono(?!type)|courier|consol|cmtt|sftt", re.IGNORECASE)
_BOLD = re.compile(rb"bold|black|cmbx|sfbx", re.IGNORECASE)
# In times the size of the text.
_WIDEST_SPACE = 1.05
_CELL_PADDING = 0.35
_MARGIN = 0.13
_WATERMARK_SIZE = 30


def page_lines(page: pypdfium2.PdfPage) -> list[Line]:
    with closing(page.get_textpage()) as textpage:
        return list(_Page(textpage, page.get_bbox()).lines())


class _Page:
    def __init__(self, textpage: pypdfium2.PdfTextPage, box: tuple[float, ...]) -> None:
        self._textpage = textpage
        self._handle = textpage.raw
        self._box = box
        # Read one by one, characters keep the indexes that their boxes go by.
        codes = (raw.FPDFText_GetUnicode(self._handle, n) for n in range(textpage.count_chars()))
        self._text = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
        # Where spaces are characters, a gap that PDFium had to fill with one parts two cells.
        spaces = [index for index, character in enumerate(self._text) if character == " "][:200]
        typed = sum(raw.FPDFText_IsGenerated(self._handle, index) == 0 for index in spaces)
        self._types_spaces = 5 * typed > len(spaces)

    def lines(self) -> Iterator[Line]:
        for found in _LINE.finditer(self._text):
            words = [word.span() for word in _WORD.finditer(self._text, *found.span())]
            if not words:
                continue
            probes = sorted((words[n][0] for n in (0, len(words) // 2, -1)), key=self._size)
            fonts = {index: self._font(index) for index in probes}
            # Code within a sentence is often set smaller.
            prose = [index for index in probes if not _MONOSPACE.search(fonts[index])]
            typical = (prose or probes)[len(prose or probes) // 2]
            size, matrix = self._size(typical), self._matrix(typical)
            turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
            if size >= _WATERMARK_SIZE and abs(turns - round(turns)) > 0.2:
                continue
            turn = round(turns)
            _, bottom, _, top = _upright(self._box, turn)
            y = self._place(typical, turn)[1]
            yield Line(
                cells=self._cells(words, size, turn),
                y=y,
                size=size,
                in_margin=min(y - bottom, top - y) < _MARGIN * (top - bottom),
                bold=all(map(_BOLD.search, fonts.values())),
                monospace=not prose,
            )

    def _cells(self, words: list[tuple[int, int]], size: float, turn: int) -> list[Cell]:
        cells: list[list[Cell]] = []
        for start, end in words:
            word = self._word(start, end, turn)
            left, right = self._place(start, turn)[0], self._place(end - 1, turn)[2]
            moved = self._types_spaces and raw.FPDFText_IsGenerated(self._handle, start - 1) == 1
            widest = _CELL_PADDING if moved else _WIDEST_SPACE
            if cells and left - cells[-1][-1].right < widest * size:
                cells[-1].append(Cell(word, left, right))
            else:
                cells.append([Cell(word, left, right)])
        return [Cell(" ".join(w.text for w in run), run[0].left, run[-1].right) for run in cells]

    def _word(self, start: int, end: int, turn: int) -> str:
        """A raised number is a call to a note after a word, and an exponent after the rest."""
        word = _BREAKING_HYPHEN.sub("-", self._text[start:end])
        number = _LAST_NUMBER.search(word, max(1, len(word) - 13))
        if not number:
            return word
        size, foot = self._size(start), self._place(start, turn)[1]
        cut = number.end()
        while cut > number.start() and self._size(start + cut - 1) < 0.85 * size:
            cut -= 1
        if cut == number.end() or self._place(start + cut, turn)[1] < foot + 0.2 * size:
            return word
        exponent = "" if _WORD_END.search(word[:cut]) else raised(word[cut : number.end()])
        return word[:cut] + exponent + word[number.end() :]

    def _place(self, index: int, turn: int) -> tuple[float, ...]:
        return _upright(self._textpage.get_charbox(index, loose=True), turn)

    def _matrix(self, index: int) -> raw.FS_MATRIX:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        return matrix

    def _size(self, index: int) -> float:
        matrix = self._matrix(index)
        nominal = abs(float(raw.FPDFText_GetFontSize(self._handle, index)))
        return round(nominal * math.hypot(matrix.c, matrix.d), 1)

    def _font(self, index: int) -> bytes:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
        return name.value


def _upright(box: tuple[float, ...], quarter_turns: int) -> tuple[float, ...]:
    """A box as seen by someone who turns the page to read text set sideways."""
    for _ in range(quarter_turns % 4):
        left, bottom, right, top = box
        box = bottom, -right, top, -left
    return box
