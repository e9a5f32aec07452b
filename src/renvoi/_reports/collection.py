"""The documents in scope, read whole on demand, and found by what people call them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote

from renvoi._core.card import Card
from renvoi._core.passage import Passage
from renvoi._core.types import Document
from renvoi._papers.kinds import kind_named
from renvoi._question.question import Question, Term, parse_question
from renvoi._search.library import LibrarySearch
from renvoi._search.papers.matching import Wording
from renvoi._search.papers.search import PaperSearch
from renvoi._search.papers.shelf import Shelf
from renvoi._text.identifiers import is_same_code
from renvoi._text.language import Lang
from renvoi._text.spelling import fold, words, wordset

from .statements import Statement, statements_of

MAX_PASSAGES = 20_000
_OPENING_PASSAGES = 4
_MAX_CANDIDATES = 60
# A word counts for less in a document's first lines than in its title or its file's name.
_IN_NAMES, _IN_OPENING = 0.7, 0.5
# These say that documents are meant, and not which.
_VAGUE_WORDS = wordset("""
    document documents doc docs fichier fichiers papier papiers pdf texte textes page contenu
    dossier bibliotheque file files paper papers text folder library content version versions
    edition editions deux trois quatre cinq two three four five both tous toutes tout all nouveau
    nouvelle nouvel new ancien ancienne old mme monsieur madame mr mrs ms recu recue recus joint
    jointe attached entre between ci
""")
_CORRESPONDENCE = {
    "mail": wordset("mail mails email emails courriel courriels message messages"),
    "letter": wordset("lettre lettres courrier courriers letter letters"),
}


@dataclass(frozen=True, eq=False)
class Paper:
    """A document of any kind, whose passages are loaded when they are first needed."""

    document: Document
    card: Card
    library: LibrarySearch

    @property
    def id(self) -> str:
        """The id of its document."""
        return self.document.id

    @property
    def lang(self) -> Lang:
        """The language of its document."""
        return self.document.lang or "fr"

    @cached_property
    def path(self) -> PurePosixPath:
        """Where its file is, folded."""
        return PurePosixPath(fold(unquote(self.document.url)))

    @property
    def file_name(self) -> str:
        """The name of its file, or else its title."""
        return PurePosixPath(unquote(self.document.url)).name or self.document.title

    @cached_property
    def passages(self) -> list[Passage]:
        """Its passages in reading order."""
        return self.library.first(MAX_PASSAGES, self.id)

    @cached_property
    def opening(self) -> list[Passage]:
        """Its first passages."""
        return self.library.first(_OPENING_PASSAGES, self.id)

    @cached_property
    def statements(self) -> list[Statement]:
        """Its statements in reading order."""
        return statements_of(self.passages)

    @cached_property
    def title_wording(self) -> Wording:
        """The words of its label, of its file's name and of its folder's."""
        file = f"{self.path.stem} {self.path.parent.name}".replace("_", " ")
        return Wording(
            f"{self.card.label} {self.card.name} {self.document.title} {file}", self.lang
        )

    @cached_property
    def opening_wording(self) -> Wording:
        """The words of its first passages."""
        return Wording(" ".join(passage.text for passage in self.opening), self.lang)

    def is_called(self, noun: str) -> bool:
        """Whether it is of the kind that a folded word names."""
        named = kind_named("bail" if noun == "baux" else noun)[0] or kind_named(noun[:-1])[0]
        if named and named == self.card.kind:
            return True
        return noun in _CORRESPONDENCE.get(self.card.kind, ())


class Collection:
    """The documents that a turn may read. Files that have changed are first read again."""

    def __init__(self, library: LibrarySearch, lang: Lang, today: date) -> None:
        self.library, self.lang, self.today = library, lang, today
        documents = [each for each in library.current(library.documents()) if each.passages]
        self.shelf: Shelf = PaperSearch(library).shelf
        self.papers = [
            Paper(each, self.shelf.cards.get(each.id) or Card(each.label or each.title), library)
            for each in documents
        ]
        self.papers.sort(key=lambda paper: (paper.card.since or "", paper.path))

    def later_editions(self, paper: Paper) -> list[Paper]:
        """The documents that replace one, the latest last."""
        return [other for other in self.papers if self.replaces(other, paper)]

    def replaces(self, later: Paper, earlier: Paper) -> bool:
        """Whether one document is a later edition of another."""
        are_papers = later.id in self.shelf.cards and earlier.id in self.shelf.cards
        if later is earlier or not are_papers:
            return False
        return self.shelf.revision(earlier.id, later.id) == "replaces"

    def question(self, target: str) -> Question:
        """The words, periods and codes by which a target names documents."""
        return parse_question(target, self.lang, self.today)

    def names_nothing(self, target: str) -> bool:
        """Whether a target is as vague as « ce document » or "my files"."""
        question = self.question(target)
        return not (telling_terms(question) or question.periods or question.identifiers)

    def in_folder(self, target: str) -> list[Paper]:
        """The documents under the folder that « le dossier travaux » names."""
        found = re.search(r"\b(?:dossier|repertoire|folder) (.+)|(\S+) folder$", fold(target))
        name = words(found[1] or found[2]) if found else None
        return [
            paper
            for paper in self.papers
            if name and name in (words(folder) for folder in paper.path.parent.parts)
        ]

    def find(self, target: str, slack: float = 0.0) -> list[Paper]:
        """The documents that a target names best, oldest first. Each has all its words.

        With `slack`, those that it names a little less well come too.
        """
        folded = fold(target)
        if "." in folded and (files := [each for each in self.papers if _names_file(folded, each)]):
            return files
        question = self.question(target)
        terms = telling_terms(question)
        candidates = [paper for paper in self.papers if self._meets(paper, question)]
        if terms:
            on_card = {paper: [_on_card(paper, term) for term in terms] for paper in candidates}
            named = [paper for paper in candidates if _is_named(paper, terms, on_card[paper])]
            named.sort(key=lambda paper: sum(on_card[paper]))
            fits = {paper: _fit(paper, terms, on_card[paper]) for paper in named[-_MAX_CANDIDATES:]}
            best = max(fits.values(), default=0.0)
            candidates = [each for each in candidates if 0 < fits.get(each, 0) >= best - slack]
        return candidates[-1:] if question.wants_latest else candidates

    def _meets(self, paper: Paper, question: Question) -> bool:
        codes = [*paper.card.identifiers, paper.path.stem, *fold(paper.card.label).split()]
        for typed in question.identifiers:
            if not any(is_same_code(typed, code.strip(",")) for code in codes):
                return False
        return not question.periods or self.is_of_period(paper, question)

    def is_of_period(self, paper: Paper, question: Question) -> bool:
        """Whether a document was issued in, covers or applies from a period of a question."""
        card = paper.card
        if card.kind == "ledger":
            return False
        if card.period and card.period.days > 92 and card.issued:
            # The rules of 2026-2027 are of that year, and not of each of its months.
            is_long = any(
                asked.days > 92 and asked.overlaps(card.period) for asked in question.periods
            )
            return is_long or any(asked.overlaps(card.issued) for asked in question.periods)
        if paper.id in self.shelf.cards and card.period:
            return any(self.shelf.period_match(paper.id, asked) for asked in question.periods)
        day = card.since or paper.document.date
        if day and len(day) >= len("2000-01-01"):
            since = Card("", date=day[:10]).issued
            return any(since and asked.overlaps(since) for asked in question.periods)
        return any(str(asked.first.year) in paper.title_wording.words for asked in question.periods)


def telling_terms(question: Question) -> list[Term]:
    """The terms of a question that tell some documents from the others."""
    return [term for term in question.terms if term.word not in _VAGUE_WORDS]


def _names_file(target: str, paper: Paper) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(paper.path.name)}(?!\w)", target))


def _on_card(paper: Paper, term: Term) -> float:
    word = "bail" if term.word == "baux" else term.word
    if word != term.word:
        term = parse_question(word, "fr", date.min).terms[0]
    fit = paper.title_wording.match(term)
    if paper.is_called(word):
        # A lease is a contract, but not every contract is a lease.
        is_specific = word.rstrip("s") in (
            "bail",
            "lease",
            "tenancy",
            "handbook",
            "livret",
            "statut",
        )
        return fit if is_specific else 1.0
    if kind_named(word)[0] and paper.card.kind in ("mail", "amendment", "ledger"):
        # « RE: devis » is no quote.
        fit /= 2
    return max(fit, _IN_NAMES if word in paper.card.names else 0.0)


def _is_named(paper: Paper, terms: Sequence[Term], on_card: Sequence[float]) -> bool:
    """The head of the phrase must be on the card: it comes first in French, and last in English."""
    return bool(on_card[0] or (on_card[-1] and paper.is_called(terms[-1].word)))


def _fit(paper: Paper, terms: Sequence[Term], on_card: Sequence[float]) -> float:
    fits = [
        fit if fit >= _IN_OPENING else max(fit, _IN_OPENING * paper.opening_wording.match(term))
        for term, fit in zip(terms, on_card, strict=True)
    ]
    # « Le bail » is « Bail commercial », rather than « Crédit-bail ».
    opens_name = (
        words(paper.card.name)[:1] == [terms[0].word] and kind_named(terms[0].word)[0] == "contract"
    )
    is_generic = terms[0].word in ("contrat", "contract")
    return sum(fits) + (0.1 if opens_name and not is_generic else 0.0) if all(fits) else 0.0
