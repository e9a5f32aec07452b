"""Excel workbooks, with values as the sheet shows them."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from types import SimpleNamespace
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser

from .files import checked_archive, xml_limits
from .headers import Row
from .number_formats import shown
from .outline import Outline
from .tables import Merges, add_sheet

_PART = re.compile(r"xl/(?:worksheets/)?\w+\.xml")


def read(data: bytes, outline: Outline) -> None:
    archive = checked_archive(data)
    _check_parts(zipfile.ZipFile(archive))
    with warnings.catch_warnings():
        # It warns of styles and extensions that it would lose on saving.
        warnings.filterwarnings("ignore", module="openpyxl")
        with closing(openpyxl.load_workbook(archive, read_only=True, keep_links=False)) as workbook:
            for sheet in workbook.worksheets:
                add_sheet(outline, sheet.title, _grid(sheet))


def _check_parts(archive: zipfile.ZipFile) -> None:
    """openpyxl's parser takes any nesting. This one does not, and builds nothing."""
    nothing: Any = SimpleNamespace(close=lambda: None)
    for part in archive.infolist():
        if part.file_size and _PART.fullmatch(part.filename):
            with archive.open(part) as stream, xml_limits():
                etree.parse(stream, etree.XMLParser(target=nothing))


def _grid(sheet: Any) -> Iterator[Row]:
    rows, last_rows = _parse(sheet)
    merges = Merges()
    for number, row in rows.items():
        if number - 1 not in rows:
            yield {}
        yield merges.over(number) | row
        for column, text in row.items():
            if last_row := last_rows.get((number, column)):
                merges.hold(column, text, last_row)


def _parse(sheet: Any) -> tuple[dict[int, Row], dict[tuple[int, int], int]]:
    """The filled rows by number, and the row on which each merged cell ends.

    openpyxl's public ways either leave merges out or build every empty cell of a sparse sheet.
    """
    workbook = sheet.parent
    rows = {}
    with sheet._get_source() as source:
        parser: Any = WorkSheetParser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=workbook.epoch,
            date_formats=workbook._date_formats,
            timedelta_formats=workbook._timedelta_formats,
        )
        for number, cells in parser.parse():
            filled = (ReadOnlyCell(sheet, **cell) for cell in cells if cell["value"] is not None)
            if row := {cell.column: shown(cell.value, cell.number_format) for cell in filled}:
                rows[number] = row
    merged = parser.merged_cells.mergeCell if parser.merged_cells else []
    return rows, {(area.min_row, area.min_col): area.max_row for area in merged}
