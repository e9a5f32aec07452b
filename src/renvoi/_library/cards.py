"""Give stored documents their cards."""

from collections.abc import Sequence
from dataclasses import replace

from renvoi._core.passage import Excerpt
from renvoi._store import Entry, Stamp, Store

from .versions import passages_of


def with_card(entry: Entry, excerpts: Sequence[Excerpt]) -> Entry:
    """An entry with the card of these excerpts, and the card's date if its format records none."""
    # Imported late, for the cold start.
    from renvoi._papers.cards import make_card

    card = make_card(entry.title, entry.url, entry.date, entry.lang, excerpts)
    return replace(entry, card=card, date=card.date)


def update_card(store: Store, stamp: Stamp) -> None:
    """Make a document's card from its stored passages: after OCR, or if it has none."""
    passages = passages_of(store, stamp)
    entry = with_card(stamp.entry, sorted(passages, key=lambda passage: passage.page or 0))
    if entry == stamp.entry:
        return
    if entry.card and any(passage.label != entry.card.label for passage in passages):
        # A vector is made from the label too.
        passages = [replace(passage, vector=None) for passage in passages]
    documents, owner = store.documents, stamp.owner
    scanned = documents.scanned_pages(owner, [stamp.id]).get(stamp.id, [])
    documents.put(
        owner, entry, passages, scanned, documents.original(owner, stamp.id), replacing=stamp
    )
