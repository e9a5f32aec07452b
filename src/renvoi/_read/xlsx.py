"""Excel workbooks, with values as the sheet shows them."""

import datetime
import re
import warnings
from typing import Any

import openpyxl

from .files import checked_archive
from .outline import Outline
from .tables import add_table

_DEFAULT_SHEET_NAME = re.compile(r"(?:sheet|feuil(?:le)?) ?\d*", re.IGNORECASE)


def read(data: bytes, outline: Outline) -> None:
    with warnings.catch_warnings():
        # It warns of styles and extensions that it would lose on saving.
        warnings.filterwarnings("ignore", module="openpyxl")
        workbook = openpyxl.load_workbook(checked_archive(data), read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            # The size that a sheet declares is often wrong.
            sheet.reset_dimensions()
            start_sheet(outline, sheet.title)
            add_table(outline, ([_shown(cell) for cell in row] for row in sheet.iter_rows()))


def start_sheet(outline: Outline, name: str) -> None:
    outline.close()
    if not _DEFAULT_SHEET_NAME.fullmatch(name):
        outline.heading(1, name, keep_if_empty=False)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(value, cell.number_format or "")
    return "" if value is None else str(value)


def _number(value: float, pattern: str) -> str:
    pattern = pattern.partition(";")[0]
    if re.fullmatch("00+", pattern):
        return f"{value:0{len(pattern)}.0f}"
    if "%" in re.sub(r'"[^"]*"|\\.', "", pattern):
        value *= 100
    decimals = re.search(r"0\.(0+)", pattern)
    digits = f"{value:.{len(decimals[1])}f}" if decimals and "E" not in pattern else f"{value:.15g}"
    # `[$€-40C]` names a currency and a locale; `[$-40C]` only the locale.
    unit = re.search(r"[%€£]|(?<!\[)\$", pattern)
    return f"{digits} {unit[0]}" if unit else digits
