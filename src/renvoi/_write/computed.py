"""An answer that is computed from tables: its result, its working, and the rows that it cites."""

from collections.abc import Sequence
from datetime import date

from renvoi._core.drafts import Draft, own_words
from renvoi._core.reasons import COMPUTED, NO_CLAIM
from renvoi._core.types import FollowUp, Sentence, Source
from renvoi._follow.reminder import write_reminder
from renvoi._follow.step import InterpretedRequest
from renvoi._search.scope import SearchScope
from renvoi._search.sources import number_sources
from renvoi._tables.catalogue import Catalogue
from renvoi._tables.compute import Outcome, compute
from renvoi._tables.proposal import Propose
from renvoi._tables.refusals import refusal_in_words, table_in_words
from renvoi._tables.report import citation_of, computation_of, origins_of
from renvoi._tables.run import Result
from renvoi._tables.table import Origin
from renvoi._tables.working import caveats_of, quoted, working_of
from renvoi._text.language import Bilingual, Lang
from renvoi._text.spelling import one_line

from .select import Selection

MAX_ANSWER_LENGTH = 690
_MAX_MARKERS = 6
_REST = Bilingual("La suite est dans le détail du calcul.", "The rest is in the working.")
_READ_AS = Bilingual(
    "Le tableau ne contient pas {word} : le modèle de langue l'a compris comme {value}.",
    "The table does not hold {word}: the language model took it for {value}.",
)
_RIVAL = Bilingual(
    "Ce calcul porte sur {table}. Pour le faire sur {rival}, nommez-le dans la question.",
    "This was computed on {table}. To compute it on {rival}, name that in the question.",
)


def select_computed(
    request: InterpretedRequest, scope: SearchScope, propose: Propose | None = None
) -> Selection | None:
    """The computed answer to a request, or why there is none. None if it wants no computation.

    A model may `propose` a plan for a question that has words which its table lacks.
    """
    conversation, library = request.conversation, scope.attachments or scope.library
    if request.intent not in ("search", "more", "correction"):
        return None
    if scope.name == "web" and not scope.attachments:
        return None
    catalogue = Catalogue(library.store, library.owner, library.within, library.freshness)
    earlier = [exchange.question for exchange in conversation.past]
    question, today = conversation.question, date.today()
    outcome = compute(question, earlier, conversation.lang, catalogue, today, propose)
    if outcome is None:
        return None
    lang, result = conversation.lang, outcome.result
    # The web may know what the tables do not.
    if scope.web and not isinstance(result, Result) and result.code == "unknown_words":
        return None
    cited = origins_of(result) if isinstance(result, Result) else []
    sources = _sources(cited, outcome, scope)
    followup = _followup(outcome.leans_on, conversation.question, lang)
    if not isinstance(result, Result):
        draft = own_words(refusal_in_words(result, lang), lang)
        return Selection(draft, "documents", followup, sources, is_declined=True)
    return Selection(_draft(result, outcome, cited, lang), "documents", followup, sources)


def _sources(cited: list[Origin], outcome: Outcome, scope: SearchScope) -> list[Source]:
    """Tables that are only named are sources too, so that removing them erases their names."""
    passages = {origin.passage.document: origin.passage for origin in cited}
    for table in outcome.rivals if cited else outcome.tables:
        for document, origin in table.first_origins.items():
            passages.setdefault(document, origin.passage)
    freshness = scope.library.freshness
    kept = [each for id, each in passages.items() if not (freshness and id in freshness.withheld)]
    return number_sources(kept, scope, in_attachments=bool(scope.attachments))


def _followup(earlier: Sequence[str], question: str, lang: Lang) -> FollowUp | None:
    if not earlier:
        return None
    subject = one_line(earlier[0])
    query = " ".join(map(one_line, [*earlier, question]))
    return FollowUp(None, subject, query, write_reminder(None, earlier[-1], "", lang))


def _draft(result: Result, outcome: Outcome, cited: list[Origin], lang: Lang) -> Draft:
    working = working_of(result, lang)
    citations = [citation_of(origin, number) for number, origin in enumerate(cited, 1)]
    markers = "".join(f"[{citation.source}]" for citation in citations[:_MAX_MARKERS])
    text = f"{working.lead} {markers}"
    computation = computation_of(result, lang)
    sentences = [
        Sentence(
            text, 0, len(text), "supported", COMPUTED(lang), citations, computation=computation
        )
    ]

    def add(before: str, words: str, *, is_result: bool) -> None:
        nonlocal text
        start = len(text) + len(before)
        text += before + words
        if is_result:
            sentences.append(Sentence(words, start, len(text), "supported", COMPUTED(lang), []))
        else:
            sentences.append(Sentence(words, start, len(text), "unchecked", NO_CLAIM(lang), []))

    notes = [
        _READ_AS(lang, word=quoted(word, lang), value=quoted(value, lang))
        for word, value in outcome.readings
    ]
    notes += caveats_of(result, lang)
    for rival in outcome.rivals[:1]:
        names = (table_in_words(table, lang) for table in (result.plan.table, rival))
        notes.append(_RIVAL(lang, table=next(names), rival=next(names)))
    room = MAX_ANSWER_LENGTH - len(" ".join([*notes, _REST(lang)]))
    shown = 0
    for item in working.items:
        if len(text) + len(item) + len("\n\n- ") > room:
            break
        add("\n- " if shown else "\n\n- ", item, is_result=True)
        shown += 1
    if shown < max(len(working.items), len(result.winners)) and working.items:
        notes.insert(0, _REST(lang))
    for number, note in enumerate(notes):
        add(" " if number else "\n\n", note, is_result=False)
    return Draft(text, sentences)
