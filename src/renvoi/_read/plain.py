"""Plain text: wrapped paragraphs, lists, underlined headings and indented listings."""

import re
import textwrap
from itertools import groupby

from renvoi._core.passage import BlockKind
from renvoi._text.headings import is_article_title
from renvoi._text.spelling import clean, wordset

from .checkboxes import BOXES, box
from .fields import MAX_LINE_LENGTH, split_line
from .files import text_of
from .outline import ARTICLE_LEVEL, Outline
from .tables import add_table

# A number stays with its item, which others may refer to by it.
BULLET = re.compile(
    r"\s*+(?:[-*–—]\s++|[•◦▪‣●■○➢►✓\uf0a7\uf0b7\uf0d8\uf0fc]\s*+"
    r"|(?=\d{1,2}[.)](?:\s|[A-ZÉ][a-zé’'])))"
)

_BLANK_LINE = re.compile(r"\n(?:[^\S\n]*+\n)++")
_UNDERLINE = re.compile(r"\s*+([=~-])\1{2,}+\s*+")
_HASH_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_TABLE_RULE = re.compile(r"[ :|]*+-[-+ :|]*+")
_TYPED_BOX = re.compile(r"\A\s*+(?:[-*] )?\[([ xX])\](?= )")
_FIELD = re.compile(r"[^\s:][^:]{0,30}: ")
# « Total TTC ........ 1 788,00 € »
_LEADER = re.compile(r"(?<=[^\s._…]) ?[._…](?: ?[._…]){3,}+ *+(?=\S)")
_LEADER_OR_GAP = re.compile(rf"{_LEADER.pattern}|(?<=\S) {{3,}}+")
_MONEY = re.compile(r"[€$£]|\d[.,]\d\d\b")
_LAST_COLUMN = re.compile(r"\S {3,}+[-+−(]?[€$£]?\d[\d ,.]{0,20}+ ?(?:[€$£%)]|[A-Z]{3})?$")
_ITEM_NUMBER = re.compile(r"\s*+(\d{1,2})[.)]")
_BEFORE_A_NUMBER = wordset("à au de du le et article numéro n° page at of on the to and number")
# Lines of these lengths were most likely ended by an editor's margin, not by their author.
_WRAPPED = range(55, 121)


def read(data: bytes, outline: Outline) -> None:
    """Read a text file."""
    add_text(text_of(data), outline)
    outline.name_after_first_heading()


def add_text(text: str, outline: Outline) -> None:
    """Add a text, with the structure that its lines suggest."""
    introduced = False
    for paragraph in _BLANK_LINE.split(clean(text)):
        lines = [line for line in paragraph.split("\n") if line.strip()]
        if len(lines) > 2 and lines[0] == lines[2] and _UNDERLINE.fullmatch(lines[0]):
            outline.heading(1, lines[1])
            lines = lines[3:]
        elif len(lines) > 1 and (underline := _UNDERLINE.fullmatch(lines[1])):
            outline.heading("=-~".index(underline[1]) + 1, lines[0], styled=True)
            lines = lines[2:]
        elif lines and (heading := _HASH_HEADING.fullmatch(lines[0])):
            outline.heading(len(heading[1]), heading[2], styled=True)
            lines = lines[1:]
        indented = all(line.startswith(("    ", "\t")) for line in lines)
        if lines and introduced and indented and not BULLET.match(lines[0]):
            outline.add("code", textwrap.dedent("\n".join(lines)))
        else:
            _add_prose_and_tables(lines, outline)
        introduced = paragraph.rstrip().endswith(":")


def _cell_separator(line: str) -> str:
    """A spreadsheet saved or pasted as text has tabs, and a drawn table has bars."""
    if line.lstrip().startswith("|") and line.count("|") > 2:
        return "|"
    return "\t" if "\t" in line.strip() and not BULLET.match(line) else ""


def _add_prose_and_tables(lines: list[str], outline: Outline) -> None:
    prose: list[str] = []
    for separator, group in groupby(lines, _cell_separator):
        run = list(group)
        # Tabs that only line text up come in uneven numbers.
        if separator and len(run) > 1 and len({line.count(separator) for line in run}) == 1:
            _add_lines(prose, outline)
            prose = []
            rows = (line.split(separator) for line in run if not _TABLE_RULE.fullmatch(line))
            add_table(outline, rows)
        else:
            prose += run
    _add_lines(prose, outline)


def _add_lines(lines: list[str], outline: Outline) -> None:
    blocks: list[tuple[BlockKind, list[str]]] = []
    for written in lines:
        line = _TYPED_BOX.sub(lambda found: box(found[1] != " "), written)
        above = blocks[-1][1] if blocks else [""]
        if line.lstrip().startswith(BOXES):
            blocks.append(("item", [line]))
        elif len(above[-1]) in _WRAPPED and ends_a_sentence(line, above[0], above[-1]):
            above.append(line)
        elif bullet := BULLET.match(line):
            blocks.append(("item", [line[bullet.end() :]]))
        elif _as_field(line):
            blocks.append(("field", [line]))
        elif blocks and blocks[-1][0] != "field" and _continues(above[-1].strip(), line.strip()):
            blocks[-1][1].append(line)
        else:
            blocks.append(("text", [line]))
    for kind, pieces in blocks:
        if kind == "field" and (field := _as_field(pieces[0])):
            outline.field(*field)
            continue
        for line in split_line(" ".join(pieces)):
            if is_article_title(line):
                outline.heading(ARTICLE_LEVEL, line, styled=True)
            else:
                outline.add(kind, line)


def ends_a_sentence(line: str, first: str, above: str) -> bool:
    """Whether the « 11. » that opens a line ends « appelez le 01 99 00 30 », and is no item.

    `first` opens the paragraph, and `above` is its last line, which the margin has cut.
    """
    number, earlier = _ITEM_NUMBER.match(line), _ITEM_NUMBER.match(first)
    if not number or int(number[1]) == 1 or (BULLET.match(first) and not earlier):
        return False
    if earlier and int(number[1]) == int(earlier[1]) + 1:
        return False
    last_word = re.split(r"[\s'’]", above.rstrip())[-1]
    return last_word.isdecimal() or last_word in _BEFORE_A_NUMBER


def _as_field(line: str) -> tuple[str, str] | None:
    """The label and the value on either side of a row of dots or, for a price, of spaces."""
    is_priced = _LAST_COLUMN.search(line) and _MONEY.search(line) and line.count(":") < 2
    label, *values = (_LEADER_OR_GAP if is_priced else _LEADER).split(line.strip())
    if len(values) != 1 or len(line) > MAX_LINE_LENGTH or not re.match(r"\W{0,2}\d", values[0]):
        return None
    return label.rstrip(" :"), values[0]


def _continues(previous: str, line: str) -> bool:
    if _LAST_COLUMN.search(previous) or _LAST_COLUMN.search(line):
        return False
    if len(previous) in _WRAPPED:
        return not (_FIELD.match(previous) and _FIELD.match(line))
    return (line[0].islower() and not _FIELD.match(line)) or previous.endswith(",")
