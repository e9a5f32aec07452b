"""The papers in scope, known by their cards."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property

from renvoi._core.card import Card, DocumentKind
from renvoi._papers.kinds import PERIODIC
from renvoi._papers.relations import Revision, are_look_alikes, revision_of
from renvoi._question.question import Question, Term
from renvoi._text.dates import find_dates
from renvoi._text.identifiers import is_same_code
from renvoi._text.language import Lang
from renvoi._text.periods import Period

from .matching import Wording

_TOP_NAMES = 30
# What people call a paper, whatever it calls itself.
_EVERYDAY_NAMES: dict[DocumentKind, str] = {
    "contract": "contrat contract",
    "invoice": "facture bill",
    "payslip": "bulletin payslip stub",
    "quote": "devis quote",
    "statement": "facture bill",
}
# By the ids of an earlier and a later paper: whether the user says that one replaces the other.
Declared = Mapping[tuple[str, str], bool]


class Shelf:
    """The cards of the papers in scope, by document id, and how they relate.

    `has_only_papers` says that the scope holds nothing else, such as a manual or web pages.
    """

    def __init__(
        self,
        cards: dict[str, Card],
        languages: dict[str, Lang],
        declared: Declared,
        *,
        has_only_papers: bool,
    ) -> None:
        self.cards = cards
        self.has_only_papers = has_only_papers
        self._languages = languages
        self._declared = declared
        self._top_names = {name for card in cards.values() for name in card.names[:_TOP_NAMES]}
        self._fits: dict[Question, dict[str, float]] = {}
        self.wording = cache(self._wording)
        self.revisers = cache(self._revisers)

    def revision(self, earlier: str, later: str) -> Revision | None:
        """What a later paper does to an earlier one. The user's word prevails."""
        if (earlier, later) in self._declared:
            return "replaces" if self._declared[earlier, later] else None
        if self._declared.get((later, earlier)):
            return None
        return revision_of(self.cards[earlier], self.cards[later])

    def is_declared(self, earlier: str, later: str) -> bool:
        """Whether the user says that one paper replaces another."""
        return self._declared.get((earlier, later), False)

    def names(self, document: str, term: Term) -> float:
        """How surely a paper's card has a term."""
        return self.wording(document).match(term)

    def own_names(self, document: str, question: Question) -> list[str]:
        """The words of a question that are the proper name of a paper's issuer or party."""
        top = self.cards[document].names[:_TOP_NAMES]
        return [term.word for term in _possible_names(question) if term.word in top]

    def proper_names(self, question: Question) -> set[str]:
        """The words of a question that name the issuer or the party of some papers."""
        return {term.word for term in _possible_names(question) if term.word in self._top_names}

    def rare_names(self, document: str) -> set[str]:
        """The names on a paper's card that few others have: its parties, but for the user."""
        most = max(3, len(self.cards) // 6)
        return {name for name in self.cards[document].names if self._name_counts[name] <= most}

    @cached_property
    def _name_counts(self) -> Counter[str]:
        """How many papers have each name. A series, such as one firm's invoices, counts once."""
        by_series: defaultdict[object, set[str]] = defaultdict(set)
        for id, card in self.cards.items():
            series = (card.kind, card.issuer) if card.kind in PERIODIC else id
            by_series[series].update(card.names)
        return Counter(name for names in by_series.values() for name in names)

    def has_identifier(self, document: str, code: str) -> bool:
        """Whether a code is among those at the top of a paper."""
        return any(is_same_code(code, own) for own in self.cards[document].identifiers)

    def period_match(self, document: str, asked: Period) -> float:
        """1 for the period by which a paper is known, a half for its other one, and else 0.

        The bill « du 7 avril » for February and March is April's. November's payslip is not
        December's, though it be paid then.
        """
        card = self.cards[document]
        is_covered = bool(card.period and asked.overlaps(card.period))
        is_issued = bool(card.issued and asked.overlaps(card.issued))
        if is_issued and (asked.days == 1 or find_dates(card.name)):
            return 1.0
        if asked.days == 1 and card.date:
            return 0.5 if is_covered else 0.0
        if is_covered:
            return 0.5 if card.covers and find_dates(card.name) else 1.0
        return 0.5 if is_issued and card.period and card.period.days > 31 else 0.0

    def is_latest(self, document: str, question: Question) -> bool:
        """Whether no look-alike that suits a question as well is later."""
        # A common word of a file's name tells no paper from its look-alikes.
        title = Wording(self.cards[document].label, self._languages[document])
        names = _possible_names(question)
        terms = tuple(term for term in question.terms if term in names or title.match(term))
        fits, day = self.fits(replace(question, terms=terms)), self._day(document)
        rivals = (id for id, fit in fits.items() if fit >= fits[document] and self._day(id) > day)
        card = self.cards[document]
        return not any(are_look_alikes(card, self.cards[other]) for other in rivals)

    def fits(self, question: Question) -> dict[str, float]:
        """How much of a question each paper's card accounts for."""
        if question not in self._fits:
            self._fits[question] = {id: self._fit(id, question) for id in self.cards}
        return self._fits[question]

    def best_fitting(self, question: Question, count: int) -> list[str]:
        """The papers whose cards suit a question best, the latest first among equals."""
        fits = self.fits(question)
        ranked = sorted(fits, key=lambda document: (fits[document], self._day(document)))
        return [document for document in reversed(ranked[-count:]) if fits[document]]

    def has_look_alike(self, document: str) -> bool:
        """Whether another paper has the same layout."""
        card = self.cards[document]
        others = (other for id, other in self.cards.items() if id != document)
        return any(are_look_alikes(card, other) for other in others)

    def is_replaced(self, document: str) -> bool:
        """Whether there is a later edition of a paper."""
        kind = self.cards[document].kind
        rivals = {later for earlier, later in self._declared if earlier == document}
        if kind not in (*PERIODIC, "mail", "letter"):
            rivals.update(id for id, card in self.cards.items() if card.kind == kind)
        return any(self.revision(document, id) == "replaces" for id in rivals & self.cards.keys())

    def _fit(self, document: str, question: Question) -> float:
        terms = [term for term in question.terms if not term.names_a_value]
        fit = sum(self.names(document, term) / (1 + term.inherited) for term in terms)
        fit += 3 * sum(self.has_identifier(document, code) for code in question.identifiers)
        matches = [self.period_match(document, period) for period in question.periods]
        return fit + 2 * max(matches, default=0)

    def _day(self, document: str) -> str:
        card = self.cards[document]
        return card.covers[0] if card.covers and card.kind in PERIODIC else card.since or ""

    def _wording(self, document: str) -> Wording:
        card = self.cards[document]
        names = [card.name, card.label, *card.names, _EVERYDAY_NAMES.get(card.kind, "")]
        return Wording(" ".join(names), self._languages[document])

    def look_alikes(self, document: str) -> list[str]:
        """The other papers that have the same layout."""
        card = self.cards[document]
        others = (other for other in self.cards if other != document)
        return [other for other in others if are_look_alikes(card, self.cards[other])]

    def _revisers(self, document: str) -> dict[str, Revision]:
        found = {other: self.revision(document, other) for other in self.cards if other != document}
        return {other: revision for other, revision in found.items() if revision}


def _possible_names(question: Question) -> list[Term]:
    """A word that the thesaurus knows is a name only if it was typed with a capital."""
    terms = (term for term in question.terms if not term.names_a_value)
    return [term for term in terms if term.is_name or not term.synonyms]
