"""Read the structure of a source from its text: headings, lists, fields and rows.

The text may be Markdown, a mail, a copy of a page, or a passage that Renvoi's readers wrote. Each
block keeps its span, since a citation points into the text as it was given.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from renvoi._core.passage import BlockKind
from renvoi._read.fields import split_field
from renvoi._text.headings import is_article_title
from renvoi._text.sentences import sentences
from renvoi._text.spelling import one_line, shorten, wordset

from .grids import Row, find_rows

_MAX_LEAD_LENGTH = 200
_MAX_ITEM_LENGTH = 52
_MAX_ITEM_WORDS = 8
_MARKS = re.compile(
    r"[ \t>]*+(?:(?P<hashes>#{1,6}+[ \t]++)|(?P<bullet>(?:[-*+•◦▪–—]|\d{1,2}[.)])[ \t]++))?"
)
_EMPHASIS = re.compile(r"\*\*|(?<!\w)__(?=\w+ )|\\(?=\r?\n|$)")
_BOLD_LINE = re.compile(r"\*\*[^*]*[^*.:]\*\*")
_LOWER_CASE_START = re.compile(r"[a-zà-ÿ\d(«]")
_AUXILIARY = re.compile(r"\b(?:est|sont|sera|ont|peu\w+t|doi\w*t|is|are|has|have|will|may|must)\b")
_LINKING_WORDS = wordset("""
    à au aux avec chez dans de des du en et la le les ou par pour sur un une votre vos
    a and at by for from in of on or the to with your
""")
_ROW = re.compile(r"; [^:;]{1,80}: [^:;]*$")
_NAMED_CELL = re.compile(r"([^:;]{1,80}?) ?: (\S.*)")


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading, an item, a field or a row of a source.

    `heading` is the nearest one above it, and `lead` the words that introduce an item's list.
    """

    kind: BlockKind
    start: int
    end: int
    heading: str = ""
    lead: str = ""
    cells: Row = ()


def tidy(text: str) -> str:
    """Return a span of a source on one line, without its emphasis or its quotation marks."""
    return one_line(re.sub(r"\n[ \t]*+>+", " ", _EMPHASIS.sub("", text)))


def blocks_of(text: str, headings: Collection[str] = ()) -> list[Block]:
    """Cut a text into blocks. `headings` are those that its passage is known to be under."""
    blocks: list[Block] = []
    heading, lead = [*headings][-1] if headings else "", ""
    for block in _unwrapped(text, headings):
        line = tidy(text[block.start : block.end])
        before = blocks[-1] if blocks else None
        said = tidy(text[before.start : before.end]) if before else ""
        if before and before.kind != "item":
            lead = _lead_in(said, before, is_marked=block.kind == "item" or line.endswith(";"))
        elif before and said.endswith(":"):
            lead = _lead_in(said, before, is_marked=True)
        if block.kind == "text":
            block = _classified(block, line, follows_lead=bool(lead), previous=said)
        if block.kind == "heading":
            heading = shorten(line, _MAX_LEAD_LENGTH)
        blocks.append(replace(block, heading=heading, lead=lead if block.kind == "item" else ""))
    return blocks


def _unwrapped(text: str, headings: Collection[str]) -> Iterator[Block]:
    """The blocks that the text marks as such, with the lines of a wrapped paragraph joined."""
    lines = text.split("\n")
    rows = find_rows(lines)
    offsets = accumulate((len(line) + 1 for line in lines), initial=0)
    block: Block | None = None
    previous, is_listing = "", False
    for number, (line, offset) in enumerate(zip(lines, offsets, strict=False)):
        marks = _MARKS.match(line)
        assert marks  # each of its parts is optional
        body = line[marks.end() :].strip()
        start, end = offset + marks.end(), offset + len(line.rstrip())
        kind = "row" if number in rows else _marked_kind(marks, body, headings)
        is_open = block is not None and block.kind in ("text", "item") and kind == "text"
        is_listing = is_listing and not (block and block.kind == "row")
        if block and is_open and _continues(previous, body, is_listing=is_listing):
            block = replace(block, end=end)
        else:
            if block:
                yield block
            is_listing = previous.endswith(":") or (is_listing and not previous.endswith("."))
            is_empty = not body or rows.get(number) == ()
            block = None if is_empty else Block(kind, start, end, cells=rows.get(number, ()))
        previous = body or previous
    if block:
        yield block


def _marked_kind(marks: re.Match[str], body: str, headings: Collection[str]) -> BlockKind:
    if marks["hashes"] or body in headings or is_article_title(body):
        return "heading"
    if marks["bullet"]:
        return "item"
    return "heading" if _BOLD_LINE.fullmatch(body) and ":" not in body else "text"


def _continues(previous: str, line: str, *, is_listing: bool) -> bool:
    """Whether a line is the rest of the one before, which a margin cut."""
    if not line or previous.endswith((".", "!", "?", ":", ";", "\\")) or _ROW.search(previous):
        return False
    if previous.rpartition(" ")[2] in _LINKING_WORDS:
        return True
    if is_listing and len(previous) < _MAX_ITEM_LENGTH:
        return False
    return bool(_LOWER_CASE_START.match(line)) and not split_field(line)


def _lead_in(said: str, block: Block, *, is_marked: bool) -> str:
    """The words of a block that introduce a list. One with bullets needs no colon before it."""
    is_title = is_marked and block.kind in ("text", "heading") and not said.endswith(".")
    if not (said and (said.endswith(":") or is_title)):
        return ""
    start, _ = sentences(said)[-1]
    lead = said[start:][-_MAX_LEAD_LENGTH:]
    return lead if lead.endswith(":") else f"{lead} :"


def _classified(block: Block, line: str, *, follows_lead: bool, previous: str) -> Block:
    """A line with no mark, as a row, a field, an item or a title if it has their form."""
    cells = [_NAMED_CELL.fullmatch(cell) for cell in line.split("; ")]
    if len(cells) > 1 and all(cells[1:]) and not line.endswith(";"):
        named = zip(cells, line.split("; "), strict=True)
        row = tuple((c[1], c[2].strip()) if c else ("", text.strip()) for c, text in named)
        return replace(block, kind="row", cells=row)
    is_short = len(line.split()) <= _MAX_ITEM_WORDS
    is_part = line[:1].islower() or line.endswith(";") or previous.endswith(";")
    is_bare = not line.endswith((".", ":", "!", "?"))
    field = split_field(line)
    is_open = not previous.endswith(".") or (is_short and not _AUXILIARY.search(line))
    if follows_lead and (is_part or (is_open and not field and (is_short or is_bare))):
        return replace(block, kind="item")
    if field:
        return replace(block, kind="field", cells=(field,))
    is_title = is_bare and is_short and line[:1].isupper() and not re.search(r"[\d,]", line)
    return replace(block, kind="heading") if is_title else block
