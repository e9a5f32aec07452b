"""Lists in a passage: the line that opens one, and its items."""

from itertools import takewhile

from .snippets import Snippet

_LISTED = ("item", "row", "field")


def items_after(opening: Snippet, snippets: list[Snippet]) -> list[Snippet]:
    """The items, rows or fields that a line introduces. A heading only introduces items or rows."""
    after = snippets[snippets.index(opening) + 1 :]
    if not after or after[0].kind not in _LISTED or opening.kind not in ("text", "heading"):
        return []
    if opening.kind == "heading":
        is_opening = after[0].kind != "field"
    else:
        is_opening = opening.text.endswith((":", "?")) or after[0].kind == "item"
    if not is_opening:
        return []
    return list(takewhile(lambda snippet: snippet.kind == after[0].kind, after))


def lead_in_of(item: Snippet, snippets: list[Snippet]) -> Snippet | None:
    """The line that an item makes no sense without: « Ne sont pas garantis : », or its heading."""
    if item.kind not in _LISTED:
        return None
    before = [other for other in snippets[: snippets.index(item)] if other.kind != item.kind]
    if not before or item not in items_after(before[-1], snippets):
        return None
    opening = before[-1]
    is_fragment = item.kind == "item" and not item.text.endswith(".")
    is_lower_case = item.kind == "item" and item.text[:1].islower()
    return opening if opening.text.endswith(":") or is_fragment or is_lower_case else None
