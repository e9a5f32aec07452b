"""The kind of thing that a question wants, and whether a sentence holds one."""

import re
from typing import NamedTuple

from renvoi._text.spelling import fold, unaccent, words

_NUMBER = (
    r"(?:\d|\b(?:deux|trois|quatre|cinq|six|sept|huit|neuf|dix|douze|quinze|onze|vingts?"
    r"|(?:tre|quara|cinqua|soixa)nte|cents?|mille|two|three|four|five|seven|eight|nine|ten|eleven"
    r"|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand)\b)"
)
_PERIOD = r"(?:ans?|annees?|mois|semaines?|semestres?|jours?|heures?|minutes?|secondes?|years?"
_PERIOD += r"|months?|weeks?|days?|hours?|seconds?)\b"
_SPAN = rf"(?:{_NUMBER}|\b(?:une?|one|an?|les|chaque|every|each|par)\b) ?(?:\w+ )?{_PERIOD}"
_NAME = re.compile(r"(?<=[\w,'(] |\w['(])[A-Z]\w+")


class _Kind(NamedTuple):
    """A kind of answer: the questions that want it, and the texts that give it.

    Both patterns are sought in folded text. With no `given`, a name is wanted.
    """

    asked: re.Pattern[str]
    given: re.Pattern[str] | None


def _kind(asked: str, given: str | None) -> _Kind:
    return _Kind(re.compile(rf"\b(?:{asked})\b"), re.compile(given) if given else None)


_KINDS = (
    _kind(
        r"combien (?!de |d ).{0,60}(?:cout\w+|paye\w*|gagn\w+ par)|cout\w+ combien"
        r"|how much .{0,60}(?:cost|pay)"
        r"|(?:quel\w*|what) (?:\w+ ){0,3}(?:prix|cout|tarif|montant|salaire|budget|price|cost)s?",
        r"[€$£%]|\b(?:gratuit\w*|free|(?:euro|dollar|franc|centime|livre|pound)s?)\b",
    ),
    _kind(
        r"combien de temps|how (?:long|old|often)"
        r"|quel\w* (?:\w+ ){0,3}(?:age|duree|delai|frequence)",
        rf"{_SPAN}|\d{{4}}.{{1,40}}\d{{4}}|annuel|mensuel|hebdoma|quotidien|daily|weekly|monthly|yearly",
    ),
    _kind(
        r"^(?:\w+ ){0,2}(?:quand|when)|quand$|(?:quelle|what|which) (?:annee|date|epoque|year)",
        rf"\d|siecle|century|{_SPAN}|\b(?:des|apres|avant|lors\w*|after|before|when|once)\b",
    ),
    _kind(
        r"combien|how (?:many|much|big|large|far|tall|high)|(?:quel\w*|what|which) (?:\w+ ){0,4}"
        r"(?:taux|taille|hauteur|longueur|poids|vitesse|population|nombre|port|numero|heure|version"
        r"|valeur|surface|superficie|size|number|value|precision|limit|length|rate)",
        _NUMBER,
    ),
    _kind(
        r"^(?:\w+ )?(?:qui|who|ou|where)(?! est ce)|(?:qui|ou)$|s appel\w+|quel\w* (?:ville|pays)",
        None,
    ),
)


def holds_expected(question: str, sentence: str) -> bool | None:
    """Whether a sentence holds the kind of thing that a question wants; None if it wants none.

    The question's own words are no answer.
    """
    own = words(question)
    kind = next((kind for kind in _KINDS if kind.asked.search(" ".join(own))), None)
    if kind is None:
        return None
    if kind.given is None:
        return any(fold(name) not in own for name in _NAME.findall(unaccent(sentence)))
    unasked = re.sub(r"\d+", lambda found: "" if found[0] in own else found[0], fold(sentence))
    return bool(kind.given.search(unasked))
