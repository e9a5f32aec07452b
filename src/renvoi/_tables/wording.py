"""What a question asks for, from its words alone. No table is needed, and no model."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from renvoi._text.language import Lang
from renvoi._text.spelling import WORD, fold, one_line, wordset
from renvoi._text.values import parse_value

from . import cues
from .lexicon import (
    CONJUNCTIONS,
    MONEY,
    NEGATIONS,
    OPTIONAL,
    SPENDING,
    STOP_WORDS,
    Direction,
    direction_of,
    is_one_slip_apart,
    key_of,
    with_letters_marked,
)
from .when import Days, find_days

Operation = Literal[
    "sum", "count", "mean", "max", "min", "first", "last", "list", "difference", "share"
]
Comparison = Literal[">", ">=", "<", "<="]

MAX_QUESTION_LENGTH = 300
_RANKS = frozenset(("max", "min", "first", "last"))
_OFTEN_MISTYPED = ("combien", "depense", "depenses", "moyenne", "pourcentage", "difference")
_NOT_MISTYPED = wordset("""
    combine defense defenses depende depenser depensee depensez depensees moyennes mayenne
    doyenne differente differences pourcentages
""")
# These join the words of one name: « Auberge du Pont ».
_WITHIN_A_NAME = wordset("de du des d la le l les of the")
# What stands where a cue was, so that the words around it are not taken for neighbours.
_GAP = "¦"
_LAST_SMALL_WORD = re.compile(r"(?<=\w )(?<!for )(?<!to )(la|(?<=the )us|[b-hj-xz])[^\w¦]*$")
_TOKEN = re.compile(rf"{WORD.pattern}|[{_GAP},]")


class Word(NamedTuple):
    """A word that a table may match, and must unless it `is_optional`.

    Neighbours share a `phrase` number. `follows` is the conjunction, the negation or the comma
    between it and the word before. `role` is what a cue makes of it.
    """

    text: str
    key: str
    start: int
    phrase: int
    is_optional: bool
    follows: Literal["", "conjunction", "negation"] = ""
    role: Literal["", "counted", "group", "asked", "ranked"] = ""

    @property
    def is_plural(self) -> bool:
        """Whether it is written as a plural."""
        return self.text.endswith(("s", "x"))


class Threshold(NamedTuple):
    """« plus de 100 € », and where it ends in the question."""

    comparison: Comparison
    value: Decimal
    end: int


@dataclass(frozen=True)
class Wording:
    """A question, taken apart. `text` is its folded form.

    `is_firm` says that it names its operation, where « combien » alone may ask for one figure.
    `calendar` is the unit of time to group by. `ranks_totals` is for « le plus », as opposed to
    « le plus gros ». One that `is_only_grouped` names no operation: « heures par salarié ».
    """

    text: str
    operation: Operation | None
    words: tuple[Word, ...]
    days: tuple[Days, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    calendar: Literal["", "day", "month", "quarter", "year"] = ""
    limit: int = 1
    is_firm: bool = False
    ranks_totals: bool = False
    is_only_grouped: bool = False

    def says(self, cue: re.Pattern[str]) -> bool:
        """Whether the question holds one of `cues`."""
        return bool(cue.search(self.text))

    def mentions(self, keys: frozenset[str]) -> bool:
        """Whether one of its words has one of these keys."""
        return any(word.key in keys for word in self.words)

    def with_role(self, role: str) -> list[Word]:
        """Its words that have a role."""
        return [word for word in self.words if word.role == role]

    @property
    def directions(self) -> list[tuple[Direction, bool]]:
        """The ways that money goes in it, each with whether that is sure; sure ones first."""
        if self.says(cues.PAID_TO_US):
            return [("in", True)]
        found = (direction_of(word.key) for word in self.words if word.text != "paie")
        named = dict.fromkeys((way, is_sure) for way, is_sure in found if way)
        return sorted(named, key=lambda pair: not pair[1])

    @property
    def wants_a_computation(self) -> bool:
        """Whether tables are worth loading. A price, a right or a rate is quoted instead."""
        if not self.operation or self.says(cues.RULE):
            return False
        is_past = self.says(cues.PAST)
        is_anchored = is_past or bool(self.days) or self.mentions(SPENDING)
        if self.says(cues.LIMIT) and not (is_anchored or any(w.is_plural for w in self.words)):
            return False
        if self.says(cues.RATE) and not is_anchored:
            return self.operation == "count" and self.is_firm
        if self.is_firm or self.operation == "count" or is_past:
            return True
        return (is_anchored or bool(self.with_role("group"))) and not self.says(cues.PRESENT)

    @property
    def is_about_money(self) -> bool:
        """Whether it speaks of amounts."""
        return self.mentions(MONEY) or self.says(cues.COSTLY)


class _Text:
    """A folded question, from which cues are taken out one after another."""

    def __init__(self, text: str) -> None:
        self.rest = text

    def blank(self, start: int, end: int) -> None:
        """Take a span out. All else stays where it was."""
        self.rest = self.rest[:start] + _GAP.ljust(end - start) + self.rest[end:]

    def take(self, cue: re.Pattern[str]) -> re.Match[str] | None:
        """Take out each match of a cue, and return the first."""
        found = list(cue.finditer(self.rest))
        for match in found:
            self.blank(*match.span())
        return found[0] if found else None


def normalise(question: str) -> str:
    """A question folded, without its courtesies and with its usual short forms spelt out."""
    question = one_line(question)
    text = fold(question if question.isupper() else with_letters_marked(question))
    text = WORD.sub(lambda word: _respelt(word[0]), text)
    for pattern, replacement in cues.REWRITES:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())


def read_wording(question: str, lang: Lang, today: date) -> Wording:
    """Take a question apart. One that is too long to be a computation gets no operation."""
    if len(question) > MAX_QUESTION_LENGTH:
        return Wording("", None, ())
    whole = normalise(question)
    text = _Text(whole)
    thresholds = _take_thresholds(text, lang)
    if cues.OPENER.search(whole):
        text.take(cues.SHIFT)
    spans = find_days(text.rest, today, compares=bool(cues.DIFFERENCE.search(whole)))
    for _, start, end in spans:
        text.blank(start, end)
    days = tuple(days for days, _, _ in spans if days.text)
    wording = Wording(whole, None, (), days, thresholds)
    for unit, cue in cues.CALENDAR.items():
        if text.take(cue):
            wording = replace(wording, calendar=unit)
    roles: dict[int, str] = {}
    wording = _take_operation(text, wording, roles)
    for role, cue in (("group", cues.GROUP), ("asked", cues.WHICH)):
        for match in cue.finditer(text.rest):
            roles.setdefault(match.end(), role)
    text.take(cues.FILLER)
    text.take(cues.OPENER)
    wording = replace(wording, words=_words(text.rest, roles))
    if wording.operation is None and (wording.calendar or wording.with_role("group")):
        is_firm = wording.says(cues.BREAKDOWN)
        return replace(wording, operation="sum", is_firm=is_firm, is_only_grouped=True)
    is_a_heading = wording.says(cues.FLOWS) and not wording.says(cues.WHO_OR_WHEN)
    if wording.operation is None and days and is_a_heading:
        return replace(wording, operation="sum")
    return wording


def _respelt(word: str) -> str:
    if len(word) < 6 or word in _NOT_MISTYPED or word in _OFTEN_MISTYPED:
        return word
    return next((right for right in _OFTEN_MISTYPED if is_one_slip_apart(word, right)), word)


def _take_thresholds(text: _Text, lang: Lang) -> tuple[Threshold, ...]:
    thresholds = []
    for cue, comparisons in cues.THRESHOLDS:
        for match in cue.finditer(text.rest):
            figures = [figure.strip() for figure in match.groups()]
            values = [parse_value(figure.removesuffix("k"), lang) for figure in figures]
            are_years = all(re.fullmatch(r"(?:1[89]|20)\d\d", figure) for figure in figures)
            is_a_range_of_years = len(figures) > 1 and are_years and match[0][-1].isdigit()
            if is_a_range_of_years or any(value.type != "number" for value in values):
                continue
            for comparison, value, figure in zip(comparisons, values, figures, strict=True):
                number = Decimal(value.normal) * (1000 if figure.endswith("k") else 1)
                thresholds.append(Threshold(comparison, number, match.end()))
            text.blank(*match.span())
    return tuple(thresholds)


def _take_operation(text: _Text, wording: Wording, roles: dict[int, str]) -> Wording:
    """Take out every cue of an operation. The most particular one is the question's."""
    found: list[Operation] = []
    if text.take(cues.DIFFERENCE):
        found.append("difference")
    if text.take(cues.SHARE):
        found.append("share")
    if text.take(cues.MEAN):
        found.append("mean")
    for operation, cue, ranks_totals in cues.RANKINGS:
        if match := text.take(cue):
            found.append(operation)
            roles[match.end()] = "ranked"
            wording = replace(wording, ranks_totals=ranks_totals)
    if top := text.take(cues.TOP):
        found.append("max")
        wording = replace(wording, limit=cues.number_of(top[1]))
    elif _RANKS.intersection(found) and (several := text.take(cues.SEVERAL)):
        wording = replace(wording, limit=cues.number_of(several[1]))
    is_firm = bool(found)
    if text.take(cues.TIMES):
        found.append("count")
        is_firm = True
    elif counted := text.take(cues.COUNT):
        found.append("count")
        roles[counted.end()] = "counted"
        is_firm = is_firm or not counted[0].startswith(("combien", "how"))
    if text.take(cues.TOTAL):
        found.append("sum")
        is_firm = True
    if text.take(cues.HOW_MUCH):
        found.append("sum")
    asks_for_rows = wording.says(cues.WHICH_ONES) and found in ([], ["sum"])
    if wording.thresholds and (asks_for_rows or not found):
        found.insert(0, "list")
    elif not found and wording.days and wording.says(cues.LIST):
        found.append("list")
    is_firm = is_firm or bool(wording.thresholds)
    # « La moyenne la plus haute » takes two steps, which no plan has.
    ranks = _RANKS.intersection(found)
    if len(ranks) > 1 or (ranks and found[0] not in ranks):
        return wording
    return replace(wording, operation=found[0] if found else None, is_firm=is_firm)


def _words(text: str, roles: dict[int, str]) -> tuple[Word, ...]:
    found: list[Word] = []
    pending = sorted(roles)
    phrase, follows = 0, ""
    for token in _TOKEN.finditer(text):
        word = token[0]
        if word in NEGATIONS:
            follows = "negation"
        elif word in CONJUNCTIONS or word == ",":
            follows = follows or "conjunction"
        elif word not in STOP_WORDS and word != _GAP:
            role = ""
            while pending and pending[0] <= token.start():
                position = pending.pop(0)
                is_next = not text[position : token.start()].strip(f" '{_GAP}")
                if is_next or roles[position] == "counted":
                    role = roles[position]
            key = key_of(word)
            is_optional = key in OPTIONAL and follows != "negation"
            fields = (word, key, token.start(), phrase, is_optional, follows, role)
            found.append(Word._make(fields))
            follows = ""
            continue
        if word not in _WITHIN_A_NAME:
            phrase += 1
    # At the very end, a small word is a name: "played in LA", « en position S ».
    if last := _LAST_SMALL_WORD.search(text):
        found.append(Word(last[1], last[1], last.start(1), phrase, False))
    if follows == "negation":
        found.append(Word("pas", "pas", len(text), phrase, False))
    return tuple(found)
