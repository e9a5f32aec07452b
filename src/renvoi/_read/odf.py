"""OpenDocument texts and spreadsheets."""

from collections.abc import Iterator

from odfdo import Document, Element

from .._errors import ReadError
from .._passage import BlockKind
from .files import checked_archive
from .limits import MAX_CELLS
from .outline import Outline
from .tables import add_table
from .xlsx import start_sheet

_NOT_TEXT = {"text:tracked-changes", "text:table-of-content", "office:annotation", "svg:desc"}
_ASIDES = {"text:note-body", "draw:text-box"}
_CELLS = {"table:table-cell", "table:covered-table-cell"}
_ROW_GROUPS = {"table:table-header-rows", "table:table-rows", "table:table-row-group"}
_SPACES = {"text:s": " ", "text:tab": " ", "text:line-break": " "}
_WIDEST_SHEET = 16384


def read(data: bytes, outline: Outline) -> None:
    body = Document(checked_archive(data)).body
    if body.tag == "office:spreadsheet":
        for sheet in body.children:
            if sheet.tag == "table:table":
                start_sheet(outline, sheet.get_attribute_string("table:name") or "")
                add_table(outline, _grid(sheet))
    else:
        _walk(body, outline, "text")
        outline.name_after_first_heading()


def _walk(parent: Element, outline: Outline, kind: BlockKind) -> None:
    for element in parent.children:
        if element.tag == "text:h":
            outline.heading(_count(element, "text:outline-level") + 1, _text(element, []))
        elif element.tag == "text:p":
            asides: list[Element] = []
            text = _text(element, asides)
            if element.get_attribute_string("text:style-name") == "Title":
                outline.heading(1, text)
            else:
                outline.add(kind, text)
            for aside in asides:
                _walk(aside, outline, "text")
        elif element.tag == "table:table":
            add_table(outline, _grid(element))
        elif element.tag not in _NOT_TEXT:
            _walk(element, outline, "item" if element.tag == "text:list" else kind)


def _text(element: Element, asides: list[Element]) -> str:
    """A paragraph's own text. Its notes and text boxes go to `asides`."""
    pieces = [_SPACES.get(element.tag) or element.text or ""]
    for child in element.children:
        if child.tag in _ASIDES:
            asides.append(child)
        elif child.tag not in _NOT_TEXT and child.tag != "text:note-citation":
            pieces += _text(child, asides), " " if child.tag == "text:p" else ""
        pieces.append(child.tail or "")
    return "".join(pieces)


def _grid(table: Element) -> Iterator[list[str]]:
    for row in table.children:
        if row.tag in _ROW_GROUPS:
            yield from _grid(row)
        elif row.tag == "table:table-row":
            cells = _cells(row)
            # A sheet ends with one empty row, repeated a million times.
            repeats = _count(row, "table:number-rows-repeated") if cells else 1
            if repeats * len(cells) > MAX_CELLS:
                raise ReadError("file_too_large", limit=f"{MAX_CELLS // 10**6} M cells")
            for _ in range(repeats):
                yield cells


def _cells(row: Element) -> list[str]:
    cells: list[str] = []
    column = 0
    for cell in row.children:
        if cell.tag in _CELLS:
            repeats = min(_count(cell, "table:number-columns-repeated"), _WIDEST_SHEET - column)
            if text := _text(cell, []).strip():
                cells += [""] * (column - len(cells)) + [text] * repeats
            column += repeats
    return cells


def _count(element: Element, name: str) -> int:
    return int(element.get_attribute_string(name) or 1)
