"""Show a turn as it happens. A terminal gets the draft, and a pipe final sentences only."""

from collections.abc import Iterable, Iterator
from contextlib import closing

from renvoi._core.concurrency import Stream
from renvoi._core.events import EARLY_NOTICES, Event, SourcesEvent
from renvoi._core.types import Answer, Computation, FollowUp, Notice
from renvoi._render.labels import (
    closest_passages,
    describe_followup,
    is_quoted,
    mark_if_failed,
    tally,
    text_with_verdicts,
)
from renvoi._text.language import Bilingual, Lang
from renvoi._text.spelling import one_line, shorten

from .research import with_progress
from .screen import Screen

_QUOTED = Bilingual("Citations exactes {origin} :", "Exact quotes from {origin}:")
_CHECKED = Bilingual("Passages {origin} :", "Passages from {origin}:")
_COMPUTED = Bilingual("Calculé à partir {origin} :", "Computed from {origin}:")
_CLOSEST = Bilingual(
    "Passages les plus proches, qui ne répondent pas :", "Closest passages, which do not answer:"
)
_MORE_ROWS = Bilingual("    … et {count} de plus.", "    … and {count} more.")
_ORIGINS = {
    "documents": Bilingual("de vos documents", "your documents"),
    "web": Bilingual("du web", "the web"),
    "both": Bilingual("de vos documents et du web", "your documents and the web"),
}
_STEPS = {
    "search": Bilingual("Recherche…", "Searching…"),
    "write": Bilingual("Rédaction…", "Writing…"),
    "load": Bilingual("Chargement du rédacteur…", "Loading the writer…"),
    "queue": Bilingual("En attente du rédacteur…", "Waiting for the writer…"),
}
_PASSAGE = Bilingual("    « {quote} »", '    "{quote}"')
_WITHDRAWN = Bilingual("(Ce qui précède est retiré.)", "(The above is withdrawn.)")
_MAX_PASSAGE_LENGTH = 400
_MAX_ROWS = 20


def show_turn(events: Stream, screen: Screen, question: str | None) -> Answer:
    """Show the events of a turn as they come, after the `question` if any. Return its answer."""
    with closing(events):
        announced = _announce_early_notices(with_progress(events, screen), screen)
        if screen.as_json:
            [answer] = [event.answer for event in announced if event.kind == "answer"]
            screen.record(answer, "")
            return answer
        if question:
            screen.line(f"> {one_line(question)}", "bold")
        view = _show_in_terminal if screen.is_terminal else _show_in_pipe
        answer = view(announced, screen, events.lang, bool(question))
    _show_closing(
        answer, screen, [notice for notice in answer.notices if notice.code not in EARLY_NOTICES]
    )
    return answer


def replay(answer: Answer, screen: Screen) -> None:
    """Show a stored turn."""
    if screen.as_json:
        screen.record(answer, "")
        return
    screen.line(f"> {one_line(answer.question)}", "bold")
    _show_opening(answer.followup, screen, answer.lang, after_question=True)
    screen.markdown(text_with_verdicts(answer))
    _show_closing(answer, screen, answer.notices)


def _announce_early_notices(events: Iterable[Event], screen: Screen) -> Iterator[Event]:
    """Say at once who is about to receive something: the turn may fail, and it is said once."""
    for event in events:
        if event.kind == "notice" and event.notice.code in EARLY_NOTICES:
            screen.aside(event.notice.message, "yellow")
        yield event


def _show_in_terminal(
    events: Iterable[Event], screen: Screen, lang: Lang, after_question: bool
) -> Answer:
    final, draft, drafted = "", "", 0
    # Until a model has written, its sources and the best quote stand in its place.
    meanwhile, step = "", ""
    with screen.redrawn() as redraw:
        for event in events:
            if event.kind == "step" and event.step in _STEPS:
                final, draft, drafted = "", "", 0
                step = _STEPS[event.step](lang)
                redraw("", meanwhile + step)
            elif event.kind == "sources" and event.quote:
                meanwhile = _preview(event, lang)
                redraw("", meanwhile + step)
            elif event.kind == "text":
                draft += event.text
            elif event.kind == "verdict":
                final += event.before + mark_if_failed(event.sentence, lang)
                drafted = event.drafted
            elif event.kind == "answer":
                answer = event.answer
            if draft:
                redraw(final, draft[drafted:].lstrip())
    _show_opening(answer.followup, screen, lang, after_question=after_question)
    screen.markdown(text_with_verdicts(answer))
    return answer


def _preview(event: SourcesEvent, lang: Lang) -> str:
    names = [f"[{each.number}] {one_line(each.label or each.title)}" for each in event.sources]
    quote = _PASSAGE(lang, quote=shorten(one_line(event.quote), _MAX_PASSAGE_LENGTH))
    return "\n".join([*names, "", quote, "", ""])


def _show_in_pipe(
    events: Iterable[Event], screen: Screen, lang: Lang, after_question: bool
) -> Answer:
    followup, started = None, False
    for event in events:
        if event.kind == "follow-up":
            followup = event.followup
        elif event.kind == "verdict":
            if not started:
                _show_opening(followup, screen, lang, after_question=after_question)
            started = True
            screen.add(event.before + mark_if_failed(event.sentence, lang))
        elif event.kind == "step" and started:
            screen.add(f"\n{_WITHDRAWN(lang)}\n\n")
        elif event.kind == "answer":
            answer = event.answer
    screen.line()
    return answer


def _show_opening(
    followup: FollowUp | None, screen: Screen, lang: Lang, *, after_question: bool
) -> None:
    if followup:
        screen.line(describe_followup(followup, lang), "cyan")
    if after_question or followup:
        screen.line()


def _show_rows(computation: Computation, screen: Screen, lang: Lang) -> None:
    """Show the first of the rows that a result was computed from."""
    if rows := computation.rows[:_MAX_ROWS]:
        screen.line()
        screen.table(computation.columns, rows, computation.numeric)
    if computation.count > len(rows):
        screen.line(_MORE_ROWS(lang, count=computation.count - len(rows)), "dim")


def _show_closing(answer: Answer, screen: Screen, notices: list[Notice]) -> None:
    """Show the sources, the passages that sentences were checked against, and the notices."""
    lang, quoted = answer.lang, is_quoted(answer)
    computation = answer.sentences[0].computation if answer.sentences else None
    if computation:
        _show_rows(computation, screen, lang)
    if cited := [source for source in answer.sources if source.cited]:
        screen.line()
        title = _COMPUTED if computation else _QUOTED if quoted else _CHECKED
        screen.line(title(lang, origin=_ORIGINS[answer.scope](lang)), "dim")
    citations = (
        []
        if quoted or computation
        else [citation for sentence in answer.sentences for citation in sentence.citations]
    )
    for source in cited:
        screen.source(source)
        quotes = dict.fromkeys(
            citation.quote for citation in citations if citation.source == source.number
        )
        for quote in (q for q in quotes if not any(q != other and q in other for other in quotes)):
            screen.line(_PASSAGE(lang, quote=shorten(one_line(quote), _MAX_PASSAGE_LENGTH)), "dim")
    if closest := closest_passages(answer):
        screen.line()
        screen.line(_CLOSEST(lang), "dim")
    for source in closest:
        screen.source(source)
        screen.line(
            _PASSAGE(lang, quote=shorten(one_line(source.text), _MAX_PASSAGE_LENGTH)), "dim"
        )
    if answer.sources and not (quoted or computation or answer.abstained):
        screen.line()
        screen.line(tally(answer))
    for notice in notices:
        screen.aside(notice.message, "dim" if notice.code == "citation_added" else "yellow")
    screen.line()
