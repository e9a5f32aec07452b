"""Answer a question that asks several things: each part as a question of its own."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from renvoi._question.parts import asks_something, is_noun_phrase, split_parts
from renvoi._question.question import Question, inherit, parse_question, without_constraints
from renvoi._text.periods import spell_period

from .choice import Choice, choose
from .ranking import PaperTools
from .thread import Asked, ask_again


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
    pieces = [] if asked.is_fragment else split_parts(question.text)
    parts = [parse_question(piece, question.lang, today) for piece in pieces]
    if len(parts) > 1 and all(asks_something(part.text) or part.is_yes_or_no for part in parts):
        return _answer_each(asked, parts, tools, today)
    whole = Part(question.text, choose(asked, tools, today))
    if len(parts) < 2 or not _is_enumeration(parts) or _covers_each(whole, parts):
        return [whole]
    answered = _answer_each(asked, parts, tools, today)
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


def _is_enumeration(parts: list[Question]) -> bool:
    """« total TTC et acompte » asks for two things, and « j'ai perdu ma clé et… » tells a story."""
    if parts[0].tells_a_story and not asks_something(parts[0].text):
        return False
    return all(
        part.terms and (is_noun_phrase(part.text) or asks_something(part.text))
        for part in parts[1:]
    )


def _covers_each(whole: Part, parts: list[Question]) -> bool:
    """Whether one snippet has something of each part, as a row has « plafond et franchise »."""
    if whole.choice is None or whole.choice.lack:
        return False
    measures, candidate = whole.choice.ranking.measures, whole.choice.best.candidate
    matches = zip(measures.question.terms, measures.matches(candidate), strict=True)
    missing = {term.word for term, match in matches if not match.card and not term.names_a_value}
    nowhere = {
        t.word
        for t, weight in zip(measures.question.terms, measures.weights, strict=True)
        if not weight
    }
    has_values = all(any(map(candidate.values, part.wanted)) for part in parts if part.wanted)
    sought = [{term.word for term in part.terms} for part in parts]
    return has_values and not (missing - nowhere) and not any(each <= missing for each in sought)


def _answer_each(asked: Asked, parts: list[Question], tools: PaperTools, today: date) -> list[Part]:
    """Each part may lean on the others, and on the paper that answered the one before."""
    whole, answered, document = asked.question, [], asked.document
    for position, part in enumerate(parts):
        is_name_only = position > 0 and is_noun_phrase(part.text)
        own = part
        if is_name_only:
            own = ask_again(part, parts[0])
        elif position > 0 or not all(asks_something(other.text) for other in parts):
            own = inherit(part, whole)
        if is_name_only or not asks_something(parts[-1].text):
            own = replace(
                own,
                periods=own.periods or whole.periods,
                identifiers=own.identifiers or whole.identifiers,
            )
        leans = own is not part
        choice = choose(Asked(own, leans, is_name_only, document), tools, today)
        answered.append(Part(part.text, choice))
        if choice and not choice.lack:
            document = choice.best.candidate.document
    return answered
