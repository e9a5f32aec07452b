"""Find two blocks that stand side by side, as a letterhead and an address do."""

import re
from typing import NamedTuple

from renvoi._read.headers import is_label

from .lines import by_baseline
from .page import Line, Phrase

# The share of the page's width from which a phrase may be of the right block.
RIGHT_SIDE = 0.4
MAX_LINES = 20
# In times the size of the text: the white between the blocks, and between two lines of one.
MIN_GUTTER = 2.5
MAX_LINE_GAP = 0.65
# A name or a title is this many times the size of the lines around it.
TITLE_SIZE = 1.25

_STREET = re.compile(
    r"\d{1,4}(?: ?(?:bis|ter|[a-d]))?,? (?i:rue|avenue|av\.|boulevard|bd|place|allée|impasse|chemin"
    r"|route|quai|cours|rocade|square|passage|faubourg|résidence|za|zi|zac)\b"
    r"|\d{1,5}[A-Za-z]? (?:[A-Z][\w'’.-]* ){1,3}(?:Street|St|Road|Rd|Lane|Ln|Avenue|Ave|Drive|Dr"
    r"|Boulevard|Blvd|Way|Court|Place|Square|Row|Yard|Close|Terrace|Parkway|Highway)\b"
)
_TOWN = re.compile(
    r"(?:^|, |[–-] )\d{5} [A-ZÉ][^\d]{2,40}(?:\d\d?)?$"
    r"|, [A-Z]{2} \d{5}(?:-\d{4})?$"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}$"
)


class Blocks(NamedTuple):
    """The phrases of two blocks, and the index of the first line under them."""

    left: list[Phrase]
    right: list[Phrase]
    end: int


def blocks_at(lines: list[Line], start: int, page_width: float) -> Blocks | None:
    """The two blocks that start at a line, unless they may be the columns of a table."""
    blocks = _sides(lines, start, RIGHT_SIDE * page_width)
    left, right, end = blocks
    if not left or not right or not 1 < end - start < MAX_LINES:
        return None
    if left[-1].bottom < right[0].top or right[-1].bottom < left[0].top:
        return None
    return blocks if _are_independent(left, right) else None


def _sides(lines: list[Line], start: int, middle: float) -> Blocks:
    """The phrases on each side of a gutter, down to a blank line or to one that crosses it."""
    left: list[Phrase] = []
    right: list[Phrase] = []
    end = start
    for line in lines[start : start + MAX_LINES]:
        on_left = [phrase for phrase in line.phrases if phrase.left < middle]
        on_right = [phrase for phrase in line.phrases if phrase.left >= middle]
        if end > start:
            bottom = max(phrase.bottom for phrase in lines[end - 1].phrases)
            if not (_goes_on(left, on_left, bottom) and _goes_on(right, on_right, bottom)):
                break
        if not _has_gutter(left + on_left, right + on_right):
            break
        left += on_left
        right += on_right
        end += 1
    return Blocks(left, right, end)


def _goes_on(block: list[Phrase], phrases: list[Phrase], bottom: float) -> bool:
    """Whether phrases are near enough to the line above. A title has more room under it."""
    if not phrases:
        return True
    first = phrases[0]
    if block and block[-1].size >= TITLE_SIZE * first.size:
        return first.top - bottom <= block[-1].size
    return first.top - bottom <= MAX_LINE_GAP * first.size


def _has_gutter(left: list[Phrase], right: list[Phrase]) -> bool:
    if not left or not right:
        return True
    gutter = min(phrase.left for phrase in right) - max(phrase.right for phrase in left)
    return gutter >= MIN_GUTTER * min(phrase.size for phrase in right)


def _are_independent(left: list[Phrase], right: list[Phrase]) -> bool:
    """Whether what is on the right is not the values of what is on the left."""
    pairs = [(a, b) for a in left for b in right if abs(a.baseline - b.baseline) < 0.15 * b.size]
    if _has_columns(left) or any(_is_label(label) for label, _ in pairs):
        return False
    is_drawn_apart = _is_drawn_before(left, right) or _is_drawn_before(right, left)
    if _has_columns(right):
        return is_drawn_apart and _is_address(left)
    if 2 * sum(phrase.is_figure for phrase in right) > len(right):
        return False
    if _is_address(left):
        return True
    has_title = max(p.size for p in left) >= TITLE_SIZE * max(p.size for p in right)
    if len(left) == 1 and not has_title:
        return False
    is_staggered = len(pairs) < 2 and (left[0], right[0]) not in pairs
    if _is_address(right):
        return is_drawn_apart or is_staggered or (has_title and len(pairs) < 2)
    return is_drawn_apart and is_staggered and len(right) > 1


def _has_columns(block: list[Phrase]) -> bool:
    return len(by_baseline(block)) < len(block)


def _is_label(phrase: Phrase) -> bool:
    """Whether a phrase waits for a value, and has none of its own."""
    if any(map(str.isdigit, phrase.text)) or ": " in phrase.text:
        return False
    return is_label(phrase.text)


def _is_drawn_before(first: list[Phrase], second: list[Phrase]) -> bool:
    return max(phrase.order for phrase in first) < min(phrase.order for phrase in second)


def _is_address(block: list[Phrase]) -> bool:
    """Whether lines hold one postal address. Several are a column of a table."""
    streets = sum(bool(_STREET.match(phrase.text)) for phrase in block)
    towns = sum(bool(_TOWN.search(phrase.text[-80:])) for phrase in block)
    return len(block) > 1 and max(streets, towns) == 1
