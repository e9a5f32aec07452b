"""What a question on papers takes from its thread: terms, constraints, and the document."""

import re
from dataclasses import dataclass, replace
from datetime import date

from renvoi._follow.detect.ellipsis import is_elliptical, is_fragment, opener_length
from renvoi._follow.detect.pointers import find_pointer
from renvoi._follow.grammar.dictation import without_fillers
from renvoi._follow.grammar.parsed_text import ParsedText
from renvoi._follow.memory.topic import Exchange
from renvoi._follow.resolve.interpret import parse
from renvoi._follow.resolve.openers import text_after_switch
from renvoi._follow.step import InterpretedRequest
from renvoi._question.question import (
    Question,
    inherit,
    parse_question,
    without_constraints,
    without_terms,
)
from renvoi._question.shorthand import spell_out, without_courtesies
from renvoi._search.papers.search import PaperSearch
from renvoi._search.papers.shelf import Shelf
from renvoi._text.language import Lang
from renvoi._text.periods import neighbouring_period, spell_period
from renvoi._text.spelling import words
from renvoi._text.terms import keywords

_PREPOSITION = re.compile(r"^(?:pour|chez|dans|sur|avec|de|for|at|in|on|with) ", re.IGNORECASE)
_MAX_CHAIN = 6
_MAX_FRAGMENT_TERMS = 4
_MAX_SUBJECT_WORDS = 5
_MAX_ANSWER_WORDS = 40


@dataclass(frozen=True)
class Asked:
    """A question, and how it leans on what came before.

    A fragment, such as « Et en décembre ? », asks the last question again with one change.
    `document` is the paper of the last answer, and `said` that answer's folded words on one line.
    `new_subject` holds the words by which a fragment names something else: « la pompe ».
    `rejected` has the words of the answers that the user said were wrong.
    """

    question: Question
    is_follow_up: bool = False
    is_fragment: bool = False
    document: str | None = None
    said: str = ""
    new_subject: str = ""
    rejected: str = ""


def asked_in_thread(request: InterpretedRequest, search: PaperSearch, today: date) -> Asked:
    """The request, with what it inherits."""
    conversation, first = request.conversation, request.interpretations[0]
    lang, past = conversation.lang, list(conversation.past[-_MAX_CHAIN:])
    is_resolved = (
        conversation.subject or request.intent != "search" or first.rule.startswith("return")
    )
    if not past or is_resolved:
        rejected = " ".join(words(" ".join(first.rejected_answers)))
        return Asked(parse_question(first.query, lang, today), rejected=rejected)
    shelf = search.shelf
    earlier = parse_question(_as_meant(past[0].question), lang, today)
    for turn in past[1:]:
        earlier = _follow(turn.question, _leaned(turn, lang), earlier, shelf, today).question
    asked = _follow(conversation.question, bool(first.followup), earlier, shelf, today)
    last = next((turn for turn in reversed(past) if turn.answer), None)
    if last is None:
        return asked
    document = _document_of(last, request, search)
    return replace(asked, document=document, said=" ".join(words(last.answer)))


def _follow(typed: str, leans: bool, earlier: Question, shelf: Shelf, today: date) -> Asked:
    """`leans` says that the rules of `_follow` took the question for a follow-up."""
    lang, text = earlier.lang, _as_meant(typed)
    parsed = parse(text, lang)
    if switch := text_after_switch(parsed):
        return Asked(parse_question(switch.text, lang, today))
    opener = opener_length(parsed)
    own = parse_question(text[parsed.at(opener).start :] if opener else text, lang, today)
    is_shift = bool(opener and earlier.periods and neighbouring_period(text, earlier.periods[-1]))
    if is_shift or _is_fragment(parsed, own):
        names_another = not is_shift and any(not term.names_a_value for term in own.terms)
        subject = _PREPOSITION.sub("", own.text).strip(" ?!.") if names_another else ""
        return Asked(_ask_again(own, earlier, shelf), True, True, new_subject=subject)
    if not (leans or opener):
        return Asked(own)
    question = inherit(own, earlier)
    if all(term.names_a_value for term in own.terms):
        # « Ça coûte combien ? » says nothing of its subject to the models.
        topic = [term.word for term in earlier.terms if not term.names_a_value]
        question = replace(question, text=f"{' '.join(topic[:_MAX_SUBJECT_WORDS])} : {own.text}")
    return Asked(question, is_follow_up=True)


def _ask_again(fragment: Question, earlier: Question, shelf: Shelf) -> Question:
    """The earlier question, with the paper, the constraints or the terms that a fragment brings."""
    if earlier.periods and (period := neighbouring_period(fragment.text, earlier.periods[-1])):
        text = spell_period(period, earlier.lang)
        fragment = replace(fragment, text=text, terms=(), periods=(period,), wants_past=False)
    names = shelf.proper_names(fragment)
    selects = bool(fragment.periods or fragment.identifiers or fragment.wants_latest)
    if names or fragment.wants_other:
        earlier = without_terms(earlier, shelf.proper_names(earlier))
    earlier_text = earlier.text.rstrip(" ?")
    if selects:
        earlier_text = without_constraints(earlier_text)
    question = replace(
        inherit(fragment, earlier),
        text=earlier_text if fragment.wants_other else f"{earlier_text} {fragment.text}",
        wanted=fragment.wanted
        or (() if fragment.text.startswith(("si ", "if ")) else earlier.wanted),
        periods=fragment.periods if selects else earlier.periods,
        wants_list=fragment.wants_list or (earlier.wants_list and not fragment.wanted),
        is_yes_or_no=earlier.is_yes_or_no and not fragment.wanted,
    )
    if all(term.word in names for term in fragment.terms):
        # Only the paper changes, so all that was asked of the last one is asked of this one.
        terms = (replace(term, inherited=max(0, term.inherited - 1)) for term in question.terms)
        question = replace(question, terms=tuple(terms))
    return question


def _is_fragment(parsed: ParsedText, own: Question) -> bool:
    if opener_length(parsed) >= len(parsed):
        return False
    if is_fragment(parsed):
        return len(own.terms) <= _MAX_FRAGMENT_TERMS
    return not own.terms and bool(own.periods or own.identifiers or own.wants_other)


def _as_meant(typed: str) -> str:
    return without_courtesies(without_fillers(spell_out(typed)))


def _leaned(turn: Exchange, lang: Lang) -> bool:
    """Whether an earlier question was a follow-up. A caller's own history does not record it."""
    if turn.settled:
        return turn.followup is not None
    parsed = parse(_as_meant(turn.question), lang)
    return is_elliptical(parsed) or find_pointer(parsed) is not None


def _document_of(turn: Exchange, request: InterpretedRequest, search: PaperSearch) -> str | None:
    """The paper that an answer quoted. A caller's own history has only the answer's words."""
    for answer in reversed(request.conversation.answers):
        if cited := [source.document for source in answer.sources if source.cited]:
            return cited[0] if cited[0] in search.shelf.cards else None
    library, said = search.library, " ".join(words(turn.answer))
    sought = [(word,) for word in keywords(turn.answer, request.conversation.lang)]
    found = library.store.passages.search(
        library.owner, sought[:_MAX_ANSWER_WORDS], within=search.within, limit=3
    )
    labelled = (passage for passage in found if " ".join(words(passage.label)) in said)
    best = next(labelled, found[0] if found else None)
    return best.document if best else None
