"""Gather the passages of papers in which an answer may be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from renvoi._core.passage import Passage
from renvoi._question.question import Question
from renvoi._search.library import LibrarySearch
from renvoi._store.interface import Phrase, State, Within
from renvoi._store.revisions import Revisions
from renvoi._text.dates import MONTHS, find_dates
from renvoi._text.language import Lang
from renvoi._text.respell import respell
from renvoi._text.spelling import words
from renvoi._text.terms import keywords

from .matching import mend_terms, other_spellings
from .shelf import Shelf

if TYPE_CHECKING:
    from renvoi._models.embedder import Embedder

# Notes, leaflets and short reports are papers among papers, and prose among themselves.
_VAGUE_KINDS = ("manual", "note", "other")
_MAX_VAGUE_SHARE = 0.7
_BY_WORDS = 12
_BY_SYNONYMS = 8
_BY_MEANING = 14
_BY_CARD = 3
# A paper of so few passages is read whole, once it is chosen.
_SHORT_PAPER = 7
_IN_LONG_PAPER = 4
_ECHOES = 10
_MAX_ECHO_WORDS = 30
_MAX_LOADED = 300
_MAX_SYNONYM_PHRASES = 120
# Each search may bring up more files that have changed or gone.
_MAX_SEARCHES = 4


@dataclass(frozen=True)
class Gathered:
    """The passages for a question, whose typos are mended and whose accents are restored.

    `vector` is the question's, unless there is no embedder.
    """

    question: Question
    passages: list[Passage]
    vector: bytes | None


class PaperSearch:
    """Searches the papers of a library for one turn.

    `shelf` follows files that are read again, and `within` is the scope that holds its papers
    alone.
    """

    def __init__(self, library: LibrarySearch) -> None:
        self.library = library
        self.embedder: Embedder | None = None
        self._load_shelf()

    def gather(self, question: Question, documents: Sequence[str] = ()) -> Gathered:
        """Search by words, by meaning and by cards. `documents` are looked in whatever they say."""
        for _ in range(_MAX_SEARCHES):
            gathered = self._gather(question, documents)
            if not (stale := self._stale(gathered.passages)):
                break
        current = [passage for passage in gathered.passages if passage.document not in stale]
        return replace(gathered, passages=self._on_shelf(current))

    def inside(self, documents: Sequence[str], gathered: Gathered) -> list[Passage]:
        """The passages of some papers that are closest to a question."""
        for _ in range(_MAX_SEARCHES):
            found = self._inside(documents, gathered.question, gathered.vector)
            if not (stale := self._stale(found)):
                break
        return self._on_shelf([passage for passage in found if passage.document not in stale])

    def echoes(self, text: str, lang: Lang, vector: bytes | None) -> list[list[Passage]]:
        """The passages that are closest to a paper's sentence, by words and then by meaning."""
        phrases: list[Phrase] = [(word,) for word in keywords(text, lang)[:_MAX_ECHO_WORDS]]
        found = [self._by_words(phrases, self.within, _ECHOES)]
        if vector:
            found.append(self._by_meaning(vector, phrases, self.within, _ECHOES))
        return list(map(self._on_shelf, found))

    def adjacent(self, passage: Passage, step: int) -> Passage | None:
        """The passage just before or after another, if its paper is short enough to be loaded."""
        document, position = passage.document, passage.position + step
        if not 0 <= position < self._lengths.get(document, 0) <= _MAX_LOADED:
            return None
        if document not in self._loaded:
            self._loaded[document] = self.library.first(_MAX_LOADED, document)
        return next(iter(self._loaded[document][position:]), None)

    def _load_shelf(self) -> None:
        self._loaded: dict[str, list[Passage]] = {}
        library = self.library
        states: list[State] | None = None if library.within is not None else ["library"]
        stamps = library.store.documents.select(library.owner, ids=library.within, states=states)
        withheld = library.freshness.withheld if library.freshness else set()
        stamps = [stamp for stamp in stamps if stamp.passages and stamp.id not in withheld]
        stamps.sort(key=lambda stamp: stamp.entry.key)
        cards = {stamp.id: stamp.entry.card for stamp in stamps}
        papers = {id: card for id, card in cards.items() if card and card.kind}
        vague = sum(card.kind in _VAGUE_KINDS for card in papers.values())
        if vague > _MAX_VAGUE_SHARE * len(papers):
            papers = {id: card for id, card in papers.items() if card.kind not in _VAGUE_KINDS}
        languages = {stamp.id: stamp.entry.lang or "fr" for stamp in stamps}
        is_whole = len(papers) == len(stamps) and not withheld
        self.within: Within = library.within if is_whole else list(papers)
        self._lengths = {stamp.id: stamp.passages for stamp in stamps}
        declared = Revisions(library.store, library.owner).all() if papers else {}
        self.shelf = Shelf(papers, languages, declared, has_only_papers=len(papers) == len(stamps))

    def _stale(self, passages: list[Passage]) -> set[str]:
        freshness = self.library.freshness
        documents = list(dict.fromkeys(passage.document for passage in passages))
        stale = freshness.check(documents) if freshness else set()
        if stale:
            self._load_shelf()
        return stale

    def _on_shelf(self, passages: list[Passage]) -> list[Passage]:
        return [passage for passage in passages if passage.document in self.shelf.cards]

    def _gather(self, question: Question, documents: Sequence[str]) -> Gathered:
        papers = self.within
        found = self._by_words(_phrases(question), papers, _BY_WORDS)
        vector = None
        if self.embedder:
            texts = [passage.headed for passage in found]
            text = respell(question.text, texts, question.lang, self.embedder.commonness)
            question = replace(question, text=text)
            [vector] = self.embedder.embed([text])
            found += self._by_meaning(
                vector, _phrases(question) + _synonyms(question), papers, _BY_MEANING
            )
        if misspelt := other_spellings(question, (passage.headed for passage in found)):
            found += self._by_words([(word,) for word in misspelt], papers, _IN_LONG_PAPER)
        labels = list(islice((card.label for card in self.shelf.cards.values()), _MAX_LOADED))
        question = mend_terms(question, [*labels, *(passage.headed for passage in found)])
        found += self._by_words(_phrases(question) + _synonyms(question), papers, _BY_SYNONYMS)
        chosen = [*documents, *self.shelf.best_fitting(question, _BY_CARD)]
        found += self._inside(chosen, question, vector)
        return Gathered(question, list(dict.fromkeys(found)), vector)

    def _inside(
        self, documents: Sequence[str], question: Question, vector: bytes | None
    ) -> list[Passage]:
        found = []
        for document in dict.fromkeys(documents):
            if document not in self.shelf.cards:
                continue
            if self._lengths[document] <= _SHORT_PAPER:
                found += self.library.first(_SHORT_PAPER, document)
                continue
            phrases = _phrases(question) + _synonyms(question)
            found += self._by_words(phrases, [document], _IN_LONG_PAPER)
            if vector:
                found += self._by_meaning(vector, phrases, [document], _IN_LONG_PAPER)
        return list(dict.fromkeys(found))

    def _by_words(self, phrases: list[Phrase], documents: Within, limit: int) -> list[Passage]:
        library = self.library
        return library.store.passages.search(library.owner, phrases, within=documents, limit=limit)

    def _by_meaning(
        self, vector: bytes, phrases: list[Phrase], documents: Within, limit: int
    ) -> list[Passage]:
        library = self.library
        return library.store.vectors.nearest(
            library.owner, vector, phrases, within=documents, limit=limit
        )


def _phrases(question: Question) -> list[Phrase]:
    """The terms, the pairs of them, the codes, and the words of the periods."""
    terms = [term.word for term in question.terms]
    phrases: list[Phrase] = [*((word,) for word in terms), *pairwise(terms)]
    phrases += [tuple(words(code)) for code in question.identifiers]
    for period in question.periods:
        if period.days <= 31:
            phrases += [tuple(words(names[period.first.month - 1])) for names in MONTHS.values()]
        if period.has_year:
            phrases.append((str(period.first.year),))
    for _, start, end in find_dates(question.text):
        phrases += [(word,) for word in keywords(question.text[start:end], question.lang)]
    return phrases


def _synonyms(question: Question) -> list[Phrase]:
    terms = (term for term in question.terms if not (term.names_a_value or term.inherited))
    phrases = (tuple(words(synonym.text)) for term in terms for synonym in term.synonyms)
    return list(dict.fromkeys(phrases))[:_MAX_SYNONYM_PHRASES]
