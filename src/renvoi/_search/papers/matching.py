"""How surely a text holds a question's term: as typed, misspelt, cut short, or in other words."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise

from renvoi._question.question import Question, Term
from renvoi._question.thesaurus import Synonym, find_expressions, single_words
from renvoi._text.language import LANGUAGES, Lang, is_content
from renvoi._text.spelling import words
from renvoi._text.terms import stem

SAME_WORD = 1.0
SAME_ROOT = 0.8
SYNONYM = 0.7

_ROOT_LENGTH = 6
_MIN_ABBREVIATION = 4
_MIN_MISSPELT = 6
_MIN_LIKENESS = 0.84


class Wording:
    """The words of a text, ready to be matched."""

    def __init__(self, text: str, lang: Lang) -> None:
        self.lang = lang
        self.words = words(text)
        stems = [stem(word, lang) for word in self.words]
        self._stems = set(stems)
        self._line = f" {' '.join(stems)} "
        self._roots = {word[:_ROOT_LENGTH] for word in self.words if word.isalpha()}

    def match(self, term: Term) -> float:
        """From 0 to 1, how surely the text has a term."""
        if stem(term.word, self.lang) in self._stems:
            return SAME_WORD
        if len(term.word) >= _ROOT_LENGTH and term.word[:_ROOT_LENGTH] in self._roots:
            return SAME_ROOT
        return SYNONYM if self.synonym_of(term) else 0.0

    def synonym_of(self, term: Term) -> Synonym | None:
        """The first other way to say a term that the text has."""
        for synonym in term.synonyms:
            is_possible = synonym.stems[0] in self._stems and synonym.lang == self.lang
            if is_possible and f" {' '.join(synonym.stems)} " in self._line:
                return synonym
        return None

    def has_in_a_row(self, first: str, second: str) -> bool:
        """Whether two words follow each other, small words aside."""
        pair = stem(first, self.lang), stem(second, self.lang)
        return self._stems.issuperset(pair) and pair in pairwise(self.content_stems())

    def content_stems(self) -> list[str]:
        """The stems of its words, small words and figures aside."""
        content = (word for word in self.words if word.isalpha() and is_content(word, self.lang))
        return [stem(word, self.lang) for word in content]


def mend_terms(question: Question, texts: Iterable[str]) -> Question:
    """A question with its typos and its abbreviations replaced by words of these texts."""
    vocabulary = {word for text in texts for word in words(text) if word.isalpha()}
    known = {stem(word, lang) for word in vocabulary for lang in LANGUAGES}
    vocabulary |= single_words(question.lang)
    terms, text = [], question.text
    for term in question.terms:
        is_known = term.synonyms or any(stem(term.word, lang) in known for lang in LANGUAGES)
        if not is_known and (meant := _meant_word(term.word, vocabulary)):
            expressions = find_expressions([meant], question.lang)
            text = text.replace(term.word, meant)
            term = replace(
                term, word=meant, synonyms=expressions[0].synonyms if expressions else ()
            )
        terms.append(term)
    return replace(question, text=text, terms=tuple(terms))


def _meant_word(typed: str, vocabulary: set[str]) -> str | None:
    if len(typed) < _MIN_ABBREVIATION or not typed.isalpha():
        return None
    alike = sorted(word for word in vocabulary if word[0] == typed[0])
    if longer := [word for word in alike if word.startswith(typed) and len(word) > len(typed) + 2]:
        return min(longer, key=len)
    if len(typed) < _MIN_MISSPELT:
        return None
    return next(iter(get_close_matches(typed, alike, 1, _MIN_LIKENESS)), None)
