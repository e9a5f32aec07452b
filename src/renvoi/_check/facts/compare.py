"""The facts of a claim, and whether a source states each."""

from dataclasses import replace
from functools import cached_property, lru_cache

from renvoi._text.language import Lang

from .amounts import comparable, states
from .dates import date_is_stated, take_dates, take_years
from .fact import Amount, Date, Day, Fact, Name, Number
from .mentions import Mentions
from .names import take_names
from .numbers import take_numbers, take_references
from .plain import NormalisedText
from .tokens import tokens
from .units import CENTURY, family


class _TextFacts:
    """All that a text states."""

    def __init__(self, text: str, lang: Lang | None) -> None:
        plain = NormalisedText(text)
        self._lang = lang
        self._words = tokens(plain.cased)
        # From the most to the least telling: each step sees only what the others left.
        take_dates(plain, lang)
        take_references(plain, lang)
        take_years(plain)
        take_numbers(plain, lang)
        take_names(plain, self._words, lang)
        self.facts = sorted((fact for fact in plain.facts if fact.sure), key=lambda f: f.start)
        meanings = dict.fromkeys(fact.meaning for fact in plain.facts)
        self.numbers = [meaning for meaning in meanings if isinstance(meaning, Number)]
        self.names = {meaning for meaning in meanings if isinstance(meaning, Name)}
        self.dates = [meaning for meaning in meanings if isinstance(meaning, Date)]

    @cached_property
    def mentions(self) -> Mentions:
        """The text's words, indexed to look names up."""
        return Mentions(self._words, self._lang)


# Two caches, so that a run of sentences does not push out the sources, which cost far more to read.
_read_short = lru_cache(maxsize=256)(_TextFacts)
_read_long = lru_cache(maxsize=16)(_TextFacts)


def _read(text: str, lang: Lang | None) -> _TextFacts:
    return (_read_short if len(text) < 3000 else _read_long)(text, lang)


def facts(text: str, lang: Lang | None) -> list[Fact]:
    """The figures, dates and names of a text, in order. A figure's span has its hedge and unit."""
    return list(_read(text, lang).facts)


def is_stated(fact: Fact, text: str, lang: Lang | None) -> bool:
    """Whether a text, written in `lang`, states this fact of a claim."""
    source, meaning = _read(text, lang), fact.meaning
    if isinstance(meaning, Name):
        return meaning in source.names or meaning in source.mentions
    # Nothing but its neighbours tells the year 2000 from the count.
    if isinstance(meaning, Date):
        year, month, _ = meaning.readings[0]
        counted = Amount(year, 1) if year and not month and meaning.years == 1 else None
        return date_is_stated(meaning, source.dates) or any(
            counted in number.readings for number in source.numbers
        )
    return any(states(number, meaning) for number in source.numbers) or any(
        date_is_stated(period, source.dates) for period in _periods(meaning)
    )


def is_same(claimed: Fact, stated: Fact) -> bool:
    """Whether one fact of a source states a fact of a claim."""
    match claimed.meaning, stated.meaning:
        case Number() as ours, Number() as theirs:
            # To a paper, a ceiling of 18 € is not one of 14 €.
            is_limit = ours.bound in ("over", "under")
            exact = replace(ours, bound="exact"), replace(theirs, bound="exact")
            return states(exact[1], exact[0]) if is_limit else states(theirs, ours)
        case Date() as first, Date() as second:
            # A paper gives the year once, then days and months alone.
            is_yearless = not second.readings[0].year
            return date_is_stated(first, [second]) or (
                is_yearless and date_is_stated(second, [first])
            )
        case Name(), Name(_, lang):
            return is_stated(claimed, stated.text, lang)
    return False


def are_alternatives(first: Fact, second: Fact, *, in_cell: bool = False) -> bool:
    """Whether two facts could stand in the same place. A cell's amount may lack its currency."""
    match first.meaning, second.meaning:
        case Number() as ours, Number() as theirs:
            are_sums = all(_may_be_money(number) for number in (ours, theirs))
            return comparable(ours, theirs) or (in_cell and are_sums)
        case Date([day, *_]), Date([other, *_]):
            return bool(day.day) == bool(other.day) and bool(day.month) == bool(other.month)
        case Name(), Name():
            return True
    return False


def _may_be_money(number: Number) -> bool:
    return any(
        family(amount.unit) == "money" if amount.unit else amount.step < 1
        for amount in number.readings
    )


def _periods(number: Number) -> list[Date]:
    """The dates that a figure may be: a century or a year."""
    periods = []
    for value, _, unit in number.readings:
        if unit == CENTURY:
            first = int(value - 1 if value > 0 else value) * 100
            periods.append(Date((Day(first),), 101))
        elif value % 1 == 0 and abs(value) > 99:
            periods.append(Date((Day(int(value)),)))
    return periods
