"""The short label that tells a paper from the others."""

import re
from datetime import date

from renvoi._core.card import Card, DocumentKind
from renvoi._text.dates import spell_date
from renvoi._text.identifiers import find_identifiers
from renvoi._text.language import ANY_FUNCTION_WORD, Bilingual, Lang
from renvoi._text.periods import find_periods, spell_period
from renvoi._text.spelling import fold

from .kinds import PERIODIC

# For a paper that has no title.
_KIND_NAMES: dict[DocumentKind, Bilingual] = {
    "contract": Bilingual("Contrat", "Contract"),
    "invoice": Bilingual("Facture", "Invoice"),
    "letter": Bilingual("Courrier", "Letter"),
    "order": Bilingual("Bon de commande", "Order"),
    "payslip": Bilingual("Bulletin de paie", "Payslip"),
    "quote": Bilingual("Devis", "Quote"),
    "receipt": Bilingual("Reçu", "Receipt"),
    "statement": Bilingual("Relevé", "Statement"),
}
# A word in capitals of this length is taken for initials: EDF, CAF, SARL.
_MAX_INITIALS = 4


def label_of(card: Card, lang: Lang) -> str:
    """A paper's name, then its number, issuer and date, unless the name gives them."""
    name = card.name
    if not (name or card.issuer) and card.kind == "other":
        return ""
    if not name and card.kind in _KIND_NAMES:
        name = _KIND_NAMES[card.kind](lang)
    if name.isupper():
        name = " ".join(_in_lower_case(word) for word in name.split())
        name = name[:1].upper() + name[1:]
    if (
        card.kind in ("invoice", "order", "quote")
        and not card.covers
        and card.identifiers
        and not find_identifiers(name)
    ):
        name += f" {card.identifiers[0].upper()}"
    issuer = " ".join(_as_a_name(word) for word in card.issuer.split())
    is_dated = card.kind != "amendment" and any(
        mention.period.has_year for mention in find_periods(card.name)
    )
    return ", ".join(filter(None, (name, issuer, "" if is_dated else _when(card, lang))))


def _when(card: Card, lang: Lang) -> str:
    if card.period and (card.kind in PERIODIC or not card.date):
        return spell_period(card.period, lang)
    day = card.date or card.effective
    return spell_date(date.fromisoformat(day), lang) if day else ""


def _in_lower_case(word: str) -> str:
    return word if re.search(r"\d", word) else word.lower()


def _as_a_name(word: str) -> str:
    if not word.isupper():
        return word
    if fold(word) in ANY_FUNCTION_WORD:
        return word.lower()
    return word if len(word) <= _MAX_INITIALS else word.title()
