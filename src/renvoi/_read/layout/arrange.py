"""Put a page in reading order, as lines, fields and tables."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from renvoi._read.fields import MAX_LABEL_WORDS, split_field

from .aligned import crossed, end_of_columns, is_field, place_in_columns, with_groups_named
from .blocks import blocks_at
from .elements import Cell, Element, Inset, Row, Table, cell_of, field_of
from .grids import horizontal_rules
from .label_bands import band_at
from .labels import (
    KEY_FIGURE_SIZE,
    add_entries,
    is_key_figure,
    take_form_fields,
    take_key_figures,
    with_labels_joined,
    without_fillers,
)
from .lines import by_baseline, joined, lines_of
from .margins import without_contents
from .page import Line, Page, Phrase, Rect, around, overlap
from .regions import is_prose, regions_of
from .rows import TableLine, group_rows
from .ruled import take_ruled_tables
from .style import Style

# Blocks within blocks are read line by line past this depth.
MAX_DEPTH = 3
# A cell with more lines than this lays the page out.
MAX_CELL_LINES = 25

_POSTAL_LINE = re.compile(r"\d{5} [A-ZÉ][^\d]{2,40}(?:\d\d?)?")


def arrange_page(page: Page, style: Style, page_count: int) -> list[Element]:
    """The elements of a page, in reading order."""
    for order, phrase in enumerate(page.phrases):
        phrase.order = order
    _drop_contents_and_fillers(page, page_count)
    typed = add_entries(page)
    arranger = _Arranger(page, style)
    insets = [arranger.inset_of(table) for table in take_ruled_tables(page)]
    insets += take_form_fields(page, typed)
    return arranger.arrange(_with_values_in_sentences(page.phrases, set(typed)), insets, 0)


def _drop_contents_and_fillers(page: Page, page_count: int) -> None:
    pieces = {phrase: without_fillers(phrase) for phrase in page.phrases}
    if all(own == [phrase] for phrase, own in pieces.items()):
        return
    kept: set[Phrase] = set()
    for region in regions_of(page.phrases):
        lines = without_contents([Line(group) for group in by_baseline(region)], page_count)
        kept.update(phrase for line in lines for phrase in line.phrases)
    page.phrases = [piece for phrase in page.phrases if phrase in kept for piece in pieces[phrase]]


def _with_values_in_sentences(phrases: list[Phrase], typed: set[Phrase]) -> list[Phrase]:
    """The blanks of a sentence are wider than what fills them, and must not make columns."""
    if not typed:
        return phrases
    result = []
    for group in by_baseline(phrases):
        printed = [phrase for phrase in group if phrase not in typed]
        goes_on = any(not phrase.text[0].isupper() for phrase in printed if phrase is not group[0])
        result += [joined(group)] if goes_on and len(printed) < len(group) else group
    return sorted(result, key=lambda phrase: phrase.order)


class _Arranger:
    """Sorts the phrases of one page into tables, fields and paragraphs."""

    def __init__(self, page: Page, style: Style) -> None:
        self._page, self._style = page, style
        self._rules = horizontal_rules(page.rules)

    def inset_of(self, table: Table) -> Inset:
        """A ruled table, with another reading if its cells are only frames around text."""
        cells = list({cell.box: cell for row in table.rows for cell in row.values()}.values())
        phrases = [phrase for cell in cells for phrase in cell.phrases]
        elements: list[Element] = [table]
        if _are_cards(cells):
            elements = self.arrange(phrases, [], 1)
        elif len(table.rows) == 1 and len(cells) == 2 and "\n" not in cells[0].text + cells[1].text:
            table.otherwise = list(self._lone_line(Line(phrases)))
        elif len(table.rows) == 1 or _are_frames(cells):
            table.otherwise = [part for cell in cells for part in self._block(cell.phrases, 1)]
        return Inset(elements, table.columns[0].top, min(phrase.order for phrase in phrases))

    def arrange(self, phrases: list[Phrase], insets: list[Inset], depth: int) -> list[Element]:
        """Phrases in reading order, with the insets among them."""
        phrases, key_figures = take_key_figures(phrases, self._page)
        regions = regions_of(phrases) or [[]]
        starts = [region[0].order for region in regions[1:]]
        insets_by_region = defaultdict(list)
        for inset in sorted(insets + key_figures, key=lambda inset: round(inset.top)):
            insets_by_region[bisect(starts, inset.order)].append(inset)
        elements: list[Element] = []
        for index, region in enumerate(regions):
            lines = [with_labels_joined(line) for line in lines_of(region)]
            baselines, start = [line.baseline for line in lines], 0
            for inset in insets_by_region[index]:
                end = max(start, bisect(baselines, inset.top))
                elements += [*self._from_lines(lines[start:end], depth), *inset.elements]
                start = end
            elements += self._from_lines(lines[start:], depth)
        return elements

    def _block(self, phrases: list[Phrase], depth: int) -> list[Element]:
        ordered = sorted(phrases, key=lambda phrase: phrase.order)
        return [None, *self.arrange(ordered, [], depth), None]

    def _from_lines(self, lines: list[Line], depth: int) -> Iterator[Element]:
        start = 0
        while start < len(lines):
            elements, start = self._next_elements(lines, start, depth)
            yield from elements

    def _next_elements(
        self, lines: list[Line], start: int, depth: int
    ) -> tuple[list[Element], int]:
        """What starts at a line, and the index of the line after it."""
        if depth >= MAX_DEPTH or self._style.is_code(lines[start]):
            return [lines[start]], start + 1
        if blocks := blocks_at(lines, start, self._page.width):
            left, right = (self._block(side, depth + 1) for side in (blocks.left, blocks.right))
            # The left block may go on with a line above it that reaches into the gutter.
            return left[1:] + right, blocks.end
        if band := band_at(lines, start):
            return [field_of([label], value, self._page) for label, value in band.pairs], band.end
        if end := end_of_columns(lines, start, self._style):
            return list(self._from_columns(lines[start:end], depth)), end
        return [lines[start]], start + 1

    def _from_columns(self, lines: list[Line], depth: int) -> Iterator[Element]:
        """Lines in columns are a table, blocks side by side, or prose with wide spaces."""
        columns, placed = place_in_columns(with_groups_named(lines))
        by_column = [
            [phrase for line in placed for phrase in line.cells.get(index, [])]
            for index in range(len(columns))
        ]
        rows = self._rows(placed, columns)
        if len(columns) < 2:
            yield from lines
        elif len(lines) == 1:
            otherwise = list(self._lone_line(lines[0]))
            if any(phrase.is_figure for phrase in lines[0].phrases) and _has_wide_gaps(lines[0]):
                yield Table(rows, columns, otherwise)
            else:
                yield from otherwise
        elif len(lines) > 2 and all(map(is_prose, by_column)):
            yield from (line for column in by_column for line in lines_of(column))
        elif cut := _cut_between_blocks(by_column, placed):
            for side in (by_column[:cut], by_column[cut:]):
                yield from self._block([phrase for column in side for phrase in column], depth + 1)
        elif _is_loose_prose(lines):
            yield from lines
        elif sum(len(row) > 1 for row in rows) > 1:
            yield Table(rows, columns)
        elif len(columns) == 2 and _is_label(by_column[0]) and len(by_column[0]) == 1:
            yield field_of(by_column[0], by_column[1], self._page)
        else:
            otherwise = [part for column in by_column for part in self._block(column, MAX_DEPTH)]
            yield Table(rows, columns, otherwise)

    def _lone_line(self, line: Line) -> Iterator[Element]:
        phrases = with_labels_joined(line).phrases
        labels, values = phrases[::2], phrases[1::2]
        if any(map(is_field, phrases)) and _has_wide_gaps(line):
            for phrase in phrases:
                yield from (None, Line([phrase]), None)
        elif len(labels) == len(values) and all(map(_are_paired, labels, values)):
            for label, value in zip(labels, values, strict=True):
                yield field_of([label], [value], self._page)
        elif len(phrases) == 2 and _is_captioned(*phrases):
            yield field_of(phrases[1:], phrases[:1], self._page)
        else:
            yield line

    def _rows(self, placed: list[TableLine], columns: list[Rect]) -> list[Row]:
        extent = around(columns)
        width = extent.right - extent.left
        separators = [rule.top for rule in self._rules if overlap(rule, extent) > 0.7 * width]
        rows = []
        for row in group_rows(placed, separators):
            spans = {n: max(len(crossed(p, columns[n:])) for p in row[n]) for n in sorted(row)}
            rows.append({n: cell_of(row[n], self._page, max(1, spans[n])) for n in spans})
        return rows


def _are_cards(cells: list[Cell]) -> bool:
    """Whether framed cells show key figures."""
    phrases = [phrase for cell in cells for phrase in cell.phrases]
    figures = [phrase.size for phrase in phrases if is_key_figure(phrase.text)]
    captions = [phrase.size for phrase in phrases if not is_key_figure(phrase.text)]
    if len(figures) < 2 or not captions:
        return False
    return min(figures) >= KEY_FIGURE_SIZE * max(captions)


def _are_frames(cells: list[Cell]) -> bool:
    """Whether cells each hold fields of their own, or a whole column of the page."""
    with_fields = sum(any(map(split_field, cell.text.split("\n"))) for cell in cells)
    is_column = len(cells) < 7 and any(cell.text.count("\n") > MAX_CELL_LINES for cell in cells)
    return 2 * with_fields >= len(cells) or is_column


def _cut_between_blocks(by_column: list[list[Phrase]], placed: list[TableLine]) -> int:
    """The first column of a second block that stands beside the first, or 0 for a table."""
    phrases = [phrase for column in by_column for phrase in column]
    fields = [sum(map(is_field, column)) for column in by_column]
    if 3 * sum(fields) >= len(phrases) and any(fields[1:]):
        return next(n for n in range(1, len(fields)) if fields[n])
    if 2 * fields[0] > len(by_column[0]) and not all(p.text.endswith(":") for p in by_column[0]):
        return 1
    has_address = any(_POSTAL_LINE.fullmatch(phrase.text) for phrase in by_column[0][1:])
    if has_address and len(by_column[0]) < 8 and len(by_column) < 4:
        return 1
    if not all(by_column):
        return 0
    if _is_note_beside_totals(by_column) or _are_far_apart(by_column):
        return 1
    orders = [[phrase.order for phrase in column] for column in by_column]
    # Where all on the left was drawn before all on the right.
    cuts = [
        n for n in range(1, len(orders)) if max(map(max, orders[:n])) < min(map(min, orders[n:]))
    ]
    if len(cuts) != 1:
        return 0
    [cut] = cuts
    shared = sum(min(line.cells) < cut <= max(line.cells) for line in placed)
    is_wide = cut > 1 and len(by_column) - cut > 1
    is_uneven = 3 * shared < 2 * len(placed) and len(by_column[0]) > 1
    return cut if is_wide or is_uneven else 0


def _is_note_beside_totals(by_column: list[list[Phrase]]) -> bool:
    if len(by_column) != 3:
        return False
    notes, labels, values = by_column
    are_totals = all(p.is_figure for p in values) and not any(p.is_figure for p in notes + labels)
    return are_totals and len(notes) != len(labels) == len(values)


def _are_far_apart(by_column: list[list[Phrase]]) -> bool:
    """Whether two short blocks of words are at either side of the page, as signatures are."""
    if len(by_column) != 2 or max(map(len, by_column)) > 4:
        return False
    left, right = by_column
    if left[0].bold != right[0].bold or any(map(str.isdigit, "".join(p.text for p in right))):
        return False
    return -overlap(around(left), around(right)) > 14 * left[0].size


def _has_wide_gaps(line: Line) -> bool:
    gaps = (b.left - a.right for a, b in pairwise(line.phrases))
    return any(gap > 1.5 * line.size for gap in gaps)


def _is_loose_prose(lines: list[Line]) -> bool:
    """Whether the gaps are only those of justified text."""
    split = [line for line in lines if len(line.phrases) > 1]
    if len(split) > 2 or any(map(_has_wide_gaps, split)):
        return False
    return not any(line.phrases[-1].is_figure for line in split)


def _is_label(phrases: list[Phrase]) -> bool:
    words = sum(len(phrase.words) for phrase in phrases)
    text = phrases[-1].text
    return words <= MAX_LABEL_WORDS and not phrases[0].is_figure and not text.endswith(".")


def _are_paired(label: Phrase, value: Phrase) -> bool:
    if not _is_label([label]) or value.left - label.right < label.size:
        return False
    return value.is_figure or is_key_figure(value.text) or (label.bold and not value.bold)


def _is_captioned(figure: Phrase, caption: Phrase) -> bool:
    return is_key_figure(figure.text) and figure.size >= KEY_FIGURE_SIZE * caption.size
