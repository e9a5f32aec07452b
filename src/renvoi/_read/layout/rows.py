"""Tell which printed lines of a table make one row, where no ruling line says so."""

import re
from bisect import bisect
from itertools import pairwise
from typing import NamedTuple

from renvoi._text.dates import find_dates

from .page import Line, Phrase

# In times the size of the text: the most that parts two lines of a cell, when nothing else tells.
MAX_LINE_STEP = 1.45

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_HOUR = re.compile(r"(?:.* )?[012]?\d ?h")
_MINUTES = re.compile(r"[0-5]\d")
_OPEN_RANGE = re.compile(r".*(?:\d/\d+|\d ?h ?\d*|\d:\d\d|[a-zû] \d{4}) (?:[-–]|à|au|to)")


class TableLine(NamedTuple):
    """A printed line with its phrases by column. A remark runs across the columns."""

    line: Line
    cells: dict[int, list[Phrase]]
    is_remark: bool = False

    @property
    def figures(self) -> set[int]:
        """The columns in which it has a figure."""
        return {column for column, phrases in self.cells.items() if phrases[0].is_figure}


def group_rows(lines: list[TableLine], separators: list[float]) -> list[dict[int, list[Phrase]]]:
    """The phrases of each row, by column. `separators` are the heights of lines across, sorted."""
    width = len({column for line in lines for column in line.cells})
    max_step = _max_step_within_rows(lines)
    rows: list[dict[int, list[Phrase]]] = []
    figures: set[int] = set()
    for index, line in enumerate(lines):
        above = lines[index - 1]
        is_ruled_off = bisect(separators, above.line.baseline) != bisect(separators, line.line.top)
        if not rows or is_ruled_off:
            is_new = True
        elif _ends_a_value(line, rows[-1], width):
            is_new = False
        else:
            is_new = bool(figures & line.figures) or _starts_row(
                line, above, rows[-1], width, max_step
            )
        if is_new:
            rows.append({})
            figures = set()
        figures |= line.figures
        for column, phrases in line.cells.items():
            rows[-1].setdefault(column, []).extend(phrases)
    return rows


def is_rest_of_value(start: str, rest: str) -> bool:
    """Whether a line ends the date, the time or the range that the line above it starts."""
    start, rest = start[-30:], rest[:30]
    if _OPEN_RANGE.fullmatch(start):
        return rest[0].isdigit()
    if _HOUR.fullmatch(start):
        return _MINUTES.fullmatch(rest) is not None
    if _YEAR.search(start[-4:]) or not _YEAR.search(rest):
        return False
    whole = f"{start} {rest}"
    if not any(map(str.isalpha, whole)):
        return False
    return any(date.start < len(start) < date.end for date in find_dates(whole))


def _ends_a_value(line: TableLine, row: dict[int, list[Phrase]], width: int) -> bool:
    # « Places 12 » under « Durée 8 h » is another row.
    if len(line.cells) == len(row) == width and line.line.text[0].isupper():
        return False
    for column in line.cells.keys() & row.keys():
        start, rest = row[column][-1], line.cells[column][0]
        is_next_line = rest.baseline - start.baseline <= MAX_LINE_STEP * rest.size
        if is_next_line and is_rest_of_value(start.text, rest.text):
            return True
    return False


def _max_step_within_rows(lines: list[TableLine]) -> float | None:
    """Halfway between the spacing of a cell's lines and that of rows, if rows are further apart."""
    steps = [(below.line.baseline - above.line.baseline, below) for above, below in pairwise(lines)]
    whole = [(step, line) for step, line in steps if step >= 0.9 * line.line.size]
    if not whole:
        return None
    smallest = min(step for step, _ in whole)
    before_figures = sorted(step for step, line in whole if line.figures)
    usual = max(step for step, _ in whole)
    if before_figures:
        usual = before_figures[3 * len(before_figures) // 4]
    if usual < 1.15 * smallest or smallest > 1.75 * lines[0].line.size:
        return None
    return min((smallest + usual) / 2, 1.25 * smallest)


def _starts_row(
    current: TableLine,
    above: TableLine,
    row: dict[int, list[Phrase]],
    width: int,
    max_step: float | None,
) -> bool:
    line = current.line
    step = line.baseline - above.line.baseline
    if current.is_remark or above.is_remark:
        is_wrapped = above.is_remark and current.cells.keys() == above.cells.keys()
        return not (is_wrapped and line.text[0].islower())
    # Cells that are centred in their row's height have lines between those of their neighbours.
    if step < 0.9 * line.size:
        return False
    has_label = 0 in current.cells and not line.text[0].islower()
    if has_label and (len(current.cells) == len(row) == width or line.bold > above.line.bold):
        return True
    row_has_figures = any(phrases[0].is_figure for phrases in row.values())
    if row_has_figures and current.figures and len(current.cells) > 1:
        return not line.text[0].islower()
    if max_step is not None:
        return step > max_step
    return step > MAX_LINE_STEP * line.size or (has_label and 0 in row)
