"""Cut a source into lines that can be read alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from renvoi._core.passage import BlockKind
from renvoi._core.types import Source
from renvoi._text.headings import without_numbering
from renvoi._text.language import ANY_FUNCTION_WORD, Lang
from renvoi._text.sentences import pieces, sentences
from renvoi._text.spelling import words
from renvoi._text.terms import stem

from .facts import Fact, facts
from .grids import Row
from .layout import Block, tidy

_MAX_LINE_LENGTH = 450


@dataclass(frozen=True, order=True)
class SourceSentence:
    """A sentence, an item, a field or a row of a source.

    `text` is its clean form, on one line: an item has its `lead`, and a cell its column's name.
    """

    source: int
    index: int
    start: int = field(compare=False)
    end: int = field(compare=False)
    text: str = field(compare=False)
    lang: Lang | None = field(compare=False)
    kind: BlockKind = field(compare=False)
    heading: str = field(compare=False)
    lead: str = field(compare=False)
    cells: Row = field(compare=False)

    @cached_property
    def roots(self) -> frozenset[str]:
        """The roots of its words."""
        return frozenset(roots(self.text, self.lang))

    @cached_property
    def facts(self) -> list[Fact]:
        """Its figures, dates and names."""
        return facts(self.text, self.lang)


def roots(text: str, lang: Lang | None) -> list[str]:
    """Return a text's content words, cut short enough to survive inflection and translation."""
    content_words = (word for word in words(text) if word not in ANY_FUNCTION_WORD)
    return [word if word[0].isdigit() else stem(word, lang or "fr")[:5] for word in content_words]


def row_text(cells: Row) -> str:
    """Write cells on one line, each after the name of its column."""
    return " ; ".join(f"{name} : {value}" if name else value for name, value in cells)


def lines_of(source: Source, blocks: Sequence[Block]) -> list[SourceSentence]:
    """Return the lines of a source's blocks, in order."""
    lines: list[SourceSentence] = []
    for block in blocks:
        heading = "" if block.kind == "heading" else without_numbering(block.heading).strip(" –—-:")
        for start, end, text, cells in _spans(source.text, block):
            if words(text):
                place = (source.number, len(lines), start, end)
                structure = (block.kind, heading, block.lead, cells)
                lines.append(SourceSentence(*place, text, source.lang, *structure))
    return lines


def _spans(text: str, block: Block) -> Iterator[tuple[int, int, str, Row]]:
    cells = tuple((tidy(name), tidy(value)) for name, value in block.cells)
    if cells and len(row_text(cells)) <= 2 * _MAX_LINE_LENGTH:
        yield block.start, block.end, row_text(cells), cells
        return
    offset = block.start
    for first, last in sentences(text[block.start : block.end]):
        for start, end in pieces(text, offset + first, offset + last, _MAX_LINE_LENGTH):
            line = tidy(text[start:end])
            if block.lead and words(line):
                line = f"{block.lead} {line.rstrip(' ;,.')}."
            yield start, end, line, ()
