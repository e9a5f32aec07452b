"""Tell whether a document writes its dates in figures with the day or the month first."""

import re

from .dates import find_dates, spell_date
from .language import Lang

_DATE_IN_FIGURES = re.compile(r"(?<![\d/])(\d\d?)/(\d\d?)/\d\d")
_DOLLARS = re.compile(r"\$ ?\d|\bUSD\b")
_OTHER_MONEY = re.compile(r"[€£]|\b(?:EUR|GBP|CHF)\b")
# Australia, Canada, New Zealand and others have dollars too, and put the day first.
_OTHER_DOLLARS = re.compile(r"\b(?:AUD|CAD|NZD|SGD|HKD|GST|HST|ABN)\b|\b(?:AU?|CA?|NZ|S|HK)\$")
_DAY_BEFORE_MONTH = re.compile(
    r"\b\d\d?(?:st|nd|rd|th)? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d{4}\b"
)


def puts_month_first(text: str, lang: Lang | None) -> bool:
    """Whether a document writes 03/04/2025 for 4 March.

    Its other dates tell. Where all can be read both ways, US dollars do.
    """
    dates = list(_DATE_IN_FIGURES.finditer(text))
    if not dates or any(int(found[1]) > 12 for found in dates):
        return False
    if any(int(found[2]) > 12 for found in dates):
        return True
    return lang != "fr" and _is_american(text)


def with_dates_in_letters(text: str, *, month_first: bool) -> str:
    """A text whose dates cannot be misread, if it puts the month first."""
    for day, start, end in reversed(find_dates(text, month_first=True) if month_first else []):
        text = text[:start] + spell_date(day, "en") + text[end:]
    return text


def _is_american(text: str) -> bool:
    """Whether a text counts in US dollars, and nowhere puts a day before its month."""
    if len(_DOLLARS.findall(text)) <= len(_OTHER_MONEY.findall(text)):
        return False
    return not (_OTHER_DOLLARS.search(text) or _DAY_BEFORE_MONTH.search(text))
