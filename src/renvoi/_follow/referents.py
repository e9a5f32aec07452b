"""Which of the things that a thread has named a word points to.

Each has a salience, by the part that it played and how long ago, and fits the word more or less.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from .._text.spelling import wordset
from .._text.terms import stem
from . import lexicon as lex
from .antecedents import Pointer
from .mentions import Mention, literal, mentions
from .request import Request
from .theme import echoes
from .topic import Thread, Topic, Turn
from .traits import Gender, Sort, Traits, gender_of, sort_of

_SUBJECT = 4.0
_IN_FOCUS = 4.4
_SOUGHT = 3.6
_ASKED_OF = 3.0
_IN_QUESTION = 2.0
_IN_TITLE = 2.0
_IN_A_PAIR = 1.4
_IN_ANSWER = 1.0
_PARENT = 3.0
_EARLIER_SUBJECT = 0.5
# Long answers show where a thread is going, by what they repeat and what they leave out.
_ECHO = 0.7
_MOST_ECHO = 2.5
_DROPPED = 1.5
_HOMEWARD = 0.7
_FADING = 0.75
_LASTING = 0.9
_TURNS_HEARD = 4
_TOPICS_HEARD = 5
_MOST_COMPARED = 3

_DISAGREES = 4.0
_AGREES = 0.7
_GOES_BY_THAT_NOUN = 5.0
_NEARLY_THAT_NOUN = 1.5
_NAMED_LAST = 4.0

# An "agent" is what « il » stands for: someone rather than something. An "owner" has a price or
# a height, so is the opposite.
Wanted = Sort | Literal["agent", "owner"]
_FITS: dict[Wanted, dict[Sort, float]] = {
    "person": {"person": 3, "someone": 2.5, "": 0.5, "group": -1},
    "agent": {"person": 1, "someone": 1},
    "owner": {"person": -1.2},
    "group": {"group": 3, "": 1.5, "someone": 0, "thing": -1},
    "country": {"country": 5, "place": 1.5, "": 0},
    "town": {"town": 3.5, "place": 2.5, "": 1, "someone": -1},
    "place": {"town": 3, "place": 3, "country": 3, "": 1, "thing": 0, "group": 0},
    "thing": {"person": -3, "someone": -0.5, "town": -1.5},
}
_MISFIT = -3.0

_PLURAL_WORDS = wordset("""
    ils elles eux les leur leurs ces ceux celles they them their these those
""")
# These may stand for whoever is in charge: « Ils répondent vite ? »
_LOOSE_PLURALS = wordset("ils eux leur leurs they them their")
_PERSONAL = wordset("he she him his her lui")
_VAGUE_NOUNS = wordset("projet systeme logiciel outil project system software tool")


@dataclass(frozen=True)
class Candidate:
    """Something that `turn` of `topic` named."""

    mention: Mention
    topic: Topic
    turn: Turn
    score: float = 0.0

    def raised(self, by: float) -> "Candidate":
        return Candidate(self.mention, self.topic, self.turn, self.score + by)

    @property
    def is_subject(self) -> bool:
        return self.mention.keys == self.topic.subject.keys

    @property
    def needs_its_topic(self) -> bool:
        """A common noun means little away from where it came up: « l'indemnité »."""
        return not self.mention.is_name and self.mention.keys.isdisjoint(self.topic.subject.keys)

    @property
    def surroundings(self) -> list[Mention]:
        """What else a passage on it may be expected to name."""
        if self.needs_its_topic:
            return [self.topic.subject]
        return self.topic.scope if self.is_subject else []


@dataclass(frozen=True)
class _Want:
    """What a pointer says of its referent. `plural` is None if it does not tell."""

    sort: Wanted = ""
    gender: Gender = ""
    plural: bool | None = None
    loose: bool = False
    noun: str = ""


def _subject(topic: Topic) -> Candidate:
    return Candidate(topic.subject, topic, topic.origin, _SUBJECT)


def candidates(thread: Thread) -> list[Candidate]:
    """All that a follow-up may point to, each once, with its salience."""
    best: dict[frozenset[str], Candidate] = {}
    for one in _offered(thread):
        known = best.setdefault(one.mention.keys, one)
        if one.score > known.score:
            mention = known.mention if known.is_subject else one.mention
            turn = known.turn if known.is_subject else one.turn
            best[mention.keys] = Candidate(mention, known.topic, turn, one.score)
    topic = thread[-1]
    weights, last = echoes(topic), topic.last
    expected = last.told.roots.keys() if last.told.is_long and not last.titles else None

    def weighed(one: Candidate) -> Candidate:
        roots = [stem(key, last.request.lang) for key in one.mention.keys] or [""]
        echo = min(_MOST_ECHO, _ECHO * sum(weights.get(root, 0) for root in roots) / len(roots))
        dropped = expected is not None and expected.isdisjoint(roots)
        return one.raised(echo - _DROPPED * dropped)

    return list(map(weighed, best.values()))


def foremost(thread: Thread) -> list[Candidate]:
    """What a request that points to nothing is about: the subject, unless it has been left."""
    topic = thread[-1]
    stayed = len(topic.turns) > 2 and topic.turns[-2].focus.keys == topic.last.focus.keys

    def bias(one: Candidate) -> float:
        if one.is_subject:
            return _HOMEWARD * (one.topic is topic and not stayed)
        return -_HOMEWARD * (one.mention.keys != topic.last.focus.keys)

    found = (one.raised(bias(one)) for one in candidates(thread))
    return sorted(found, key=lambda one: -one.score)


def referents(request: Request, pointer: Pointer, thread: Thread) -> list[Candidate]:
    """What a pointer may stand for, likeliest first."""
    topic = thread[-1]
    if item := _item(request, pointer, thread):
        return [Candidate(item, topic, topic.last, _SUBJECT + 1), _subject(topic)]
    want = _want(request, pointer, topic)
    found = [one.raised(_fit(one, want)) for one in candidates(thread)]
    if pointer.kind == "latter":
        found = _nearest_first(found, want, topic.last)
    if lex.among(want.noun, lex.DOCUMENT_NOUNS) and (titles := topic.last.exchange.titles):
        found.append(Candidate(literal(titles[0]), topic, topic.last, _SUBJECT + 1))
    return sorted(found, key=lambda one: -one.score)


def short_for(request: Request, thread: Thread) -> tuple[Pointer, Candidate] | None:
    """A bare definite that stands for something named in full: « le viaduc », "the city"."""
    named = mentions(request)
    if any(one.is_name for one in named):
        return None
    known = [one for one in candidates(thread) if one.is_subject or one.score >= _IN_TITLE]
    for mention in named:
        noun, article = request.key(mention.start), mention.start - 1
        is_bare = mention.end == mention.start + 1 and request.key(mention.end) not in lex.OF
        if not is_bare or request.key(article) not in ("le", "la", "les", "l", "the"):
            continue
        full = [one for one in known if one.mention.goes_by(noun) and one.mention.keys != {noun}]
        if full:
            return Pointer("noun", article, mention.end), max(full, key=lambda one: one.score)
    return None


def resumed(topic: Topic, nouns: list[str]) -> Topic:
    """A topic taken up again from its start, on its subject or on the name that `nouns` recall."""
    recalled = (
        one.mention
        for one in candidates((topic,))
        if (one.is_subject or one.mention.is_name)
        and any(noun in one.mention.keys or one.mention.goes_by(noun) for noun in nouns)
    )
    return replace(topic, turns=(replace(topic.origin, focus=next(recalled, topic.subject)),))


def as_pointed_to(mention: Mention, request: Request, pointer: Pointer | None) -> Mention:
    """A pointer teaches what its referent is: « ce paquebot », « elle »."""
    if pointer is None:
        return mention
    traits = mention.traits
    if pointer.kind == "noun":
        noun = _noun(request, pointer)
        unsorted = traits.sort in ("", "someone") and sort_of(noun) != "thing"
        traits = replace(traits, sort=sort_of(noun)) if unsorted else traits
        return replace(mention, kinds=mention.kinds | {noun}, traits=traits)
    if pointer.kind != "object" and traits.sort in ("person", "someone"):
        traits = replace(traits, gender=gender_of(request.key(pointer.start)) or traits.gender)
    return replace(mention, traits=traits)


def _offered(thread: Thread) -> Iterator[Candidate]:
    *earlier, topic = thread
    yield _subject(topic)
    for named in topic.origin.named:
        yield Candidate(named, topic, topic.origin, _IN_QUESTION - 2 * named.asked)
    for age, turn in enumerate(reversed(topic.turns[-_TURNS_HEARD:])):
        for mention, salience in _heard(turn, topic.subject):
            yield Candidate(mention, topic, turn, salience * _FADING**age)
    ancestor = topic.parent
    for age, old in enumerate(reversed(earlier[-_TOPICS_HEARD:])):
        is_ancestor = old is ancestor
        ancestor = old.parent if is_ancestor else ancestor
        salience = _PARENT * _LASTING**age if is_ancestor else _EARLIER_SUBJECT * _FADING**age
        yield Candidate(old.subject, old, old.origin, salience)


def _heard(turn: Turn, subject: Mention) -> Iterator[tuple[Mention, float]]:
    yield turn.focus, _IN_FOCUS
    if turn.named and not (turn.named[0].setting or turn.named[0].asked):
        yield turn.named[0], _ASKED_OF
    if turn.sought:
        yield turn.sought, _SOUGHT
    if len(both := turn.told.items) == 2 and all(one.end for one in both):
        whole = literal(turn.told.said.written(both[0].start, both[1].end))
        yield replace(whole, traits=Traits(plural=True), article=both[0].article), _IN_A_PAIR
    others = [
        *((one, _IN_QUESTION) for one in turn.named if one.is_name or not one.asked),
        *((one, _IN_TITLE) for one in turn.titles),
        *(
            (one, _IN_ANSWER + 0.5 * one.is_name + 0.5 * (place == 0) + 0.8 * min(count - 1, 3))
            for place, (one, count) in enumerate(turn.told.named)
        ),
    ]
    # « Curie » is no other than Marie Curie.
    yield from (pair for pair in others if not pair[0].keys < subject.keys)


def _noun(request: Request, pointer: Pointer) -> str:
    last = pointer.end - 1
    return request.key(last - (request.key(last) == "la"))


def _want(request: Request, pointer: Pointer, topic: Topic) -> _Want:
    word = request.key(pointer.start).partition("-")[0]
    gender, plural = gender_of(word), word in _PLURAL_WORDS
    if pointer.kind == "noun":
        noun = _noun(request, pointer)
        tells = sort_of(noun) == "person" and not noun.startswith("personn")
        return _Want(sort_of(noun), gender if tells else "", noun=noun)
    if pointer.kind == "place":
        # « Y a-t-on droit ? » is no place.
        is_place = word in ("there", "la") or topic.last.focus.is_name
        return _Want("place" if is_place else "thing")
    if pointer.kind == "thing" or word in ("en", "one"):
        return _Want("thing", plural=plural or None)
    if pointer.kind == "latter":
        return _Want("", gender, plural if request.lang == "fr" else None)
    sort: Wanted = "thing"
    if not _PERSONAL.isdisjoint(request.keys) or any(
        lex.among(key, lex.LIFE_NOUNS) for key in request.keys
    ):
        sort = "person" if word not in ("it", "its", "le", "la", "l", "les") else "thing"
    elif word in _LOOSE_PLURALS or (pointer.kind == "subject" and request.lang == "fr"):
        sort = "agent"
    elif pointer.kind == "possessive" and lex.among(_noun(request, pointer), lex.RELATIONAL_NOUNS):
        sort = "thing" if word == "its" else "owner"
    elif pointer.kind == "object" and word in ("le", "la", "l", "les"):
        sort = "owner"
    elif word in ("elle", "elles") or (pointer.kind == "possessive" and word != "its"):
        sort = ""
    # « Sa » agrees with what is owned.
    return _Want(sort, "" if word == "sa" else gender, plural, word in _LOOSE_PLURALS | {"it"})


def _fit(candidate: Candidate, want: _Want) -> float:
    mention, traits = candidate.mention, candidate.mention.traits
    if want.noun and mention.goes_by(want.noun) and not mention.asked:
        if len(mention.keys) == 1 and not mention.is_name and mention.goes_by(*mention.keys):
            # The bare noun says no more than the pointer.
            return 0 if candidate.is_subject else _MISFIT
        # After « Qu'est-ce que Debian ? », « ce projet » is not one that the answer let drop.
        in_passing = candidate.score < _IN_QUESTION + 0.5 and want.noun in _VAGUE_NOUNS
        return 2 if in_passing and candidate.topic.subject.is_name else _GOES_BY_THAT_NOUN
    otherwise = 0 if want.sort in ("", "agent", "owner", "thing") else _MISFIT
    fit = _FITS.get(want.sort, {}).get(traits.sort, otherwise)
    if lex.among(want.noun, lex.KIND_NOUNS) and mention.kinds & lex.KIND_NOUNS:
        # « Le programme », « l'outil » and « le logiciel » are said of the same things.
        fit += _NEARLY_THAT_NOUN
    if want.noun and not mention.is_name and not candidate.is_subject:
        fit = min(fit, 0) - 1
    if want.gender and traits.gender and want.gender != traits.gender:
        fit -= _DISAGREES
    # The masculine singular is also what one says when in doubt, so proves less.
    fit += _AGREES * bool((want.plural and traits.plural) or want.gender == traits.gender == "f")
    if want.plural is not None and want.plural != traits.plural:
        fit -= _DISAGREES if not want.loose else 0.5 if traits.sort == "group" else 2.2
    return fit


def _nearest_first(found: list[Candidate], want: _Want, last: Turn) -> list[Candidate]:
    """« Ce dernier » is the last thing that fits in the last answer, and a name if there is one."""
    by_keys = {one.mention.keys: one for one in found}
    said = [
        by_keys[mention.keys]
        for mention, _ in last.told.named
        if mention.keys in by_keys and _fit(by_keys[mention.keys], want) >= 0
    ]
    nearest = max(
        said,
        key=lambda one: (
            one.mention.is_name and one.mention.traits.sort not in ("town", "place", "country"),
            one.mention.end,
        ),
        default=None,
    )
    return [one.raised(_NAMED_LAST * (one is nearest)) for one in found]


def _item(request: Request, pointer: Pointer, thread: Thread) -> Mention | None:
    """« Le deuxième » of the last list, or « les deux »."""
    place = lex.ORDINALS.get(request.key(pointer.start + 1))
    if pointer.kind == "pair":
        return pair(thread)
    if pointer.kind != "latter" or place is None or request.key(pointer.start) not in lex.DEFINITE:
        return None
    topic = thread[-1]
    items = topic.items() or [one for one, _ in topic.last.told.named if one.is_name]
    return items[place] if -len(items) <= place < len(items) else None


def pair(thread: Thread) -> Mention | None:
    """The things that were listed, or else the last two subjects, as one."""
    items = thread[-1].items()[:_MOST_COMPARED] or [topic.subject for topic in thread[-2:]]
    return literal(", ".join(one.text for one in items)) if len(items) > 1 else None
