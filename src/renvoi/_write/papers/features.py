"""What is measured of each candidate against a question. `weights.json` says what each is worth."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from renvoi._papers.changes import states_a_change
from renvoi._papers.kinds import PERIODIC
from renvoi._question.question import Term
from renvoi._question.values import NAMED_AMOUNTS, ValueKind
from renvoi._search.papers.matching import SAME_WORD
from renvoi._search.papers.shelf import Shelf
from renvoi._text.identifiers import is_same_code
from renvoi._text.periods import Period
from renvoi._text.spelling import fold, words
from renvoi._text.terms import singular_stem

from .candidates import Candidate
from .thread import Asked

Features = dict[str, float]

# What a term that only names a kind of value weighs, beside another.
_VALUE_WORD_WEIGHT = 0.3
_RULING = re.compile(
    r"\b(?:ne|n|pas|sans|sauf|interdi\w+|autoris\w+|exclu\w*|inclu\w*|compris\w*|comprend|admis\w*"
    r"|peu(?:t|vent)|accept\w+|rejet\w+|garanti\w*|obligatoire\w*|not|no|never|may|must|cannot"
    r"|allowed|permitted|prohibited|included|excluded)\b"
)
_GRAND_TOTAL = re.compile(
    r"\b(?:(?:total|montant|prix|somme)(?: \w+){0,2} ttc|(?:total|net|montant|somme) a (?:payer"
    r"|regler)"
    r"(?! avant)|somme a verser|total acquitte|please pay|balance due|job total|net (?:paye"
    r"|verse)|total general|(?:prix|cout|cotisation|prime) (?:totale?"
    r"|annuelle)"
    r"|grand total|(?:total|amount) (?:due|payable|paid|amount|price|cost|inc\w*)|net pay)\b"
)
_PARTIAL_TOTAL = re.compile(r"\b(?:ht|hors|tva|sous total|subtotal|sub total|vat|tax|ex|brut)\b")


class TermMatch(NamedTuple):
    """How surely a term is found at each distance from a snippet. Each includes the nearer ones."""

    own: float
    context: float
    card: float
    paragraph: float
    passage: float


class Measures:
    """Measures the candidates of one question, which also tell how rare each of its terms is."""

    def __init__(self, asked: Asked, candidates: Sequence[Candidate], shelf: Shelf) -> None:
        self.asked = asked
        self.question = asked.question
        self.shelf = shelf
        self._passages = list({id(each.whole): each for each in candidates}.values())
        self._matches: dict[Candidate, list[TermMatch]] = {}
        self._of_documents: dict[str, Features] = {}

    @cached_property
    def weights(self) -> list[float]:
        """The weight of each term: more if few papers have it, and none if it is nowhere."""
        count = len({each.document for each in self._passages})
        weights = []
        for term in self.question.terms:
            holders = {each.document for each in self._passages if self._is_near(term, each)}
            weight = math.log(1.5 + count / len(holders)) if holders else 0.0
            weights.append(weight * _VALUE_WORD_WEIGHT if term.names_a_value else weight)
        return weights

    @cached_property
    def names(self) -> set[str]:
        """The terms that name somebody, which tell whose paper is meant and not what is asked."""
        typed = {term.word for term in self.question.terms if term.is_name}
        return typed | self.shelf.proper_names(self.question)

    def matches(self, candidate: Candidate) -> list[TermMatch]:
        """Where each term of the question is, from a candidate."""
        if candidate not in self._matches:
            self._matches[candidate] = [
                self._match(term, candidate) for term in self.question.terms
            ]
        return self._matches[candidate]

    def of(self, candidate: Candidate) -> Features:
        """The features that need no model."""
        features = self._wording(candidate) | self._value(candidate) | self._shape(candidate)
        features |= self._constraints(candidate) | self._thread(candidate)
        if candidate.document not in self._of_documents:
            self._of_documents[candidate.document] = self._document(candidate.document)
        return features | self._of_documents[candidate.document]

    def has_wanted_value(self, candidate: Candidate) -> bool:
        """Whether a candidate gives a value of a wanted kind, other than the question's own."""
        return self._gives(candidate, self.question.wanted)

    def has_likeliest_value(self, candidate: Candidate) -> bool:
        """Whether it is of the likeliest kind. A deposit of 30% is as good as one in euros."""
        question = self.question
        is_named = any(term.word in NAMED_AMOUNTS for term in question.terms)
        may_be_a_share = is_named and question.wanted[:1] == ("amount",)
        return self._gives(candidate, question.wanted if may_be_a_share else question.wanted[:1])

    def _gives(self, candidate: Candidate, kinds: Sequence[ValueKind]) -> bool:
        typed = fold(self.question.text)
        return any(value not in typed for kind in kinds for value in candidate.values(kind))

    def misses_period(self, candidate: Candidate) -> bool:
        """Whether a candidate is surely of another period than the one asked for."""
        periods, card = self.question.periods, self.shelf.cards[candidate.document]
        if not periods or self._names_period(candidate) or self.question.is_before_period:
            return False
        if card.kind == "ledger":
            return bool(candidate.periods)
        if all(_is_a_year(period) for period in periods) and any(
            map(_is_a_year, candidate.periods)
        ):
            return True
        if not (card.covers or (card.kind in PERIODIC and card.date)):
            return False
        return not any(self.shelf.period_match(candidate.document, period) for period in periods)

    def misses_identifier(self, candidate: Candidate) -> bool:
        """Whether a code of the question is neither in a candidate's passage nor on its card."""
        text = "".join(words(candidate.passage.headed))
        return any(
            not self.shelf.has_identifier(candidate.document, code)
            and "".join(words(code)) not in text
            for code in self.question.identifiers
        )

    def _is_near(self, term: Term, candidate: Candidate) -> bool:
        return bool(candidate.whole.match(term) or self.shelf.names(candidate.document, term))

    def _match(self, term: Term, candidate: Candidate) -> TermMatch:
        on_card = self.shelf.names(candidate.document, term)
        in_passage = candidate.whole.match(term)
        if not in_passage:
            return TermMatch(0.0, 0.0, on_card, on_card, on_card)
        own = candidate.own.match(term)
        context = max(own, candidate.context.match(term))
        card = max(context, on_card)
        return TermMatch(
            own, context, card, max(card, candidate.paragraph.match(term)), max(card, in_passage)
        )

    def _wording(self, candidate: Candidate) -> Features:
        rows = list(zip(self.question.terms, self.weights, self.matches(candidate), strict=True))
        own = [(weight, match) for term, weight, match in rows if not term.inherited]
        total = sum(weight for weight, _ in own) or 1.0
        features = {
            f"terms_in_{place}": sum(weight * match[index] for weight, match in own) / total
            for index, place in enumerate(TermMatch._fields)
        }
        telling = [row for row in rows if row[1] and row[0].is_telling]
        # What the card does not account for is what the snippet itself must say.
        beyond = [
            (weight, match.context)
            for term, weight, match in telling
            if self.shelf.names(candidate.document, term) < SAME_WORD
        ]
        common = [
            (weight, match.context)
            for term, weight, match in telling
            if term.word not in self.names
        ]
        typed = [term.word for term in self.question.terms]
        return features | {
            "common_terms_in_context": _weighted_mean(common),
            "has_only_names": bool(common) and not any(value for _, value in common),
            "terms_beyond_card": _weighted_mean(beyond),
            "weight_in_snippet": min(sum(weight * match.own for _, weight, match in telling), 6)
            / 6,
            "terms_as_typed": sum(weight for weight, match in own if match.context == SAME_WORD)
            / total,
            "has_every_term": bool(telling) and all(match.card for _, _, match in telling),
            "has_no_term": not any(match.context for _, _, match in telling),
            "missing_terms": min(sum(not match.paragraph for _, _, match in telling), 3) / 3,
            "missing_name": any(
                term.word in self.names and not match.passage for term, _, match in telling
            ),
            "terms_in_a_row": any(match.own for _, _, match in rows)
            and any(candidate.own.has_in_a_row(*pair) for pair in pairwise(typed)),
            **self._label(candidate),
        }

    def _label(self, candidate: Candidate) -> Features:
        """« Net payé » is what « net payé en novembre » asks for, and « Net imposable » is not."""
        label = candidate.label
        if label is None or not (stems := set(label.content_stems())):
            return {}
        asked = set()
        for term in self.question.terms:
            asked.add(singular_stem(term.word, label.lang))
            if synonym := label.synonym_of(term):
                asked.update(synonym.stems)
        return {"label_is_asked": len(stems & asked) / len(stems), "whole_label": stems <= asked}

    def _value(self, candidate: Candidate) -> Features:
        question = self.question
        if question.wanted:
            return {
                "has_wanted_value": self.has_wanted_value(candidate),
                "has_likeliest_value": self.has_likeliest_value(candidate),
            } | self._main_value(candidate)
        if question.is_yes_or_no:
            return {"rules_on_it": gives_a_ruling(candidate.in_context)}
        return {
            "has_a_figure": not question.wants_list and bool(candidate.values("number")),
            "list_is_wanted": question.wants_list and bool(candidate.items),
        }

    def _main_value(self, candidate: Candidate) -> Features:
        """A question that only names a paper wants its own number, its date or its grand total."""
        question, card = self.question, self.shelf.cards[candidate.document]
        others = [
            term for term in question.terms if not term.names_a_value and term.word != "total"
        ]
        rows = zip(question.terms, self.weights, strict=True)
        found = {term for term, weight in rows if weight}
        names_only_paper = all(
            self.shelf.names(candidate.document, term) for term in others if term in found
        )
        if not names_only_paper:
            return {}
        if question.wanted[0] == "amount":
            line = " ".join(candidate.own.words)
            is_partial = bool(_PARTIAL_TOTAL.search(line))
            is_grand = bool(_GRAND_TOTAL.search(line)) or (
                candidate.part.is_total and not is_partial
            )
            return {
                "is_main_value": is_grand,
                "is_partial_total": is_partial and not is_grand,
                "is_a_line_of_it": candidate.snippet.kind == "row" and not candidate.part.is_total,
            }
        if question.wanted[0] == "code":
            return {
                "is_main_value": bool(card.identifiers)
                and card.identifiers[0] in candidate.identifiers
            }
        is_its_date = question.wanted[0] == "date" and card.kind in PERIODIC
        return {"is_main_value": is_its_date and card.issued in candidate.periods}

    def _shape(self, candidate: Candidate) -> Features:
        kind, is_ledger = (
            candidate.snippet.kind,
            self.shelf.cards[candidate.document].kind == "ledger",
        )
        return {
            "is_field": kind == "field",
            "is_row": kind == "row" and not is_ledger,
            "is_in_ledger": is_ledger,
            "is_item": bool(candidate.lead_in),
            "is_heading": kind == "heading",
            "opens_list": bool(candidate.items),
            "list_for_a_value": bool(candidate.items and self.question.wanted),
            "is_unfinished": kind == "text" and candidate.snippet.text[-1] not in ".!:»)",
            "is_envelope": candidate.is_envelope,
            "length": math.log(len(candidate.snippet.text)) / 5,
        }

    def _names_period(self, candidate: Candidate) -> bool:
        asked = self.question.periods
        return any(
            period.overlaps(own)
            and (own == period or not _is_a_year(own) or not _is_a_year(period))
            for period in asked
            for own in candidate.periods
        )

    def _constraints(self, candidate: Candidate) -> Features:
        question = self.question
        has_code = any(
            is_same_code(code, own)
            for code in question.identifiers
            for own in candidate.identifiers
        )
        return {
            "names_period": self._names_period(candidate),
            "misses_period": self.misses_period(candidate),
            "names_identifier": has_code,
            "misses_identifier": self.misses_identifier(candidate),
            "states_a_change": self.shelf.cards[candidate.document].revises
            and not question.wants_past
            and states_a_change(candidate.snippet.text),
        }

    def _document(self, document: str) -> Features:
        question, shelf = self.question, self.shelf
        is_periodic = shelf.cards[document].kind in PERIODIC and shelf.has_look_alike(document)
        is_older = is_periodic and not shelf.is_latest(document, question)
        selects = bool(question.periods or question.identifiers or question.wants_latest)
        is_replaced = shelf.is_replaced(document)
        best_period = max((shelf.period_match(document, p) for p in question.periods), default=0)
        return {
            "card_has_period": best_period,
            "card_covers_period": best_period if shelf.cards[document].covers else 0.0,
            "periodic_has_period": is_periodic and best_period,
            "is_older": is_older and not (self.asked.is_follow_up and not selects),
            "is_not_the_latest": question.wants_latest and (is_older or not is_periodic),
            "has_a_later": question.wants_latest and is_older,
            "is_periodic_unasked": is_periodic and not selects and not self.asked.is_follow_up,
            "is_replaced": is_replaced and not (question.wants_past or question.periods),
            "revises_the_past": question.wants_past and shelf.cards[document].revises,
        }

    def _thread(self, candidate: Candidate) -> Features:
        asked, question, shelf = self.asked, self.question, self.shelf
        rows = zip(question.terms, self.weights, self.matches(candidate), strict=True)
        inherited = [
            (weight / term.inherited, match) for term, weight, match in rows if term.inherited
        ]
        kind = "fragment" if asked.is_fragment else "follow_up" if asked.is_follow_up else "thread"
        features = {
            f"{kind}_terms_in_context": _weighted_mean(
                [(w, match.context) for w, match in inherited]
            ),
            f"{kind}_terms_in_passage": _weighted_mean(
                [(w, match.passage) for w, match in inherited]
            ),
        }
        if asked.document not in shelf.cards or asked.document is None:
            return features
        is_same = candidate.document == asked.document
        is_like = shelf.cards[candidate.document].kind == shelf.cards[asked.document].kind
        was_said = " ".join(candidate.own.words) in asked.said
        if question.wants_other:
            return features | {"is_the_other": is_like, "is_no_other": not is_like}
        index = candidate.neighbours.index(candidate.snippet)
        around = candidate.neighbours[max(0, index - 2) : index + 2]
        label = " ".join(candidate.label.words) if candidate.label else ""
        return features | {
            f"{kind}_same_paper": is_same,
            f"{kind}_same_kind": is_like,
            f"{kind}_was_said": is_same and was_said,
            f"{kind}_beside_last": is_same
            and any(" ".join(words(other.text)) in asked.said for other in around),
            f"{kind}_same_label": bool(label) and f" {label} " in f" {asked.said} ",
        }


def gives_a_ruling(text: str) -> bool:
    """Whether a text allows, forbids, includes or excludes something."""
    return bool(_RULING.search(" ".join(words(text))))


def _is_a_year(period: Period) -> bool:
    return period.has_year and period.days >= 365


def _weighted_mean(pairs: Sequence[tuple[float, float]]) -> float:
    total = sum(weight for weight, _ in pairs)
    return sum(weight * value for weight, value in pairs) / total if total else 0.0
