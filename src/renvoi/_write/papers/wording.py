"""Renvoi's own words in an answer from papers, which never claim more than the cards know."""

from renvoi._text.language import Bilingual, Lang
from renvoi._text.markdown import inline
from renvoi._text.periods import spell_period
from renvoi._text.spelling import WORD, fold, shorten

from .choice import Choice
from .confidence import missing_terms

_MAX_LABEL_CHARS = 90
_MAX_PERIODS = 6
_MAX_WORDS = 3

NAMED = Bilingual("{label} :", "{label}:")
EARLIER = Bilingual("Auparavant ({label}) :", "Earlier ({label}):")
UPCOMING = Bilingual("À venir ({label}) :", "To come ({label}):")
DOUBTFUL = Bilingual(
    "Un document plus récent change peut-être cela ({label}) :",
    "A later document may change this ({label}):",
)
DISAGREEING = Bilingual(
    "Un autre document dit autrement ({label}) :", "Another document says otherwise ({label}):"
)
MISSING_PART = Bilingual("Je n'ai rien trouvé pour « {part} ».", 'I found nothing for "{part}".')

_NO_PERIOD = Bilingual("Je n'ai rien trouvé pour {period}.", "I found nothing for {period}.")
_OTHER_PERIODS = Bilingual(
    " Les documents les plus proches concernent : {periods}.",
    " The closest documents are for: {periods}.",
)
_NO_IDENTIFIER = Bilingual(
    "Je n'ai rien trouvé qui réponde pour « {code} ». Vérifiez cette référence.",
    'I found nothing that answers for "{code}". Check that reference.',
)
_UNSURE = Bilingual(
    "Je n'ai rien trouvé qui réponde à coup sûr à cette question.",
    "I found nothing that surely answers this question.",
)
_NO_WORDS = Bilingual(
    " Le passage le plus proche ne parle pas de « {words} ».",
    ' The closest passage does not mention "{words}".',
)
_NO_VALUE = Bilingual(
    " Le passage le plus proche ne donne pas {value}.", " The closest passage gives no {value}."
)
_CLOSEST = Bilingual(
    " Voyez les passages les plus proches, ou essayez d'autres mots.",
    " See the closest passages, or try other words.",
)
_VALUES = {
    "amount": Bilingual("de montant", "amount"),
    "code": Bilingual("de numéro", "number"),
    "date": Bilingual("de date", "date"),
    "duration": Bilingual("de durée", "length of time"),
    "email": Bilingual("d'adresse électronique", "email address"),
    "percent": Bilingual("de taux", "rate"),
    "phone": Bilingual("de numéro de téléphone", "telephone number"),
    "time": Bilingual("d'heure", "time of day"),
}


def caption(template: Bilingual, label: str, lang: Lang) -> str:
    """The words that come before a quote, in italics."""
    return f"*{template(lang, label=inline(shorten(label, _MAX_LABEL_CHARS)))}*"


def what_is_missing(choice: Choice, typed: str, lang: Lang) -> str:
    """Say why the best candidate is no answer. Words are spelt as they were `typed`."""
    question = choice.ranking.question
    if choice.lack == "identifier":
        return _NO_IDENTIFIER(lang, code=inline(", ".join(question.identifiers).upper()))
    if choice.lack == "period":
        asked = ", ".join(spell_period(period, lang) for period in question.periods)
        return _NO_PERIOD(lang, period=asked) + _periods_held(choice, lang)
    missing = {term.word for term in missing_terms(choice.ranking, choice.best)}
    spellings = {fold(word): word for word in WORD.findall(f"{question.text} {typed}")}
    absent = [word for key, word in spellings.items() if key in missing]
    detail = ""
    if 0 < len(absent) <= _MAX_WORDS:
        detail = _NO_WORDS(lang, words=", ".join(absent))
    elif not choice.best.features.get("has_wanted_value", True) and question.wanted[0] in _VALUES:
        detail = _NO_VALUE(lang, value=_VALUES[question.wanted[0]](lang))
    return _UNSURE(lang) + detail + _CLOSEST(lang)


def _periods_held(choice: Choice, lang: Lang) -> str:
    shelf, document = choice.ranking.measures.shelf, choice.best.candidate.document
    cards = [shelf.cards[id] for id in (document, *shelf.look_alikes(document))]
    periods = sorted({card.period for card in cards if card.period})
    if not periods:
        return _CLOSEST(lang)
    names = [spell_period(period, lang) for period in periods]
    if len(names) > _MAX_PERIODS:
        names = [*names[:2], "…", *names[-3:]]
    return _OTHER_PERIODS(lang, periods=", ".join(names))
