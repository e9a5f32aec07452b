"""Read the tables that have ruling lines."""

from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from .elements import Row, Table, cell_of
from .grids import Grid, grids_of
from .lines import by_baseline, lines_of
from .page import Line, Page, Phrase, Rect, Word
from .rows import TableLine, group_rows

# A strip with no divider and more lines than this is a frame around text, not a row.
MAX_REMARK_LINES = 3


@dataclass
class _Area:
    """What ruling lines enclose: columns `start` to `end`, with its phrases in each band."""

    start: int
    end: int
    phrases: dict[int, list[Phrase]] = field(default_factory=dict)


def take_ruled_tables(page: Page) -> list[Table]:
    """Remove from a page the words that are in grids, and give their tables."""
    if not page.rules:
        return []
    phrases = sorted(page.phrases, key=_middle)
    middles = [_middle(phrase) for phrase in phrases]
    taken: set[Phrase] = set()
    tables = []
    for grid in grids_of(page.rules):
        contents = []
        for band in grid.bands:
            within = phrases[bisect_left(middles, band.top) : bisect_left(middles, band.bottom)]
            contents.append([p for p in within if p not in taken and _is_within(p, grid)])
        for run in _runs(grid, contents):
            bands, held = [grid.bands[n] for n in run], [contents[n] for n in run]
            if table := _table(Grid(bands, grid.edges), held, page):
                tables.append(table)
                taken.update(phrase for phrases_held in held for phrase in phrases_held)
    page.phrases = [phrase for phrase in page.phrases if phrase not in taken]
    return tables


def _middle(phrase: Phrase) -> float:
    return phrase.baseline - 0.3 * phrase.size


def _is_within(phrase: Phrase, grid: Grid) -> bool:
    return grid.edges[0] <= (phrase.left + phrase.right) / 2 <= grid.edges[-1]


def _runs(grid: Grid, contents: list[list[Phrase]]) -> Iterator[list[int]]:
    """The indexes of the bands that follow each other with no framed text between them."""

    def is_framed_text(index: int) -> bool:
        lines = [] if grid.bands[index].dividers else lines_of(contents[index])
        has_columns = len(lines) > 1 and any(len(line.phrases) > 1 for line in lines)
        return has_columns or len(lines) > MAX_REMARK_LINES

    for is_text, run in groupby(range(len(contents)), is_framed_text):
        if not is_text:
            yield list(run)


def _table(grid: Grid, contents: list[list[Phrase]], page: Page) -> Table | None:
    if _cuts_words(grid, contents):
        return None
    by_band: list[dict[int, tuple[list[Phrase], int]]] = [{} for _ in grid.bands]
    for area in _areas(grid, contents):
        for band, column, phrases, span in _cells(area, grid.edges):
            by_band[band][column] = phrases, span
    # An underline that touches a border makes two bands of one row.
    filled = [dict(sorted(cells.items())) for cells, _ in groupby(by_band) if cells]
    rows = [row for cells in filled for row in _rows(cells, len(filled), page)]
    used = {column for row in rows for column in row}
    # The grid of a chart has a label here and there.
    if not any(len(row) > 1 for row in rows) or 4 * sum(map(len, rows)) < len(rows) * len(used):
        return None
    top, bottom = grid.bands[0].top, grid.bands[-1].bottom
    return Table(rows, [Rect(left, top, right, bottom) for left, right in pairwise(grid.edges)])


def _cuts_words(grid: Grid, contents: list[list[Phrase]]) -> bool:
    """Whether the lines run through the text, as those of squared paper or of a chart do."""
    cut = total = 0
    for band, phrases in zip(grid.bands, contents, strict=True):
        for word in (word for phrase in phrases for word in phrase.words):
            total += 1
            if bisect(band.dividers, word.left + 2) < bisect(band.dividers, word.right - 2):
                cut += 1
    return 5 * cut > total


def _areas(grid: Grid, contents: list[list[Phrase]]) -> list[_Area]:
    areas: list[_Area] = []
    above: dict[tuple[int, int], _Area] = {}
    for index, band in enumerate(grid.bands):
        cuts = [0, *(grid.edges.index(x) for x in band.dividers), len(grid.edges) - 1]
        pieces = _split(contents[index], band.dividers)
        current = {}
        for rank, (start, end) in enumerate(pairwise(cuts)):
            area = above.get((start, end))
            if area is None or band.is_closed(grid.edges[start], grid.edges[end]):
                areas.append(area := _Area(start, end))
            area.phrases[index] = pieces.get(rank, [])
            current[start, end] = area
        above = current
    return areas


def _split(phrases: list[Phrase], dividers: list[float]) -> dict[int, list[Phrase]]:
    """The phrases between each two dividers. Cells that touch make one phrase, which is cut."""

    def rank(word: Word) -> int:
        return bisect(dividers, (word.left + word.right) / 2)

    pieces = defaultdict(list)
    for phrase in phrases:
        for index, words in groupby(phrase.words, rank):
            pieces[index].append(phrase.with_words(list(words)))
    return pieces


def _cells(area: _Area, edges: list[float]) -> Iterator[tuple[int, int, list[Phrase], int]]:
    """The band, column, phrases and span of the cells in an area.

    An area is one merged cell, unless it only lacks the lines between several.
    """
    filled = [phrases for phrases in area.phrases.values() if phrases]
    everything = [phrase for phrases in filled for phrase in phrases]
    if not everything:
        return
    is_list = len(filled) > 1 and (
        all(phrases[0].is_figure for phrases in filled)
        or (
            len(filled) == len(area.phrases) > 2 and not any(p[0].text[0].islower() for p in filled)
        )
    )
    for band, own in area.phrases.items():
        if not (phrases := own if is_list else everything):
            continue
        inner = edges[area.start + 1 : area.end]
        is_apart = bool(inner) and any(len(line.phrases) > 1 for line in lines_of(phrases))
        if is_apart and not any(p.left < x < p.right for p in phrases for x in inner):
            for rank, pieces in _split(phrases, inner).items():
                yield band, area.start + rank, pieces, 1
        else:
            yield band, area.start, phrases, area.end - area.start


def _rows(cells: dict[int, tuple[list[Phrase], int]], band_count: int, page: Page) -> list[Row]:
    """A band is a row, unless it lists several with no lines between them, as invoices do."""
    counts = [sum(phrase.is_figure for phrase in phrases) for phrases, _ in cells.values()]
    if len(cells) > 1 and max(counts) > 1:
        lines = _table_lines(cells)
        with_figures = [line for line in lines if line.figures and len(line.cells) > 1]
        # Cells that are centred in their row put one row's figures on several lines.
        count = min(len(with_figures), max(counts))
        is_list = count > 2 or (count == 2 and band_count <= 4)
        if is_list and sum(len(lines_of(p)) > 1 for p, _ in cells.values()) > 1:
            rows = group_rows(lines, [])
            return [{n: cell_of(row[n], page, cells[n][1]) for n in sorted(row)} for row in rows]
    return [{column: cell_of(phrases, page, span) for column, (phrases, span) in cells.items()}]


def _table_lines(cells: dict[int, tuple[list[Phrase], int]]) -> list[TableLine]:
    column_of = {phrase: column for column, (phrases, _) in cells.items() for phrase in phrases}
    lines = []
    for group in by_baseline(column_of):
        by_column = {column: list(run) for column, run in groupby(group, column_of.__getitem__)}
        lines.append(TableLine(Line(group), by_column))
    return lines
