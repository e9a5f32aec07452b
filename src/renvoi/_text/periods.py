"""The stretches of time that a text names: a day, a month, a quarter, a year, « l'an dernier »."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from .dates import MONTHS, find_dates, spell_date
from .language import Lang
from .spelling import fold

_MONTH_NUMBERS = {
    fold(name): number for names in MONTHS.values() for number, name in enumerate(names, 1)
} | {"janv": 1, "fev": 2, "fevr": 2, "feb": 2, "avr": 4, "juil": 7, "oct": 10, "nov": 11, "dec": 12}
_QUARTERS = {"premier": 1, "first": 1, "deuxieme": 2, "second": 2, "troisieme": 3, "third": 3}
_QUARTERS |= {"quatrieme": 4, "fourth": 4}

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)}|sept(?=\.? \d{{4}}))"
_DAY = r"(?P<day>\d\d?)(?:er|st|nd|rd|th)?"
_QUARTER = rf"(?P<quarter>[1-4]|{'|'.join(_QUARTERS)})(?:er|e|eme|st|nd|rd|th)?"
_RELATIVE = (
    r"(?P<last_year>l'an(?:nee)? (?:dernier|passe)e?|last year)|(?P<this_year>cette annee"
    r"|this year)"
    r"|(?P<last_month>mois (?:dernier|passe)|last month)|(?P<this_month>ce mois(?:-ci)?|this month)"
)
# The first spelling that covers some words wins.
_SPELLINGS = [
    re.compile(rf"(?<![\w/-])(?:{spelling})(?![\w/]|[,.]\d|-\w)")
    for spelling in (
        rf"{_DAY} (?:of )?{_MONTH}",
        rf"{_MONTH}\.?(?: de| of)? {_YEAR}",
        rf"{_MONTH} {_DAY}",
        rf"(?P<month>0[1-9]|1[0-2])/{_YEAR}",
        rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])",
        r"(?P<day>\d\d)/(?P<month>0[1-9]|1[0-2])",
        rf"{_QUARTER} (?:trimestre|quarter)(?:(?: de| of)? {_YEAR})?",
        rf"[tq](?P<quarter>[1-4])(?: {_YEAR})?",
        _MONTH,
        rf"{_YEAR}[-/](?P<next_year>(?:19|20)\d\d)",
        _YEAR,
        _RELATIVE,
    )
]
# "May I…?" names no month.
_BEFORE_MAY = re.compile(r"\b(?:in|of|for|from|since|until|and|about|the|to|last|\d+\w*) $")
_NEIGHBOUR = re.compile(
    r"\b(?:(?:mois|annee) (?:d'(?:avant|apres)|precedente?|suivante?)"
    r"|(?:month|year) (?:before|after)|(?:previous|following) (?:month|year))\b"
)
_UP_TO = re.compile(r" ?(?:au?|jusqu'au?|to|until|through|[-–]) ?")
# A year that has every day, for the periods that name none.
_LEAP_YEAR = 2000


class Period(NamedTuple):
    """A run of days, both ends included. Without `has_year`, it comes back every year."""

    first: date
    last: date
    has_year: bool = True

    @property
    def days(self) -> int:
        """How many days it lasts."""
        return (self.last - self.first).days + 1

    def overlaps(self, other: "Period") -> bool:
        """Whether the two share a day."""
        if self.has_year == other.has_year:
            return self.first <= other.last and other.first <= self.last
        yearly, fixed = (other, self) if self.has_year else (self, other)
        years = range(fixed.first.year, min(fixed.last.year, fixed.first.year + 1) + 1)
        return any(yearly.in_year(year).overlaps(fixed) for year in years)

    def in_year(self, year: int) -> "Period":
        """The same days in a given year."""
        first, last = (
            date(year, day.month, min(day.day, monthrange(year, day.month)[1]))
            for day in (self.first, self.last)
        )
        return Period(first, last)


class PeriodMention(NamedTuple):
    """A period, and its span in a text."""

    period: Period
    start: int
    end: int


def month_of(year: int, month: int) -> Period:
    """A whole month."""
    return Period(date(year, month, 1), date(year, month, monthrange(year, month)[1]))


def year_of(year: int) -> Period:
    """A whole year."""
    return Period(date(year, 1, 1), date(year, 12, 31))


def find_periods(text: str, today: date | None = None) -> list[PeriodMention]:
    """The periods of a text, in order. « L'an dernier » is one only if `today` is given."""
    found = [PeriodMention(Period(day, day), start, end) for day, start, end in find_dates(text)]
    taken = bytearray(len(text))
    for mention in found:
        taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
    for mention in _partial_dates(_folded_in_place(text), today):
        if not any(taken[mention.start : mention.end]):
            found.append(mention)
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
    return sorted(found, key=lambda mention: mention.start)


def periods_and_spans(text: str) -> list[Period]:
    """The periods of a text, and all that lies in « du 1er avril 2026 au 31 mars 2027 »."""
    mentions = find_periods(text)
    spans = [
        Period(first.period.first, last.period.last)
        for first, last in pairwise(mentions)
        if first.period.has_year and last.period.has_year and first.period < last.period
        if _UP_TO.fullmatch(fold(text[first.end : last.start]))
    ]
    return [mention.period for mention in mentions] + spans


def neighbouring_period(text: str, period: Period) -> Period | None:
    """What « le mois d'avant » or "the following year" is, after a talk of some period."""
    found = _NEIGHBOUR.search(fold(text))
    if found is None:
        return None
    step = -1 if re.search("avant|preced|before|previous", found[0]) else 1
    if re.search("mois|month", found[0]):
        year, month = divmod(12 * period.first.year + period.first.month - 1 + step, 12)
        return month_of(year if period.has_year else _LEAP_YEAR, month + 1)._replace(
            has_year=period.has_year
        )
    return period.in_year(period.first.year + step) if period.has_year else None


def spell_period(period: Period, lang: Lang) -> str:
    """A period in words: « novembre 2025 », « 2025 », or its two ends."""
    first, last = period.first, period.last
    if period[:2] == year_of(first.year)[:2]:
        return str(first.year)
    if first.day == 1 and last == month_of(last.year, last.month).last:
        ends = [f"{MONTHS[lang][day.month - 1]} {day.year}" for day in (first, last)]
    else:
        ends = [spell_date(day, lang) for day in (first, last)]
    if not period.has_year:
        ends = [end.rpartition(" ")[0] for end in ends]
    return " – ".join(dict.fromkeys(ends))


def _folded_in_place(text: str) -> str:
    """The folded text, with each character where it was."""
    folded = fold(text)
    if len(folded) == len(text):
        return folded
    return "".join(fold(character)[:1] or " " for character in text)


def _partial_dates(folded: str, today: date | None) -> Iterator[PeriodMention]:
    for spelling in _SPELLINGS:
        for found in spelling.finditer(folded):
            if found[0] == "may" and not _BEFORE_MAY.search(folded[: found.start()][-12:]):
                continue
            named = {name: value for name, value in found.groupdict().items() if value}
            if period := _absolute(named) or _relative(named, today):
                yield PeriodMention(period, *found.span())


def _absolute(named: dict[str, str]) -> Period | None:
    year, has_year = int(named.get("year", _LEAP_YEAR)), "year" in named
    if quarter := named.get("quarter"):
        last_month = 3 * (_QUARTERS.get(quarter) or int(quarter))
        return Period(date(year, last_month - 2, 1), month_of(year, last_month).last, has_year)
    if name := named.get("month"):
        month = month_of(year, int(name) if name.isdecimal() else _MONTH_NUMBERS.get(name, 9))
        if "day" not in named:
            return month._replace(has_year=has_year)
        if not 1 <= int(named["day"]) <= month.days:
            return None
        day = month.first.replace(day=int(named["day"]))
        return Period(day, day, has_year)
    if "next_year" in named:
        return _season(year, int(named["next_year"]))
    return year_of(year) if has_year else None


def _season(year: int, next_year: int) -> Period | None:
    """« 2025-2026 » is a school year or a season, and « 2020-2024 » five whole years."""
    if next_year == year + 1:
        return Period(date(year, 9, 1), date(next_year, 8, 31))
    return Period(date(year, 1, 1), date(next_year, 12, 31)) if next_year > year else None


def _relative(named: dict[str, str], today: date | None) -> Period | None:
    if today is None:
        return None
    if "last_year" in named:
        return year_of(today.year - 1)
    if "this_year" in named:
        return year_of(today.year)
    if "this_month" in named:
        return month_of(today.year, today.month)
    if "last_month" in named:
        year, month = divmod(12 * today.year + today.month - 2, 12)
        return month_of(year, month + 1)
    return None
