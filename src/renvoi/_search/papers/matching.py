"""How surely a text holds a question's term: as typed, misspelt, cut short, or in other words."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise

from renvoi._question.question import Question, Term
from renvoi._question.thesaurus import Synonym, find_expressions, single_words
from renvoi._text.language import LANGUAGES, Lang, is_content
from renvoi._text.spelling import words
from renvoi._text.terms import singular_stem

SAME_WORD = 1.0
SAME_ROOT = 0.8
SYNONYM = 0.7

_ROOT_LENGTH = 6
_MIN_ABBREVIATION = 4
_MIN_MISSPELT = 6
_MIN_LIKENESS = 0.86
_MAX_SPELLINGS = 100
_MAX_COMPLETIONS = 4


class Wording:
    """The words of a text, ready to be matched."""

    def __init__(self, text: str, lang: Lang) -> None:
        self.lang = lang
        self.words = words(text)
        stems = [singular_stem(word, lang) for word in self.words]
        self._stems = set(stems)
        self._line = f" {' '.join(stems)} "
        self._matches: dict[tuple[str, int], float] = {}
        self._roots = {word[:_ROOT_LENGTH] for word in self.words if word.isalpha()}

    def match(self, term: Term) -> float:
        """From 0 to 1, how surely the text has a term."""
        key = term.word, len(term.synonyms)
        if key not in self._matches:
            self._matches[key] = self._match(term)
        return self._matches[key]

    def _match(self, term: Term) -> float:
        if singular_stem(term.word, self.lang) in self._stems:
            return SAME_WORD
        if len(term.word) >= _ROOT_LENGTH and term.word[:_ROOT_LENGTH] in self._roots:
            return SAME_ROOT
        is_spelt_out = term.is_acronym and term.word in self._initials
        return SYNONYM if is_spelt_out or self.synonym_of(term) else 0.0

    @cached_property
    def _initials(self) -> str:
        return "".join(word[0] for word in self.words if is_content(word, self.lang))

    def synonym_of(self, term: Term) -> Synonym | None:
        """The first other way to say a term that the text has."""
        for synonym in term.synonyms:
            is_possible = synonym.stems[0] in self._stems and synonym.lang == self.lang
            if is_possible and f" {' '.join(synonym.stems)} " in self._line:
                return synonym
        return None

    def has_in_a_row(self, first: str, second: str) -> bool:
        """Whether two words follow each other, small words aside."""
        pair = singular_stem(first, self.lang), singular_stem(second, self.lang)
        return self._stems.issuperset(pair) and pair in pairwise(self.content_stems())

    def content_stems(self) -> list[str]:
        """The stems of its words, small words and figures aside."""
        content = (word for word in self.words if word.isalpha() and is_content(word, self.lang))
        return [singular_stem(word, self.lang) for word in content]


def other_spellings(question: Question, texts: Iterable[str]) -> list[str]:
    """What the words that these texts lack may stand for, but for one slip of the fingers."""
    spellings = []
    for word in _unknown_words(question, {word for text in texts for word in words(text)}):
        if len(word) >= _MIN_MISSPELT:
            for n in range(1, len(word)):
                head, letter, tail = word[:n], word[n], word[n + 1 :]
                spellings += [
                    head + tail,
                    head + 2 * letter + tail,
                    head + tail[:1] + letter + tail[1:],
                ]
    return list(dict.fromkeys(spellings))[:_MAX_SPELLINGS]


def mend_terms(question: Question, texts: Iterable[str]) -> Question:
    """A question with its typos mended, and its abbreviations completed, by these texts' words."""
    vocabulary = {word for text in texts for word in words(text) if word.isalpha()}
    unknown = _unknown_words(question, vocabulary)
    terms, text = [], question.text
    for term in question.terms:
        meant = []
        if term.word in unknown:
            meant = _meant_words(term.word, vocabulary | single_words(question.lang))
        if len(meant) == 1:
            synonyms = [each.synonyms for each in find_expressions(meant, question.lang)]
            text = text.replace(term.word, meant[0])
            term = replace(term, word=meant[0], synonyms=synonyms[0] if synonyms else ())
        elif meant:
            completions = (
                Synonym(word, lang, (singular_stem(word, lang),))
                for word in meant
                for lang in LANGUAGES
            )
            term = replace(term, synonyms=tuple(completions))
        terms.append(term)
    return replace(question, text=text, terms=tuple(terms))


def _unknown_words(question: Question, vocabulary: set[str]) -> list[str]:
    known = {singular_stem(word, lang) for word in vocabulary for lang in LANGUAGES}
    return [
        term.word
        for term in question.terms
        if term.word.isalpha()
        and not (term.synonyms or term.names_a_value or term.is_acronym)
        and not any(singular_stem(term.word, lang) in known for lang in LANGUAGES)
    ]


def _meant_words(typed: str, vocabulary: set[str]) -> list[str]:
    if len(typed) < _MIN_ABBREVIATION:
        return []
    alike = sorted(word for word in vocabulary if word[0] == typed[0])
    if longer := [word for word in alike if word.startswith(typed) and len(word) > len(typed) + 2]:
        return longer[:_MAX_COMPLETIONS]
    return get_close_matches(typed, alike, 1, _MIN_LIKENESS) if len(typed) >= _MIN_MISSPELT else []
