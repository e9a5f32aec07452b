"""Split a request into its subject and the points that it asks about, by rules."""

import re
from dataclasses import dataclass

from renvoi._question.parts import asks_something
from renvoi._text.language import Lang
from renvoi._text.sentences import sentences
from renvoi._text.spelling import one_line, words
from renvoi._text.terms import keywords

_REPORT = (
    r"(?:rapport|dossier|point|synth[eè]se|recherches?|[ée]tude|note|bilan|tour|topo"
    r"|report|overview|brief(?:ing)?|research|study)"
)
# What only says that a report is wanted.
_FRAMING = re.compile(
    rf"""^(?:(?:peux-tu|pouvez-vous|merci[ ]de|please|can[ ]you)[ ])?(?:
        (?:\S+[ ]){{0,3}}{_REPORT}(?:[ ]\w+)?[ ](?:sur|concernant|on|about|into)
      | (?:\S+[ ]){{0,4}}(?:savoir|tout|know|everything|all)[ ](?:sur|about)
      | (?:\S+[ ]){{0,3}}diff[ée]rences?[ ](?:entre|between)
      | (?:expliqu|compar|d[ée]taill|pr[ée]sent)e[rz]?(?:[- ]moi)?
      | parlez?[- ]moi[ ]de | explain | research | tell[ ]me[ ]about
    )[ ]""",
    re.VERBOSE | re.IGNORECASE,
)
_DETERMINER = (
    r"(?:l['’]|(?:les?|la|une?|[mts]on|[ms]a|[ms]es|leurs?|[nv]otre|[nv]os|the|an?|my|our|its) )"
)
_PREPOSITION = r"(?:pour|sur|en|dans|pendant|apr[eè]s|avant|avec|for|on|in|during|after|with) "
_STARTS_WITH_DETERMINER = re.compile(_DETERMINER, re.IGNORECASE)
_STARTS_WITH_PREPOSITION = re.compile(_PREPOSITION, re.IGNORECASE)
_NOUN_PHRASE_START = re.compile(rf"(?<![\w'’-]){_DETERMINER}", re.IGNORECASE)
_ANY_PREPOSITION = re.compile(rf"\b(?:{_PREPOSITION}|(?:d[eu]|des|of) )", re.IGNORECASE)
# A comma between digits is part of a number.
_JOINT = re.compile(r"(,? (?:et|ou|and|or|ainsi que|puis) |[,;] )", re.IGNORECASE)
_INVERSION = re.compile(
    r"\w-(?:t-)?(?:je|ils?|elles?|on|nous|vous|ce)\b"
    r"|^(?:can|may|must|should|do|does|is|are|will) ",
    re.IGNORECASE,
)
# « visite d'information et de prévention » is one thing.
_CONTINUES = re.compile(r"d['’]|(?:d[eu]|des|of) ", re.IGNORECASE)
_PRONOUN = re.compile(
    r"(?<!faut)(?<!y a-t)-(?:ils?|elles?)$|\b(?:les?|la|lui|en|y) \w+(?:er|ir|re)$|\b(?:it|them)$"
)
_OPENING_AND = re.compile(r"^(?:et|and) ", re.IGNORECASE)
_RULES_OF = re.compile(
    r"^(?:quel(?:le)?s? (?:sont|est) |what (?:are|is) )"
    r"(?:\S+ ){1,2}?(?:(?:du|de|des|pour|of|for|on) |d['’])",
    re.IGNORECASE,
)
# A longer statement would drown the point that it is put before.
_MAX_SUBJECT_WORDS = 12
_PUNCTUATION = " ?.!:;,"


@dataclass(frozen=True)
class Point:
    """One thing that a request asks. `title` is as typed, and `question` is a whole question."""

    title: str
    question: str


@dataclass(frozen=True)
class Plan:
    """The points of a request, and the subject that they share, if it names one.

    All their words are the request's own, so they may go wherever it may.
    """

    subject: str
    points: list[Point]


def make_plan(request: str, lang: Lang) -> Plan:
    """Return the plan of a request. One that names a single thing has it as its subject."""
    lines = [line.strip(" -*•") for line in request.splitlines()]
    parts = [one_line(line[start:end]) for line in lines for start, end in sentences(line)]
    parts = [_FRAMING.sub("", part) for part in parts if words(part)] or [request]
    subject = ""
    if len(parts) > 1 and not parts[0].endswith("?") and not _is_question(parts[0]):
        subject = parts.pop(0)
    points = []
    for part in parts:
        head, colon, rest = part.partition(": ")
        is_list = bool(colon and words(rest))
        if is_list:
            part, subject = rest, _joined(subject, head.strip(), lang)
        points += _points_of(part, lang, is_list=is_list)
    subject = _RULES_OF.sub("", subject).strip(_PUNCTUATION)
    subject = " ".join(subject.split()[-_MAX_SUBJECT_WORDS:])
    points = [point for point in dict.fromkeys(points) if _asks_enough(point, subject, lang)]
    if not points:
        points = [Point(one_line(request), one_line(request))]
    if len(points) == 1 and not subject:
        return Plan(points[0].title, points)
    return Plan(
        subject, [Point(point.title, _about(subject, point.question, lang)) for point in points]
    )


def _asks_enough(point: Point, subject: str, lang: Lang) -> bool:
    """« Combien ? » is a point if there is a subject for it to be about."""
    return bool(keywords(point.question, lang) or (subject and _is_question(point.title)))


def _joined(subject: str, head: str, lang: Lang) -> str:
    """A head that only announces a list, as « Quelles formalités », adds to the subject."""
    return f"{subject.strip(_PUNCTUATION)} {head}".strip() if keywords(head, lang) else subject


def _about(subject: str, question: str, lang: Lang) -> str:
    if set(keywords(subject, lang)) <= set(keywords(question, lang)):
        return question
    return f"{subject} : {question}"


def _is_question(text: str) -> bool:
    return asks_something(text) or bool(_INVERSION.search(text))


def _points_of(sentence: str, lang: Lang, *, is_list: bool) -> list[Point]:
    """An item that asks nothing by itself takes the opening of the question before it."""
    ending = " ?" if sentence.endswith("?") else ""
    points, opening = [], ""
    for item in _items(_OPENING_AND.sub("", sentence.strip(_PUNCTUATION)), is_list=is_list):
        if _is_question(item) or not opening:
            question = item + ending
            if opening and _PRONOUN.search(item) and (named := _last_noun_phrase(opening)):
                question = f"{named} : {question}"
            opening = item if _is_question(item) else ""
            points.append(Point(item + (ending if opening else ""), question))
        elif keywords(item, lang):
            points.append(Point(item, f"{_stem(opening, item)} {item}{ending}".strip()))
    return points


def _last_noun_phrase(question: str) -> str:
    """What a pronoun in the next question is likely to stand for."""
    places = list(_NOUN_PHRASE_START.finditer(question))
    return question[places[-1].start() :] if places else ""


def _items(sentence: str, *, is_list: bool) -> list[str]:
    first, *rest = _JOINT.split(sentence)
    items = [first]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        stands_alone = (
            _is_question(piece)
            or _STARTS_WITH_DETERMINER.match(piece)
            or _STARTS_WITH_PREPOSITION.match(piece)
        )
        ends_a_list = (is_list or len(items) > 1) and not _CONTINUES.match(piece)
        if joint[0] in ",;" or stands_alone or ends_a_list:
            items.append(piece)
        else:
            items[-1] += joint + piece
    # « En cas de départ, quel est le préavis » sets a condition, and is no list.
    if len(items) > 1 and _STARTS_WITH_PREPOSITION.match(first) and not _is_question(first):
        condition, *others = items
        return [f"{condition}, {item}" for item in others]
    return items


def _stem(question: str, item: str) -> str:
    """The question, up to the words that an item takes the place of."""
    pattern = _NOUN_PHRASE_START if _STARTS_WITH_DETERMINER.match(item) else _ANY_PREPOSITION
    places = list(pattern.finditer(question))
    if not places:
        return ""
    if pattern is _NOUN_PHRASE_START or _STARTS_WITH_PREPOSITION.match(item):
        return question[: places[-1].start()].strip()
    return question[: places[-1].start() if _CONTINUES.match(item) else places[-1].end()].strip()
