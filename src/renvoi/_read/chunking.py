"""Cut an outline into excerpts that follow its headings, blocks and pages."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from renvoi._core.passage import SECTION_SEPARATOR, BlockKind, Cell, Excerpt, Part
from renvoi._text.date_order import puts_month_first
from renvoi._text.headings import states_a_figure
from renvoi._text.language import Lang, detect
from renvoi._text.sentences import sentences
from renvoi._text.values import parse_value

from .outline import Block, Place, Title

TARGET_LENGTH = 800
# A list or a listing may run this far to stay with the sentence that introduces it.
MAX_LENGTH = 1200
_TARGETS = {"item": MAX_LENGTH, "code": MAX_LENGTH, "row": 500}
MIN_LENGTH_FOR_LANGUAGE = 120


def language_of(blocks: list[Block]) -> Lang | None:
    """The language of a document, from blocks spread over it."""
    spread = blocks[:: len(blocks) // 40 + 1]
    return detect(" ".join(block.text[: max(100, 4000 // len(spread))] for block in spread))


def cut(blocks: list[Block], lang: Lang | None, title: str = "") -> list[Excerpt]:
    """The excerpts of a document, with the values of its fields and rows typed."""
    excerpts = []
    introduced: set[str] = set()
    month_first = puts_month_first("\n".join(block.text for block in blocks), lang)
    for place, group in groupby(blocks, key=lambda block: block.place):
        pieces = (piece for block in group for piece in _pieces(_typed(block, lang, month_first)))
        names = dict.fromkeys(filter(None, (title, *place.headings, place.term.partition("(")[0])))
        introduced &= names.keys()
        for batch in _batches(pieces):
            opens = SECTION_SEPARATOR.join(name for name in names if name not in introduced)
            excerpts.append(_excerpt(batch, place, opens, lang))
            # A byline or a date does not introduce anything.
            if any(block.text.endswith((".", ":")) for block in batch) or len(batch) > 3:
                introduced.update(names)
    return excerpts


def _typed(block: Block, lang: Lang | None, month_first: bool) -> Block:
    if not block.cells:
        return block
    cells = []
    for cell in block.cells:
        value = parse_value(block.text[cell.start : cell.end], lang, month_first=month_first)
        if value.type == "text":
            cells.append(cell)
        else:
            cells.append(Cell(cell.label, cell.start, cell.end, *value, cell.box, cell.reference))
    return block._replace(cells=tuple(cells))


def _pieces(block: Block) -> Iterator[Block]:
    """The block, or parts of it of about the same size if it is too long for one excerpt."""
    text = block.text
    if len(text) <= MAX_LENGTH:
        yield block
        return
    size = len(text) / -(-len(text) // TARGET_LENGTH)
    blank = "\n" if block.kind == "code" else None
    cells = list(reversed(block.cells))
    titles, start = block.titles, 0
    while start < len(text):
        end = len(text)
        if end - start > MAX_LENGTH:
            end = start + _cut_point(text[start : start + MAX_LENGTH], size, block.kind)
        piece = text[start:end].strip(blank)
        offset = end - len(text[start:end].lstrip(blank))
        own = []
        while cells and cells[-1].start < end:
            cell = cells.pop()
            # A value that is cut in two is kept as far as this piece goes.
            own.append(_moved(cell._replace(end=min(cell.end, offset + len(piece))), -offset))
        if piece:
            yield block._replace(text=piece, cells=tuple(own), titles=titles)
            titles = ()
        start = end


def _moved(cell: Cell, shift: int) -> Cell:
    return Cell(cell.label, cell.start + shift, cell.end + shift, *cell[3:])


def _cut_point(window: str, size: float, kind: BlockKind) -> int:
    ends = [] if kind == "code" else [end for _, end in sentences(window)[:-1]]
    for separator in "\n; ":
        ends = ends or [n + 1 for n, character in enumerate(window) if character == separator]
    return min(ends, key=lambda end: abs(end - size), default=len(window))


def _batches(pieces: Iterable[Block]) -> Iterator[list[Block]]:
    batch: list[Block] = []
    size = 0
    for piece in pieces:
        is_full = size + len(piece.text) > _TARGETS.get(piece.kind, TARGET_LENGTH)
        if is_full and size > TARGET_LENGTH // 5:
            carried = batch[-1:] if _introduces(batch[-1]) else []
            if kept := batch[: len(batch) - len(carried)]:
                yield kept
            batch, size = carried, sum(len(block.text) for block in carried)
        batch.append(piece)
        size += len(piece.text) + 1
    yield batch


def _introduces(block: Block) -> bool:
    """Whether a block leads into the next: it ends in a colon, or is a title with no style."""
    text = block.text
    is_title = len(text) < 80 and text[-1:] not in ".!»)"
    return block.kind == "text" and (text.endswith(":") or is_title)


def _is_quotable(title: Title) -> bool:
    """A manual's headings, which can be linked to, only name topics unless they hold a figure."""
    return not title.anchor or states_a_figure(title.text)


def _excerpt(batch: list[Block], place: Place, opens: str, lang: Lang | None) -> Excerpt:
    blocks = [Block("term", place.term, place)] if place.term else []
    blocks += [Block("context", line, place) for line in place.context]
    for block in batch:
        titles = [title for title in block.titles if _is_quotable(title) and not place.term]
        blocks += [Block("heading", title.text, place, title.boxes) for title in titles]
        blocks.append(block)
    parts, start = [], 0
    for block in blocks:
        end = start + len(block.text)
        cells = tuple(_moved(cell, start) for cell in block.cells)
        parts.append(Part(block.kind, start, end, block.boxes, cells, block.table, block.is_total))
        start = end + 1
    # A translated manual has untranslated paragraphs.
    prose = " ".join(block.text for block in batch if block.kind != "code")
    own = detect(prose) if len(prose) > MIN_LENGTH_FOR_LANGUAGE else None
    return Excerpt(
        text="\n".join(block.text for block in blocks),
        parts=tuple(parts),
        section=SECTION_SEPARATOR.join(place.headings),
        opens=opens,
        anchor=place.anchor,
        page=place.page,
        lang=own or lang,
    )
