"""Recover headings, paragraphs, lists, listings and tables from the lines of printed pages."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from .._text.sentences import sentences
from .outline import Outline
from .plain import BULLET
from .tables import add_table

_PAGE_NUMBER = re.compile(
    r"[-– ]*(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:/|sur|of) ?\d+)?[-– ]*", re.IGNORECASE
)
_LEADER = re.compile(r"(?:\. ?){5}\s*(\d{1,4})$")
_COMPOUND = re.compile(r"(?<!\w)(?=(\w++-\w++))")
_BROKEN_WORD = re.compile(r"(?<!\w)(\w++)-\n(?=(\w+))")
_CLITICS = ("il", "ils", "elle", "elles", "on", "t", "je", "vous", "nous", "ci", "là")
_HEADING_SIZE = 1.14
_BOLD_HEADING_LEVEL = 8


class Cell(NamedTuple):
    text: str
    left: float
    right: float


@dataclass(frozen=True)
class Line:
    cells: list[Cell]
    y: float
    size: float
    in_margin: bool
    bold: bool
    monospace: bool

    @cached_property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def add_pages(pages: list[list[Line]], outline: Outline) -> None:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    if not sizes:
        return
    writer = _Writer(outline, sizes, pages)
    for number, lines in enumerate(_without_furniture(pages, writer.body_size), 1):
        outline.page = number
        writer.add_page(_without_contents(lines))


def _without_contents(lines: list[Line]) -> list[Line]:
    """Drop a table of contents: dotted leaders to rising numbers, which a price list lacks."""
    leaders = {
        index: int(found[1])
        for index, line in enumerate(lines)
        if (found := _LEADER.search(line.text[-40:]))
    }
    if len(leaders) < 4 or list(leaders.values()) != sorted(leaders.values()):
        return lines
    rest = lines[: min(leaders)] + lines[max(leaders) + 1 :]
    return rest if any(line.text.endswith(".") for line in rest) else []


def _without_furniture(pages: list[list[Line]], body_size: float) -> list[list[Line]]:
    """Drop page numbers, and the headers and footers that run from page to page."""
    edges = [_edges(page, body_size) for page in pages]
    seen = Counter(
        form for n, lines in enumerate(edges) for line in lines for form in _forms(line, n)
    )
    repeats = max(2, min(3, len(pages)))
    kept = []
    for number, (page, lines) in enumerate(zip(pages, edges, strict=True)):
        running = [
            line
            for line in lines
            if _PAGE_NUMBER.fullmatch(line.text)
            or any(seen[form] >= repeats for form in _forms(line, number))
        ]
        kept.append([line for line in page if line not in running])
    return kept


def _edges(page: list[Line], body_size: float) -> list[Line]:
    """The lines that white space sets apart at the top and at the bottom of a page."""
    downwards = sorted(page, key=lambda line: -line.y)
    found: list[Line] = []
    for lines in (downwards, downwards[::-1]):
        gaps = (abs(first.y - second.y) for first, second in pairwise(lines[:5]))
        count = next((n for n, gap in enumerate(gaps, 1) if gap > 1.9 * body_size), 0)
        found += [
            line
            for line in lines[:count]
            if line.in_margin and line.size < _HEADING_SIZE * body_size and line not in found
        ]
    return found


def _forms(line: Line, page: int) -> set[tuple[object, ...]]:
    """What a running line has in common with itself on another page."""
    text = line.text
    forms: set[tuple[object, ...]] = {(text,)}
    for number in re.finditer(r"\d{1,4}", text):
        forms.add((text[: number.start()], int(number[0]) - page, text[number.end() :]))
    if text.isupper() and len(line.cells) > 1:
        forms.add(("capitals", round(line.y)))
    return forms


class _Writer:
    def __init__(self, outline: Outline, sizes: Counter[float], pages: list[list[Line]]) -> None:
        self.body_size = sizes.most_common(1)[0][0]
        self._outline = outline
        self._heading_sizes = sorted(
            (size for size in sizes if size >= _HEADING_SIZE * self.body_size), reverse=True
        )
        lines = [line for page in pages for line in page]
        self._compounds = {word for line in lines for word in _COMPOUND.findall(line.text.lower())}
        self._typewritten = 2 * sum(line.monospace for line in lines) > len(lines)
        steps = Counter(
            round((above.y - below.y) / above.size, 1)
            for above, below in pairwise(lines)
            if above.size and 0.9 < (above.y - below.y) / above.size < 2.4
        )
        self._leading = steps.most_common(1)[0][0] if steps else 1.2

    def add_page(self, lines: list[Line]) -> None:
        start = 0
        while start < len(lines):
            if end := self._table_end(lines, start):
                add_table(self._outline, _grid(lines[start:end]))
            else:
                end = start + 1
                while end < len(lines) and self._goes_on(lines, start, end):
                    end += 1
                self._add_paragraph(lines[start:end], opens_page=start == 0)
            start = end

    def _table_end(self, lines: list[Line], start: int) -> int | None:
        head = lines[start]
        if len(head.cells) < 2 or self._is_code(head) or head.size in self._heading_sizes:
            return None
        if BULLET.match(head.cells[0].text + " "):
            return None
        end = start + 1
        while end < len(lines) and _fits(lines[end - 1], lines[end], head):
            end += 1
        full_rows = sum(len(line.cells) == len(head.cells) for line in lines[start:end])
        return end if full_rows >= (3 if len(head.cells) == 2 else 2) else None

    def _is_code(self, line: Line) -> bool:
        return line.monospace and not self._typewritten

    def _goes_on(self, lines: list[Line], start: int, index: int) -> bool:
        above, line = lines[index - 1], lines[index]
        step = above.y - line.y
        if abs(step) < 0.5 * line.size:
            return True
        if abs(above.size - line.size) > 0.08 * above.size or self._table_end(lines, index):
            return False
        if step > (self._leading + 0.25) * line.size:
            return False
        if self._is_code(lines[start]):
            return line.monospace
        if BULLET.match(line.text) or (above.text.endswith(":") and self._is_code(line)):
            return False
        if line.text[0].islower() or line.size in self._heading_sizes:
            return True
        # A line that stops where the next word would have fitted ends its paragraph.
        margin = max(other.cells[-1].right for other in lines[max(0, index - 3) : index + 2])
        room = margin - above.cells[-1].right
        return above.bold == line.bold and room < (len(line.text.split()[0]) + 2) * 0.6 * line.size

    def _add_paragraph(self, lines: list[Line], *, opens_page: bool) -> None:
        first = lines[0]
        text = "\n".join(line.text for line in lines)
        if self._is_code(first):
            self._outline.add("code", text)
            return
        text = _BROKEN_WORD.sub(self._mend, text)
        if first.size in self._heading_sizes and not text.endswith("."):
            level = self._heading_sizes.index(first.size) + 1
            self._outline.heading(min(level, _BOLD_HEADING_LEVEL - 1), text)
        elif len(lines) == 1 and first.bold and not text.endswith((".", ":", ",")):
            self._outline.heading(_BOLD_HEADING_LEVEL, text)
        elif bullet := BULLET.match(text):
            self._outline.add("item", text[bullet.end() :])
        else:
            self._outline.add("text", self._finish_last_page(text) if opens_page else text)

    def _mend(self, broken: re.Match[str]) -> str:
        """A word cut at the margin keeps its hyphen only if it is spelt with one."""
        head, tail = broken.groups()
        compound = f"{head}-{tail}".lower() in self._compounds or tail in _CLITICS
        return head + "-" if compound or not (tail[0].islower() and head.isalpha()) else head

    def _finish_last_page(self, text: str) -> str:
        """A sentence that runs over a page break goes, whole, to the page where it starts."""
        blocks = self._outline.blocks
        if not (blocks and text[0].islower() and blocks[-1].kind in ("text", "item")):
            return text
        if blocks[-1].text.endswith((".", "!", "?", ":")):
            return text
        end = sentences(text)[0][1]
        whole = _BROKEN_WORD.sub(self._mend, f"{blocks[-1].text}\n{text[:end]}")
        self._outline.rewrite(-1, whole)
        return text[end:]


def _column(cell: Cell, head: Line) -> int:
    """The column whose header overlaps a cell most, or else is nearest."""
    overlaps = [min(cell.right, top.right) - max(cell.left, top.left) for top in head.cells]
    return overlaps.index(max(overlaps))


def _fits(above: Line, line: Line, head: Line) -> bool:
    if abs(above.y - line.y) > 3.2 * line.size or abs(line.size - head.size) > 0.2 * head.size:
        return False
    columns = [_column(cell, head) for cell in line.cells]
    straddles = any(
        sum(cell.left < top.right and top.left < cell.right for top in head.cells) > 1
        for cell in line.cells
    )
    alone = len(columns) == 1 and columns[0] == 0 and above.y - line.y > 1.4 * line.size
    return not straddles and not alone and len(set(columns)) == len(columns)


def _grid(lines: list[Line]) -> list[list[str]]:
    """A line goes on with the row above it, unless it starts lower down in the first column."""
    head = lines[0]
    grid: list[list[str]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        columns = [_column(cell, head) for cell in line.cells]
        close = above is not None and above.y - line.y < 1.4 * line.size
        if not grid or (columns[0] == 0 and not (close and len(columns) == 1)):
            grid.append([""] * len(head.cells))
        for column, cell in zip(columns, line.cells, strict=True):
            grid[-1][column] += " " + cell.text
    return grid
