"""The type and the normal form of a value, as a field or a table cell writes it."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from .dates import find_dates
from .language import Lang

ValueType = Literal["text", "number", "amount", "date", "percent"]

MAX_VALUE_LENGTH = 48
# Longer runs of digits are references, accounts and telephones.
MAX_UNGROUPED_DIGITS = 12

_CURRENCIES = {"€": "EUR", "euro": "EUR", "euros": "EUR", "$": "USD", "£": "GBP"} | {
    code.lower(): code for code in ("EUR", "USD", "GBP", "CHF", "CAD")
}
_CURRENCY = "|".join(sorted(map(re.escape, _CURRENCIES), key=len, reverse=True))
_QUANTITY = re.compile(
    rf"(?P<sign>[-+−–(])? ?(?P<before>{_CURRENCY})? ?(?P<inner>[-−])?"
    r"(?P<digits>\d(?:[\d .,'’]*\d)?)\)? ?"
    rf"(?:(?P<after>{_CURRENCY})(?: ?(?:HT|TTC))?|(?P<unit>%|[^\W\d_][^\s\d)]{{0,9}}|°\w?))?\)?",
    re.IGNORECASE,
)
# Accounting programs write 12,50- for a debit.
_TRAILING_MINUS = re.compile(r"^(\d[\d .,]*[.,]\d\d)-(?=$| )")
# These two spare most cells the slower patterns.
_STARTS_AS_A_VALUE = re.compile(r"\W*(?:(?:[^\W\d]{2,9}[.,]? ){1,2}|[A-Z]{3})?\W*\d")
_THREE_PARTS = re.compile(r"\d[-/.]\w+\.?[-/.]\d|\d\D+\d{4}")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<group>[ .,'’])\d{3}(?:(?P=group)\d{3})*")
_AROUND_A_DATE = re.compile(r"(?:[^\W\d]+[.,]? )?(?:[ T,]*(?:à |at )?\d\d? ?[:h] ?[\d:]*)?")


class Value(NamedTuple):
    """`normal` is an ISO date, or a decimal number with a point; `unit` is `EUR`, `kg`…"""

    type: ValueType
    normal: str = ""
    unit: str = ""


_TEXT = Value("text")


@lru_cache(maxsize=1 << 12)
def parse_value(text: str, lang: Lang | None, *, month_first: bool = False) -> Value:
    """What a whole text is. The language only settles `1,250`, which is decimal in French."""
    if len(text) > MAX_VALUE_LENGTH or not _STARTS_AS_A_VALUE.match(text):
        return _TEXT
    dates = find_dates(text, month_first=month_first) if _THREE_PARTS.search(text) else []
    if len(dates) == 1 and _AROUND_A_DATE.fullmatch(text[: dates[0].start] + text[dates[0].end :]):
        return Value("date", dates[0].day.isoformat())
    found = _QUANTITY.fullmatch(_TRAILING_MINUS.sub(r"-\1", text))
    number = _number(found["digits"], lang) if found else None
    if not found or number is None:
        return _TEXT
    if found["inner"] or found["sign"] not in (None, "+"):
        number = -number
    if currency := found["before"] or found["after"]:
        return Value("amount", f"{number:f}", _CURRENCIES.get(currency.lower(), currency))
    if found["unit"] == "%":
        return Value("percent", f"{number:f}")
    return Value("number", f"{number:f}", found["unit"] or "")


def _number(digits: str, lang: Lang | None) -> Decimal | None:
    grouped = _GROUPED.fullmatch(digits)
    decimal_sign = "." if lang == "en" else ","
    if grouped and (grouped["group"] != decimal_sign or digits.count(decimal_sign) > 1):
        return Decimal(re.sub(r"\D", "", digits))
    split = re.fullmatch(r"(.*)[.,](\d+)", digits)
    whole, fraction = split.groups() if split else (digits, "")
    is_plain = whole.isdecimal() and len(whole) <= MAX_UNGROUPED_DIGITS
    has_leading_zero = len(whole) > 1 and whole.startswith("0")
    if has_leading_zero or not (is_plain or _GROUPED.fullmatch(whole)):
        return None
    return Decimal(re.sub(r"\D", "", whole) + "." + fraction)
