"""Whether one figure states another: the same, converted, rounded or within a bound."""

from math import isclose

from .fact import Amount, Number
from .units import family

_ABOUT = 0.1
_ROUNDING = 0.05
# « Plus de 300 » is true of 5,000, but a source that says 5,000 is likely counting something else.
_BEYOND = 1.5


def states(stated: Number, claimed: Number) -> bool:
    if not (stated.readings and claimed.readings):
        return stated.digits == claimed.digits
    if {stated.bound, claimed.bound} == {"over", "under"}:
        return False
    return any(
        _agree(given, amount, stated, claimed)
        for given in stated.readings
        for amount in claimed.readings
    )


def comparable(one: Number, other: Number) -> bool:
    """Whether two figures measure or count the same kind of thing."""
    if one.ordinal != other.ordinal or bool(one.readings) != bool(other.readings):
        return False
    measures = [{family(a.unit) for a in number.readings if a.unit} for number in (one, other)]
    if any(measures):
        return bool(measures[0] & measures[1])
    return one.noun[:5].removesuffix("s") == other.noun[:5].removesuffix("s")


def _agree(given: Amount, amount: Amount, stated: Number, claimed: Number) -> bool:
    value, step = given.value, given.step
    if not (given.unit and amount.unit):
        # A table gives its unit once, far from the figures; « 3 % » does not count three things.
        if given.unit or amount.unit:
            return isclose(value, amount.value) and not (given.unit and _counts(claimed, stated))
    elif given.unit.dimension != amount.unit.dimension:
        return False
    else:
        value = (value * given.unit.size + given.unit.zero - amount.unit.zero) / amount.unit.size
        step *= given.unit.size / amount.unit.size
    if isclose(value, amount.value, abs_tol=1e-12):
        return True
    if claimed.ordinal or stated.ordinal:
        return False
    gap, size = abs(value - amount.value), abs(amount.value)
    if claimed.bound == "about":
        return gap <= _ABOUT * size and (gap <= _ABOUT / 3 * size or step <= _last_digit(amount))
    if claimed.bound != "exact":
        low, high = (amount.value, value) if claimed.bound == "over" else (value, amount.value)
        # Two limits are two rules: « plus de 18 ans » is not « plus de 21 ans ».
        rounder = _last_digit(amount) > max(step, _last_digit(given) * step / given.step)
        return low < high <= low * _BEYOND and (stated.bound != claimed.bound or rounder)
    converted = given.unit != amount.unit
    if converted and amount.unit and amount.unit.dimension == "duration":
        return False
    # The zeros of 3,600,000 are a rounding; those of 300 may well be exact.
    worth = _last_digit(amount) if size >= 10_000 or converted else amount.step
    if not (amount.unit or worth > 1 or value / step >= 1000):
        return False
    finer = converted or _last_digit(given) < worth or step < worth == amount.step
    return finer and gap <= min(worth / 2 * (1 + 1e-9), _ROUNDING * size)


def _counts(claimed: Number, stated: Number) -> bool:
    return bool(claimed.noun) and claimed.noun != stated.noun and not claimed.ordinal


def _last_digit(amount: Amount) -> float:
    """What the last digit other than a final zero is worth."""
    digits = str(round(abs(amount.value) / amount.step))
    return amount.step * 10.0 ** (len(digits) - len(digits.rstrip("0") or "0"))
