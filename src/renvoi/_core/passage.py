"""The unit that is indexed, ranked and cited."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self, cast

from renvoi._text.language import Lang
from renvoi._text.values import ValueType

from .card import Card

# A term is the signature or glossary entry that the rest of its passage describes. A context
# is a line that must be quoted with anything else in its passage, as a reply with what it answers.
BlockKind = Literal["text", "item", "code", "row", "term", "field", "heading", "comment", "context"]

SECTION_SEPARATOR = " › "


class Box(NamedTuple):
    """A rectangle on a page, in fractions of the displayed page from its top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Cell(NamedTuple):
    """The value of a field or of a table cell, under its label or the name of its column.

    `start` and `end` are its span in the text of its passage. `value` is its normal form, an ISO
    date or a decimal number with a point, and is empty for text. `unit` is `EUR`, `kg`…, and
    `reference` its place in a sheet, such as `B7`.
    """

    label: str
    start: int
    end: int
    type: ValueType = "text"
    value: str = ""
    unit: str = ""
    box: Box | None = None
    reference: str = ""


class Part(tuple[Any, ...]):
    """Where one block of a document lies in a passage's text, and what is known of it.

    It is a tuple, which the stores write as a JSON list. Plain prose keeps to three items and
    other parts have seven, so read a part by its attributes and never unpack it.
    """

    __slots__ = ()

    def __new__(
        cls,
        kind: BlockKind,
        start: int,
        end: int,
        boxes: tuple[Box, ...] = (),
        cells: tuple[Cell, ...] = (),
        table: int | None = None,
        is_total: bool = False,
    ) -> Self:
        if boxes or cells or table is not None or is_total:
            return super().__new__(cls, (kind, start, end, boxes, cells, table, is_total))
        return super().__new__(cls, (kind, start, end))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    @property
    def kind(self) -> BlockKind:
        """The kind of its block."""
        return cast(BlockKind, self[0])

    @property
    def start(self) -> int:
        """Where it starts in the passage's text."""
        return cast(int, self[1])

    @property
    def end(self) -> int:
        """Where it ends in the passage's text."""
        return cast(int, self[2])

    @property
    def boxes(self) -> tuple[Box, ...]:
        """Where its block is drawn, on one page or several."""
        return self[3] if len(self) > 3 else ()

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The values of a row, or the one value of a field."""
        return self[4] if len(self) > 3 else ()

    @property
    def table(self) -> int | None:
        """The number of a row's table, counted from 1 within the document."""
        return self[5] if len(self) > 3 else None

    @property
    def is_total(self) -> bool:
        """Whether a row sums other rows up."""
        return len(self) > 3 and self[6]


def part_from_json(stored: Sequence[Any]) -> Part:
    """The part that a store wrote as a JSON list."""
    if len(stored) == 3:
        return Part(*stored)
    kind, start, end, boxes, cells, table, is_total = stored
    typed_cells = tuple(map(_cell_from_json, cells))
    return Part(kind, start, end, tuple(Box(*box) for box in boxes), typed_cells, table, is_total)


def _cell_from_json(stored: Sequence[Any]) -> Cell:
    cell = Cell(*stored)
    return cell._replace(box=Box(*cell.box)) if cell.box else cell


@dataclass(frozen=True)
class Excerpt:
    """A stretch of a document under one heading and on one page.

    `opens` holds the headings that it is the first excerpt under, which it is likely to define.
    """

    text: str
    parts: tuple[Part, ...]
    section: str
    opens: str
    anchor: str
    page: int | None
    lang: Lang | None


@dataclass(frozen=True)
class Passage(Excerpt):
    """An excerpt with its provenance; `position` counts from 0 within the document.

    `match` is its BM25 score, above 0, in the lexical search that gave it. `card` is its
    document's.
    """

    document: str
    position: int
    title: str
    url: str
    date: str | None
    kind: Literal["document", "web"] = "document"
    vector: bytes | None = field(default=None, compare=False, repr=False)
    match: float = field(default=0.0, compare=False)
    card: Card | None = field(default=None, compare=False, repr=False)

    @property
    def label(self) -> str:
        """What tells its document from the others: the card's label, or else the title."""
        return self.card.label if self.card else self.title

    @property
    def heading(self) -> str:
        """The document's label and the headings above the passage."""
        names = self.section.split(SECTION_SEPARATOR)
        if self.card and self.card.name:
            names = [name for name in names if name not in (self.card.name, self.card.issuer)]
        names.insert(0, self.label)
        return SECTION_SEPARATOR.join(dict.fromkeys(filter(None, names)))

    @property
    def headed(self) -> str:
        """What the models read of the passage: its headings, once, then its text."""
        heading = self.heading
        start = 0
        for part in self.parts[:-1]:
            if part.kind != "heading" or self.text[part.start : part.end] not in heading:
                break
            start = part.end + 1
        return f"{heading}\n{self.text[start:]}"
