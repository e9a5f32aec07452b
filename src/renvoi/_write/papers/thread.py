"""What a question on papers takes from its thread: terms, constraints, and the document."""

from dataclasses import dataclass, replace
from datetime import date

from renvoi._follow.detect.ellipsis import is_fragment, opener_length
from renvoi._follow.grammar.dictation import without_fillers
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
from renvoi._text.language import Lang
from renvoi._text.periods import neighbouring_period, spell_period
from renvoi._text.spelling import words
from renvoi._text.terms import keywords

_MAX_CHAIN = 6
_MAX_FRAGMENT_TERMS = 4
_MAX_ANSWER_WORDS = 40


@dataclass(frozen=True)
class Asked:
    """A question, and how it leans on what came before.

    A fragment, such as « Et en décembre ? », asks the last question again with one change.
    `document` is the paper of the last answer, and `said` that answer's folded words on one line.
    """

    question: Question
    is_follow_up: bool = False
    is_fragment: bool = False
    document: str | None = None
    said: str = ""


def asked_in_thread(request: InterpretedRequest, search: PaperSearch, today: date) -> Asked:
    """The request, with what it inherits."""
    conversation, first = request.conversation, request.interpretations[0]
    lang, past = conversation.lang, list(conversation.past[-_MAX_CHAIN:])
    if not past or conversation.subject or request.intent != "search":
        return Asked(parse_question(first.query, lang, today), is_follow_up=bool(first.followup))
    text = _as_meant(conversation.question)
    if switch := text_after_switch(parse(text, lang)):
        return Asked(parse_question(switch.text, lang, today))
    earlier = parse_question(_as_meant(past[0].question), lang, today)
    for turn in past[1:]:
        earlier = _follow(_as_meant(turn.question), _query_of(turn), earlier, today).question
    query = first.query if first.followup else None
    asked = _follow(text, query, earlier, today)
    last = next((turn for turn in reversed(past) if turn.answer), None)
    if last is None:
        return asked
    document = _document_of(last, request, search)
    question = asked.question
    if document and question.wants_other:
        question = without_terms(question, search.shelf.own_names(document, question))
    return replace(asked, question=question, document=document, said=" ".join(words(last.answer)))


def ask_again(fragment: Question, earlier: Question) -> Question:
    """The earlier question, with the terms or the constraints that a fragment brings."""
    if earlier.periods and (period := neighbouring_period(fragment.text, earlier.periods[-1])):
        text = spell_period(period, earlier.lang)
        fragment = replace(fragment, text=text, terms=(), periods=(period,), wants_past=False)
    selects = bool(
        fragment.periods or fragment.identifiers or fragment.wants_latest or fragment.wants_other
    )
    question = replace(
        inherit(fragment, earlier),
        wanted=fragment.wanted or earlier.wanted,
        wants_list=fragment.wants_list or (earlier.wants_list and not fragment.wanted),
        is_yes_or_no=earlier.is_yes_or_no and not fragment.wanted,
    )
    if fragment.wants_other:
        return replace(question, text=earlier.text, periods=earlier.periods)
    if selects:
        return replace(question, text=f"{without_constraints(earlier.text)} {fragment.text}")
    text = f"{earlier.text.rstrip(' ?')} : {fragment.text}"
    return replace(question, text=text, periods=earlier.periods)


def _follow(text: str, query: str | None, earlier: Question, today: date) -> Asked:
    """`query` is the question with its subject, if the rules of `_follow` found one."""
    lang = earlier.lang
    own = parse_question(text, lang, today)
    if _is_fragment(text, own, lang):
        start = parse(text, lang).at(opener_length(parse(text, lang))).start
        return Asked(ask_again(replace(own, text=text[start:]), earlier), True, True)
    if query is None and not opener_length(parse(text, lang)):
        return Asked(own)
    return Asked(replace(inherit(own, earlier), text=query or text), is_follow_up=True)


def _is_fragment(text: str, own: Question, lang: Lang) -> bool:
    parsed = parse(text, lang)
    if not parsed.tokens or opener_length(parsed) >= len(parsed):
        return False
    if is_fragment(parsed):
        return len(own.terms) <= _MAX_FRAGMENT_TERMS
    return not own.terms and bool(own.periods or own.identifiers or own.wants_other)


def _as_meant(typed: str) -> str:
    return without_courtesies(without_fillers(spell_out(typed)))


def _query_of(turn: Exchange) -> str | None:
    return turn.followup.query if turn.followup else None


def _document_of(turn: Exchange, request: InterpretedRequest, search: PaperSearch) -> str | None:
    """The paper that an answer quoted. A caller's own history has only the answer's words."""
    for answer in reversed(request.conversation.answers):
        if cited := [source.document for source in answer.sources if source.cited]:
            return cited[0] if cited[0] in search.shelf.cards else None
    library, said = search.library, " ".join(words(turn.answer))
    sought = [(word,) for word in keywords(turn.answer, request.conversation.lang)]
    found = library.store.passages.search(
        library.owner, sought[:_MAX_ANSWER_WORDS], within=list(search.shelf.cards), limit=3
    )
    labelled = (passage for passage in found if " ".join(words(passage.label)) in said)
    best = next(labelled, found[0] if found else None)
    return best.document if best else None
