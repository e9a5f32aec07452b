"""The search step: lexical candidates from the library."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest

from ._follow.resolve import Reading
from ._library.vectors import Vectors
from ._passage import Passage
from ._store import AnyStore
from ._text.language import Lang, is_content
from ._text.spelling import words
from ._text.terms import keywords
from ._types import Document

_CANDIDATES = 20
_MOST_WORDS = 48
_HOME_DOCUMENTS = 2
_OPENINGS = 4
_DEFINING_VERBS = ("est un", "est une", "est le", "is a", "is an", "is the")
_DEFINING_QUESTIONS = ("ce que", "ce qu", "ce qu un", "what is", "what is a")


@dataclass(frozen=True)
class Candidates:
    """`on_subject` holds the documents that are known to speak of a follow-up's subject."""

    passages: list[Passage]
    on_subject: frozenset[str] = frozenset()


@dataclass(frozen=True)
class LibrarySearch:
    store: AnyStore
    owner: str
    within: Sequence[str] | None
    vectors: Vectors | None = None

    def candidates(self, reading: Reading, lang: Lang, at_least: int = 0) -> Candidates:
        count = max(_CANDIDATES, at_least)
        phrases = _phrases(reading.query, lang)
        if reading.asks.wanted == "definition":
            # A word that is on every page is best found by the way that it gets defined.
            about = reading.asks.about
            phrases += [(*about, *verb.split()) for verb in _DEFINING_VERBS]
            phrases += [(*question.split(), *about) for question in _DEFINING_QUESTIONS]
        lists = [self._search(phrases, count)]
        on_subject: list[str] = []
        if reading.subject:
            # A document names its subject once, then says « il »: look near what was last said too.
            named = self._search(phrases, 3 * count, requiring=reading.subject)
            said = self._search(_phrases(reading.context, lang), 3, requiring=reading.subject)
            home = _documents(said)[:_HOME_DOCUMENTS]
            on_subject = _documents(named) + home
            nearby = self._search(phrases, count, within=home) if home else []
            lists = [named, nearby, lists[0][: count // 4] if named else lists[0]]
        named_words = list(reading.subject) or reading.asks.about
        openings = self._search(phrases, _OPENINGS, opening=named_words) if named_words else []
        found = _interleaved([*lists, openings])[:count]
        if len(found) < count:
            # A small library is read whole: a reworded question shares no word with its answer.
            everything = self.first(2 * count + 1)
            found = _interleaved([found + (everything if len(everything) <= 2 * count else [])])
        return Candidates(found, frozenset(on_subject))

    def first(self, limit: int, document: str | None = None) -> list[Passage]:
        within = [document] if document else self.within
        return self.store.passages.first(self.owner, within=within, limit=limit)

    def documents(self) -> list[Document]:
        chosen = None if self.within is None else set(self.within)
        everything = self.store.documents.all(self.owner)
        return [document for document in everything if chosen is None or document.id in chosen]

    def is_incomplete(self) -> bool:
        scanned = self.store.documents.scanned_pages(self.owner)
        if self.within is not None:
            return not scanned.keys().isdisjoint(self.within)
        return bool(scanned or self.store.documents.unfinished_additions(self.owner))

    def _search(
        self,
        phrases: list[tuple[str, ...]],
        limit: int,
        *,
        requiring: Sequence[str] = (),
        opening: Sequence[str] = (),
        within: Sequence[str] | None = None,
    ) -> list[Passage]:
        return self.store.passages.search(
            self.owner,
            phrases,
            within=within or self.within,
            limit=limit,
            requiring=requiring,
            opening=opening,
        )


def together(first: Candidates, second: Candidates | None) -> Candidates:
    if second is None:
        return first
    passages = _interleaved([first.passages, second.passages])
    return Candidates(passages, first.on_subject | second.on_subject)


def _phrases(query: str, lang: Lang) -> list[tuple[str, ...]]:
    """The query's telling words, then the pairs of them that stand side by side."""
    telling = keywords(query, lang)[:_MOST_WORDS]
    pairs = [
        pair for pair in pairwise(words(query)) if all(is_content(word, lang) for word in pair)
    ]
    return [*((word,) for word in telling), *pairs[:_MOST_WORDS]]


def _documents(passages: Iterable[Passage]) -> list[str]:
    return list(dict.fromkeys(passage.document for passage in passages))


def _interleaved(lists: list[list[Passage]]) -> list[Passage]:
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))))
