"""Why a sentence has its verdict, in words that say what to look at."""

from typing import Literal

from renvoi._text.language import Bilingual

from .types import Sentence

EXACT_QUOTE = Bilingual("citation exacte", "exact quote")
COMPUTED = Bilingual("calculé sur toutes les lignes", "computed over every row")
RECOMPUTED = Bilingual("le calcul donne {working}", "computing it gives {working}")
SAID = Bilingual("la source le dit", "the source says so")
SAID_TOGETHER = Bilingual("les sources le disent", "the sources say so")

OTHER_FACT = Bilingual("la source dit {theirs}, pas {ours}", "the source says {theirs}, not {ours}")
DENIED = Bilingual("la source dit autre chose", "the source says otherwise")
OTHER_PARTY = Bilingual(
    "la source le dit de « {theirs} », pas de « {ours} »",
    'the source says it of "{theirs}", not of "{ours}"',
)
ISSUER_IS_PAID = Bilingual(
    "{name} a émis cette facture, et ne la doit pas",
    "{name} issued this invoice, and does not owe it",
)
EXCLUDED = Bilingual("la source l'exclut", "the source rules it out")
SUPERSEDED = Bilingual(
    "ce n'est plus {ours} mais {theirs}, selon {document}",
    "it is no longer {ours} but {theirs}, according to {document}",
)
SAYS_YES = Bilingual("la source répond oui", "the source's answer is yes")
SAYS_NO = Bilingual("la source répond non", "the source's answer is no")

MISSING_FACT = Bilingual(
    "le passage ne mentionne pas {facts}", "the passage does not mention {facts}"
)
MISSING_WORDS = Bilingual("la source ne dit pas « {words} »", 'the source does not say "{words}"')
OTHER_SUBJECT = Bilingual("le passage ne parle pas de {name}", "the passage is not about {name}")
NOT_SAID = Bilingual("aucun passage ne le confirme", "no passage confirms it")

NO_CLAIM = Bilingual("aucune affirmation à vérifier", "no claim to check")
NO_CHECKER = Bilingual("le modèle de vérification manque", "the checking model is missing")
UNREAD = Bilingual("sa source n'a pas été lue", "its source was not read")
CODE = Bilingual("le code n'est pas vérifié", "code is not checked")

ReasonCode = Literal["exact_quote", "no_claim", "other"]

# Threads store a reason as text. These are the released texts: add to them, but never change one.
_CODES: dict[str, ReasonCode] = {
    "citation exacte": "exact_quote",
    "exact quote": "exact_quote",
    "aucune affirmation à vérifier": "no_claim",
    "no claim to check": "no_claim",
}


def reason_code(sentence: Sentence) -> ReasonCode:
    """Return the code of a sentence's reason, whatever its language."""
    return _CODES.get(sentence.reason, "other")
