"""The lines at the top and at the foot of a document, where it says what it is."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from renvoi._core.passage import BlockKind, Excerpt

MAX_TOP_LINES = 60
_FOOT_EXCERPTS = 10
_MAX_LINE_CHARS = 600


class Line(NamedTuple):
    """A block of a document. `fields` holds the label and the text of each of its cells."""

    kind: BlockKind
    text: str
    fields: tuple[tuple[str, str], ...]


def top_lines(excerpts: Sequence[Excerpt]) -> list[Line]:
    """The first lines of a document."""
    return list(islice(_lines(excerpts), MAX_TOP_LINES))


def foot_lines(excerpts: Sequence[Excerpt]) -> list[Line]:
    """The lines of its last excerpts, where a contract is dated and signed before its annexes."""
    return list(_lines(excerpts[-_FOOT_EXCERPTS:]))


def _lines(excerpts: Sequence[Excerpt]) -> Iterator[Line]:
    for excerpt in excerpts:
        for part in excerpt.parts:
            text = excerpt.text[part.start : min(part.end, part.start + _MAX_LINE_CHARS)]
            fields = tuple((cell.label, excerpt.text[cell.start : cell.end]) for cell in part.cells)
            yield Line(part.kind, text, fields)
