"""The days that a question is about: months, ranges, and what comes before or after a date."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from renvoi._text.periods import Period, PeriodMention, find_periods, month_of, year_of

# The year that `find_periods` gives to a period that names none.
_NO_YEAR = 2000
_HALF = re.compile(
    r"\b(?:(?P<first>premier|1er|first|1st)|second|deuxieme|2e|2eme|2nd|dernier) "
    r"(?:semestre|half(?: of the year)?)(?:(?: de| of)? (?P<year>\d{4}))?"
    r"|\b[sh](?P<number>[12]) (?P<its_year>\d{4})"
)
_LAST_QUARTER = re.compile(
    r"\b(?:(?P<last>last quarter|trimestre (?:dernier|passe))|this quarter|ce trimestre)"
)
_LAST_MONTHS = re.compile(r"\b(\d\d?) derniers mois|\b(?:last|past) (\d\d?) months")
_THE_YEAR = re.compile(
    r"\b(?:depuis le debut de|de|sur|dans|pour) l'annee\b(?! \d| dern| pass| prec)"
    r"|\b(?:of|for|over|in) the year\b(?! \d)|\byear to date\b"
)
_LEAD = re.compile(
    r"(?<!par )(?<!quel )(?:(?:le |au |du |pour le )?mois d(?:e |')|l'annee |annee |saison "
    r"|the (?:month of|year) )$"
)
_UP_TO = re.compile(r" ?(?:a|au|jusqu'(?:a|au|en)|to|through|until|till|-|–) ?(?:fin |le )?")
_BETWEEN = re.compile(r"\b(?:entre|between) (?:le )?$")
_OPEN_END = re.compile(
    r"\b(?:(?P<since>depuis|a partir d[eu']|since)|(?P<after>apres|after)"
    r"|(?P<before>avant|before|prior to)|(?P<until>jusqu'(?:a|au|en)|until|up to)) ?(?:le )?$"
)
_DAY_BEFORE = re.compile(r"\b(?:du|entre le|from|between) (\d\d?)(?:er)? (?:au|et le|to|and) $")


class Days(NamedTuple):
    """The days from one period to another. With no `start` or no `end`, that side is open.

    `text` is how the question wrote it.
    """

    start: Period | None
    end: Period | None
    text: str
    excludes_ends: bool = False

    @property
    def has_year(self) -> bool:
        """Whether it says which year."""
        return any(period.has_year for period in (self.start, self.end) if period)

    def period(self, year: int) -> Period:
        """Its days. One that names no year is taken to end in `year`."""
        start, end = self.start, self.end
        if end and not end.has_year:
            if start and start.has_year:
                year = start.first.year + (end.first.month < start.first.month)
            end = end.in_year(year)
        if start and not start.has_year:
            if end:
                year = end.last.year - (start.first.month > end.last.month)
            start = start.in_year(year)
        if self.excludes_ends:
            first = start.last + timedelta(1) if start else date.min
            return Period(first, end.first - timedelta(1) if end else date.max)
        return Period(start.first if start else date.min, end.last if end else date.max)


def find_days(text: str, today: date, *, compares: bool) -> list[tuple[Days, int, int]]:
    """The days that a folded text names, with their spans.

    If it `compares`, « entre mai et juin » names two months rather than one range.
    """
    found: list[tuple[Days, int, int]] = []
    for period, start, end in _mentions(text, today):
        written = text[start:end]
        if lead := _LEAD.search(text[:start]):
            start = lead.start()
        if found and found[-1][0].start and found[-1][0].start == found[-1][0].end:
            previous, first, last = found[-1]
            gap = text[last:start]
            is_between = not compares and bool(_BETWEEN.search(text[:first]))
            if _UP_TO.fullmatch(gap) or (is_between and gap.strip() in ("et", "et le", "and")):
                found[-1] = Days(previous.start, period, text[first:end]), first, end
                continue
        days = Days(period, period, written)
        if (day := _DAY_BEFORE.search(text[:start])) and 0 < int(day[1]) <= period.first.day:
            opening = period.first.replace(day=int(day[1]))
            days, start = days._replace(start=period._replace(first=opening)), day.start()
        elif side := _OPEN_END.search(text[:start]):
            is_strict, start = side.lastgroup in ("after", "before"), side.start()
            if side.lastgroup in ("since", "after"):
                days = Days(period, None, text[start:end], is_strict)
            else:
                days = Days(None, period, text[start:end], is_strict)
        found.append((days, start, end))
    return _with_shared_year(found)


def _with_shared_year(found: list[tuple[Days, int, int]]) -> list[tuple[Days, int, int]]:
    """In « mai et juin 2025 » and « en 2025, au mois de mai », the year holds for all."""
    dated = [days for days, _, _ in found if days.has_year]
    if len(dated) != 1 or len(found) == 1:
        return found
    whole = dated[0].period(_NO_YEAR)
    year = min(whole.last, date(9998, 1, 1)).year
    is_a_year = whole[:2] == year_of(year)[:2]
    shared = []
    for days, start, end in found:
        if not days.has_year:
            period = days.period(year)
            days = Days(period, period, days.text)
        elif is_a_year:
            days = Days(None, None, "")
        shared.append((days, start, end))
    return shared


def _mentions(text: str, today: date) -> list[PeriodMention]:
    own = []
    for half in _HALF.finditer(text):
        year = half["year"] or half["its_year"]
        month = 1 if half["first"] or half["number"] == "1" else 7
        number = int(year or _NO_YEAR) or _NO_YEAR
        period = Period(date(number, month, 1), month_of(number, month + 5).last, bool(year))
        own.append(PeriodMention(period, *half.span()))
    for recent in _LAST_MONTHS.finditer(text):
        count = max(1, int(recent[1] or recent[2]))
        year_number, month = divmod(12 * today.year + today.month - count, 12)
        own.append(PeriodMention(Period(date(year_number, month + 1, 1), today), *recent.span()))
    for quarter in _LAST_QUARTER.finditer(text):
        start = 12 * today.year + (today.month - 1) // 3 * 3 - (3 if quarter["last"] else 0)
        year_number, month = divmod(start, 12)
        period = Period(date(year_number, month + 1, 1), month_of(year_number, month + 3).last)
        own.append(PeriodMention(period, *quarter.span()))
    for the_year in _THE_YEAR.finditer(text):
        own.append(PeriodMention(year_of(_NO_YEAR)._replace(has_year=False), *the_year.span()))
    for _, start, end in own:
        text = text[:start] + " " * (end - start) + text[end:]
    return sorted(own + find_periods(text, today), key=lambda mention: mention.start)
