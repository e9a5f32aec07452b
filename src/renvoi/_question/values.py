"""The kinds of value that a question wants, and the values that a text gives."""

import re
from typing import Literal

from renvoi._text.identifiers import find_identifiers
from renvoi._text.periods import find_periods
from renvoi._text.spelling import fold, unaccent, words, wordset

ValueKind = Literal[
    "amount",
    "code",
    "date",
    "duration",
    "email",
    "number",
    "percent",
    "person",
    "phone",
    "place",
    "time",
]

_COUNT = (
    r"(?:\d+(?:[.,]\d+)?|\b(?:deux|trois|quatre|cinq|six|sept|huit|neuf|dix|onze|douze|quinze|seize"
    r"|vingt|(?:tre|quara|cinqua|soixa)nte|cent|two|three|four|five|seven|eight|nine|ten|eleven"
    r"|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred)\b)"
)
_UNIT_OF_TIME = (
    r"(?:ans?|annees?|mois|semaines?|trimestres?|jours?|journees?|heures?|h|min|minutes?|secondes?"
    r"|years?|months?|weeks?|days?|hours?|seconds?)\b"
)
_WEEKDAY = (
    r"\b(?:(?:lun|mar|mercre|jeu|vendre|same)di|dimanche"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
)
_FIGURE = r"(?<![\d,.])\d{1,3}(?:[ ,.]?\d{3})*(?:[.,]\d+)?"
_CURRENCY = r"(?:[€$£]|(?:eur|euros?|usd|gbp|chf|cad|pounds?|dollars?|centimes?|pence|p)\b)"

# Sought in folded text.
_GIVEN: dict[ValueKind, re.Pattern[str]] = {
    "amount": re.compile(
        rf"{_FIGURE} ?{_CURRENCY}|(?:[€$£]|\b(?:eur|usd|gbp|chf) ) ?{_FIGURE}"
        r"|(?<![\d,.])\d[\d ]*[.,]\d\d(?![\d.,]\d|\d| ?%| ?m)|\b(?:gratuit\w*|neant|offerte?s?"
        r"|free)\b"
        r"|(?:montant|prix|cout|tarif|total|debit|credit|solde|cotisation|amount|price|fee|cost)"
        r"[^:;]{0,12}: -?\d+"
    ),
    "percent": re.compile(rf"{_COUNT} ?(?:%|pour ?cent|per ?cent)|\b(?:moitie|tiers|half)\b"),
    "duration": re.compile(
        rf"(?:{_COUNT}|\b(?:une?|one|an?|chaque|every|each)\b)[ -]?(?:\w+ )?{_UNIT_OF_TIME}"
        r"|\bdans (?:le mois|la semaine|l'annee|la journee|l'heure)\b"
    ),
    "time": re.compile(
        r"\b\d\d? ?h(?: ?\d\d|eures?)?\b|\b\d\d?:\d\d\b|\b\d\d?(?:\.\d\d)? ?[ap]m\b|\bnoon\b"
    ),
    "date": re.compile(
        rf"{_WEEKDAY}|\b(?:le|au|on the|by the) \d\d?(?:er|st|nd|rd|th)?\b(?![ ,.]?\d| ?[€%h])"
    ),
    "phone": re.compile(
        r"(?<!\d)(?:\+\d\d ?|0)\d(?:[ .-]?\d){7,10}(?!\d)|\(?\d{3}\)?[ -]\d{3}-\d{4}|\b(?:au|le"
        r"|call) (?:1[578]|1\d\d|[13]\d{3}|9\d\d)\b(?![ .-]?\d| (?:janv|fev|mars|avr|mai|juin|juil"
        r"|aout|sept|oct|nov|dec|d[eu] ))"
    ),
    "email": re.compile(r"[\w.-]+@[\w.-]+"),
    "number": re.compile(rf"{_COUNT}|\b(?:une? seule?|aucune?)\b"),
    "code": re.compile(r"\d[\d ]{4,}\d|(?:\bn°|\bno\b\.?|numero|number|code)[^.;\d]{0,24}\d+"),
    "place": re.compile(
        r"\b(?:rue|avenue|boulevard|chemin|place|route|allee|quai|impasse|salle|amphi|etage|hall"
        r"|batiment|situee?s?|trouve|dans l[ae']|street|road|lane|floor|room|located|kept)\b"
        r"|\b\d{5} [a-z]"
    ),
}
_PERSON = re.compile(
    r"\b(?:M\.|Mme|Monsieur|Madame|Mrs?|Ms|Dr|Cabinet|SARL|SAS) [A-Z][\w-]+"
    r"|(?<=[\w,:] )[A-Z][a-z][\w-]+(?: [A-Z][\w-]+)?|^[A-Z][a-z]+ [A-Z][\w-]+"
)

# A question with one of these wants an amount, which a paper may give as a share of another.
NAMED_AMOUNTS = wordset("""
    acompte caution cotisation franchise franchises honoraires loyer mensualite plafond plafonds
    prime provision redevance salaire
    allowance copay deductible deposit excess premium rent salary wage
""")

# Sought in the folded words of a question. The first that matches says what is wanted.
_ASKED: tuple[tuple[str, tuple[ValueKind, ...]], ...] = (
    (
        r"(?:numero|num|number) (?:\w+ )?(?:tel|telephone|portable)|(?:phone|telephone) number"
        r"|^(?:(?!prix|cout|montant|combien|facture|forfait|much|price|cost)\w+ ){0,3}"
        r"(?:tel|telephone|phone)\b(?! portable| bill| contract| plan)|appel\w* qui"
        r"|qui (?:\w+ ){0,3}appeler"
        r"|numero (?:\w+ ){0,3}(?:appeler|joindre|composer)|hotline|(?:who"
        r"|number) (?:\w+ ){0,3}(?:call"
        r"|ring)|(?:appeler|composer|joindre) (?:a )?quel numero|numero (?:d[eu]? )?(?:l |la )?"
        r"(?:assistance|urgence|astreinte|depannage|service client|standard)"
        r"|(?:emergency|contact|helpline|mobile|claims|hours) number",
        ("phone",),
    ),
    (r"adresse (?:e )?mail|email address|^(?:\w+ ){0,2}(?:e ?mail|courriel) d", ("email",)),
    (r"quelles? heures?|horr?aires|what time|opening (?:hours|times)", ("time",)),
    (
        r"combien de (?:temps|jours|mois|semaines|annees|heures)|combien d (?:heures|annees)"
        r"|how (?:long|often|soon|quickly|old|early|far (?:in advance|ahead))"
        r"|how many (?:days|weeks|months|years|hours)"
        r"|how much (?:\w+ )?(?:notice|time|warning|leave|holiday|pto)"
        r"|duree|delais?|preavis|notice period"
        r"|frequence|age",
        ("duration", "number"),
    ),
    (
        r"pourcentage|percent\w*|taux(?! horaire| journalier)|apr|taeg"
        r"|(?:interest|mortgage|loan) rate",
        ("percent",),
    ),
    (
        r"combien (?:de|d) (?!l |\w+ poche|charges|loyer|impots?|tva|frais|reduc"
        r"|remise|prime|acompte|argent)"
        r"|how many|nombre|surface|superficie|how (?:heavy|far|fast)|floor area|poids"
        rf"|how (?:big|large)(?!.* (?:{'|'.join(sorted(NAMED_AMOUNTS))})\b)"
        r"|pese|taille|vitesse|puissance|quantite",
        ("number",),
    ),
    (
        r"quand|when|dates?|quel(?:le)?s? (?:jours?|annees?|mois)|what day|which day|deadline"
        r"|echeance",
        ("date", "duration", "time"),
    ),
    (r"^(?:\w+ ){0,3}(?:montant|prix|cout)", ("amount", "percent")),
    (r"mileage (?:allowance|limit)|kilometrage|forfait kilometrique", ("number",)),
    (r"(?:son|leur|their|his|her) (?:numero|num|number)$", ("phone", "code")),
    (r"numero|num|number|reference|iban|siret|siren|immat\w*|vin|code(?! \w+ sur)", ("code",)),
    (
        r"combien|how much|montants?|prix|tarifs?|cout\w*|somme|total|ttc|ht"
        r"|net|brut|taux|chere?|cheaper|price|cost|fees?|amount"
        r"|rate|budget|limit|balance|participation|contribution|frais|valeur|(?<!en )charges?|pay|"
        + "|".join(sorted(NAMED_AMOUNTS)),
        ("amount", "percent"),
    ),
    (
        r"^(?:\w+ ){0,2}(?:qui|who)(?! est ce| pa[iy]e| pays| owns| sont| are)|qui$|s appelle"
        r"|le nom|name of",
        ("person",),
    ),
    (r"^(?:\w+ )?(?:ou|where)|est ou|ou$|adresse|address|quelle salle", ("place",)),
)
_ASKED_PATTERNS = [(re.compile(rf"\b(?:{asked})\b"), kinds) for asked, kinds in _ASKED]
# « Que comprend le forfait ? » names an amount, and wants none.
_ASKS_FOR_CONTENTS = re.compile(
    r"\b(?:(?:que|qu est ce que?|quoi d?e?) ?(?:comprend|couvre|inclu|compris)"
    r"|(?:comprend|couvre|inclut) (?:pas )?quoi|what (?:\w+ ){0,6}(?:include|cover)s?$)"
)


def wanted_kinds(question: str) -> tuple[ValueKind, ...]:
    """The kinds of value that would answer a question, the likeliest first; or none."""
    line = " ".join(words(question))
    if re.search(r"\b(?:how|what|where|who|combien|comment|quel\w*)\b.* (?:when|quand) ", line):
        # "…when we move in" only sets the scene.
        line = re.sub(r"(?<! et)(?<! and)(?<! est)(?<!jusqu a) (?:when|quand) \w+ \w.*", "", line)
    if _ASKS_FOR_CONTENTS.search(line):
        return ()
    return next((kinds for asked, kinds in _ASKED_PATTERNS if asked.search(line)), ())


def values_in(text: str, kind: ValueKind) -> set[str]:
    """The values of one kind that a text gives, folded."""
    if kind == "person":
        return set(map(fold, _PERSON.findall(unaccent(text))))
    found = {match[0] for match in _GIVEN[kind].finditer(fold(text))}
    if kind == "date":
        found |= {
            fold(text[start:end]) for period, start, end in find_periods(text) if period.days < 32
        }
    elif kind == "code":
        found.update(find_identifiers(text))
    return found
