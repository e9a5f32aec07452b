"""The bullets that a page draws as shapes, as browsers do when they print a list."""

from renvoi._read.layout.labels import Neighbours
from renvoi._read.layout.page import Page, Phrase, Rect, Word, holds_middle, overlap

# A page with more dots is a chart, or has dotted lines.
MAX_DOTS = 400
# In times the size of the text.
MAX_BULLET_SIZE = 0.62
MAX_BULLET_GAP = 2.5


def add_drawn_bullets(page: Page, dots: list[Rect]) -> None:
    """Write « • » before each phrase that a dot marks as an item of a list."""
    if not 1 < len(dots) <= MAX_DOTS:
        return
    neighbours = Neighbours(page.phrases)
    bullets: dict[Phrase, Rect] = {}
    for dot in dots:
        is_tick = any(holds_middle(entry.rect, dot) for entry in page.entries)
        if not is_tick and (item := _item_after(dot, neighbours, dots)):
            bullets[item] = dot
    for index, phrase in enumerate(page.phrases):
        bullet = bullets.get(phrase)
        # A dot with no other over or under it is an ornament.
        if bullet and sum(overlap(bullet, other) > 0 for other in bullets.values()) > 1:
            mark = Word("•", bullet.left, bullet.right)
            page.phrases[index] = phrase.with_words([mark, *phrase.words])


def _item_after(dot: Rect, neighbours: Neighbours, dots: list[Rect]) -> Phrase | None:
    """The words that a dot opens. One that follows words or other dots only parts them."""
    middle = (dot.top + dot.bottom) / 2
    row = [p for p in neighbours.between(middle, middle + 20) if p.top < middle]
    item = min((p for p in row if p.left >= dot.right), key=lambda p: p.left, default=None)
    if item is None or item.is_figure or item.left - dot.right > MAX_BULLET_GAP * item.size:
        return None
    if dot.right - dot.left > MAX_BULLET_SIZE * item.size:
        return None
    before = [phrase.right for phrase in row if phrase.left < dot.right]
    before += [d.right for d in dots if d.right < dot.left and d.top < middle < d.bottom]
    return None if any(dot.left - right < 2 * item.size for right in before) else item
