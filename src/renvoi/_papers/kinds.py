"""The kinds of paper, and the words by which each calls itself."""

import re

from renvoi._core.card import DocumentKind
from renvoi._text.spelling import fold

_NAMES: dict[DocumentKind, str] = {
    "amendment": r"avenant|amendment|addendum|deed of variation|rectificatif|erratum",
    "payslip": r"(?:bulletin|fiche|feuille)s? de (?:paie|paye|salaire)|pay ?(?:slip|stub|advice)s?"
    r"|earnings statement",
    "invoice": r"factures?|note d'honoraires|appel de (?:fonds|charges|cotisation)|invoices?|bills?"
    r"(?! to)|avoir n|credit note|(?:service charge|rent) demand",
    "order": r"bon de (?:commande|livraison)|purchase order|delivery note",
    "receipt": r"quittances?|recu(?! le)|ticket de caisse|receipts?",
    "quote": r"devis|proposition|offre(?! de (?:pret|credit))|projet de contrat|quot(?:e|ation)s?"
    r"|proposal|estimate|offer(?! of (?:mortgage|loan|employment))",
    "statement": r"releves?|decompte|echeancier|tableau d'amortissement"
    r"|statements?(?! of (?:\w+ )?(?:terms|particulars))",
    "notice": r"avis (?:d|aux?|a)|note (?:de service|interne|d'information)|circulaire|memo"
    r"|notification|convocation|confirmation|notice of",
    "certificate": r"attestation|certificat|certificate|etat des lieux",
    "minutes": r"proces-verbal|compte[ -]rendu|minutes of|minutes$"
    r"|comite de|conseil d'administration|assemblee generale|reunion d[eu]",
    "prices": r"tarifs?|bareme|grille tarifaire|cotisations|price list|prices|fees|rate card",
    "rules": r"reglement|statuts|conditions generales|livret|charte|handbook|rules|bylaws"
    r"|terms (?:and conditions|of)",
    "contract": r"contrat|bail|mandat|summary of benefits|convention|conditions particulieres"
    r"|police|garanties|accord|offre de (?:pret|credit)|(?:mortgage|loan) offer"
    r"|offer of (?:mortgage|loan|employment)|statement of (?:\w+ )?(?:terms|particulars)"
    r"|contract|agreement|lease|licence to|tenancy|policy",
    "manual": r"notice|mode d'emploi|manuel|user (?:guide|manual)|instructions",
}
_KIND = re.compile(
    "|".join(rf"\b(?P<{kind}>{names})" + r"(?![a-z])" for kind, names in _NAMES.items())
)

# These come again and again with other values, and one never replaces another.
PERIODIC: tuple[DocumentKind, ...] = (
    "invoice",
    "order",
    "payslip",
    "receipt",
    "statement",
    "ledger",
)


def kind_named(text: str) -> tuple[DocumentKind, int]:
    """The first kind of paper that a text names, and where; or no kind."""
    found = _KIND.search(fold(text))
    if found is None:
        return "", len(text)
    return next(kind for kind in _NAMES if found[kind]), found.start()
