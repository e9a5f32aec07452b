"""Give a query the spelling of the documents.

The reranker reads « eleve » and « élève » as different words. Every query loses its accents and
gets them back here, so it is ranked the same however it was typed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from .._text.language import ANY_FUNCTION_WORD, Lang, is_content
from .._text.spelling import WORD, fold, unaccent, wordset

_SMALL_WORDS = {
    fold(word): word
    for word in wordset(
        "ça déjà été être était étaient même très après âge année où côté coûte créé"
    )
}
_PREPOSITION_A = re.compile(
    r"(?:^|(?<=: )|(?<=sert )|(?<=jusqu'))a\b"
    r"|\ba(?= (?:qui|quoi|quel\w*|la|l'|partir|jour|\w+er\b))",
    re.IGNORECASE,
)
_VERB_A = re.compile(r"\b(?:y|qui|il|elle|on) $", re.IGNORECASE)


def respell(query: str, texts: Iterable[str], lang: Lang) -> str:
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in Counter(WORD.findall(" ".join(texts))).items():
        spellings[fold(word)][word] += count
    bare = unaccent(query.lower() if query.isupper() else query)

    def respelt(found: re.Match[str]) -> str:
        word, key = found[0], fold(found[0])
        if (
            key == "ou"
            and found.start()
            and not re.search(r"(?:[:,'] ?|et )$", bare[: found.start()])
        ):
            return word
        if key in _SMALL_WORDS and lang == "fr":
            return _cased_like(word, _SMALL_WORDS[key])
        if key in ANY_FUNCTION_WORD or not is_content(key, lang) or key not in spellings:
            return word
        usual = spellings[key].most_common(1)[0][0]
        # A name typed in lower case gets its capital, if the documents never go without it.
        always_capital = not any(spelling.islower() for spelling in spellings[key])
        return usual if word.islower() and always_capital else _cased_like(word, usual)

    def preposition(found: re.Match[str]) -> str:
        is_verb = _VERB_A.search(found.string[: found.start()]) or lang != "fr"
        return (
            found[0]
            if is_verb or found.string[found.end() :][:1] == "-"
            else _cased_like(found[0], "à")
        )

    return _PREPOSITION_A.sub(preposition, WORD.sub(respelt, bare))


def _cased_like(typed: str, spelling: str) -> str:
    if unaccent(spelling).lower() == spelling.lower():
        return typed
    if typed.isupper():
        return spelling.upper()
    return spelling.capitalize() if typed[0].isupper() else spelling.lower()
