"""From everyday words to those of papers, and from one language to the other."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from renvoi._text.dates import MONTHS
from renvoi._text.language import LANGUAGES, Lang
from renvoi._text.spelling import fold, words
from renvoi._text.terms import singular_stem

_MAX_PHRASE_WORDS = 5


class Synonym(NamedTuple):
    """A word or a phrase of the thesaurus, as it is written and as a run of stems."""

    text: str
    lang: Lang
    stems: tuple[str, ...]


class Expression(NamedTuple):
    """The words from `start` to `end` of a question, and the other ways to say them."""

    start: int
    end: int
    synonyms: tuple[Synonym, ...]


def find_expressions(folded: Sequence[str], lang: Lang) -> list[Expression]:
    """The runs of these words that the thesaurus knows."""
    stems = tuple(singular_stem(word, lang) for word in folded)
    found = []
    for start in range(len(stems)):
        for end in range(start + 1, min(start + _MAX_PHRASE_WORDS, len(stems)) + 1):
            if synonyms := _thesaurus().get((lang, stems[start:end])):
                found.append(Expression(start, end, tuple(synonyms)))
    return found


def language_by_vocabulary(text: str) -> Lang | None:
    """The language of bare keywords, such as "net pay December", or None if they do not tell."""
    typed = set(words(text))
    french, english = (
        len(typed & (single_words(lang) | set(map(fold, MONTHS[lang])))) for lang in ("fr", "en")
    )
    if french == english:
        return None
    return "fr" if french > english else "en"


@cache
def single_words(lang: Lang) -> frozenset[str]:
    """The folded words that are an entry on their own."""
    entries = (entry for notion in _notions() for entry in notion if entry.lang == lang)
    return frozenset(words(entry.text)[0] for entry in entries if len(entry.stems) == 1)


@cache
def _thesaurus() -> dict[tuple[Lang, tuple[str, ...]], list[Synonym]]:
    synonyms: defaultdict[tuple[Lang, tuple[str, ...]], list[Synonym]] = defaultdict(list)
    for notion in _notions():
        for entry in notion:
            synonyms[entry.lang, entry.stems] += [other for other in notion if other != entry]
    return dict(synonyms)


@cache
def _notions() -> list[list[Synonym]]:
    lines = files(__package__).joinpath("thesaurus.txt").read_text("utf-8").splitlines()
    return [_notion(line) for line in lines if line and not line.startswith("#")]


def _notion(line: str) -> list[Synonym]:
    return [
        Synonym(text.strip(), lang, tuple(singular_stem(word, lang) for word in words(text)))
        for lang, side in zip(LANGUAGES, line.split("|"), strict=True)
        for text in side.split(",")
    ]
