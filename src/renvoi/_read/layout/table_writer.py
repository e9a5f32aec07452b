"""Add a page's table to an outline, as named rows or as the fields that it lays out."""

from renvoi._core.passage import Box
from renvoi._read.fields import MAX_LABEL_WORDS
from renvoi._read.hyphens import Mender
from renvoi._read.outline import Outline
from renvoi._read.tables import add_table

from .elements import Cell, Row, Table
from .label_bands import band_of_rows
from .page import is_value

MAX_HEADER_ROWS = 3


def write_table(table: Table, outline: Outline, mend: Mender) -> None:
    """Add a table. Totals that stand under its last columns are fields."""
    rows = table.rows
    fields = _fields_across(rows) or _fields_down(rows)
    if not fields and (band := band_of_rows(rows)):
        _add_fields(band, outline, mend)
        rows = rows[2:]
    if rows and not fields:
        rows, fields = _without_totals(rows)
        _add_rows(rows, len(table.columns), outline, mend)
    _add_fields(fields, outline, mend)


def _add_fields(fields: list[tuple[Cell, Cell | None]], outline: Outline, mend: Mender) -> None:
    for label, value in fields:
        outline.page = label.box.page
        text, boxes = (value.text, [label.box, value.box]) if value else ("", [label.box])
        outline.field(mend(label.text), mend(text), boxes)


def _add_rows(rows: list[Row], width: int, outline: Outline, mend: Mender) -> None:
    start = next((index for index, row in enumerate(rows) if len(row) > 1), 0)
    # The name of a group of columns may be alone on its row.
    if start and min(rows[start - 1]) > 0:
        start -= 1
    names, end = _header(rows, start)
    grid: list[dict[int, str]] = []
    boxes: dict[tuple[int, int], Box] = {}
    for row in [*rows[:start], names, *rows[end:]]:
        spread = row if row is names else _spread(row, width)
        boxes |= {(len(grid), column): cell.box for column, cell in spread.items()}
        grid.append({column: mend(cell.text) for column, cell in spread.items()})
    body = [cell for row in rows[end : end + 3] for cell in row.values()]
    stands_out = all(cell.bold for cell in names.values()) and not all(c.bold for c in body)
    is_marked = end > start + 1 or (stands_out and not any(map(_is_value, names.values())))
    add_table(outline, grid, header=True if is_marked and body else None, boxes=boxes)


def _spread(row: Row, width: int) -> Row:
    """A value that is merged across holds for each of its columns; a label or a remark does not."""
    spread: Row = {}
    for column, cell in row.items():
        end = column + 1 if column == 0 or len(row) == 1 else min(column + cell.span, width)
        spread |= dict.fromkeys(range(column, end), cell)
    return spread | row


def _header(rows: list[Row], start: int) -> tuple[Row, int]:
    """The first row with the rows that subdivide its merged cells, and where the body starts."""
    levels = [rows[start]]
    for row in rows[start + 1 : min(start + MAX_HEADER_ROWS, len(rows) - 1)]:
        groups = [range(n, n + cell.span) for n, cell in levels[-1].items() if cell.span > 1]
        is_subdivided = any(len(row.keys() & group) > 1 for group in groups)
        has_own_label = 0 in row and 0 in levels[0] and row[0].box != levels[0][0].box
        if not is_subdivided or has_own_label or any(map(_is_value, row.values())):
            break
        levels.append(row)
    names: Row = {}
    for level in levels:
        for first, cell in level.items():
            for column in range(first, first + cell.span):
                above = names.get(column)
                if above is None:
                    names[column] = cell
                elif not above.text.endswith(cell.text):
                    names[column] = cell._replace(text=f"{above.text} {cell.text}")
    return dict(sorted(names.items())), start + len(levels)


def _is_value(cell: Cell) -> bool:
    return is_value(cell.text)


def _without_totals(rows: list[Row]) -> tuple[list[Row], list[tuple[Cell, Cell | None]]]:
    """« Total HT » under the unit prices is not a unit price."""
    kept: list[Row] = []
    totals: list[tuple[Cell, Cell | None]] = []
    figure_columns: set[int] = set()
    used_columns: set[int] = set()
    for row in rows:
        if len(row) == 2 and figure_columns:
            (column, label), (last, value) = row.items()
            has_own_column = column > 0 and column not in used_columns
            is_astray = column in figure_columns or label.span > 1 or has_own_column
            if is_astray and value.is_figure and not label.is_figure and value.span == 1:
                totals.append((label, value))
                kept.append({0: label, last: value})
                continue
        totals = []
        used_columns.update(row)
        figure_columns.update(column for column, cell in row.items() if column and _is_value(cell))
        kept.append(row)
    return kept[: len(kept) - len(totals)], totals


def _fields_across(rows: list[Row]) -> list[tuple[Cell, Cell | None]]:
    """The fields of a form whose labels, bold or with a colon, each have a value to their right."""
    columns = sorted({column for row in rows for column in row})
    if len(columns) % 2 or len(columns) > 6:
        return []
    fields: list[tuple[Cell, Cell | None]] = []
    for left, right in zip(columns[::2], columns[1::2], strict=True):
        if any(right in row and left not in row for row in rows):
            return []
        fields += [(row[left], row.get(right)) for row in rows if left in row]
    filled = [(label, value) for label, value in fields if value]
    marked = [label.text.endswith(":") or label.bold > value.bold for label, value in filled]
    is_form = bool(marked) and marked[0] and 4 * sum(marked) >= 3 * len(marked)
    return fields if is_form and not any(label.is_figure for label, _ in fields) else []


def _fields_down(rows: list[Row]) -> list[tuple[Cell, Cell | None]]:
    """The fields of a form whose labels, in smaller or bolder type, are over their values."""
    cells = [cell for row in rows for cell in row.values()]
    halves = [_label_over_value(cell) for cell in cells]
    if 3 * sum(value is not None for _, value in halves) >= 2 * len(cells):
        return halves
    if len(rows) < 4 or len(rows) % 2:
        return []
    fields: list[tuple[Cell, Cell | None]] = []
    for labels, values in zip(rows[::2], rows[1::2], strict=True):
        if not values.keys() <= labels.keys():
            return []
        for column, label in labels.items():
            value = values.get(column)
            if label.is_figure or (value and not _stands_as_label(label, value)):
                return []
            fields.append((label, value))
    return fields


def _label_over_value(cell: Cell) -> tuple[Cell, Cell | None]:
    first, *rest = sorted(cell.phrases, key=lambda phrase: phrase.baseline)
    head, _, tail = cell.text.partition("\n")
    if not rest or head != first.text or first.is_figure or len(first.words) > MAX_LABEL_WORDS:
        return cell, None
    label, value = Cell(head, cell.box, [first]), Cell(tail, cell.box, rest)
    return (label, value) if _stands_as_label(label, value) else (cell, None)


def _stands_as_label(label: Cell, value: Cell) -> bool:
    return label.text.endswith(":") or label.bold > value.bold or label.size < 0.9 * value.size
