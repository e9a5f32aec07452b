"""Replay a thread to learn its subject, and give the ways to read a request in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from .._text.language import Lang
from .._text.spelling import one_line, shorten, words
from .._types import FollowUp
from .asks import Asks, asks
from .dictation import without_fillers
from .ellipsis import is_choice, is_elliptical
from .intent import REWORK, SMALL_TALK, intent_of
from .mentions import Mention, literal
from .pointers import find_pointer
from .queries import completed, why_so, with_activity, with_subject
from .reminder import reminder
from .request import Request
from .topic import Exchange, Topic, advance, referents

# Of a longer request, only the start and the end are read.
_LONGEST_READ = 600


@dataclass(frozen=True)
class Reading:
    """One way to take a request.

    A passage must be about the `subject` words to count; `context` is what was said about it.
    `hints` are folded words of the thread, which favour a passage without being required. To beat
    the first reading, this one's best passage must score `doubt` more, in the reranker's logits.
    """

    query: str
    asks: Asks
    followup: FollowUp | None = None
    subject: tuple[str, ...] = ()
    context: str = ""
    hints: tuple[str, ...] = ()
    doubt: float = 0.0


def readings(
    text: str, history: Sequence[Exchange], lang: Lang, subject: str | None = None
) -> list[Reading]:
    """The plausible readings of a request, likeliest first. `subject` overrides the thread's."""
    topic = None
    for exchange in history:
        past = parse(exchange.question, lang)
        if intent_of(past) not in SMALL_TALK:
            found = [] if exchange.settled else _readings(past, topic, lang)
            topic = advance(
                topic, past, exchange, found[0].followup if found else exchange.followup
            )
    request = parse(text, lang)
    if subject is None:
        return _readings(request, topic, lang) or [Reading(without_fillers(text), asks(request))]
    chosen, pointer = literal(subject), find_pointer(request)
    word = request.written(pointer.start, pointer.end) if pointer else None
    query = with_subject(request, pointer, chosen)
    # « Et en 2010 ? » needs the last question as well as a subject.
    again = topic and not pointer and is_elliptical(request) and completed(request, topic)
    if again:
        old, asked = again
        query = asked.replace(old.text, chosen.text) if old.text in asked else query
    return [_reading(word, chosen, query, Exchange(chosen.text, ""), lang)]


def parse(text: str, lang: Lang) -> Request:
    half = _LONGEST_READ // 2
    if len(text) > _LONGEST_READ:
        text = f"{shorten(text, half)} {text[-half:].partition(' ')[2]}"
    return Request(without_fillers(text), lang)


def _readings(request: Request, topic: Topic | None, lang: Lang) -> list[Reading]:
    intent = intent_of(request)
    if topic is None or intent in SMALL_TALK:
        return []
    if intent in REWORK:
        return [_reading(None, topic.focus, topic.query, topic.last, lang)]
    if pointer := find_pointer(request):
        word = request.written(pointer.start, pointer.end)
        if query := why_so(request, pointer, topic):
            return [_reading(word, topic.focus, query, topic.last, lang)]
        if pointer.kind == "thing" and (query := with_activity(request, topic)):
            return [_reading(word, topic.subject, query, topic.origin, lang)]
        found = [
            _reading(word, one, with_subject(request, pointer, one), topic.origin_of(one), lang)
            for one in dict.fromkeys(referents(request, pointer, topic))
        ]
        return found if pointer.sure else [*found, Reading(request.text, asks(request))]
    if not is_elliptical(request):
        return []
    if again := completed(request, topic):
        return [_reading(None, *again, topic.last, lang)]
    subject = topic.rivals() if is_choice(request) else topic.subject
    query = with_activity(request, topic) or with_subject(request, None, subject)
    found = [_reading(None, subject, query, topic.origin, lang)]
    # « Et les PDF numérisés ? » may as well open a subject of its own.
    names_something = any(map(request.is_specific, range(len(request))))
    return [*found, Reading(request.text, asks(request))] if names_something else found


def _reading(word: str | None, subject: Mention, query: str, said: Exchange, lang: Lang) -> Reading:
    query = one_line(query)
    followup = FollowUp(word, subject.text, query, reminder(word, said.question, said.sound, lang))
    parsed = Request(subject.text, lang)
    telling = " ".join(key for index, key in enumerate(parsed.keys) if parsed.is_specific(index))
    context = f"{said.question[:_LONGEST_READ]} {said.answer[:_LONGEST_READ]}"
    return Reading(
        query, asks(parse(query, lang)), followup, tuple(words(telling or subject.text)), context
    )
