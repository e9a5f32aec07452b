"""Replay a thread to learn its subjects, and give the ways to read a request in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .._text.language import Lang
from .._text.spelling import one_line, shorten, words
from .._types import FollowUp
from .again import completed
from .asks import Asks, asks
from .dictation import without_fillers
from .ellipsis import is_elliptical
from .framing import without_reactions
from .intent import SMALL_TALK, intent_of
from .mentions import Mention, literal
from .pointers import find_pointer
from .queries import under, with_subject
from .referents import Candidate, candidates
from .reminder import reminder
from .request import Request
from .senses import Sense, senses
from .theme import hints, taken_up
from .topic import Exchange, Thread, Topic, Turn, subject_of

# Of a longer request, only the start and the end are read.
_LONGEST_READ = 600
_LONGEST_QUERY = 400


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
    thread: Thread = ()
    for exchange in history:
        thread = _advance(thread, exchange, lang)
    request = parse(text, lang)
    if subject is not None:
        return [_corrected(request, literal(subject), thread, lang)]
    if not thread or intent_of(request) in SMALL_TALK:
        return [Reading(without_fillers(text), asks(request))]
    found = [_reading(one, lang) for one in senses(without_reactions(request), thread)]
    # What stands alone is searched for whole, however long.
    whole = without_fillers(text) if len(text) > _LONGEST_READ else None
    return [replace(one, query=whole) if whole and not one.followup else one for one in found]


def parse(text: str, lang: Lang) -> Request:
    half = _LONGEST_READ // 2
    if len(text) > _LONGEST_READ:
        text = f"{shorten(text, half)} {text[-half:].partition(' ')[2]}"
    return Request(without_fillers(text), lang)


def _advance(thread: Thread, exchange: Exchange, lang: Lang) -> Thread:
    """The thread after one more exchange."""
    request = parse(exchange.question, lang)
    if intent_of(request) in SMALL_TALK:
        return thread
    request = without_reactions(request)
    sense = _sense_taken(request, exchange, thread)
    if sense.referent is None:
        return _opened(thread, exchange, request, sense.topic)
    focus, topic = sense.referent.mention, sense.referent.topic
    known = (one.mention.keys for one in candidates((topic,)))
    if sense.word is None and focus.keys not in known and "," not in focus.text:
        # An ellipsis swapped the subject, or the user corrected it.
        exchange = replace(exchange, question=sense.query)
        turn = Turn(exchange, parse(sense.query, lang), sense.query, focus)
        return (*thread, Topic(replace(focus, start=0, end=0), (turn,), len(thread)))
    others = (one for one in thread if one.number != topic.number)
    return (
        *others,
        topic.after(Turn(exchange, request, shorten(sense.query, _LONGEST_QUERY), focus)),
    )


def _sense_taken(request: Request, exchange: Exchange, thread: Thread) -> Sense:
    """A stored turn says how it was read. Otherwise it is read again, and its answer may tell."""
    found = senses(request, thread) if thread else [Sense(request.text)]
    if not exchange.settled or (exchange.followup and not words(exchange.followup.subject)):
        said = set(words(exchange.answer))
        confirmed = (one for one in found if one.referent and one.referent.mention.keys <= said)
        return found[0] if found[0].referent else next(confirmed, found[0])
    if not (followup := exchange.followup):
        return next((one for one in found if not one.referent), Sense(request.text))
    offered = [one.referent for one in found if one.referent]
    offered += candidates(thread) if thread else []
    same = next((one for one in offered if one.mention.text == followup.subject), None)
    if same:
        return Sense(followup.query, same.topic, same, followup.word)
    subject = literal(followup.subject)
    turn = Turn(exchange, request, followup.query, subject)
    topic = thread[-1] if thread else Topic(literal(""), (turn,), 0)
    return Sense(followup.query, topic, Candidate(subject, topic, turn))


def _opened(thread: Thread, exchange: Exchange, request: Request, near: Topic | None) -> Thread:
    """The thread with a new topic."""
    subject = subject_of(request, exchange.answer)
    if thread and subject.is_name:
        # « Curie » was named in full before.
        fuller = (one.mention for one in candidates(thread) if subject.keys < one.mention.keys)
        subject = next((one for one in fuller if one.is_name), subject)
    turn = Turn(exchange, request, request.text, subject)
    parent = thread[-1] if thread else None
    if parent and not (near or len(taken_up(turn.told.said, parent)) > 1):
        parent = None
    return (*thread, Topic(subject, (turn,), len(thread), parent))


def _corrected(request: Request, chosen: Mention, thread: Thread, lang: Lang) -> Reading:
    pointer = find_pointer(request)
    word = request.written(pointer.start, pointer.end) if pointer else None
    query = (pointer and with_subject(request, pointer, chosen)) or under(chosen.text, request)
    # « Et en 2010 ? » needs the last question as well as a subject.
    again = thread and not pointer and is_elliptical(request) and completed(request, thread[-1])
    if again:
        old, asked = again
        query = asked.replace(old.text, chosen.text) if old.text in asked else query
    return _following(word, chosen, query, Exchange(chosen.text, ""), lang)


def _reading(sense: Sense, lang: Lang) -> Reading:
    query = parse(sense.query, lang)
    if referent := sense.referent:
        found = _following(sense.word, referent.mention, sense.query, referent.turn.exchange, lang)
    else:
        found = Reading(sense.query, asks(query))
    return replace(found, hints=hints(sense.topic, query) if sense.topic else (), doubt=sense.doubt)


def _following(
    word: str | None, subject: Mention, query: str, said: Exchange, lang: Lang
) -> Reading:
    query = one_line(query)
    followup = FollowUp(word, subject.text, query, reminder(word, said.question, said.sound, lang))
    required = Request(subject.text, lang).telling or words(subject.text)
    context = f"{said.question[:_LONGEST_READ]} {said.answer[:_LONGEST_READ]}"
    return Reading(query, asks(parse(query, lang)), followup, tuple(required), context)
