"""French or English, told from the small words that each language cannot do without."""

import locale
import os
import re
import sys
from typing import Literal, NamedTuple

from .spelling import words, wordset

Lang = Literal["fr", "en"]
LANGUAGES: tuple[Lang, ...] = ("fr", "en")

FUNCTION_WORDS: dict[Lang, frozenset[str]] = {
    "fr": wordset("""
        a afin ai aient ainsi alors apres as au aucun aucune aupres aussi autre autres aux avaient
        avais avait avant avec avez avoir avons c ca ce ceci cela celle celles celui ces cet cette
        ceux chaque chez ci combien comme comment contre d dans de deja depuis des devant doit
        doivent dois donc dont du elle elles en encore entre es est et etaient etait ete etes etre
        eu eux faire fais faisait fait faut font furent fut il ils j je jusqu jusque l la laquelle
        le lequel les lesquelles lesquels leur leurs lors lorsqu lorsque lui m ma mais me meme mes
        moi mon n ne ni non nos notre nous on ont ou oui par parmi pas pendant peut peuvent peux
        plus pour pourquoi pourrais pourrait pourriez pouvez puis qu quand que quel quelle quelles
        quels qui quoi s sa sans se selon sera serait seront ses si soit sommes son sont sous suis
        sur t ta te tes toi ton tous tout toute toutes tres tu un une vers vos votre vous y
    """),
    "en": wordset("""
        a about after again all also am an and any are as at be because been before being between
        both but by can could d did didn do does doesn doing don during each else for from had has
        have he her here hers him his how i if in into is isn it its just ll m many may me might
        more most much must my no nor not of on one ones or other our re s shall she should since so
        some still such t than that the their them then there these they this those through to too
        under until up us ve very was we were what whats when where whether which while who whom
        whose why will with would yes you your
    """),
}
ANY_FUNCTION_WORD = FUNCTION_WORDS["fr"] | FUNCTION_WORDS["en"]

# The words that wrap a request and say nothing of its subject.
REQUEST_WORDS: dict[Lang, frozenset[str]] = {
    "fr": wordset("""
        aimerais bonjour bonsoir connais decris definis detaille dis dites donne donnez euh
        exactement explique expliquer expliquez indique merci montre parle parlez plait raconte
        racontez resume sais salut savoir sert servent servir signifie stp svp traduis veut veux
        voudrais
    """),
    "en": wordset("""
        describe exactly explain give hello hi know mean please show summarise summarize tell thank
        thanks translate want
    """),
}

_STOP_WORDS = {lang: FUNCTION_WORDS[lang] | REQUEST_WORDS[lang] for lang in LANGUAGES}
_ONLY_FRENCH = _STOP_WORDS["fr"] - _STOP_WORDS["en"] - {"plus", "non", "c", "n", "y", "ci"}
_ONLY_ENGLISH = _STOP_WORDS["en"] - _STOP_WORDS["fr"] - {"but", "or", "us"}
_POSSESSIVE = re.compile(r"(?<=\w\w)['’]s\b", re.IGNORECASE)
_FRENCH_LETTER = re.compile("[àâçéèêëîïôùûœ]", re.IGNORECASE)
_SAMPLE_CHARS = 4000


def detect(text: str) -> Lang | None:
    """The language of a text, or None when nothing in it tells."""
    # « Levi's » is as French as English, and its « s » is not that of « s'il ».
    sample = _POSSESSIVE.sub("", text[:_SAMPLE_CHARS])
    french = english = 0
    for word in words(sample):
        if word in _ONLY_FRENCH:
            french += 1
        elif word in _ONLY_ENGLISH:
            english += 1
    if french != english:
        return "fr" if french > english else "en"
    return "fr" if _FRENCH_LETTER.search(sample) else None


def is_content(word: str, lang: Lang) -> bool:
    """Whether a folded word of a request in `lang` says something of its subject."""
    return word not in _STOP_WORDS[lang]


def ambient_language() -> Lang:
    """The language to speak when no request tells: the locale's, and French if it names none."""
    names = ("RENVOI_LANG", "LC_ALL", "LC_MESSAGES", "LANG")
    # Windows sets no such variable, and has names like "French_France.1252".
    otherwise = locale.setlocale(locale.LC_CTYPE) if sys.platform == "win32" else "fr"
    chosen = next(filter(None, map(os.environ.get, names)), otherwise).lower()
    return "fr" if re.match(r"fr|c$|c\.|posix", chosen) else "en"


class Bilingual(NamedTuple):
    """One message in both languages, as `str.format` templates."""

    fr: str
    en: str

    def __call__(self, lang: Lang, **details: object) -> str:
        return (self.fr if lang == "fr" else self.en).format(**details)

    def filled(self, **details: object) -> "Bilingual":
        """Both texts with their details, to be a detail of another message."""
        return Bilingual(self("fr", **details), self("en", **details))
