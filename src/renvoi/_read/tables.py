"""Turn a grid into rows that read alone, each cell with its column's name."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from .._errors import ReadError
from .._text.language import detect
from .._text.spelling import one_line
from .limits import MAX_CELLS
from .outline import Outline

# The filled cells of a row, by column.
_Row = dict[int, str]

_FIGURE = re.compile(r"[-+−(€$£ ]*+\d[\d\s.,/:-]*+\D{0,8}")
_YEAR = re.compile(r"(?:19|20)\d\d")
# Below a table's own title, which is under any heading of the document.
_TITLE_LEVEL = 9


def add_table(
    outline: Outline, grid: Iterable[Sequence[str]], *, header: bool | None = None
) -> None:
    """Add a table. `header` says whether it has column names, when the format knows."""
    rows = _filled(grid)
    sample = " ".join(" ".join(row.values()) for row in rows[:20])
    colon, semicolon = (": ", "; ") if detect(sample) == "en" else (" : ", " ; ")
    for table in _split(rows):
        titles, names, body = _shape(table, header)
        for title in titles:
            outline.add("text", " ".join(title.values()))
        if titles:
            outline.heading(_TITLE_LEVEL, " ".join(titles[0].values()))
        for row in body:
            if not names and len(row) == 2:
                label, value = row.values()
                outline.add("row", label.rstrip(" :") + colon + value)
            elif row != names:
                cells = (names[n] + colon + cell if n in names else cell for n, cell in row.items())
                outline.add("row", semicolon.join(cells))
        outline.close(_TITLE_LEVEL)


def _filled(grid: Iterable[Sequence[str]]) -> list[_Row]:
    rows: list[_Row] = []
    cells = 0
    for line in grid:
        cells += len(line) or 1
        if cells > MAX_CELLS:
            raise ReadError("file_too_large", limit=f"{MAX_CELLS // 10**6} M cells")
        row = {n: text for n, cell in enumerate(line) if cell and (text := one_line(cell))}
        if row or (rows and rows[-1]):
            rows.append(row)
    return rows


def _split(rows: list[_Row]) -> list[list[_Row]]:
    """Empty rows mean nothing, unless names come next in the columns that held figures."""
    tables: list[list[_Row]] = [[]]
    figures: set[int] = set()
    gap: int | None = None
    for row in rows:
        table = tables[-1]
        if not row:
            gap = len(table) if gap is None else gap
            continue
        if len(row) > 1:
            has_data = any(len(earlier) > 1 for earlier in table[-3:-1]) or gap != len(table)
            renamed = has_data and figures and not _figures(row) and figures & row.keys()
            if gap is not None and renamed and len(table) > 2:
                tables[-1:] = table[:gap], table[gap:]
            figures, gap = _figures(row), None
        tables[-1].append(row)
    return [table for table in tables if table]


def _figures(row: _Row) -> set[int]:
    return {n for n, cell in row.items() if _FIGURE.fullmatch(cell) and not _YEAR.fullmatch(cell)}


def _shape(table: list[_Row], header: bool | None) -> tuple[list[_Row], _Row, list[_Row]]:
    """A table's title rows, its column names and its body."""
    widths = Counter(len(row) for row in table if len(row) > 1)
    if not widths or header is False:
        return [], {}, table
    usual = max(widths, key=lambda width: (widths[width], width))
    # The header may lack one name, that of the column of labels.
    index = next(
        index
        for index, row in enumerate(table)
        if len(row) >= usual or (len(row) == usual - 1 > 1 and _could_name(row))
    )
    titles, first, rest = table[:index], table[index], table[index + 1 :]
    if rest and (header or _could_name(first)):
        return titles, first, rest
    return titles, {}, table[index:]


def _could_name(row: _Row) -> bool:
    return 2 * len(_figures(row)) < len(row) - 1 or not (
        _figures(row) or next(iter(row.values())).endswith(":")
    )
