"""Where a thread stands, and which of the things that it has named a word points to."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from .._text.spelling import wordset
from .._types import FollowUp
from . import lexicon as lex
from .antecedents import Pointer
from .countries import is_country
from .dictation import without_fillers
from .mentions import (
    Mention,
    gist,
    in_full,
    literal,
    main_mention,
    mentions,
    new_names,
    thing_named,
)
from .request import Request

_HE_OR_SHE = wordset("he she him his her")
_COUNTRY_NOUNS = wordset("pays nation country")
_TOWN_NOUNS = wordset("ville capitale commune village city town")
_VAGUE_NOUNS = wordset("projet systeme logiciel outil project system software tool")
_FIRST = wordset("former first premier premiere")


@dataclass(frozen=True)
class Exchange:
    """A past turn. If it is `settled`, `followup` is how it was read at the time.

    A follow-up may point to anything in `answer`, but a model is only told what is `sound`.
    """

    question: str
    answer: str
    settled: bool = False
    followup: FollowUp | None = None
    without_failed: str | None = None

    @property
    def sound(self) -> str:
        return self.answer if self.without_failed is None else self.without_failed


@dataclass(frozen=True)
class Topic:
    """A chain of turns on one subject.

    `origin` named the subject, among other things (`named`). `query` was the last search. The
    `guest` is someone or something that an answer brought in: the thread may turn to it without
    losing its subject.
    """

    subject: Mention
    named: list[Mention]
    origin: Exchange
    last: Exchange
    query: str
    guest: Mention | None = None
    guest_origin: Exchange | None = None
    guest_in_focus: bool = False
    guest_is_thing: bool = False

    @property
    def focus(self) -> Mention:
        return self.guest if self.guest and self.guest_in_focus else self.subject

    def hosting(self, guest: Mention, *, is_thing: bool = False) -> "Topic":
        """The topic with a guest from the last answer."""
        return replace(
            self, guest=guest, guest_origin=self.last, guest_in_focus=False, guest_is_thing=is_thing
        )

    def origin_of(self, referent: Mention) -> Exchange:
        if referent == self.guest and self.guest_origin:
            return self.guest_origin
        return self.origin if referent in (self.subject, *self.named) else self.last

    def rivals(self) -> Mention:
        """The subject, with what it was compared to: « apt et aptitude »."""
        for first, second in pairwise(self.named):
            pair = rf"{re.escape(first.text)} (?:et|ou|and|or|vs) .{{0,4}}{re.escape(second.text)}"
            if found := re.search(pair, self.origin.question):
                return literal(found[0])
        return self.subject

    def last_names(self) -> list[Mention]:
        return new_names(self.last.answer, Request(self.query))


def advance(
    topic: Topic | None, request: Request, exchange: Exchange, followup: FollowUp | None
) -> Topic:
    """The topic after one more exchange."""
    if topic is None or followup is None:
        named = mentions(request)
        main = main_mention(named)
        subject = in_full(main, request, named) if main else gist(request)
        subject = literal(followup.subject) if followup else subject
        topic = Topic(subject, named, exchange, exchange, request.text)
    elif followup.subject == topic.subject.text:
        topic = replace(topic, guest_in_focus=False)
    elif topic.guest and followup.subject == topic.guest.text:
        topic = replace(topic, guest_in_focus=True)
    elif guests := [name for name in topic.last_names() if name.text == followup.subject]:
        topic = replace(topic.hosting(guests[0]), guest_in_focus=True)
    else:
        # An ellipsis swapped the subject, or the user corrected it.
        origin = replace(exchange, question=followup.query)
        topic = Topic(literal(followup.subject), topic.named, origin, exchange, followup.query)
    topic = replace(topic, last=exchange, query=followup.query if followup else request.text)
    if _asks_for_someone(request) and (names := topic.last_names()):
        is_group = _asks_which(request, lex.GROUP_NOUNS)
        return topic.hosting(names[0] if is_group else _someone(names))
    kind = _asks_which(request, lex.KIND_NOUNS)
    thing = thing_named(exchange.answer, Request(topic.query), kind) if kind else None
    return topic.hosting(thing, is_thing=True) if thing else topic


def referents(request: Request, pointer: Pointer, topic: Topic) -> list[Mention]:
    """What a pointer may stand for, likeliest first."""
    keys = request.keys[pointer.start : pointer.end]
    noun = keys[-2] if keys[-1] == "la" and len(keys) > 2 else keys[-1]
    if pointer.kind == "place":
        return [topic.subject if noun == "y" and not topic.subject.is_name else _place(topic)]
    if pointer.kind == "noun":
        return _of_kind(noun, topic)
    if pointer.kind == "latter":
        names = topic.last_names()
        return [*(names[:1] if _FIRST.intersection(keys) else names[-1:]), topic.subject]
    if topic.guest and topic.guest_is_thing:
        # What a first question asked for is as much its subject as what it named.
        sought = topic.guest_in_focus or topic.guest_origin is topic.origin
        return [topic.guest, topic.subject] if sought else [topic.subject]
    if topic.guest is None or pointer.kind == "thing" or keys[0] in ("it", "its"):
        return [topic.subject]
    if keys[0] in _HE_OR_SHE:
        return [topic.guest]
    personal = pointer.kind == "subject" or keys[0] in ("lui", "eux", "elle", "elles")
    just_named = topic.guest_origin is topic.last
    if topic.guest_in_focus or lex.among(noun, lex.LIFE_NOUNS) or (personal and just_named):
        return [topic.guest, topic.subject]
    return [topic.subject, topic.guest]


def _of_kind(noun: str, topic: Topic) -> list[Mention]:
    guest = [topic.guest] if topic.guest and topic.guest_is_thing else []
    for mention in (*guest, topic.subject, *topic.named, *topic.last_names()):
        if (
            not mention.asked
            and mention.kind.rstrip("s") == noun.rstrip("s")
            and mention.keys != {mention.kind}
        ):
            # After « Qu'est-ce que Debian ? », « ce projet » is not one that the answer let drop.
            in_passing = mention not in (*guest, topic.subject, *topic.named)
            is_vague = in_passing and topic.subject.is_name and noun in _VAGUE_NOUNS
            return [topic.subject, mention] if is_vague else [mention]
    if lex.among(noun, lex.PLACE_NOUNS):
        return [_place_called(noun, topic)]
    kinds = lex.KIND_NOUNS if topic.guest_is_thing else lex.PERSON_NOUNS | lex.GROUP_NOUNS
    if topic.guest and lex.among(noun, kinds):
        return [topic.guest, topic.subject]
    return [topic.subject]


def _place_called(noun: str, topic: Topic) -> Mention:
    likeliest = _place(topic)
    names = [likeliest, topic.subject, *topic.named, *topic.last_names()]
    if noun in _COUNTRY_NOUNS:
        return next((name for name in names if is_country(name.text)), likeliest)
    if noun in _TOWN_NOUNS and is_country(likeliest.text):
        towns = (n for n in names if n.is_name and not (n.article or is_country(n.text)))
        return min(towns, key=_is_like_a_person, default=likeliest)
    return likeliest


def _place(topic: Topic) -> Mention:
    """The place that the last question asked for, or else the likeliest one that was named."""
    asked = Request(without_fillers(topic.last.question))
    locates = asked.key(0) in ("ou", "where") and not is_country(topic.subject.text)
    if (locates or _asks_which(asked, lex.PLACE_NOUNS)) and (names := topic.last_names()):
        return names[0]
    names = [mention for mention in topic.named if mention.is_name]
    if topic.subject not in topic.named or not names:
        return topic.subject
    return min(names, key=lambda name: (not name.setting, _is_like_a_person(name)))


def _is_like_a_person(name: Mention) -> bool:
    return len(name.keys) > 1 and not name.article


def _someone(names: list[Mention]) -> Mention:
    """The first name of an answer, unless it is one word and the name of a person follows."""
    people = (name for name in names if _is_like_a_person(name) and not name.setting)
    return names[0] if len(names[0].keys) > 1 else next(people, names[0])


def _asks_for_someone(request: Request) -> bool:
    """True of « Qui a fondé Debian ? », but not of « Qui est Victor Hugo ? »."""
    for index, key in enumerate(request.keys):
        opens = index < 3 or request.at(index).after_pause
        if key in ("qui", "who") and request.key(index - 1) != "ce" and opens:
            return not request.is_name(index + 1 + (request.key(index + 1) in lex.COPULAS))
    return bool(_asks_which(request, lex.PERSON_NOUNS | lex.GROUP_NOUNS))


def _asks_which(request: Request, nouns: frozenset[str]) -> str:
    """The noun of « quelle société », if it is one of these."""
    asked = (request.key(n + 1) for n, key in enumerate(request.keys) if key in lex.WHICH)
    return next((noun for noun in asked if lex.among(noun, nouns)), "")
