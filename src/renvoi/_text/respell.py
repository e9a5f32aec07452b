"""Give a query the spelling of the documents, or else the most usual one.

The models read « eleve » and « élève » as different words. Every query loses its accents and
gets them back here, so it is ranked the same however it was typed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import islice, product

from .language import ANY_FUNCTION_WORD, Lang, is_content
from .spelling import WORD, fold, unaccent, wordset

# From a word to the logarithm of its frequency.
Commonness = Callable[[str], float]

_SMALL_WORDS = {
    fold(word): word
    for word in wordset(
        "ça déjà été être était étaient même très après âge année où côté coûte créé"
    )
}
_PREPOSITION_A = re.compile(
    r"(?:^|(?<=: )|(?<=sert )|(?<=jusqu'))a\b"
    r"|\ba(?= (?:qui|quoi|quel\w*|la|l'|partir|jour|un|une|ce|cette|[mts](?:on|a|es)|\w+er)\b)"
    r"|(?-i:\ba(?= [A-Z]))",
    re.IGNORECASE,
)
_VERB_A = re.compile(r"\b(?:y|qui|il|elle|on|qu'|quel\w* \w+) ?$", re.IGNORECASE)
_AUXILIARY = re.compile(
    r"\b(?:a|ai|as|ont|avez|avai(?:t|ent)|est|sont|suis|ete|etre|etai(?:t|ent)|fut|sera)"
    r"(?:(?:-t)?[- ](?:ils?|elles?|on|je|ce))?(?: (?:pas|deja|bien))? $",
    re.IGNORECASE,
)
_AFTER_A_PRONOUN = re.compile(r"\b(?:a[- ]t|ont|avait)[- ]\w+ $")
_FINAL_E = re.compile(r"(?<![ue])e(e?s?)$")
_ACCENTABLE = re.compile(
    r"e(?![a-z]?$|[bcdfgmnprstx]{2}(?<![bcdfgpt]r)|[aiux])|\Bc(?=[ao]|u[es]{0,2}$)"
)
_CIRCUMFLEX = re.compile(r"[aiou](?=[tlnc])")
_MAX_SPELLINGS = 256
# Both in the logarithm of a frequency. The vocabulary knows "elections" from English.
_ACCENT_BONUS = 3.0
_PARTICIPLE_BONUS = 4.0


def respell(query: str, texts: Iterable[str], lang: Lang, commonness: Commonness | None) -> str:
    """Return a query with the accents that these texts, or else the vocabulary, give it."""
    bare = unaccent(query.lower() if query.isupper() else query)
    keys = set(map(fold, WORD.findall(bare)))
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in Counter(WORD.findall(" ".join(texts))).items():
        if (key := fold(word)) in keys:
            spellings[key][word] += count

    def respelt(found: re.Match[str]) -> str:
        word, key, before = found[0], fold(found[0]), bare[: found.start()]
        if key == "ou" and before and not re.search(r"(?:[:,'] ?|et )$", before):
            return word
        if key in _SMALL_WORDS and lang == "fr":
            return _cased_like(word, _SMALL_WORDS[key])
        if key in ANY_FUNCTION_WORD or not is_content(key, lang):
            return word
        known = spellings.get(key, Counter())
        participle = lang == "fr" and _AUXILIARY.search(before) and _FINAL_E.search(key)
        usual = max(
            known, key=lambda form: (participle and _is_past(form), known[form]), default=""
        )
        # « a-t-il gagné », though the documents only say « gagne ».
        if usual and not (participle and _AFTER_A_PRONOUN.search(before) and not _is_past(usual)):
            # A name typed in lower case gets its capital, if the documents never go without it.
            if word.islower() and not any(spelling.islower() for spelling in known):
                return usual
            return _cased_like(word, usual)
        if commonness and lang == "fr" and (word.islower() or not before) and key.isalpha():
            return _cased_like(word, _likeliest(key, commonness, bool(participle)))
        return word

    def preposition(found: re.Match[str]) -> str:
        is_verb = _VERB_A.search(found.string[: found.start()]) or lang != "fr"
        if is_verb or found.string.startswith("-", found.end()):
            return found[0]
        return _cased_like(found[0], "à")

    return _PREPOSITION_A.sub(preposition, WORD.sub(respelt, bare))


def _likeliest(word: str, commonness: Commonness, participle: bool) -> str:
    """Of the ways to put French accents on a word, the one that the models know best."""
    choices = [[letter] for letter in word]
    for found in _ACCENTABLE.finditer(word):
        choices[found.start()] += "éèê" if found[0] == "e" else "ç"
    if ending := _FINAL_E.search(word):
        choices[ending.start()] = ["é"] if ending[1][:1] == "e" else ["e", "é"]
    spellings = ["".join(letters) for letters in islice(product(*choices), _MAX_SPELLINGS)]
    spellings += [
        f"{word[: found.start()]}{'âîôû'['aiou'.index(found[0])]}{word[found.end() :]}"
        for found in _CIRCUMFLEX.finditer(word)
    ]

    def likelihood(spelling: str) -> float:
        accents = sum(letter in "éèç" for letter in spelling[:-2])
        if spelling.endswith(("ité", "ités")):
            accents += 1
        bonus = _ACCENT_BONUS * accents
        if participle and _is_past(spelling):
            bonus += _PARTICIPLE_BONUS
        penalty = _ACCENT_BONUS if any(letter in "âîôû" for letter in spelling) else 0.0
        return commonness(spelling) + bonus - penalty

    return max(spellings, key=likelihood)


def _is_past(word: str) -> bool:
    return word.endswith(("é", "és"))


def _cased_like(typed: str, spelling: str) -> str:
    if unaccent(spelling).lower() == spelling.lower():
        return typed
    if typed.isupper():
        return spelling.upper()
    return spelling.capitalize() if typed[0].isupper() else spelling.lower()
