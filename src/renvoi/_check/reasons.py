"""Why a sentence has its verdict, in words that say what to look at."""

from .._text.language import Wording

EXACT_QUOTE = Wording("citation exacte", "exact quote")
SAID = Wording("la source le dit", "the source says so")
SAID_TOGETHER = Wording("les sources le disent", "the sources say so")

OTHER_FACT = Wording("la source dit {theirs}, pas {ours}", "the source says {theirs}, not {ours}")
DENIED = Wording("la source dit autre chose", "the source says otherwise")

MISSING_FACT = Wording(
    "le passage ne mentionne pas {facts}", "the passage does not mention {facts}"
)
MISSING_WORDS = Wording("la source ne dit pas « {words} »", 'the source does not say "{words}"')
OTHER_SUBJECT = Wording("le passage ne parle pas de {name}", "the passage is not about {name}")
NOT_SAID = Wording("aucun passage ne le confirme", "no passage confirms it")

NO_CLAIM = Wording("aucune affirmation à vérifier", "no claim to check")
NO_CHECKER = Wording("le modèle de vérification manque", "the checking model is missing")
CODE = Wording("le code n'est pas vérifié", "code is not checked")
