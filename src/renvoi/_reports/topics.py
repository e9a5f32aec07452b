"""What contracts, offers and bills are expected to state, and the words by which they state it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from renvoi._text.language import Bilingual
from renvoi._text.spelling import fold

from .figures import FigureKind
from .statements import Statement

# « Toute somme impayée… », "If the Client cancels…": a case, and not the rule.
_CONDITIONAL = re.compile(
    r"^(?:en cas|si |s'il|toute?s? |a defaut|lorsque|aucune?|passe ce|if |any |in the event|no )"
)


@dataclass(frozen=True)
class Topic:
    """A term of a paper. A statement gives it if it has the `words`, and a figure of its `kinds`.

    `heading` matches the headings under which it is likeliest, and `unless` rules a statement out.
    """

    name: Bilingual
    words: str
    kinds: tuple[FigureKind, ...] = ()
    heading: str = ""
    unless: str = ""

    def is_in(self, statement: Statement) -> bool:
        """Whether a statement gives it."""
        if not re.search(rf"\b(?:{self.words})", statement.folded):
            return False
        if self.unless and re.search(rf"\b(?:{self.unless})", statement.folded):
            return False
        return not self.kinds or bool(statement.figures_of(*self.kinds))

    def best(self, statements: Iterable[Statement]) -> Statement | None:
        """The first statement that gives it as a rule, if possible under a heading that suits."""
        found = [each for each in statements if self.is_in(each) and not each.is_formality]
        return max(found, key=self._merit, default=None)

    def _merit(self, statement: Statement) -> tuple[bool, bool]:
        suits = bool(self.heading and re.search(self.heading, fold(statement.heading)))
        return suits, not _CONDITIONAL.match(statement.folded)


_AMOUNT: tuple[FigureKind, ...] = ("amount",)
_WHEN: tuple[FigureKind, ...] = ("date", "duration")

OBJECT = Topic(
    Bilingual("Objet", "Object"),
    r"objet ?:|met a (?:la )?disposition|donne a bail|a pour objet|porte sur|en qualite de|est loue"
    r"|(?:appartement|studio|maison|logement|local)\b.*\b(?:rue|quai|avenue|situe|sis)|bien confie"
    r"|biens? assures?|risque assure|vehicule ?:|formule|couvre votre|shall provide|may occupy"
    r"|leases to|is employed as|offer you|adresse ?:|job:|pour l'accueil|acquisition",
    heading="objet|designation|services|premises|lieux|engagement|perimetre",
    unless="entre |between |autorite",
)
PRICE = Topic(
    Bilingual("Prix", "Price"),
    r"loyer|redevance|cotisation|salaire|remuneration|taux horaire|mensualite|forfait|abonnement"
    r"|honoraires de gestion|prime annuelle|prix|tarif|rent\b|fee\b|retainer|salary|premium|stipend"
    r"|price|costs",
    ("amount", "percent"),
    heading="loyer|prix|tarif|financi|remuneration|rent|fee|payment|price",
    unless="penalite|majore|retard|precedent|late |indemnite|charges sont|provision",
)
CHARGES = Topic(
    Bilingual("Charges", "Service charge"), r"provision|charges sont|service charge", _AMOUNT
)
SECURITY = Topic(
    Bilingual("Dépôt de garantie", "Deposit"),
    r"depot de garantie|security deposit|holds a deposit|damage (?:bond|deposit)",
    _AMOUNT,
)
PAYMENT = Topic(
    Bilingual("Paiement", "Payment"),
    r"payable|exigible|preleve|regle|verse|paid|settle",
    ("monthly", "duration"),
    heading="loyer|financi|reglement|paiement|facturation|rent|fee|payment",
    unless="restitu|impaye|indemnite|overdue|leave|acompte|conge",
)
TERM = Topic(
    Bilingual("Effet et durée", "Start and term"),
    r"prend effet|pour une duree|(?:consenti|conclu|donne)e? (?:le .{8,60})?pour|expire|duree ?[:;]"
    r"|engagee? a compter|engagement initial|prise d'effet|date d'effet|a effet du|sejour va"
    r"|(?:starts|begins|ends) on|(?:runs?|run) (?:from|for)|minimum term|term of",
    _WHEN,
    heading="duree|term|period|effet",
)
RENEWAL = Topic(
    Bilingual("Renouvellement", "Renewal"),
    r"recondu|se renouvelle|se prolonge|renews|renewed automatically|automatically renew",
)
NOTICE = Topic(
    Bilingual("Préavis", "Notice"),
    r"preavis|(?:donner|delivre) conge|denonce|resiliation notifiee|resilier|notice",
    ("duration",),
    heading="resili|conge\\b|rupture|duree|terminat|term\\b|period",
    unless="manquement|enter|cancels|overdue|probation|essai|leave\\b|week off",
)
HOURS = Topic(
    Bilingual("Horaires", "Hours"),
    r"heures par semaine|duree hebdomadaire|hours a week|working week|interventions regulieres",
    ("duration", "time"),
)
TOTAL = Topic(
    Bilingual("Total", "Total"),
    r"total ttc|(?:cout|prix|montant|cotisation) totale?|montant \w+ ttc|total (?:due|paid|price"
    r"|a payer"
    r"|acquitte)|(?<!line )(?<!sub)total ?:|estimated charges",
    _AMOUNT,
    unless="total ht ?[:;] \\d",
)
DUE = Topic(
    Bilingual("À payer", "To pay"),
    r"(?:net|reste|montant|total(?: ttc)?) a payer ?(?:ttc ?)?[:;]|net (?:paye|verse|pay)"
    r"|somme a verser"
    r"|(?:balance|amount) due|remaining to pay|please pay:|solde",
    _AMOUNT,
)
NET_TOTAL = Topic(
    Bilingual("Total hors taxes", "Total before tax"),
    r"(?<!; )total (?:ht|hors taxes)|subtotal",
    _AMOUNT,
)
DUE_DATE = Topic(
    Bilingual("Échéance", "Due date"),
    r"echeance|a regler|exigible|date limite|prelev|due\b|pay by|payable|pay .*within",
    _WHEN,
)
DOWN_PAYMENT = Topic(
    Bilingual("Acompte", "Down payment"),
    r"acompte|arrhes|deposit of|down payment",
    ("percent", "amount"),
)
VALIDITY = Topic(
    Bilingual("Validité", "Valid until"), r"valable|validite|valid |held until|expires", _WHEN
)
DELIVERY = Topic(
    Bilingual("Livraison", "Delivery"),
    r"livr|delai de fabrication|deliver(?:y takes|ed)|lead time",
    ("duration",),
    unless="claims?|reclamation",
)
START = Topic(
    Bilingual("Début", "Start"),
    r"debut|demarr|commenc|start|pickup|loading|aller et retour|date ; ",
    ("date",),
)
WORK_LENGTH = Topic(
    Bilingual("Durée des travaux", "Length of the work"),
    r"duree (?:du chantier|des travaux)|work will take",
    ("duration",),
)
WARRANTY = Topic(
    Bilingual("Garantie", "Warranty"),
    r"garantie? (?:: )?(?:de |pendant )?\w+ (?:ans?|mois)|warrant|guaranteed? for",
    ("duration",),
)
CANCELLATION = Topic(
    Bilingual("Annulation", "Cancellation"), r"annul|desistement|renoncer|retract|cancel", _WHEN
)
CLAIMS = Topic(
    Bilingual("Déclaration d'un sinistre", "Reporting a claim"),
    r"(?:sinistre|accident|arret de travail).*declar|pour nous prevenir|claims? .*within",
    ("duration",),
)
SET_UP = Topic(
    Bilingual("Frais d'entrée", "Set-up fee"),
    r"frais (?:de dossier|d'adhesion|d'inscription)|set-up|onboarding|joining fee",
)
