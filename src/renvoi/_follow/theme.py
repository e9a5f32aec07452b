"""The words that a thread keeps coming back to, and whether a request takes one up."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from .._text.spelling import words
from .._text.terms import stem
from .request import Request
from .topic import Topic, Turn

_MOST_HINTS = 6
_TURNS_HEARD = 8
_TURNS_TAKEN_UP = 3
_FADING = 0.8
_IN_SUBJECT = 1.5
_IN_QUESTION = 1.0
_IN_ANSWER = 0.45
_MOST_REPEATS = 3
_FAINTEST = 1.4


def hints(topic: Topic, query: Request) -> tuple[str, ...]:
    """The weightiest words of a topic, and of those that led to it, that a query lacks."""
    lang = query.lang
    weights: dict[str, float] = defaultdict(float)
    spelling: dict[str, str] = {}
    for word, weight in _weighed(topic):
        weights[stem(word, lang)] += weight
        spelling.setdefault(stem(word, lang), word)
    asked = {stem(word, lang) for word in words(query.text)}
    best = sorted(weights, key=lambda root: -weights[root])[:_MOST_HINTS]
    return tuple(spelling[r] for r in best if weights[r] >= _FAINTEST and r not in asked)


def taken_up(request: Request, topic: Topic) -> set[str]:
    """The telling words of a request that the last turns had used."""
    heard = {
        stem(word, request.lang)
        for turn in islice(_turns(topic), _TURNS_TAKEN_UP)
        for word in (*topic.subject.keys, *turn.request.telling, *turn.told.said.telling)
    }
    return {word for word in request.telling if stem(word, request.lang) in heard}


def _weighed(topic: Topic) -> Iterator[tuple[str, float]]:
    origin = topic.origin
    nouns = {key for one in origin.named if not one.asked for key in one.keys}
    for word in dict.fromkeys(origin.request.telling):
        yield (
            word,
            _IN_SUBJECT * (word in topic.subject.keys) + 0.5 * _IN_QUESTION * (word in nouns),
        )
    for age, turn in enumerate(islice(_turns(topic), _TURNS_HEARD)):
        fade, said = _FADING**age, turn.told.said.telling
        named = sorted({key for one in (*turn.named, *turn.titles) for key in one.keys})
        titled = {key for one in turn.titles for key in one.keys}
        for word in named:
            if word in turn.request.telling or (word in titled and len(word) > 2):
                yield word, fade * _IN_QUESTION
        for word in dict.fromkeys(said):
            yield word, fade * _IN_ANSWER * min(said.count(word), _MOST_REPEATS)


def _turns(topic: Topic | None) -> Iterator[Turn]:
    while topic:
        yield from reversed(topic.turns)
        topic = topic.parent
