"""Get positioned lines, and images of scanned pages, out of a PDF."""

import ctypes
import io
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2
from pypdfium2 import raw

from .._errors import ReadError
from .layout import Cell, Line, add_pages
from .outline import Outline

_PDFIUM = threading.RLock()  # The library is not thread-safe.
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
# PDFium puts one of these for a hyphen that ends a line, and no line end after it.
_BREAKING_HYPHENS = "\x02\ufffe"
_LINE = re.compile(f"[^\\r\\n{_BREAKING_HYPHENS}]+[{_BREAKING_HYPHENS}]?")
_PLACEHOLDER_TITLE = re.compile(r"untitled|sans titre|\(anonymous\)|.*\.\w{3,4}", re.IGNORECASE)
_MONOSPACE = re.compile(rb"mono|courier|consol|cmtt|sftt", re.IGNORECASE)
_BOLD = re.compile(rb"bold|black|cmbx|sfbx", re.IGNORECASE)
# A scan may carry a stamp or a page number as real text.
_SCAN_CHARACTERS = 80
_SCAN_COVERAGE = 0.3
_OCR_DPI = 300
_OCR_LONGEST_SIDE = 5000


def read(data: bytes, outline: Outline) -> None:
    pages = []
    with _opened(data) as pdf:
        title = pdf.get_metadata_value("Title").strip()
        outline.title = "" if _PLACEHOLDER_TITLE.fullmatch(title) else title
        for index in range(len(pdf)):
            with closing(pdf[index]) as page:
                lines = list(_lines(page))
                if _is_scan(page, sum(len(line.text) for line in lines)):
                    outline.scanned_pages.append(index + 1)
                pages.append(lines)
    add_pages(pages, outline)


def page_image(data: bytes, number: int) -> bytes:
    with _opened(data) as pdf:
        page = pdf[number - 1]
        scale = min(_OCR_DPI / 72, _OCR_LONGEST_SIDE / max(page.get_size()))
        image = io.BytesIO()
        page.render(scale=scale, grayscale=True).to_pil().save(image, "PPM")
    return image.getvalue()


@contextmanager
def _opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    with _PDFIUM:
        try:
            with closing(pypdfium2.PdfDocument(data)) as pdf:
                yield pdf
        except pypdfium2.PdfiumError as error:
            code = "encrypted_file" if error.err_code in _LOCKED else "broken_file"
            raise ReadError(code, cause=error) from error


def _is_scan(page: pypdfium2.PdfPage, characters: int) -> bool:
    if characters > _SCAN_CHARACTERS:
        return False
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(boxes) and (not characters or covered > _SCAN_COVERAGE * math.prod(page.get_size()))


def _lines(page: pypdfium2.PdfPage) -> Iterator[Line]:
    height = page.get_height()
    with closing(page.get_textpage()) as textpage:
        handle = textpage.raw
        # Read one by one, characters keep the indexes that their boxes go by.
        codes = (raw.FPDFText_GetUnicode(handle, n) for n in range(textpage.count_chars()))
        text = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
        for found in _LINE.finditer(text):
            spans = [word.span() for word in re.compile(r"\S+").finditer(text, *found.span())]
            if not spans:
                continue
            probes = [spans[0][0], spans[len(spans) // 2][0], spans[-1][0]]
            fonts = [_font(handle, index) for index in probes]
            size = sorted(_size(handle, index) for index in probes)[1]
            baseline = textpage.get_charbox(probes[1], loose=True)[1]
            yield Line(
                cells=_cells(textpage, text, spans, size),
                y=baseline,
                size=size,
                in_margin=not 0.13 < baseline / height < 0.87,
                bold=all(map(_BOLD.search, fonts)),
                monospace=all(map(_MONOSPACE.search, fonts)),
            )


def _cells(
    textpage: pypdfium2.PdfTextPage, text: str, words: list[tuple[int, int]], size: float
) -> list[Cell]:
    """The words of a line, in groups that gaps wider than any space keep apart."""
    cells: list[Cell] = []
    for start, end in words:
        word = re.sub(f"[{_BREAKING_HYPHENS}]", "-", text[start:end])
        left = textpage.get_charbox(start, loose=True)[0]
        right = textpage.get_charbox(end - 1, loose=True)[2]
        if cells and left - cells[-1].right < 1.05 * size:
            cells[-1] = Cell(f"{cells[-1].text} {word}", cells[-1].left, right)
        else:
            cells.append(Cell(word, left, right))
    return cells


def _size(handle: object, index: int) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    return round(float(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d), 1)


def _font(handle: object, index: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    return name.value
