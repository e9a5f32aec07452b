"""Calendar dates in French and English text, however they are spelt."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from .language import Lang, detect
from .spelling import fold

MONTHS: dict[Lang, tuple[str, ...]] = {
    "fr": (
        *("janvier", "février", "mars", "avril", "mai", "juin", "juillet", "août"),
        *("septembre", "octobre", "novembre", "décembre"),
    ),
    "en": (
        *("January", "February", "March", "April", "May", "June", "July", "August"),
        *("September", "October", "November", "December"),
    ),
}
# A year of two digits is in this century up to here, and in the last one after.
_LAST_SHORT_YEAR = 49

# "juin" and "juillet" share three letters, so "jui" names no month.
_MONTH_NUMBERS = {
    fold(name)[:length]: number
    for names in MONTHS.values()
    for number, name in enumerate(names, 1)
    for length in (3, 4, 5, len(name))
    if fold(name)[:length] != "jui"
}
_DAY = r"(?P<day>\d\d?)(?:er|ᵉʳ|st|nd|rd|th)?"
_MONTH_NAME = r"(?P<month>[^\W\d_]{3,9})\.?"
_YEAR = r"(?P<year>(?:1[89]|2[01])\d\d)"
_START, _END = r"(?<![\w/.])", r"(?![\d/]|\.\d)"
_SPELLINGS = [
    re.compile(_START + spelling + _END, re.IGNORECASE)
    for spelling in (
        rf"{_YEAR}(?P<sign>[-/.])(?P<month>\d\d?)(?P=sign)(?P<day>\d\d?)",
        rf"(?P<day>\d\d?)(?P<sign>[-/.])(?P<month>\d\d?)(?P=sign){_YEAR}",
        r"(?P<day>\d\d?)/(?P<month>\d\d?)/(?P<year>\d\d)",
        r"(?P<day>\d\d)(?P<sign>[-.])(?P<month>\d\d)(?P=sign)(?P<year>\d\d)(?!-)",
        rf"{_DAY}(?:\s(?:of\s)?|-){_MONTH_NAME},?[\s-]{_YEAR}",
        rf"{_DAY}-{_MONTH_NAME}-(?P<year>\d\d)",
        rf"{_MONTH_NAME}\s{_DAY},?\s{_YEAR}",
    )
]
# Most texts have no date, which this tells in one pass.
_YEAR_SIGN = re.compile(r"\d\d(?:\d\d|[-/.]\w)|\d/\d")


class Mention(NamedTuple):
    """A date, and its span in a text."""

    day: date
    start: int
    end: int


def find_dates(text: str, *, month_first: bool = False) -> list[Mention]:
    """The whole dates of a text, in order. `month_first` reads 03/04/2025 as 4 March."""
    if not _YEAR_SIGN.search(text):
        return []
    found: list[Mention] = []
    for mention in sorted(_mentions(text, month_first), key=lambda mention: mention.start):
        if not found or mention.start >= found[-1].end:
            found.append(mention)
    return found


def is_date_word(word: str) -> bool:
    """Whether a folded word is the name of a month, or a year."""
    return word in _MONTH_NUMBERS or bool(re.fullmatch(_YEAR, word))


def spell_date(day: date, lang: Lang) -> str:
    """A date with its month in letters, which no reader takes for another."""
    number = "1er" if lang == "fr" and day.day == 1 else day.day
    return f"{number} {MONTHS[lang][day.month - 1]} {day.year}"


def with_same_dates(query: str, texts: list[str]) -> tuple[str, list[str]]:
    """A query and texts with their dates spelt alike, for a model that compares them."""
    if not find_dates(query):
        return query, texts
    lang = detect(query) or "fr"
    return with_dates_spelt(query, lang), [with_dates_spelt(text, lang) for text in texts]


def with_dates_spelt(text: str, lang: Lang) -> str:
    """A text with each of its dates in the one spelling that the index has of all of them."""
    for day, start, end in reversed(find_dates(text)):
        text = text[:start] + spell_date(day, lang) + text[end:]
    return text


def _mentions(text: str, month_first: bool) -> Iterator[Mention]:
    for spelling in _SPELLINGS:
        for found in spelling.finditer(text):
            if day := _date_of(found, month_first):
                yield Mention(day, *found.span())


def _date_of(found: re.Match[str], month_first: bool) -> date | None:
    year, day = int(found["year"]), int(found["day"])
    if year < 100:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    if found["month"].isdecimal():
        month = int(found["month"])
        year_is_last = found.start("year") > found.start("day")
        if year_is_last and (month > 12 or (month_first and day <= 12)):
            day, month = month, day
    else:
        month = _MONTH_NUMBERS.get(fold(found["month"]), 0)
    try:
        return date(year, month, day)
    except ValueError:
        return None
