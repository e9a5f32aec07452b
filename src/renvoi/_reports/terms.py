"""Work out when a contract's term ends, and the last day to give notice."""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from renvoi._text.dates import find_dates, spell_date
from renvoi._text.language import Bilingual, Lang
from renvoi._text.periods import find_periods

from . import topics
from .figures import Figure
from .statements import Statement

_MAX_YEARS = 100
_DAY = timedelta(days=1)
_ENDS = re.compile(r"\b(?:expire|termine|prend fin|jusqu'au|ends on|until|through|runs? from)")
_STARTS = re.compile(r"\b(?:effet|a compter|conclu le|starts|begins|commences|effective)")
_NOT_RENEWED = re.compile(r"\b(?:ne se renouvelle pas|pas (?:de|par) tacite|sans tacite|not renew)")
_YEARLY = re.compile(r"d'annee en annee|chaque annee|annuellement|(?:each|every) year|year to year")
_BEFORE_THE_END = re.compile(
    r"avant (?:le terme|l'echeance|son echeance|la fin|l'expiration|(?:sa|la) date)|a l'expiration"
    r"|pour (?:le terme|l'echeance)|(?:before|prior to) (?:the )?(?:end|expiry|renewal|anniversary)"
    r"|beyond the term"
)
_ANY_TIME = re.compile(r"a tout moment|at any time|early")
_ANNIVERSARY = re.compile(r"anniversa|chaque \d")
_UNITS = {
    "year": (Bilingual("an", "year"), Bilingual("ans", "years")),
    "month": (Bilingual("mois", "month"), Bilingual("mois", "months")),
    "week": (Bilingual("semaine", "week"), Bilingual("semaines", "weeks")),
    "day": (Bilingual("jour", "day"), Bilingual("jours", "days")),
}
_END = Bilingual(
    "Fin de la période en cours, comptée depuis le {start} ({length})",
    "End of the current term, counted from {start} ({length})",
)
_RENEWED = Bilingual("{length}, puis reconduction", "{length}, then renewed")
_RENEWAL = Bilingual("Prochain renouvellement", "Next renewal")
_NOTICE = Bilingual(
    "Dernier jour pour ce préavis : {end} moins {length}",
    "Last day for this notice: {end} less {length}",
)
_COUNTED = Bilingual("{start} plus {length}", "{start} plus {length}")


class WorkedOut(NamedTuple):
    """A day that no document writes, how it was found, and the statements that it comes from."""

    day: date
    working: str
    statements: list[Statement]


class _Term(NamedTuple):
    """`last` is the last day of the first term, which then goes on by `renewal`, if it renews."""

    last: date
    renewal: Figure | None
    statements: list[Statement]
    start: date | None = None
    length: Figure | None = None


def contract_dates(
    statements: Sequence[Statement], effective: date | None, today: date, lang: Lang
) -> Iterator[WorkedOut]:
    """The end of the current term if no statement writes it, and the next last day for notice."""
    term = _term_of(statements, effective, today)
    if term is None:
        return
    end = next((day for day in _ends(term) if day >= today), None)
    if end and term.start and term.length:
        length = _spelt(term.length, lang)
        length = _RENEWED(lang, length=length) if end != term.last else length
        working = _END(lang, start=spell_date(term.start, lang), length=length)
        yield WorkedOut(end, working, term.statements)
    elif end and term.renewal and _ANNIVERSARY.search(term.statements[0].folded):
        yield WorkedOut(end + _DAY, _RENEWAL(lang), term.statements)
    for notice in statements:
        if topics.NOTICE.is_in(notice) and _is_for_the_end(notice, term):
            yield from _last_day(notice, term, today, lang)


def counted_from(statement: Statement, issued: date, lang: Lang) -> WorkedOut | None:
    """The day that « valable trois mois » or "pay within 21 days" comes to."""
    counts = r"valable (?:pendant )?\w+ \w+|validite|valid for|(?:pay\w*|regler) .*(?:within|sous)"
    length = _duration(statement)
    if not length or statement.figures_of("date") or not re.search(counts, statement.folded):
        return None
    working = _COUNTED(lang, start=spell_date(issued, lang), length=_spelt(length, lang))
    return WorkedOut(shifted(issued, length), working, [statement])


def shifted(day: date, length: Figure, times: int = 1) -> date:
    """A day so many lengths later, or earlier. The 31st becomes the last day of a shorter month."""
    count = int(length.value) * times
    if length.unit in ("day", "week"):
        return day + timedelta(**{f"{length.unit}s": count})
    months = 12 * day.year + day.month - 1 + (12 * count if length.unit == "year" else count)
    year, month = divmod(months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _term_of(statements: Sequence[Statement], effective: date | None, today: date) -> _Term | None:
    stated = [each for each in statements if topics.TERM.is_in(each) or _gives_end(each)]
    renewing = topics.RENEWAL.best(statements)
    if renewing and _NOT_RENEWED.search(renewing.folded):
        renewing = None
    year = Figure("duration", 1, "year")
    if ending := next((each for each in stated if _gives_end(each)), None):
        renews = renewing and _YEARLY.search(renewing.folded)
        cited = [ending, renewing] if renewing and renews else [ending]
        return _Term(find_dates(ending.text)[-1].day, year if renews else None, cited)
    starting = next(
        (each for each in stated if _STARTS.search(each.folded) and find_dates(each.text)), None
    )
    lasting = next((each for each in stated if _duration(each, "year", "month")), None)
    start = find_dates(starting.text)[-1].day if starting else effective
    length = _duration(lasting, "year", "month") if lasting else None
    if start and length and lasting and "engagement initial" not in lasting.folded:
        renewal = None
        if renewing:
            renewal = _duration(renewing, "year", "month") if renewing is not lasting else None
            renewal = year if _YEARLY.search(renewing.folded) else renewal or length
        cited = list(dict.fromkeys(filter(None, (starting, lasting, renewing))))
        return _Term(shifted(start, length) - _DAY, renewal, cited, start, length)
    days = [each.period for each in find_periods(renewing.text)] if renewing else []
    if renewing and days and days[0].days == 1 and not days[0].has_year:
        return _Term(days[0].in_year(today.year).first - _DAY, year, [renewing])
    return None


def _gives_end(statement: Statement) -> bool:
    is_on_term = topics.TERM.is_in(statement) or re.search(r"\bstay\b|prolonge", statement.folded)
    return bool(is_on_term and _ENDS.search(statement.folded) and find_dates(statement.text))


def _ends(term: _Term) -> Iterator[date]:
    yield term.last
    for count in range(1, 12 * _MAX_YEARS if term.renewal else 0):
        if term.renewal:
            yield shifted(term.last + _DAY, term.renewal, count) - _DAY


def _is_for_the_end(notice: Statement, term: _Term) -> bool:
    """Notice that may be given at any time has no last day."""
    if _ANY_TIME.search(notice.folded):
        return False
    is_beside = term.renewal and any(notice.paragraph == each.paragraph for each in term.statements)
    return bool(is_beside or _BEFORE_THE_END.search(notice.folded))


def _last_day(notice: Statement, term: _Term, today: date, lang: Lang) -> Iterator[WorkedOut]:
    length = _duration(notice, "month", "week", "day")
    if length is None:
        return
    ends = _ends(term)
    if "triennal" in notice.folded:
        three_years = Figure("duration", 3, "year")
        breaks = (
            shifted(term.last + _DAY, three_years, -count) - _DAY for count in range(3, -1, -1)
        )
        first = find_dates(term.statements[0].text)[:1]
        ends = (day for day in breaks if first and day > first[0].day)
    for end in ends:
        end += _DAY if _ANNIVERSARY.search(notice.folded) else timedelta()
        if (day := shifted(end, length, -1)) >= today:
            working = _NOTICE(lang, end=spell_date(end, lang), length=_spelt(length, lang))
            yield WorkedOut(day, working, list(dict.fromkeys([notice, *term.statements])))
            return


def _duration(statement: Statement, *units: str) -> Figure | None:
    """A statement's first length in whole calendar units. Working days cannot be counted here."""
    for figure in statement.figures_of("duration"):
        limit = _MAX_YEARS if figure.unit == "year" else 12 * _MAX_YEARS
        is_whole = figure.value == int(figure.value) and 0 < figure.value <= limit
        if figure.unit in (units or _UNITS) and is_whole:
            return figure
    return None


def _spelt(length: Figure, lang: Lang) -> str:
    singular, plural = _UNITS[length.unit]
    return f"{length.value:.0f} {(plural if length.value > 1 else singular)(lang)}"
