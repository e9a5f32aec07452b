"""Which rows a question is about: its filters, its periods and its bounds."""

from dataclasses import replace
from datetime import date
from itertools import islice, product

from renvoi._text.periods import Period
from renvoi._text.spelling import WORD

from .lexicon import STOP_WORDS, key_of
from .matching import Match
from .plan import Bound, CannotComputeError, Filter, Plan
from .run import has_rows
from .table import Column, Table
from .when import Days
from .wording import Word, Wording

_MAX_COMBINATIONS = 24
# How far after « plus de 10 » the name of its column may stand.
_MAX_DISTANCE = 4


def with_days_as_words(table: Table, wording: Wording) -> Wording:
    """A period is only words to a table that has no dates, or that a season names."""
    kept, words = [], list(wording.words)
    for number, days in enumerate(wording.days, 1):
        texts = [word for word in WORD.findall(days.text) if word not in STOP_WORDS]
        is_its_season = len(texts) == 2 and all(t.isdecimal() and t in table.keys for t in texts)
        if table.dates and not is_its_season:
            kept.append(days)
        elif days.start != days.end:
            words.append(Word(days.text, days.text, len(wording.text), -number, False))
        else:
            words += [Word(text, key_of(text), len(wording.text), -number, False) for text in texts]
    return replace(wording, words=tuple(words), days=tuple(kept))


def periods_of(table: Table, days: tuple[Days, ...], today: date) -> tuple[Period, ...]:
    """A month with no year is the latest such month in which the table has rows, up to today."""
    past = [month for month in table.months if month <= today.isoformat()[:7]] or table.months
    years = sorted({int(month[:4]) for month in past}, reverse=True) or [today.year]

    def period_of(named: Days) -> Period:
        for year in years:
            first, last, _ = period = named.period(year)
            if any(first.isoformat()[:7] <= month <= last.isoformat()[:7] for month in past):
                return period
        return named.period(years[0])

    return tuple(map(period_of, days))


def choose_filters(plan: Plan, match: Match, *, compares: bool) -> tuple[Filter, ...]:
    """The likeliest reading of the words that some row meets, whatever its date."""
    options: list[list[Filter | None]] = []
    named = {column for _, column in match.named("text")}
    for filters in match.choices:
        filters = sorted(filters, key=lambda each: (not each.is_whole, each.column not in named))
        whole = [each for each in filters if each.is_whole]
        is_optional = all(word.is_optional for word in filters[0].words)
        if len(whole) > 1 and whole[0].column not in named and _differ(plan.table, whole):
            names = [each.column.name for each in whole]
            raise CannotComputeError("two_columns", [plan.table], names)
        options.append([*filters, None] if is_optional else [*filters])
    readings = [
        [each for each in combination if each]
        for combination in islice(product(*options), _MAX_COMBINATIONS)
    ]
    for reading in readings:
        if has_rows(replace(plan, filters=join_alternatives(reading), periods=(), bounds=())):
            return tuple(reading) if compares else join_alternatives(reading)
    return tuple(readings[0]) if compares else join_alternatives(readings[0])


def join_alternatives(filters: list[Filter]) -> tuple[Filter, ...]:
    """« courses et restaurants » keeps the rows of either, and « hors A et B » those of neither."""
    joined: list[Filter] = []
    for each in filters:
        last = joined[-1] if joined else None
        if last and each.words and each.words[0].follows == "conjunction":
            if last.column is each.column:
                joined[-1] = last._replace(
                    texts=last.texts | each.texts, words=last.words + each.words
                )
                continue
            each = each._replace(is_negated=last.is_negated)
        joined.append(each)
    return tuple(joined)


def column_of_threshold(wording: Wording, match: Match, end: int) -> Column | None:
    """The column named just after a threshold: « plus de 5 heures »."""
    named = (c for word, c in match.named("number") if 0 <= word.start - end <= _MAX_DISTANCE)
    return next(named, None)


def bounds_of(wording: Wording, match: Match, measure: Column) -> tuple[Bound, ...]:
    """Each threshold, on the column that follows it or else on the measure."""
    return tuple(
        Bound(column_of_threshold(wording, match, end) or measure, comparison, value)
        for comparison, value, end in wording.thresholds
    )


def _differ(table: Table, filters: list[Filter]) -> bool:
    """Whether two columns have one name on other rows, as « Payé par » and « Pour » do."""
    first, second = filters[:2]
    shared = first.column.distinct.keys() & second.column.distinct.keys()
    is_same_kind = 2 * len(shared) > min(len(first.column.distinct), len(second.column.distinct))
    others = (first._replace(is_negated=True), second._replace(is_negated=False))
    return is_same_kind and has_rows(Plan(table, "count", filters=others))
