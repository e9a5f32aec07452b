"""Tell whether a document writes its dates in figures with the day or the month first."""

import re

from renvoi._text.language import Lang

from .outline import Block

_DATE_IN_FIGURES = re.compile(r"(?<![\d/])(\d\d?)/(\d\d?)/\d\d")
_DOLLARS = re.compile(r"\$ ?\d|\bUSD\b")
_OTHER_MONEY = re.compile(r"[€£]|\b(?:EUR|GBP|CHF)\b")
# Australia, Canada, New Zealand and others have dollars too, and put the day first.
_OTHER_DOLLARS = re.compile(r"\b(?:AUD|CAD|NZD|SGD|HKD|GST|HST|ABN)\b|\b(?:AU?|CA?|NZ|S|HK)\$")
_DAY_BEFORE_MONTH = re.compile(
    r"\b\d\d?(?:st|nd|rd|th)? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d{4}\b"
)


def puts_month_first(blocks: list[Block], lang: Lang | None) -> bool:
    """Whether a document writes 03/04/2025 for 4 March.

    The dates of its fields and rows tell. Where all can be read both ways, US dollars do.
    """
    values = (block.text[cell.start : cell.end] for block in blocks for cell in block.cells)
    dates = [found for found in map(_DATE_IN_FIGURES.match, values) if found]
    if not dates or any(int(found[1]) > 12 for found in dates):
        return False
    if any(int(found[2]) > 12 for found in dates):
        return True
    return lang != "fr" and _is_american("\n".join(block.text for block in blocks))


def _is_american(text: str) -> bool:
    """Whether a text counts in US dollars, and nowhere puts a day before its month."""
    if len(_DOLLARS.findall(text)) <= len(_OTHER_MONEY.findall(text)):
        return False
    if _OTHER_DOLLARS.search(text) or _DAY_BEFORE_MONTH.search(text):
        return False
    return all(int(found[1]) <= 12 for found in _DATE_IN_FIGURES.finditer(text))
