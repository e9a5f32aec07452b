"""Find the passages of the library that bear on some claims, and those that revise them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from renvoi._check.claims import Claim
from renvoi._check.facts import facts
from renvoi._check.papers import KnownPaper
from renvoi._check.revisions import may_revise
from renvoi._core.card import Card
from renvoi._core.types import Source
from renvoi._search.library import LibrarySearch

# A table is cut into several passages, and the row that refutes a claim may be in the next.
_PASSAGES_A_CLAIM = 3
_LATER_PASSAGES = 2
# A contract names its parties there.
_OPENING_PASSAGES = 2

Search = Callable[[str, LibrarySearch, int], list[Source]]


class ClaimSearch:
    """Searches a library for claims. `search` takes a query, a library and a limit."""

    def __init__(self, library: LibrarySearch, search: Search) -> None:
        self._library = library
        self._search = search

    @cached_property
    def _cards(self) -> dict[str, Card]:
        """The cards of the documents in scope, by id."""
        library = self._library
        stamps = library.store.documents.select(library.owner, ids=library.within)
        listed = {document.id for document in library.documents()}
        return {s.id: s.entry.card for s in stamps if s.entry.card and s.id in listed}

    def sources_for(self, claims: Iterable[Claim]) -> list[Source]:
        """Return the passages for all these claims, each once, numbered from 1."""
        found = dict.fromkeys(
            replace(source, number=0) for claim in claims for source in self._passages(claim)
        )
        return [replace(source, number=number) for number, source in enumerate(found, 1)]

    def known_papers(self, sources: Iterable[Source]) -> dict[str, KnownPaper]:
        """Return what the library knows of the documents of these passages."""
        return known_papers(self._library, sources)

    def _passages(self, claim: Claim) -> list[Source]:
        query = f"{claim.context} {claim.text}"
        found = self._search(query, self._library, _PASSAGES_A_CLAIM)
        if all(fact.kind == "name" for fact in facts(claim.text, claim.lang)):
            return found
        # An old value leads to the old paper, so the later ones need a search of their own.
        documents = dict.fromkeys(source.document or "" for source in found)
        earlier = [self._cards[document] for document in documents if document in self._cards]
        later = [
            document
            for document, card in self._cards.items()
            if any(may_revise(first, card) for first in earlier)
        ]
        if not later:
            return found
        return found + self._search(query, replace(self._library, within=later), _LATER_PASSAGES)


def known_papers(library: LibrarySearch, sources: Iterable[Source]) -> dict[str, KnownPaper]:
    """Return the card and the opening of each document of the library that these sources cite."""
    known = {}
    for document in {source.document for source in sources if source.document}:
        opening = library.first(_OPENING_PASSAGES, document)
        if opening and (card := opening[0].card):
            known[document] = KnownPaper(card, "\n".join(passage.text for passage in opening))
    return known
