"""Tell what a source is: its card, and whether it is a paper rather than running prose."""

import re
from collections.abc import Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from renvoi._core.card import Card
from renvoi._core.passage import Cell, Excerpt, Part
from renvoi._core.types import Source
from renvoi._papers.cards import make_card
from renvoi._papers.lines import MAX_TOP_LINES
from renvoi._text.dates import find_dates
from renvoi._text.spelling import fold, one_line

from .layout import Block, tidy
from .lines import row_text
from .parties import sets_terms

_FOOT_BLOCKS = 4
_ENVELOPE_CHARS = 800
_MIN_BLOCKS = 2
_SAMPLE_CHARS = 4000
_HEADER = re.compile(r"^(\w{2,7}) ?: *+(.+)", re.MULTILINE)
_MONEY = re.compile(r"\d\s?(?:€|euros?\b|£|\$)|[£$€]\s?\d")


class KnownPaper(NamedTuple):
    """What the library knows of a passage's document: its card, and the text that it opens with."""

    card: Card
    opening: str = ""


def card_of(source: Source, blocks: Sequence[Block]) -> Card:
    """Make a card for a source that came without one, as the library does for a file."""
    title = source.label or source.title
    if len(blocks) < _MIN_BLOCKS:
        return Card(title, date=source.date)
    fields = {fold(name): value for name, value in _HEADER.findall(source.text[:_ENVELOPE_CHARS])}
    url, sent = source.url, source.date
    subject = fields.get("subject") or fields.get("objet")
    if subject and fields.keys() & {"from", "de"}:
        title, url = one_line(subject), "pasted.eml"
        sent = sent or _day_sent(fields.get("date") or fields.get("envoye") or "")
    elif not title and blocks[0].kind == "heading":
        title = tidy(source.text[blocks[0].start : blocks[0].end])
    excerpts = [_excerpt(source, blocks[:MAX_TOP_LINES]), _excerpt(source, blocks[-_FOOT_BLOCKS:])]
    return make_card(title, url, sent, source.lang, excerpts)


def is_paper(source: Source, blocks: Sequence[Block], card: Card) -> bool:
    """Whether a source says things by its layout, or sets terms between parties."""
    # Any short text file is a note, and most are plain sentences.
    if (
        card.kind not in ("", "note")
        or sum(bool(block.cells or block.lead) for block in blocks) > 1
    ):
        return True
    sample = source.text[:_SAMPLE_CHARS]
    is_short = len(source.text) < _SAMPLE_CHARS
    return is_short and sets_terms(sample, has_amounts=bool(_MONEY.search(sample)))


def _day_sent(written: str) -> str | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(written).date().isoformat()
    return next((mention.day.isoformat() for mention in find_dates(written)), None)


def _excerpt(source: Source, blocks: Sequence[Block]) -> Excerpt:
    text, parts = "", []
    for block in blocks:
        line = row_text(block.cells) or tidy(source.text[block.start : block.end])
        cells = tuple(
            Cell(name, start, start + len(value), "amount" if _MONEY.search(value) else "text")
            for name, value in block.cells
            for start in [len(text) + line.rfind(value)]
        )
        parts.append(Part(block.kind, len(text), len(text) + len(line), cells=cells))
        text += f"{line}\n"
    return Excerpt(text, tuple(parts), "", "", "", None, source.lang)
