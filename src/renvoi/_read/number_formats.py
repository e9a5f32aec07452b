"""Spell a cell's value after its Excel format. Dates are ISO and decimals have a point."""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal

# Quoted text, an escaped character, a currency as in `[$€-40C]`, then what shows nothing:
# a colour or a condition, and padding.
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
# Excel shows 30 decimals at most.
_DIGITS = re.compile(r"[0#?,]*[0#?](?:\.(0{0,30})([#?]{0,30}))?(,*)")
_MASK = re.compile(r"0[0#]*(?:[ -][0#]+)+|00+")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, pattern: str) -> str:
    pattern = pattern.partition(";")[0]
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return f"{value:.15g}" if pattern == "General" else _number(value, pattern)
        case datetime.datetime():
            codes = _LITERAL.sub("", pattern).lower()
            if "y" in codes and "m" in codes and "d" not in codes:
                return f"{value:%Y-%m}"
            return value.isoformat(" ", "minutes").removesuffix(" 00:00")
        case datetime.time():
            return value.isoformat("seconds").removesuffix(":00")
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            sign = "-" if value.days < 0 else ""
            return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
    return str(value)


def _number(value: float, pattern: str) -> str:
    spelt = _LITERAL.sub(lambda literal: "".join(literal.groups("")), pattern)
    if _MASK.fullmatch(spelt) and value >= 0:
        return _masked(value, spelt)
    codes = _LITERAL.sub("", pattern)
    number = Decimal(f"{value:.15g}") * (100 if "%" in codes else 1)
    digits = _DIGITS.search(codes)
    if digits and not re.search("[Ee][-+]|/", codes):
        fixed, optional, thousands = digits.groups("")
        number /= 1000 ** len(thousands)
        number = number.quantize(Decimal(10) ** -len(fixed + optional), context=_ROUNDING)
        text = f"{number:.{max(len(fixed), -int(number.normalize().as_tuple().exponent))}f}"
    else:
        text = f"{number.normalize():f}"
    literals = ("".join(literal.groups("")) for literal in _LITERAL.finditer(pattern))
    unit = "".join([*literals, *re.findall("[%€£$]", codes)]).strip(" ()\xa0")
    return f"{text} {unit}".rstrip()


def _masked(value: float, mask: str) -> str:
    """A postcode or a telephone number, with its leading zeros and its groups."""
    slots = len(re.findall("[0#]", mask))
    digits = f"{value:0{slots}.0f}"
    rest = iter(digits[-slots:])
    return digits[:-slots] + re.sub("[0#]", lambda _: next(rest), mask)
