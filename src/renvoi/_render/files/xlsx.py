"""The tables of answers as a workbook: a sheet for each, then one for sources and verdicts."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from renvoi._core.types import Answer
from renvoi._render.labels import label
from renvoi._text.language import Bilingual, Lang
from renvoi._text.values import parse_value

from .blocks import Run, body_of, document_title, notes_of, text_of

if TYPE_CHECKING:
    from openpyxl.cell.cell import Cell, MergedCell
    from openpyxl.worksheet.worksheet import Worksheet

_TABLE = Bilingual("Tableau {n}", "Table {n}")
_SOURCES = Bilingual("Sources", "Sources")
_SOURCE_COLUMNS = Bilingual("Feuille|Cellule|Note", "Sheet|Cell|Note")
_CUT = Bilingual(
    "Seules les {shown} premières lignes sur {count} sont ici.",
    "Only the first {shown} of {count} rows are here.",
)
_MIN_WIDTH, _MAX_WIDTH = 12, 60
# A spreadsheet rounds a number that has more digits.
_MAX_DIGITS = 15


class _Table(NamedTuple):
    """Rows of cells, the header first. `numeric` tells the columns that are known to be numbers."""

    rows: list[list[list[Run]]]
    numeric: list[bool]
    remarks: list[str]
    lang: Lang


def write(answers: Sequence[Answer], title: str) -> bytes:
    """Return a workbook. No cell of it is a formula."""
    book, lang = Workbook(), answers[0].lang
    book.properties.title, book.properties.creator = document_title(answers, title), "Renvoi"
    book.remove(book.worksheets[0])
    notes = [_SOURCE_COLUMNS(lang).split("|")]
    tables = (table for answer in answers for table in _tables_of(answer))
    for number, table in enumerate(tables, 1):
        sheet = book.create_sheet(_TABLE(lang, n=number))
        _fill(sheet, table)
        notes += [[sheet.title, "", remark] for remark in table.remarks if remark]
        for row, cells in enumerate(table.rows, 1):
            for column, runs in enumerate(cells, 1):
                place = f"{get_column_letter(column)}{row}"
                notes += [[sheet.title, place, note] for note in notes_of(runs)]
    _fill(book.create_sheet(_SOURCES(lang)), _Table(_as_cells(notes), [], [], lang))
    content = BytesIO()
    book.save(content)
    return content.getvalue()


def _tables_of(answer: Answer) -> Iterator[_Table]:
    blocks = body_of(answer)
    # What the answer says around its table may be a caveat.
    remarks = [answer.question, *(text_of(block.runs) for block in blocks)]
    remarks += [notice.message for notice in answer.notices]
    for block in blocks:
        if block.rows:
            yield _Table(block.rows, [], remarks, answer.lang)
    sources = list(dict.fromkeys(label(source) for source in answer.sources if source.cited))
    for sentence in answer.sentences:
        if (computation := sentence.computation) and computation.rows:
            shown, count = len(computation.rows), computation.count
            cut = _CUT(answer.lang, shown=shown, count=count) if shown < count else ""
            rows = _as_cells([computation.columns, *computation.rows])
            yield _Table(rows, computation.numeric, [*remarks, cut, *sources], answer.lang)


def _as_cells(rows: list[list[str]]) -> list[list[list[Run]]]:
    return [[[Run(text)] for text in row] for row in rows]


def _fill(sheet: "Worksheet", table: _Table) -> None:
    widths: dict[int, int] = {}
    alignment = Alignment(wrap_text=True, vertical="top")
    for row, cells in enumerate(table.rows, 1):
        for column, runs in enumerate(cells, 1):
            cell, text = sheet.cell(row, column), text_of(runs)
            is_numeric = table.numeric[column - 1 : column] == [True]
            if row == 1 or not _set_value(cell, text, table.lang, is_numeric=is_numeric):
                cell.value = text
                # Left alone, openpyxl takes « =… » for a formula; and so would an edit of the cell.
                cell.data_type, cell.number_format = "s", "@"
            cell.alignment = alignment
            widths[column] = max(widths.get(column, _MIN_WIDTH), len(text) + 2)
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(width, _MAX_WIDTH)
    sheet.freeze_panes = "A2"
    sheet.sheet_properties.pageSetUpPr.fitToPage = True  # type: ignore[union-attr]
    sheet.page_setup.fitToHeight = 0


def _set_value(cell: "Cell | MergedCell", text: str, lang: Lang, *, is_numeric: bool) -> bool:
    """Write what is surely a number or a date as one. Bare digits may be a code or a phone's."""
    value = parse_value(text, lang)
    if value.type == "date" and text == value.normal:
        cell.value = date.fromisoformat(value.normal)
        return True
    if value.type != "amount" and not (is_numeric and value.type == "number"):
        return False
    number = Decimal(value.normal)
    if len(number.as_tuple().digits) > _MAX_DIGITS:
        return False
    decimals = len(value.normal.partition(".")[2])
    unit = value.unit.replace("EUR", "€").replace('"', "")
    cell.value = number
    cell.number_format = f"#,##0.{'0' * decimals}".rstrip(".") + (f'" {unit}"' if unit else "")
    return True
