"""Find the tables of a pasted text: drawn with bars, cut by tabs or semicolons, or aligned."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

# The column's name, which may be empty, and the text of each filled cell.
Row = tuple[tuple[str, str], ...]

_MAX_LINE_LENGTH = 1000
_MAX_ALIGNED_CELL_LENGTH = 120
_RULE = re.compile(r"[\s|+:]*+[-=_─]{2}[-=_─\s|+:]*+")
_ALIGNED_CELL = re.compile(r"\S++(?:[ \u00a0\u202f]\S++)*+")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_AMOUNT = r"(?:\d{1,3}(?:\s\d{3})*|\d+)(?:[.,]\d+)?\s?[€%$£]|[€$£]\d[\d,.]*|[Nn]éant|[Nn]one"
_LAST_AMOUNT = re.compile(rf"\s({_AMOUNT})$")
_BEFORE_A_CAPITAL = re.compile(r" (?=[A-ZÀ-Ý][a-zà-ÿ])")


class _Cell(NamedTuple):
    """The text of a cell, and the columns of characters that it takes up."""

    text: str
    start: int = 0
    end: int = 0


def find_rows(lines: Sequence[str]) -> dict[int, Row]:
    """Return the cells of each line that is in a table. A header or a rule has none."""
    rows: dict[int, Row] = {}
    for cut in (_at_bars, _at_tabs, _at_semicolons, _at_gaps):
        rows |= _rows_cut_by(cut, lines, rows)
    return rows | _flattened_rows(lines, rows)


def _rows_cut_by(
    cut: Callable[[str], list[_Cell]], lines: Sequence[str], taken: dict[int, Row]
) -> dict[int, Row]:
    cells = {
        number: found
        for number, line in enumerate(lines)
        if number not in taken and len(line) <= _MAX_LINE_LENGTH and len(found := cut(line)) > 1
    }
    rules = {number for number, line in enumerate(lines) if _RULE.fullmatch(line)}
    rows: dict[int, Row] = {}
    # Some programs copy a table with an empty line after each row.
    rules |= {
        number + 1
        for number in cells
        if cut in (_at_tabs, _at_gaps)
        and len(cells.get(number + 2, ())) == len(cells[number])
        and not (lines[number + 1].strip() or number - 1 in cells or number + 3 in cells)
    }
    for is_table, run in groupby(range(len(lines)), lambda n: n in cells or n in rules):
        numbers = list(run)
        body = [number for number in numbers if number not in rules]
        if not is_table or len(body) < 2:
            continue
        rows |= dict.fromkeys(numbers, ())
        header: list[_Cell] = []
        if _is_header(
            cells[body[0]], cells[body[1]], is_ruled=bool(_RULE.fullmatch(lines[body[0] + 1]))
        ):
            header = cells[body.pop(0)]
        rows |= {number: _named(cells[number], header) for number in body}
    return rows


def _at_bars(line: str) -> list[_Cell]:
    inside = line.strip().removeprefix("|").removesuffix("|")
    return [_Cell(cell.strip(" *")) for cell in inside.split("|")]


def _at_tabs(line: str) -> list[_Cell]:
    cells = [_Cell(cell.strip()) for cell in line.split("\t")]
    return cells if sum(bool(cell.text) for cell in cells) > 1 else []


def _at_semicolons(line: str) -> list[_Cell]:
    if re.search(r";\s|\s;|^[^;]*+;$", line):
        return []
    return [_Cell(cell.strip('" \r')) for cell in line.split(";")]


def _at_gaps(line: str) -> list[_Cell]:
    cells = [_Cell(found[0], *found.span()) for found in _ALIGNED_CELL.finditer(line)]
    # Some typists put two spaces after a full stop, and after a bullet.
    is_prose = any(re.search(r"\w{4}[.!?]$|^[-*•]$|^\d+\.$", cell.text) for cell in cells[:-1])
    if is_prose or any(len(cell.text) > _MAX_ALIGNED_CELL_LENGTH for cell in cells):
        return []
    return cells


def _is_header(first: list[_Cell], second: list[_Cell], *, is_ruled: bool) -> bool:
    if is_ruled:
        return True
    if any(":" in cell.text or _has_figure(cell) for cell in first):
        return False
    return len(first) > 2 or _has_figure(second[-1])


def _has_figure(cell: _Cell) -> bool:
    return bool(re.search(r"\d\d|^\W*\d", _YEAR.sub("", cell.text)))


def _named(cells: list[_Cell], header: list[_Cell]) -> Row:
    filled = [cell for cell in cells if cell.text]
    if not header:
        if len(filled) == 2 and ": " not in filled[0].text:
            return ((filled[0].text.rstrip(" :"), filled[1].text),)
        return tuple(("", cell.text) for cell in filled)
    if len(cells) != len(header) and cells[0].end:
        return tuple((_name_above(cell, header), cell.text) for cell in cells)
    if len(cells) != len(header) and len(filled) == len(header):
        cells = filled
    names = [cell.text for cell in header] + [""] * len(cells)
    return tuple((name, cell.text) for name, cell in zip(names, cells, strict=False) if cell.text)


def _name_above(cell: _Cell, header: list[_Cell]) -> str:
    """The name of a cell's column in an aligned row, where an empty cell leaves no mark."""
    return max(header, key=lambda name: min(name.end, cell.end) - max(name.start, cell.start)).text


def _flattened_rows(lines: Sequence[str], taken: dict[int, Row]) -> dict[int, Row]:
    """The rows of a table copied from a PDF, which has single spaces between its cells."""
    rows: dict[int, Row] = {}
    names: list[str] = []
    for number, line in enumerate(lines):
        if number in taken or len(line) > _MAX_ALIGNED_CELL_LENGTH:
            names = []
            continue
        key, values = line.strip(), list[str]()
        while found := _LAST_AMOUNT.search(key):
            key, values = key[: found.start()], [found[1], *values]
        if not values:
            is_header = not re.search(r"[.:!?]", line)
            names = _BEFORE_A_CAPITAL.split(key) if is_header else []
        elif len(values) == len(names) - 1 > 1:
            rows.setdefault(number - 1, ())
            rows[number] = tuple(zip(names, [key, *values], strict=True))
    return rows
