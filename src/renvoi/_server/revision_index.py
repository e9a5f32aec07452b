"""Find what revises what in a large library, without comparing every pair of its papers."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

from renvoi._core.card import Card
from renvoi._papers.kinds import PERIODIC
from renvoi._papers.relations import revision_of
from renvoi._text.dates import find_dates
from renvoi._text.spelling import words

# Two papers are compared if they share a number, a date or a word that no more than these have.
MAX_SHARING = 200
# Every paper has this key, so in a small library all pairs are compared.
_ANY = ""
# Beside those that say so, only papers of these kinds can be another's later edition.
_KINDS_WITH_EDITIONS = ("prices", "rules")


class Link(NamedTuple):
    """Two documents, by id, of which the later replaces or amends the earlier."""

    earlier: str
    later: str
    revision: Literal["replaces", "amends"]


class RevisionIndex:
    """For each paper, the few that it could revise or be revised by."""

    def __init__(self, cards: Mapping[str, Card]) -> None:
        self._cards = {id: card for id, card in cards.items() if card.kind not in ("", *PERIODIC)}
        self._known_as: dict[str, list[str]] = defaultdict(list)
        self._referring_to: dict[str, list[str]] = defaultdict(list)
        self._links: dict[str, list[Link]] = {}
        for id, card in self._cards.items():
            for key in _own_keys(card):
                self._known_as[key].append(id)
            for key in _referred_keys(card):
                self._referring_to[key].append(id)

    def links(self, document: str) -> list[Link]:
        """Return what the cards say that a document is revised by, then what it revises.

        A paper that only may amend another is left out: most letters would be listed.
        """
        if document in self._cards and document not in self._links:
            card = self._cards[document]
            pairs = [(document, id) for id in self._sharing(_own_keys(card), self._referring_to)]
            pairs += [(id, document) for id in self._sharing(_referred_keys(card), self._known_as)]
            links = []
            for earlier, later in pairs:
                revision = revision_of(self._cards[earlier], self._cards[later])
                if earlier != later and revision and revision != "may_amend":
                    links.append(Link(earlier, later, revision))
            self._links[document] = links
        return self._links.get(document, [])

    def _sharing(self, keys: set[str], index: Mapping[str, list[str]]) -> list[str]:
        rare = (key for key in keys if len(self._known_as.get(key, ())) <= MAX_SHARING)
        ids = {id for key in rare for id in index.get(key, ())}
        return sorted(ids, key=lambda id: (self._cards[id].since or "", id), reverse=True)


def _own_keys(card: Card) -> set[str]:
    """What a later paper may know this one by."""
    keys = {_ANY, card.kind, card.date or _ANY, *card.identifiers, *card.names}
    return keys | set(words(f"{card.name} {card.issuer}"))


def _referred_keys(card: Card) -> set[str]:
    """What a paper may know an earlier one by, or nothing if it revises none."""
    if not (card.revises or card.kind in _KINDS_WITH_EDITIONS):
        return set()
    dates = (mention.day.isoformat() for mention in find_dates(card.name))
    return {_ANY, card.kind, *card.identifiers, *dates, *words(f"{card.name} {card.issuer}")}
