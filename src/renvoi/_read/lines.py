"""A line of a printed page, in points, with `y` rising."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

# From this many times the size of the body, a line is a heading.
HEADING_SIZE = 1.14


class Cell(NamedTuple):
    """Words that no gap wider than a space keeps apart."""

    text: str
    left: float
    right: float

    def overlap(self, other: "Cell") -> float:
        return min(self.right, other.right) - max(self.left, other.left)


@dataclass(frozen=True)
class Line:
    cells: list[Cell]
    y: float
    size: float
    in_margin: bool = False
    bold: bool = False
    monospace: bool = False

    @cached_property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def extent(self) -> Cell:
        return Cell(self.text, self.cells[0].left, self.cells[-1].right)
