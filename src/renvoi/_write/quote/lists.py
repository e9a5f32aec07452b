"""Lists in a text: the line that opens one, and its items."""

import re
from itertools import takewhile

from .snippets import Snippet

_NEGATION = re.compile(r"\b(?:pas|sauf|exclu|interdi|not|except|prohibit)", re.IGNORECASE)


def items_after(opening: Snippet, snippets: list[Snippet]) -> list[Snippet]:
    """What a line introduces: items, rows or fields, or after a colon the next paragraph.

    Numbered paragraphs under a heading are no list, as each stands alone.
    """
    after = snippets[snippets.index(opening) + 1 :]
    if not after or opening.kind not in ("text", "heading", "item"):
        return []
    first, has_colon = after[0], opening.text.endswith(":")
    # A PDF may draw its bullets, and its items then run together.
    is_run_together = opening.kind == "heading" and first.text[:1].islower() and " ;" in first.text
    if (has_colon or is_run_together) and first.kind == "text":
        return list(takewhile(lambda other: other.is_beside(first), after))
    items = list(takewhile(lambda other: other.kind == first.kind, after))
    if has_colon:
        return items if first.kind in ("item", "row", "field") else []
    if opening.kind == "heading" and first.kind == "row":
        return items
    is_list = first.kind == "item" and opening.kind != "item"
    return items if is_list and (opening.kind == "heading" or _is_fragment(first)) else []


def lead_ins(snippets: list[Snippet]) -> dict[Snippet, Snippet]:
    """For each item that makes no sense alone, its line: « Ne sont pas garantis : »."""
    found = {}
    for opening in snippets:
        for item in items_after(opening, snippets):
            is_fragment = item.kind in ("item", "text") and _is_fragment(item)
            has_colon = opening.text.endswith(":")
            is_clause = item.kind == "item" and not _NEGATION.search(opening.text)
            if is_fragment or (has_colon and not is_clause):
                found[item] = opening
    return found


def _is_fragment(item: Snippet) -> bool:
    return item.text[:1].islower() or not item.text.rstrip('"»” ').endswith(".")
