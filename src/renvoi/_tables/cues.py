"""The turns of phrase by which a folded question names an operation, in French and English."""

import re
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from .wording import Comparison, Operation


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?:(?!\w)|(?<='))")


_NUMBERS = {
    word: number
    for listing in (
        "deux trois quatre cinq six sept huit neuf dix onze douze",
        "two three four five six seven eight nine ten eleven twelve",
    )
    for number, word in enumerate(listing.split(), 2)
}
_SMALL_NUMBER = rf"[1-9]\d?|{'|'.join(_NUMBERS)}"


def number_of(written: str) -> int:
    """A small number, in figures or in letters."""
    return _NUMBERS.get(written) or int(written)


# What is spelt out, or taken away, before anything else is read.
REWRITES = [
    (_cue(pattern), replacement)
    for pattern, replacement in (
        (r"(?<!par )(?<!en )(?<!la )(?<!ma )(?:cb|cbn|cmb|cmbn|combie|combin)", "combien"),
        (r"(?:pourr(?:iez|ais)|pouvez|peux)[- ](?:vous|tu)|(?:tu peux|vous pouvez)", ""),
        (r"(?:can|could|would) you|(?:i|we)(?: would|'d) like|s'il (?:vous|te) plait", ""),
        (r"est[- ]ce qu[e']|y[- ]a[- ]t[-' ]il(?: eu)?|il y a(?: eu)?|a nous deux", " "),
        (r"hors taxes?|(?:excluding|excl\.?|ex|before|without|net of) (?:vat|tax)", "ht"),
        (
            r"toutes taxes comprises|(?:including|incl?\.?|with) (?:vat|tax)|tva (?:incluse"
            r"|comprise)",
            "ttc",
        ),
        (r"chiffre d'affaires?|turnover", "total turnover"),
        (r"take[- ]home", "net"),
        (r"d'apres", "dans"),
        # The season, which would otherwise be dropped as a form of « être ».
        (r"(?:cet|en|l') ?ete", "saison estivale"),
        (r"combien de temps(?=.* (?:passe|travaille|bosse))", "combien d'heures"),
        (r"how (?:much time|long)(?= (?:did|have|has) .*(?:spen[dt]|work|log))", "how many hours"),
        (r"(?:le club|l'asso(?:ciation)?|l'entreprise|la (?:societe|famille|boite))(?= a\b)", "on"),
        (r"(?<=did )the (?:club|company|firm|business|family)", "we"),
        (r"(?:went|go|gone) out(?! to)", "was spent"),
        (r"(?:came|come) in(?! total)", "was received"),
        (r"break down", "breakdown"),
        # A loan is not the column « Crédit », nor a receipt something received.
        (r"(du|le|mon|notre|ce|un) credit", r"\1 emprunt"),
        (r"(les|des|mes|nos|de) recus", r"\1 receipts"),
        (r"combien d([aiouh]\w{3,})", r"combien d'\1"),
        (r"((?:we|i)(?: have|'ve)? (?:invoiced|billed))", r"\1 issued"),
        (r"((?:ai-je|j'ai|avons-nous|nous avons|a-t-on|on a) facture)", r"\1 emis"),
        (r"(?:dis|dites|fais|faites|donne|donnez)[- ]moi", ""),
        (r"(?<=compte )(?:bancaire|courant)|(?<=releve )bancaire|(?:a la maison|chez nous)", ""),
        (r"eating out", "restaurant"),
        (r"(?:moyen|mode)s? de (?:paiement|reglement)|payment methods?", "mode"),
        (r"jai", "j'ai"),
        (r"moy", "moyenne"),
        (r"tot", "total"),
    )
]

_FIGURE = (
    r"[€£$]? ?(\d+(?:[ ,.]\d{3})*(?:[.,]\d+)?k?)(?!\d)"
    r"(?: ?(?:[€£$%]|(?:euros?|eur|e|balles|pounds|dollars|quid)\b))?"
)
_ABOVE = (
    r"(?:a |de )?plus de|superieure?s? a|au[- ]dessus de|au[- ]dela de|(?:depass|exced)\w+(?: les)?"
    r"|(?:more|greater|higher|larger|bigger|longer) than|over|above|exceed\w*|>"
)
_BELOW = (
    r"(?:a |de )?moins de|inferieure?s? a|(?:en|au)[- ]dessous de|sous(?: les)?"
    r"|(?:less|fewer|lower|smaller|shorter) than|under|below|<"
)
THRESHOLDS: list[tuple[re.Pattern[str], tuple["Comparison", ...]]] = [
    (re.compile(rf"\b(?:entre|between) {_FIGURE} (?:et|and) {_FIGURE}(?![/\d])"), (">=", "<=")),
    (re.compile(rf"(?:\b(?:au moins|at least|no less than)|>=) ?{_FIGURE}"), (">=",)),
    (re.compile(rf"(?:\b(?:au plus|at most|no more than)|<=) ?{_FIGURE}"), ("<=",)),
    (re.compile(rf"{_FIGURE} (?:ou plus|et plus|or more|or above|or higher)\b"), (">=",)),
    (re.compile(rf"{_FIGURE} (?:ou moins|or less|or fewer|or below)\b"), ("<=",)),
    (re.compile(rf"(?<!\w)(?:{_ABOVE}) ?{_FIGURE}"), (">",)),
    (re.compile(rf"(?<!\w)(?:{_BELOW}) ?{_FIGURE}"), ("<",)),
]

_EACH = r"par|chaque|by|per|each|for each|quel|quelle|which|what"
CALENDAR: dict[Literal["day", "month", "quarter", "year"], re.Pattern[str]] = {
    "day": _cue(r"(?:jour )?par jour|(?:day )?by day|per day"),
    "month": _cue(
        rf"(?:mois |month )?(?:{_EACH}) (?:mois|month)|monthly|mensuel(?:le)?s?"
        rf"|(?:le )?mois(?= l[ea] )"
        r"|(?:le )?mois ou|a month"
    ),
    "quarter": _cue(rf"(?:{_EACH}) (?:trimestre|quarter)|quarterly"),
    "year": _cue(r"(?:annee |year )?(?:par|chaque|by|per|each|quelle) (?:an|annee|year)|yearly"),
}
# « par mois » most often asks for a rate, which a contract states.
RATE = _cue(
    r"(?<!mois )par (?:mois|an|jour)|(?:per|a|each) (?:month|year|day)|monthly|mensuel(?:le)?s?"
    r"|chaque mois|yearly"
)
BREAKDOWN = _cue(
    r"mois par mois|by \w+|repartition|ventilation|breakdown|detail|par (?:categorie|poste|client)"
)
GROUP = _cue(r"(?:par|by|per|each|chaque|selon (?:l[ea]|l'))(?: (?:type|sorte|kind) (?:de|d'|of))?")
WHICH = _cue(r"quel(?:le)?s?|which|what")
WHICH_ONES = _cue(r"quel(?:le)?s|lesquel(?:le)?s|which|who|qui|liste[rz]?|list|show|montre[rz]?")
WHO = _cue(r"^(?:et |c'est |c )?(?:a |chez )?qui|who")
WHERE = _cue(r"^(?:et |c'est )?ou|where")

DIFFERENCE = _cue(
    r"compar(?:e[rz]?|aison)|(?:plus|moins|more|less)(?= .* (?:ou|or) (?:en|in) )"
    r"|differences?|ecarts?|how (?:many|much) (?:more|less|fewer)|(?:de|en) (?:plus|moins)(?=.* qu)"
)
SHARE = re.compile(
    r"\b(?:pourcentage|percent(?:age)?|proportion|pour ?cent|(?:quelle|la) part|(?:what|the) "
    r"(?:share|fraction))\b|%"
)
MEAN = _cue(r"(?:en )?moyenne|moyens?|moyennes|(?:on )?average|avg|mean(?! *\?)")
_LARGE = (
    r"(?:gros(?:se)?|grande?|chere?|elevee?|importante?|couteu(?:x|se)|long(?:ue)?|forte?|haute?"
    r"|lourde?|salee?)s?"
)
_SMALL = r"(?:petite?|faible|bas(?:se)?|courte?)s?"
# Each with whether it ranks totals rather than rows.
RANKINGS: list[tuple["Operation", re.Pattern[str], bool]] = [
    ("last", _cue(r"derni(?:er|ere)s?|plus recente?s?|last|latest|most recent(?:ly)?"), False),
    ("first", _cue(r"premi(?:er|ere)s?|1ere?|plus ancien(?:ne)?s?|first|earliest"), False),
    (
        "min",
        _cue(
            rf"plus {_SMALL}|moins {_LARGE}|smallest|lowest|cheapest|shortest|least expensive"
            r"|min|minimum|minimale?"
        ),
        False,
    ),
    (
        "max",
        _cue(
            rf"plus {_LARGE}|biggest|largest|highest|greatest|longest|priciest|dearest|tallest"
            r"|meilleure?s?|best|record(?= de)|most (?:expensive|costly)|max|maximum|maximale?"
        ),
        False,
    ),
    ("min", _cue(r"le moins(?: souvent)?|least(?: often)?|fewest"), True),
    (
        "max",
        _cue(r"le plus(?: souvent)?|plus frequente?|most(?: often| common| frequent\w*)?"),
        True,
    ),
]
TOP = _cue(rf"top ?({_SMALL_NUMBER})")
SEVERAL = _cue(rf"(?:les|mes|nos|ses|the|my|our|^) ?({_SMALL_NUMBER})")
OFTEN = _cue(r"souvent|frequent\w*|often|common|fois|times|nombre|number|nb")
COSTLY = _cue(r"chere?s?|couteu(?:x|se)s?|cheapest|priciest|dearest|expensive|costly")
DISTINCT = _cue(r"differente?s?|distincte?s?|unique")

TIMES = _cue(r"(?:combien|nombre|nb) de fois|how many times|how often|number of times")
COUNT = _cue(
    r"combien +d(?:e|')|(?:nombre|nbre|nb)(?: total)?(?: d(?:e|'))?|how many|number of"
    r"|count(?: of)?"
)
_IN_ALL = (
    r"en tout|au total|tout compris|cumul(?:e|ee|es|ees)?|altogether|in all|in total|all told"
    r"|so far|addition(?:ne|ner|nez)|add(?:s|ed)? up|sum(?: up)?|confondue?s"
)
IN_ALL = _cue(rf"{_IN_ALL}|somme")
TOTAL = _cue(
    rf"{_IN_ALL}|(?<!chez )(?<!station )(?:total(?:e|es|s|ise[rz]?)?|totaux)|(?<!quelle )somme"
)
HOW_MUCH = _cue(r"combien|how much|quelle somme|quel montant|montant(?= des)|what (?:did|have|has)")
# What is left of a cue, or counts the papers that are meant: « mes trois factures ».
FILLER = _cue(
    r"differente?s?|distincte?s?|unique|repartition|ventilation|breakdown|broken down|detail|over"
    r"|(?:amount|sum) of|a ce jour"
    rf"|(?:les|mes|nos|ses|des|the|my|our|all) (?:{_SMALL_NUMBER})(?= (?:factures|bulletins|fiches"
    r"|releves|quittances|invoices|payslips|receipts|statements|bills))"
)

# From here on, cues are only looked for: they stay in the question.
_PARTICIPLES = (
    r"(?:paye|coute|depense|debourse|claque|crame|flambe|lache|regle|verse|recu|touche|gagne|percu"
    r"|encaisse|rembourse|preleve|facture|achete|vendu|rapporte|consomme|fait|mis|passe|travaille"
    r"|bosse|eu|retire|vire|donne|laisse|pris|parcouru|roule|totalise|represente|commande"
    r"|englouti|file|avance|consacre|investi|sorti|effectue|realise|signe)e?s?"
)
PAST = _cue(
    rf"(?:ai|as?|avons|avez|ont|ete)(?:[-' ]+\w+){{0,4}}?[-' ]+{_PARTICIPLES}"
    r"|(?:est|sont|suis|sommes)(?:[- ]+\w+){0,2}? (?:alle|venu|parti|passe|rentre|sorti)e?s?"
    r"|did|were|spent|went|came|(?:have|has|ve|was)(?: \w+){0,3} (?:\w+ed|paid|made|cost|sold)"
)
PRESENT = _cue(r"coutent|coute|paie|paye|paient|payons|payais|coutait|vaut|is|does|do")
# A right, a duty or a forecast is in a text, not in rows.
RULE = _cue(
    r"droit|peu[xt]|peuvent|pouvons|puis[- ]je|faut|doi[st]|doivent|devons|devrai\w*|si|va|vais"
    r"|combien de temps(?! .*(?:passe|travaille))|autorisee?s?|plafond|prevue?s?"
    r"|can|could|must|should|will|would|if|allowed|entitled|do (?:i|we) get|how (?:long|do|to)"
    r"|pourquoi|comment|why|signifie|veut dire"
)
PAID_TO_US = _cue(
    r"(?:nous |m' ?)(?:a|ont)(?:[- ]t)?(?:[- ](?:ils?|elles?))? (?:rembourse|verse|paye|vire|donne)"
    r"|(?:ete|fait) (?:rembourse|paye)e?r?s?(?= par)|(?:paid|pay|refunded|sent) (?:me|us)"
    r"|(?:est|sont) rentres?"
)
SPENT = _cue(r"depensee?|paye|coute|spen[dt]|paid|cost")
SUM_ASKED = _cue(rf"{_IN_ALL}|total|somme|montant|ca fait|amount|how much")
ROWS = _cue(r"lignes|operations|transactions|ecritures|rows|lines|entries|records")
TABLE = _cue(r"tableau|table|feuille de calcul|spreadsheet|chart|listed")
# « Le total du loyer » may be a figure that the lease states.
OF_THE = _cue(r"du|de la|de l'|de (?:mon|ma|notre)|the|my|our")
SHIFT = _cue(
    r"(?=(?P<year>.*\b(?:annee|an|year)\b))?(?=(?P<back>.*(?:avant|prec|before|previous)))?"
    r"(?:(?:mois|annee|an) (?:d'avant|d'apres|precedente?|suivante?)"
    r"|(?:previous|next|following) (?:month|year)|(?:month|year) (?:before|after))"
)
# « Le minimum de facturation » is a rule.
LIMIT = _cue(r"m(?:in|ax)(?:imum|imale?)?")
ONE_PAPER = _cue(r"(?:la|ma|cette|notre|the|my|our)(?: \w+)? (?:facture|invoice|bill)")
# With a period, these ask for a total without saying so: « dépenses loisirs 2025 ».
FLOWS = _cue(
    r"depenses|recettes|ventes|frais|budget|heures|expenses|spending|spend|sales|revenue|income|hours"
)
# A follow-up with one of these is a sentence of its own, not one more category.
NEW_QUESTION = _cue(
    r"quand|qui|ou|quel(?:le)?s?|qu'|quoi|ils?|elles?|est|sont|s[ae]s?|son|ce|cette"
    r"|when|who|where|which|is|was|are|does|its?|he|she|they"
)
WHO_OR_WHEN = _cue(r"quand|qui|quoi|ou|quel(?:le)?s|quelle|liste|when|who|where|which|list")
WHEN = _cue(r"quand|when|(?:quelle|what|which|the|la) date")
SCORED = _cue(r"scored?|marque")
AMOUNT_ASKED = _cue(r"montant|combien|prix|amount|how much|price")
LIST = _cue(r"liste[rz]?|list")
RUNNING_TOTAL = _cue(r"cumuls?")
PAID = _cue(r"(?:paye|depense|verse|touche|recu|encaisse|preleve|coute)e?s?|paid|pay|spen[dt]|earn")
FIRST_PERSON = _cue(r"je|j'|mon|ma|mes|i|my")
OPENER = re.compile(
    r"^\W*(?:(?:ok|merci|super|bon|thanks)\W+)?(?:et|and|(?:what|how) about|pareil|idem|same"
    r"|meme (?:chose|question)|maintenant|now|seulement|uniquement|only|juste?)\b"
)
