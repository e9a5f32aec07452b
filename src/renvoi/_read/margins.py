"""Drop what printed pages carry besides their text: numbers, running lines, tables of contents."""

import re
from collections import Counter
from itertools import pairwise

from .lines import HEADING_SIZE, Line

_PAGE_NUMBER = re.compile(
    r"[-– ]*(?:page |p\. ?)?(\d{1,4}|[ivx]{1,5})(?: ?(?:/|sur|of|de) ?\d+)?[-– ]*", re.IGNORECASE
)
# « Article 3 » may well open page 3.
_OWN_NUMBER = re.compile(r"\b(?:article|annexe|étape|step|fiche|n°|no\.?) ?\d", re.IGNORECASE)
_LEADER = re.compile(r"(?:\. ?){3}\s*(\d{1,4})$")
_CONTENTS = re.compile(r"table des mati[èe]res|sommaire|(?:table of )?contents", re.IGNORECASE)
_FEWEST_ENTRIES = 3


def without_furniture(pages: list[list[Line]], body_size: float) -> list[list[Line]]:
    edges = [_edges(page, body_size) for page in pages]
    seen = Counter(
        form
        for number, lines in enumerate(edges)
        for form in {form for line in lines for form in _forms(line, number)}
    )
    repeats = max(2, min(3, len(pages)))
    kept = []
    for number, (page, lines) in enumerate(zip(pages, edges, strict=True)):
        running = [
            line
            for line in lines
            if _is_page_number(line, len(pages))
            or any(seen[form] >= repeats for form in _forms(line, number))
        ]
        kept.append(_without_contents([line for line in page if line not in running], len(pages)))
    return kept if any(kept) else pages


def _is_page_number(line: Line, pages: int) -> bool:
    """On a single page, a lone number is more likely a year or an amount."""
    found = _PAGE_NUMBER.fullmatch(line.text)
    return found is not None and (pages > 1 or found[1] == "1")


def _edges(page: list[Line], body_size: float) -> list[Line]:
    """The lines that white space sets apart at the top and at the bottom of a page."""
    downwards = sorted(page, key=lambda line: -line.y)
    found: list[Line] = []
    for lines in (downwards, downwards[::-1]):
        gaps = (abs(first.y - second.y) for first, second in pairwise(lines[:5]))
        count = next((n for n, gap in enumerate(gaps, 1) if gap > 1.9 * body_size), 0)
        found += [
            line
            for line in lines[:count]
            if line.in_margin
            and line.size < HEADING_SIZE * body_size
            and not _is_row(line, lines[count])
        ]
    return found


def _is_row(line: Line, neighbour: Line) -> bool:
    """The header of a long table also comes back at the top of each page."""
    return (
        len(line.cells) == len(neighbour.cells) > 1 and abs(line.y - neighbour.y) < 3.2 * line.size
    )


def _forms(line: Line, page: int) -> set[tuple[object, ...]]:
    """What a running line has in common with itself on another page."""
    text = line.text
    forms: set[tuple[object, ...]] = {(text,)}
    if not text.endswith(".") and not _OWN_NUMBER.search(text):
        for number in re.finditer(r"\d{1,4}", text[:300]):
            forms.add((text[: number.start()], int(number[0]) - page, text[number.end() :]))
    if text.isupper() and len(line.cells) > 1:
        forms.add(("capitals", round(line.y)))
    return forms


def _without_contents(lines: list[Line], pages: int) -> list[Line]:
    """Contents have dotted leaders to rising numbers of pages, which a price list lacks."""
    leaders = {
        index: int(found[1])
        for index, line in enumerate(lines)
        if (found := _LEADER.search(line.text[-40:]))
    }
    numbers = list(leaders.values())
    if len(numbers) < _FEWEST_ENTRIES or numbers != sorted(numbers) or numbers[-1] > pages:
        return lines
    start, end = min(leaders), max(leaders) + 1
    while start and _is_entry(lines[start - 1]):
        start -= 1
    while end < len(lines) and _is_entry(lines[end]):
        end += 1
    return lines[:start] + lines[end:]


def _is_entry(line: Line) -> bool:
    """The title of the contents, or a chapter's entry, which often has no leader."""
    return line.cells[-1].text.isdecimal() or bool(_CONTENTS.fullmatch(line.text))
