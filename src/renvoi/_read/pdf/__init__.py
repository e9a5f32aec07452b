"""PDF files: what a viewer shows on each page, and which pages need OCR."""

import re
from contextlib import closing

import pypdfium2

from renvoi._read.layout import add_pages
from renvoi._read.layout.page import Page
from renvoi._read.limits import MAX_CHARACTERS, MAX_PAGES, check
from renvoi._read.outline import Outline
from renvoi._read.picture_errors import PictureError

from .annotations import annotations_of
from .bullets import add_drawn_bullets
from .document import opened
from .drawing import Drawing
from .scans import ScanFinder, is_blank_page
from .text import TextReader
from .ticks import add_drawn_ticks
from .view import View
from .visibility import Visibility

_PLACEHOLDER_TITLE = re.compile(
    r"untitled.*|sans titre.*|\(anonymous\)|document ?\d*|.*powerpoint.*|microsoft \w+ - .*"
    r"|.*\.[a-z]{3,4}|about:blank",
    re.IGNORECASE,
)


def read(data: bytes, outline: Outline) -> None:
    """Read a PDF's own text. Pages with a picture of text are left in `outline.scanned_pages`."""
    pages = []
    characters = 0
    scans = ScanFinder()
    with opened(data, forms=True) as pdf:
        check(len(pdf), MAX_PAGES, "pages")
        title = pdf.get_metadata_value("Title").strip()
        outline.title = "" if _PLACEHOLDER_TITLE.fullmatch(title) else title
        for number in range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as source:
                pages.append(page := _read_page(source, number, scans, outline))
            characters += sum(len(phrase.text) for phrase in page.phrases)
            characters += sum(len(entry.text) for entry in page.entries + page.asides)
            characters += sum(len(comment.text) for comment in page.comments)
            check(characters, MAX_CHARACTERS, "characters")
        scanned = outline.scanned_pages
        if scanned and not characters and all(is_blank_page(pdf, number) for number in scanned):
            raise PictureError("no_text_in_scan")
    add_pages(pages, outline)


def _read_page(source: pypdfium2.PdfPage, number: int, scans: ScanFinder, outline: Outline) -> Page:
    with closing(source.get_textpage()) as text:
        view = View(source, text)
        page = Page(number, view.width, view.height, view.projection())
        drawing = Drawing(source, view)
        annotations = annotations_of(source, view)
        page.rules, page.entries = drawing.rules, annotations.entries
        page.comments = annotations.comments
        visibility = Visibility(drawing, annotations, view)
        reader = TextReader(text, view, visibility)
        reader.read_into(page)
    add_drawn_ticks(page, drawing, view)
    add_drawn_bullets(page, drawing.dots)
    for code in sorted(reader.left_out):
        outline.leave_out(code)
    if outline.with_ocr and not visibility.has_ocr_layer:
        scans.note(page, drawing, view, outline)
    return page
