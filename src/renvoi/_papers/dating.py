"""A paper's own dates: when it was issued, what period it covers, and from when it applies."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import takewhile

from renvoi._text.dates import find_dates
from renvoi._text.headings import is_article_title
from renvoi._text.periods import Period, find_periods, month_of
from renvoi._text.spelling import fold

from .kinds import PERIODIC, kind_named
from .lines import Line

_ISSUE_LABEL = re.compile(
    r"date(?: d(?:e |u |')(?:la |l')?(?:facture|facturation|emission|edition|etablissement|devis"
    r"|document|releve|avis|courrier|offre|commande))?|(?:etablie?|emise?|editee?|fait) le|le"
    r"|(?:invoice|issue|statement|bill|billing|quote|receipt|order|notice|tax point) date"
    r"|date (?:of issue|issued)|dated|issued(?: on)?|prepared(?: on)?"
)
_PAYMENT_LABEL = re.compile(
    r"date d[eu] (?:paiement|reglement)|(?:paye|regle)e? le|date paid|pay(?:ment)? date"
)
# The words that come just before the day of issue, in a sentence.
_BEFORE_ISSUE = re.compile(
    r"(?:^(?:le )?|, le |\b(?:etabli|emis|edite|fait(?= (?:a|le|en)\b)|signe|adopte|approuve"
    r"|mis a jour)e?s?\b"
    r"[^.]{0,70}(?<!partir)(?<!compter)(?<!tard)(?<!avant) (?:le|du) |\b(?:dated|(?:made|held"
    r"|issued"
    r"|signed)\b[^.]{0,40} on) "
    r"|^(?:devis|facture|proposition|offre|quotation|quote|invoice)\b[^.]{0,50}(?: du|,) )$"
)
_BEFORE_LOOSE_DATE = re.compile(
    r"\bLe $|(?i:(?:^|\. |, )(?:date|issued|prepared|[ée]mise? le) ?:? )$"
)
_SIGNED = re.compile(r"(?:^|\. )(?:fait|signe|etabli|signed|dated)\b|^[^,.]{2,30}, le \d")
_PERIOD_LABEL = re.compile(
    r"(?:billing |pay |statement |rent )?(?:periode?|mois|mensualite|month)\b"
)
_OBJECT_LABEL = re.compile(r"(?:pour|objet|concerne|for|subject|re) :")
_MAX_TITLE_CHARS = 90
_EFFECT = re.compile(
    r"\b(?:a compter d[ue]|a partir d[ue]|prend(?:ra)? effet (?:le|au)|avec effet (?:le|au)"
    r"|date d'effet ?:|(?:en vigueur|applicables?) (?:le|au|du|des le)"
    r"|(?:with|in) effect from|takes? effect (?:on|from)|effective(?: from| on| date ?:| ?:)?"
    r"|des le|^au|from|starting|beginning(?: on| with the)?) $"
)
_EDITION = re.compile(r"\b(?:edition|version|mise a jour|updated|revised)\b")
# A contract names many later days, and only its opening says when it applies itself.
_OPENING_LINES = 14


def issue_date(name: str, top: Sequence[Line], foot: Sequence[Line]) -> date | None:
    """The day on which a paper was written, if it says so."""
    opening = top[:_OPENING_LINES]
    in_name = find_dates(name)
    return (
        _labelled_date(_unrepeated_fields(_before_articles(top)), _ISSUE_LABEL)
        or _stated_date(line.text for line in opening if line.kind == "text")
        or _stated_date(line.text for line in foot if _SIGNED.search(fold(line.text)))
        or (in_name[0].day if in_name else None)
        or _labelled_date(_unrepeated_fields(top), _PAYMENT_LABEL)
        or _date_of_letterhead(opening)
    )


def covered_period(name: str, top: Sequence[Line]) -> Period | None:
    """The month, the year or the run of days that a paper is about."""
    opening = top[: 2 * _OPENING_LINES]
    for label, value in _unrepeated_fields(opening):
        if _PERIOD_LABEL.match(fold(label)) and (period := _span_of(value)):
            return period
    for line in opening:
        if line.kind == "text" and _PERIOD_LABEL.match(fold(line.text)):
            return _span_of(line.text)
    period = _span_of(name)
    return period if period and period.days > 1 else None


def month_at_top(top: Sequence[Line]) -> Period | None:
    """The month of « Facture de séjour, octobre 2026 » or "For: September 2026"."""
    for line in top[:_OPENING_LINES]:
        for text in [f"{label} : {value}" for label, value in line.fields] or [line.text]:
            names_it = kind_named(text)[0] in PERIODIC or _OBJECT_LABEL.match(fold(text))
            if names_it and len(text) <= _MAX_TITLE_CHARS:
                periods = (mention.period for mention in find_periods(text))
                if months := [each for each in periods if each.has_year and 28 <= each.days <= 92]:
                    return Period(months[0].first, max(month.last for month in months))
    return None


def stated_start(text: str) -> date | None:
    """The day that follows « à compter du » or "with effect from" in a text."""
    for period, start, _ in find_periods(text):
        if period.has_year and _EFFECT.search(fold(text[:start])[-40:]):
            return period.first
    return None


def effective_date(top: Sequence[Line], *, revises: bool) -> date | None:
    """The day from which a paper applies. One that `revises` another may say so anywhere."""
    for line in top if revises else top[:_OPENING_LINES]:
        if day := stated_start(line.text):
            return day
    for line in top[:_OPENING_LINES]:
        word = _EDITION.search(fold(line.text))
        if word and (edition := _span_of(line.text[word.start() :].partition(". ")[0])):
            return edition.first
    return None


def month_in_file_name(name: str) -> Period | None:
    """The month that a name such as `paie_2026-08.pdf` gives."""
    found = re.search(r"(?<!\d)(20\d\d)[-_ .](0[1-9]|1[0-2])(?!\d)", name)
    return month_of(int(found[1]), int(found[2])) if found else None


def _date_of_letterhead(opening: Sequence[Line]) -> date | None:
    """A date at the top that no word ties to anything else: « 44000 Nantes Le 16 février 2026 »."""
    for line in _before_articles(opening):
        for day, start, _ in find_dates(line.text):
            if _BEFORE_LOOSE_DATE.search(line.text[:start]):
                return day
    return None


def _before_articles(top: Sequence[Line]) -> list[Line]:
    """The lines before the first article. Past it, « Date » is that of something else."""

    def is_opening(line: Line) -> bool:
        return len(line.text) < 200 or line.kind != "text"

    return list(takewhile(lambda line: is_opening(line) and not is_article_title(line.text), top))


def _unrepeated_fields(lines: Sequence[Line]) -> list[tuple[str, str]]:
    """The fields of some lines, but for the columns of a table, whose label comes again."""
    fields = [field for line in lines for field in line.fields]
    labels = [label for label, value in fields if find_periods(value)]
    return [(label, value) for label, value in fields if labels.count(label) == 1]


def _labelled_date(fields: Iterable[tuple[str, str]], labels: re.Pattern[str]) -> date | None:
    for label, value in fields:
        if labels.fullmatch(fold(label)) and (days := find_dates(value)):
            return days[0].day
    return None


def _stated_date(texts: Iterable[str]) -> date | None:
    for text in texts:
        for day, start, _ in find_dates(text):
            if _BEFORE_ISSUE.search(fold(text[:start])[-120:]):
                return day
    return None


def _span_of(text: str) -> Period | None:
    """From the first period of a text to its last: « du 1er au 31 mars 2026 »."""
    periods = [mention.period for mention in find_periods(text)]
    if not periods or not periods[-1].has_year:
        return None
    first, last = periods[0], periods[-1]
    if not first.has_year:
        first = first.in_year(last.first.year)
        if first.first > last.last:
            first = first.in_year(last.first.year - 1)
    start = first.first
    if len(periods) == 1 and (day := re.search(r"\b(\d\d?)(?:er)? (?:au|to|[-–]) \d", text)):
        start = start.replace(day=max(1, min(int(day[1]), start.day)))
    return Period(start, last.last) if start <= last.last else None
