"""Words by which a claim says more than its source."""

from .._text.spelling import WORD, fold, words, wordset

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


def overstatement(claim: str, passage: str) -> str | None:
    """The word by which a claim is surer or more sweeping than the passage."""
    theirs = set(words(passage))
    for strong in (_ABSOLUTES, _OBLIGATIONS):
        found = (word for word in WORD.findall(claim) if fold(word) in strong)
        if theirs.isdisjoint(strong) and (word := next(found, None)):
            return str(word)
    return None
