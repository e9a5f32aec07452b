"""The codes by which papers and things are known: `F26-0907`, `E21`, `8841203`."""

import re

from .dates import find_dates
from .spelling import fold

_CODE = re.compile(r"(?<![\w/.,-])[a-z\d]+(?:[-/.][a-z\d]+)*(?![\w@]|,\d)")
# Ordinals, times and measures: « 1er », « 18h35 », « 80go », "2nd".
_QUANTITY = re.compile(r"\d+(?:\.\d+)?(?:[a-z]{1,4}|h\d+|m[23])(?:[-/].*)?")
_YEARS = re.compile(
    r"(?:19|20)\d\d[-/](?:19|20)?\d\d|\d\d?/(?:\d\d|\d{4})|\d+\.\d+|.*\.[a-z]+|\d\d/\d\d/\d|\d+-[a-z]{3,}|\D*\d?/\D*\d?\d?"
)
_MIN_LENGTH = 3
# Fewer digits on their own are a year, a postcode or an amount.
_MIN_BARE_DIGITS = 6


def find_identifiers(text: str) -> list[str]:
    """The folded codes of a text, each once, in order."""
    codes = (code for code in _CODE.findall(fold(text)) if re.search(r"\d", code))
    return list(dict.fromkeys(filter(_is_identifier, codes)))


def is_same_code(typed: str, written: str) -> bool:
    """Whether a typed code is a written one or its end, whatever their separators."""
    typed, written = (re.sub(r"[\W_]", "", code) for code in (typed, written))
    return written == typed or (len(typed) > _MIN_LENGTH and written.endswith(typed))


def _is_identifier(code: str) -> bool:
    if code.isdecimal():
        return len(code) >= _MIN_BARE_DIGITS
    is_something_else = _QUANTITY.fullmatch(code) or _YEARS.fullmatch(code) or find_dates(code)
    return len(code) >= _MIN_LENGTH and not is_something_else
