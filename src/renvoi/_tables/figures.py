"""Numbers, periods and cells as an answer writes them."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from renvoi._text.dates import spell_date
from renvoi._text.language import Bilingual, Lang
from renvoi._text.periods import Period, month_of, spell_period

from .columns import CURRENCY_SIGNS, DURATION
from .table import Column

_SINCE = Bilingual("à partir du {day}", "from {day}")
_UNTIL = Bilingual("jusqu'au {day}", "up to {day}")
_QUARTER = Bilingual("T{quarter} {year}", "Q{quarter} {year}")
_NO_VALUE = Bilingual("(vide)", "(empty)")


def rounded(value: Decimal, decimals: int) -> Decimal:
    """A number with so many decimals, rounded as on an invoice."""
    return value.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)


def decimals_of(column: Column | None, *, is_quotient: bool = False) -> int:
    """How many decimals a result on a column has: its own, or two for a mean or for cents."""
    own = len(str(column.divisor)) - 1 if column else 0
    if is_quotient or (column and (column.unit == DURATION or (own and column.is_money))):
        return max(2, own)
    return own


def spell_number(value: Decimal, unit: str, decimals: int, lang: Lang) -> str:
    """A number with its unit: « 1 178,19 € », "£1,178.19", « 12 h 30 »."""
    if unit == DURATION:
        hours, minutes = divmod(int(rounded(60 * value, 0)), 60)
        return f"{hours} h {minutes:02}"
    digits = f"{abs(rounded(value, decimals)):,f}"
    sign, symbol = "-" if value < 0 else "", CURRENCY_SIGNS.get(unit, unit)
    if lang == "fr":
        return f"{sign}{digits.replace(',', ' ').replace('.', ',')} {symbol}".rstrip()
    if symbol in ("€", "£", "$"):
        return f"{sign}{symbol}{digits}"
    return f"{sign}{digits}%" if unit == "%" else f"{sign}{digits} {symbol}".rstrip()


def spell_days(period: Period, lang: Lang) -> str:
    """A period, which may have only one end."""
    if period.last == date.max:
        return _SINCE(lang, day=spell_date(period.first, lang))
    if period.first == date.min:
        return _UNTIL(lang, day=spell_date(period.last, lang))
    return spell_period(period, lang)


def spell_month(month: str, lang: Lang) -> str:
    """`2025-03` in words."""
    return spell_period(month_of(int(month[:4]), int(month[5:7])), lang)


def spell_group(key: str | None, calendar: str, lang: Lang) -> str:
    """The name of a group: a value of its column, or a period."""
    if key is None:
        return _NO_VALUE(lang)
    if calendar == "day":
        return spell_date(date.fromisoformat(key), lang)
    if calendar == "month":
        return spell_month(key, lang)
    if calendar == "quarter":
        return _QUARTER(lang, year=key[:4], quarter=key[5:])
    return key
