"""Words by which a claim says more than its source, and words that mislead the model."""

import re
from itertools import pairwise

from renvoi._text.spelling import WORD, fold, words, wordset

_ABSOLUTES = wordset("""
    tous toutes tout toujours jamais exclusivement uniquement seul seule seuls seules forcement
    totalement entierement certitude certaine systematiquement automatiquement definitivement chaque
    moindre aucun aucune prouve prouvent unanimement integralement
    all always never only every each entirely completely certainly definitely proves proven
    exclusively totally solely
""")
_OBLIGATIONS = wordset("""
    doit doivent devez tenu tenue tenus oblige obliges obligation obligatoire obligatoirement faut
    must required shall obliged mandatory
""")
# These may match a strong word of the claim, but are too often weak to be one.
_AMBIGUOUS = wordset("tout faut each")
_SOFTENERS = wordset("presque quasi pas almost nearly not")
_NOW = re.compile(
    r" (?:aujourd['’]hui|actuellement|maintenant|désormais|à présent|now|currently)\b"
)
_FROM_A_DATE = re.compile(
    r"(?:[ÀA] (?:compter|partir) du|From|With effect from) \d\w* \w+ \d{4},? (?=\w)", re.IGNORECASE
)
_BECOMES = re.compile(
    r"\b(?:(?P<fr>(?:est|sera) (?:portée?|ramenée?|relevée?|réduite?|abaissée?) à|passe(?:ra)? à)"
    r"|(?:is|will be) (?:increased|raised|reduced|lowered) to|(?:rises|goes up) to) (?=\W?\d)"
)


def as_it_stands(text: str, *, keep_dates: bool) -> str:
    """Return a text with each change as its result: the model misreads « est porté à »."""
    text = _BECOMES.sub(lambda found: "est de " if found["fr"] else "is ", text)
    return text if keep_dates else _FROM_A_DATE.sub("", text)


def without_now(claim: str) -> str:
    """Return a claim without « aujourd'hui », which no paper says of itself."""
    return _NOW.sub("", claim)


def overstatement(claim: str, passage: str) -> str | None:
    """The word by which a claim is surer or more sweeping than the passage."""
    theirs = set(words(passage))
    for strong in (_ABSOLUTES, _OBLIGATIONS):
        found = (
            word
            for before, word in pairwise(["", *WORD.findall(claim)])
            if fold(word) in strong - _AMBIGUOUS and fold(before) not in _SOFTENERS
        )
        if theirs.isdisjoint(strong) and (word := next(found, None)):
            return str(word)
    return None
