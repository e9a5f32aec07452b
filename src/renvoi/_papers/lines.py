"""The lines at the top and at the foot of a document, where it says what it is."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from renvoi._core.passage import SECTION_SEPARATOR, BlockKind, Excerpt
from renvoi._text.date_order import puts_month_first, with_dates_in_letters

MAX_TOP_LINES = 60
_EDGE_EXCERPTS = 10
_MAX_LINE_CHARS = 600


class Line(NamedTuple):
    """A block of a document. `fields` holds the label and the text of each of its cells."""

    kind: BlockKind
    text: str
    fields: tuple[tuple[str, str], ...]


def is_month_first(excerpts: Sequence[Excerpt]) -> bool:
    """Whether a document writes its dates as in the United States."""
    text = " ".join(excerpt.text for excerpt in excerpts[:_EDGE_EXCERPTS])
    return puts_month_first(text, excerpts[0].lang if excerpts else None)


def top_lines(excerpts: Sequence[Excerpt]) -> list[Line]:
    """The first lines of a document."""
    return list(islice(_lines(excerpts, is_month_first(excerpts)), MAX_TOP_LINES))


def foot_lines(excerpts: Sequence[Excerpt]) -> list[Line]:
    """The lines of its last excerpts, where a contract is dated and signed before its annexes."""
    return list(_lines(excerpts[-_EDGE_EXCERPTS:], is_month_first(excerpts)))


def _lines(excerpts: Sequence[Excerpt], month_first: bool) -> Iterator[Line]:
    plain = partial(with_dates_in_letters, month_first=month_first)
    seen: set[str] = set()
    for excerpt in excerpts:
        text = excerpt.text
        # In Markdown and HTML, a heading is not part of the text below it.
        for heading in excerpt.section.split(SECTION_SEPARATOR):
            if heading and heading not in seen and heading not in text:
                yield Line("heading", plain(heading), ())
            seen.add(heading)
        for part in excerpt.parts:
            line = plain(text[part.start : min(part.end, part.start + _MAX_LINE_CHARS)])
            fields = tuple((cell.label, plain(text[cell.start : cell.end])) for cell in part.cells)
            # A field that was too long for one passage has lost its cells.
            kind = "text" if part.kind == "field" and not fields else part.kind
            yield Line(kind, line, fields)
