"""The ways to take one request, given what its thread remembers."""

from dataclasses import dataclass, replace

from .again import completed, why_so
from .antecedents import Pointer
from .ellipsis import is_choice, is_elliptical, reliance
from .framing import after_a_switch, going_back
from .intent import REWORK, intent_of
from .pointers import find_pointer
from .queries import under, with_subject
from .referents import Candidate, as_pointed_to, pair, referents, short_for, subject_candidate
from .request import Request
from .theme import taken_up
from .topic import Thread, Topic

# In the reranker's logits.
_CLOSE = 1.0
_UNLIKELY = 2.5
# In points of salience.
_RIVAL = 1.5
_FALLBACK = 3.0


@dataclass(frozen=True)
class Sense:
    """With no `referent` the request stands alone, though it may stay close to a `topic`."""

    query: str
    topic: Topic | None = None
    referent: Candidate | None = None
    word: str | None = None
    doubt: float = 0.0


def senses(request: Request, thread: Thread) -> list[Sense]:
    """Likeliest first."""
    topic = thread[-1]
    if asked := after_a_switch(request):
        return [Sense(asked.text)]
    if back := going_back(request, thread):
        found = _leaning(back.rest, (back.topic,)) if back.rest.tokens else []
        found = [one for one in found if one.referent] or [_about(back.topic, back.rest)]
        return [replace(one, word=one.word or back.words) for one in found]
    if intent_of(request) in REWORK:
        return [_again(topic, topic.last.query)]
    return _leaning(request, thread)


def _leaning(request: Request, thread: Thread) -> list[Sense]:
    topic = thread[-1]
    alone = Sense(request.text, topic, doubt=_UNLIKELY)
    if pointer := find_pointer(request):
        return _pointed(request, pointer, thread) + [alone] * (not pointer.sure)
    elliptical = is_elliptical(request)
    if elliptical and (again := completed(request, topic)):
        subject, query = again
        return [Sense(query, topic, Candidate(subject, topic, topic.last))]
    if short := short_for(request, thread):
        return [_taken_for(request, *short), alone]
    if elliptical:
        rivals = pair(topic) if is_choice(request) else None
        if rivals:
            return [Sense(under(rivals.text, request), topic, Candidate(rivals, topic, topic.last))]
        # « Et les PDF numérisés ? » may as well open a subject of its own.
        return [
            _about(topic, request),
            *([alone] if request.telling else _of_the_guest(topic, request)),
        ]
    match reliance(request, taken_up(request, topic)):
        case "likely" if not topic.subject.keys <= set(request.keys):
            return [_about(topic, request), alone]
        case "possible" if not topic.subject.keys.isdisjoint(request.keys):
            return [Sense(request.text, topic)]
        case "possible":
            return [Sense(request.text, topic), replace(_about(topic, request), doubt=_CLOSE)]
        case "related" | "likely":
            return [Sense(request.text, topic)]
    return [Sense(request.text)]


def _pointed(request: Request, pointer: Pointer, thread: Thread) -> list[Sense]:
    word = request.written(pointer.start, pointer.end)
    if query := why_so(request, pointer, thread[-1]):
        return [replace(_again(thread[-1], query), word=word)]
    best, *others = referents(request, pointer, thread)
    # The subject is kept in reserve for longer than a rival is.
    rivals = [
        one
        for one in others
        if best.score - one.score
        < (_FALLBACK if one.is_subject and one.topic is thread[-1] else _RIVAL)
    ]
    found = [_taken_for(request, pointer, best)]
    for rival in rivals[:1]:
        doubt = min(_UNLIKELY, _CLOSE + (best.score - rival.score) / 2)
        found.append(replace(_taken_for(request, pointer, rival), doubt=doubt))
    return found


def _taken_for(request: Request, pointer: Pointer, referent: Candidate) -> Sense:
    learnt = replace(referent, mention=as_pointed_to(referent.mention, request, pointer))
    word = request.written(pointer.start, pointer.end)
    return Sense(_query(request, pointer, referent), referent.topic, learnt, word)


def _query(request: Request, pointer: Pointer, referent: Candidate) -> str:
    mention, topic = referent.mention, referent.topic
    query = with_subject(request, pointer, mention)
    if referent.is_subject:
        return query or under(topic.matter(), request)
    if mention.is_name or mention.keys & topic.subject.keys:
        return query or under(mention.text, request)
    # A common noun means little away from its topic.
    if query:
        return f"{topic.matter()} : {query}"
    return under(f"{topic.matter()}, {mention.text}", request)


def _about(topic: Topic, request: Request) -> Sense:
    return Sense(under(topic.matter(), request), topic, subject_candidate(topic))


def _of_the_guest(topic: Topic, request: Request) -> list[Sense]:
    """The last turn may have left the subject for something that an answer named."""
    if topic.parent and len(topic.turns) == 1:
        return [replace(_about(topic.parent, request), doubt=_CLOSE)]
    guest = Candidate(topic.last.focus, topic, topic.last)
    if guest.is_subject or not guest.mention.is_name:
        return []
    return [Sense(under(guest.mention.text, request), topic, guest, doubt=_CLOSE)]


def _again(topic: Topic, query: str) -> Sense:
    return Sense(query, topic, Candidate(topic.last.focus, topic, topic.last))
