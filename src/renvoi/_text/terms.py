"""The terms of the lexical index: folded words, stemmed."""

import re
from datetime import date
from functools import lru_cache

import Stemmer

from .dates import find_dates, spell_date
from .language import Lang, is_content
from .spelling import words

# Words are folded before they are stemmed, so that a question typed without accents gives the same
# terms. These endings are the ones that the French stemmer only knows by their accent.
_ACCENTED_ENDINGS = (
    (re.compile(r"(?<=\w\w)ee+s?$"), "é"),
    (re.compile(r"(?<=\w{3})ite(s?)$"), r"ité\1"),
    (re.compile(r"(?<=\w{3})iere(s?)$"), r"ière\1"),
    (re.compile(r"(?<=\w{3})erent$"), "èrent"),
    (re.compile(r"(?<=\w{3}[eo]u)x$"), ""),
)


@lru_cache(maxsize=1 << 17)
def stem(word: str, lang: Lang) -> str:
    """The stem of a folded word."""
    if lang == "fr":
        for ending, accented in _ACCENTED_ENDINGS:
            word = ending.sub(accented, word)
    # A stemmer is not thread-safe, and costs less to build than to lock.
    stemmer = Stemmer.Stemmer("french" if lang == "fr" else "english", 0)
    return str(stemmer.stemWord(word)).replace("é", "e").replace("è", "e")


def singular_stem(word: str, lang: Lang) -> str:
    """The stem of a folded word, less the « s » that the stemmer leaves on « vélos »."""
    found = stem(word, lang)
    if lang == "fr" and found == word and len(word) > 3 and word.endswith(("is", "os", "us")):
        return stem(word[:-1], lang)
    return found


def terms(text: str, lang: Lang) -> list[str]:
    """A text's terms, then those of its dates in their one spelling."""
    found = words(text)
    for mention in find_dates(text):
        found += _date_words(mention.day, lang)
    return [stem(word, lang) for word in found]


def keywords(request: str, lang: Lang) -> list[str]:
    """The folded words that carry a request's meaning, each once."""
    found, position = [], 0
    for day, start, end in find_dates(request):
        found += words(request[position:start]) + _date_words(day, lang)
        position = end
    found += words(request[position:])
    return list(dict.fromkeys(word for word in found if is_content(word, lang)))


def _date_words(day: date, lang: Lang) -> list[str]:
    """A date in words, and as one number that only this day has."""
    return [*words(spell_date(day, lang)), f"{day:%Y%m%d}"]


def matched_words(wanted: list[str], text: str, lang: Lang) -> list[str]:
    """Those of these folded words that a text in `lang` holds, in any inflection."""
    present = set(terms(text, lang))
    return [word for word in wanted if stem(word, lang) in present]


def coverage(wanted: list[str], text: str, lang: Lang) -> float:
    """The share of these folded words that a text holds."""
    return len(matched_words(wanted, text, lang)) / len(wanted) if wanted else 0.0
