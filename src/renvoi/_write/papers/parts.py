"""Answer a question that asks several things: each part as a question of its own."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from renvoi._question.parts import (
    as_single_question,
    asks_something,
    complement_of,
    is_noun_phrase,
    split_parts,
)
from renvoi._question.question import (
    Question,
    inherit,
    parse_question,
    without_constraints,
    without_terms,
)
from renvoi._search.papers.matching import SAME_WORD
from renvoi._text.periods import spell_period
from renvoi._text.spelling import WORD, fold, words

from .choice import Choice, choose
from .in_force import Succession
from .ranking import PaperTools
from .sides import MAX_SIDES, closest, named_sides
from .thread import Asked

_SURE_ALONE = 0.8
_MIN_LIKENESS = 0.5


class Part(NamedTuple):
    """A part of a question in the user's words, and the best that papers have for it."""

    text: str
    choice: Choice | None

    @property
    def is_answered(self) -> bool:
        """Whether that is an answer."""
        return self.choice is not None and self.choice.lack is None


def answer_parts(asked: Asked, tools: PaperTools, today: date) -> list[Part]:
    """Answer each part of a question. Most have one."""
    question = asked.question
    if by_constraint := _one_constraint_each(question):
        return [
            Part(name, choose(replace(asked, question=each), tools, today))
            for name, each in by_constraint.items()
        ]
    if sides := named_sides(question, tools.search.shelf):
        return _answer_sides(asked, sides, tools, today)
    pieces = [] if asked.is_fragment else split_parts(question.text)
    parts = [parse_question(piece, question.lang, today) for piece in pieces]
    if len(parts) < 2 or not all(part.terms for part in parts):
        return [Part(question.text, choose(asked, tools, today))]
    if all(asks_something(part.text) or part.is_yes_or_no for part in parts):
        return _answer_clauses(asked, parts, tools, today)
    whole = Part(question.text, choose(asked, tools, today))
    if not _is_enumeration(parts) or whole.choice is None or _covers_each(whole.choice, parts):
        return [whole]
    answered = _answer_items(whole.choice, parts, tools, today)
    if whole.is_answered and not any(part.is_answered for part in answered):
        return [whole]
    return answered


def _one_constraint_each(question: Question) -> dict[str, Question]:
    """« net payé en août et en novembre » as a question for each month, by its name."""
    rest, periods = without_constraints(question.text), question.periods
    if len(question.identifiers) > 1:
        return {
            code.upper(): replace(question, text=f"{rest} {code.upper()}", identifiers=(code,))
            for code in question.identifiers
        }
    if len(periods) < 2 or any(period.days == 1 for period in periods):
        return {}
    if len({period.days > 31 for period in periods}) > 1:
        return {}
    year = next((period.first.year for period in periods if period.has_year), None)
    each = {}
    for period in periods:
        if year and not period.has_year:
            period = period.in_year(year)
        name = spell_period(period, question.lang)
        each[name] = replace(question, text=f"{rest} {name}", periods=(period,))
    return each


def _answer_sides(
    asked: Asked, sides: list[set[str]], tools: PaperTools, today: date
) -> list[Part]:
    """Ask once for each name. An answer on one side vouches for its counterpart on the other."""
    question, parts = asked.question, []
    for names in sides:
        own = without_terms(question, set.union(*sides) - names)
        single = parse_question(as_single_question(own.text), own.lang, today)
        inherited = (term for term in own.terms if term.inherited)
        own = replace(own, text=single.text, terms=(*single.terms, *inherited))
        name = " ".join(word for word in WORD.findall(question.text) if fold(word) in names)
        parts.append(Part(name, choose(replace(asked, question=own), tools, today)))
    choices = [part.choice for part in parts if part.choice]
    anchor = max(choices, key=lambda choice: choice.confidence, default=None)
    if anchor is None or anchor.lack:
        return parts
    return [
        part
        if part.choice is anchor
        else part._replace(choice=_counterpart(part.choice, anchor, names))
        for part, names in zip(parts, sides, strict=True)
    ]


def _counterpart(own: Choice | None, anchor: Choice, names: set[str]) -> Choice | None:
    """A side's own answer if it has one, and else what is most like the other side's."""
    ranking = anchor.ranking
    shelf = ranking.measures.shelf
    if own is None:
        return None
    papers = [id for id in shelf.cards if names <= set(shelf.own_names(id, own.ranking.question))]
    entry = closest(anchor, ranking.in_papers(papers[:MAX_SIDES]))
    if not own.lack and entry and own.best.candidate.snippet == entry.candidate.snippet:
        return own
    if entry is None or ranking.likeness(anchor.best.candidate, entry.candidate) < _MIN_LIKENESS:
        return own if own.best.candidate.document in papers else replace(own, lack="confidence")
    return replace(anchor, best=entry, succession=Succession(entry))


def _answer_clauses(
    asked: Asked, parts: list[Question], tools: PaperTools, today: date
) -> list[Part]:
    """A clause that finds nothing alone may be about what the one before was."""
    answered, document = [], asked.document
    for part in parts:
        choice = choose(Asked(part, document=document), tools, today)
        if choice is None or choice.confidence < _SURE_ALONE:
            leaning = Asked(inherit(part, asked.question), is_follow_up=True, document=document)
            choices = filter(None, (choice, choose(leaning, tools, today)))
            choice = max(choices, key=lambda each: each.confidence, default=None)
        answered.append(Part(part.text, choice))
        if choice and not choice.lack:
            document = choice.best.candidate.document
    return answered


def _is_enumeration(parts: list[Question]) -> bool:
    """« total TTC et acompte » asks for two things, and « j'ai perdu ma clé et… » tells a story."""
    first = parts[0]
    # "Stuck at work and late, what will it cost?" only asks after its comma.
    if not asks_something(first.text) and "," in parts[-1].text:
        return False
    if not (asks_something(first.text) or (is_noun_phrase(first.text) and not first.tells_a_story)):
        return False
    return all(is_noun_phrase(part.text) or part.wanted for part in parts[1:])


def _covers_each(whole: Choice, parts: list[Question]) -> bool:
    """Whether one snippet has what each part asks, as a row has « plafond et franchise »."""
    candidate, shelf = whole.best.candidate, whole.ranking.measures.shelf
    for part in parts:
        own = [term for term in part.terms if not shelf.names(candidate.document, term)]
        if own and not any(map(candidate.context.match, own)):
            return False
        if part.wanted and not any(map(candidate.values, part.wanted)):
            return False
    return not whole.lack


def _answer_items(
    whole: Choice, parts: list[Question], tools: PaperTools, today: date
) -> list[Part]:
    """Ask for each item of an enumeration, with the words and constraints that name its paper."""
    question, shelf = whole.ranking.question, tools.search.shelf
    document = whole.best.candidate.document
    on_card = {
        term.word
        for term in question.terms
        if shelf.names(document, term) == SAME_WORD and not term.names_a_value
    }
    answered = []
    for part in parts:
        text = part.text.rstrip(" ?")
        if part is not parts[-1] and not complement_of(text):
            text += complement_of(parts[-1].text).rstrip(" ?")
        shared = [
            word for word in WORD.findall(question.text) if fold(word) in on_card - set(words(text))
        ]
        own = parse_question(" ".join([text, *shared]), question.lang, today)
        own = replace(
            own,
            periods=own.periods or question.periods,
            identifiers=own.identifiers or question.identifiers,
        )
        answered.append(Part(part.text, choose(Asked(own), tools, today)))
    return answered
