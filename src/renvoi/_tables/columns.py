"""Give a column its type, from all of its cells."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from renvoi._text.language import Lang
from renvoi._text.periods import find_periods
from renvoi._text.spelling import fold
from renvoi._text.values import parse_value

from .lexicon import MONEY, RECEIVING, SPENDING, Direction, content_keys, keyset
from .table import Column, Stored

CURRENCY_SIGNS = {"EUR": "€", "GBP": "£", "USD": "$", "CHF": "CHF", "CAD": "CAD"}
# The unit of a column of durations, which is stored in minutes.
DURATION = "h:min"

_SERIAL_ZERO = date(1899, 12, 30)
_MAX_DECIMALS = 6
# With it, a million rows add up within SQLite's integers.
_MAX_STORED = 9 * 10**12
_MIN_TYPED_SHARE = 0.6
_NOTHING = re.compile(r"[-–—/.]*(?: ?[€£$])?|[€£$] ?-")
_DURATION = re.compile(r"(\d{1,4}) ?(?:h|:) ?([0-5]\d)?(?: ?min|:00)?|(\d{1,3}) ?min")
_MINUTES = re.compile(r"\d ?[h:] ?\d\d")
_EITHER_WAY = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_DECIMAL_SIGN = re.compile(r"(?:([.,])(?:\d{1,2}|\d{4,})|(?:\b0|\d{4})([.,])\d{3})\D*$")
_CURRENCY = re.compile(r"[€£$]|\b(?:eur|euros?|gbp|usd|chf|cad)\b")
_CALENDAR = keyset("date mois month annee year periode period jour day")
_AMOUNTS = MONEY | keyset("total ttc ht tva vat cotisation loyer solde balance fee")
_ALWAYS_AMOUNTS = keyset("montant amount debit credit")
_CODES = keyset("no numero num ref reference id code licence matricule cp zip tel telephone")
_OUT, _IN = SPENDING | keyset("sortie retrait withdrawal"), RECEIVING | keyset("entree deposit")
_MIN_NEGATIVE_SHARE = 0.25


class Entry(NamedTuple):
    """A cell: its text, and what the reader made of it."""

    text: str
    type: str = "text"
    value: str = ""
    unit: str = ""


EMPTY = Entry("")


def typed_column(
    name: str, entries: Sequence[Entry], year: int | None = None, decimal_sign: str = ""
) -> Column:
    """A column of dates, of numbers or of texts.

    `year` is for the dates that name none, and `decimal_sign` is that of the rest of the table.
    """
    written = [entry.text for entry in entries]
    counts = Counter(entries)
    filled = {entry: n for entry, n in counts.items() if not _NOTHING.fullmatch(entry.text)}
    keys, enough = content_keys(name), _MIN_TYPED_SHARE * sum(filled.values())

    days = {entry: _day(entry, year, is_named=bool(keys & _CALENDAR)) for entry in filled}
    if filled and sum(filled[entry] for entry, day in days.items() if day) >= enough:
        return Column(name, "date", [days.get(entry) for entry in entries], written)

    numbers, divisor = _numbers(list(filled), decimal_sign)
    is_money = bool(keys & _AMOUNTS or currency_in(name))
    # An amount is an amount even if most of its cells cannot be read.
    is_an_amount = bool(keys & _ALWAYS_AMOUNTS) and any(re.search(r"\d", e.text) for e in filled)
    has_numbers = numbers and sum(filled[entry] for entry in numbers) >= enough
    if keys & _CODES or not (has_numbers or is_an_amount):
        return Column(name, "text", _one_spelling(written), written)

    stored: dict[Entry, Stored] = {entry: entry.text for entry in filled}
    stored |= {entry: number for entry, (number, _) in numbers.items()}
    units = {unit for _, unit in numbers.values()} - {""}
    column = Column(name, "number", [stored.get(entry) for entry in entries], written, divisor)
    column.unit = min(units) if len(units) == 1 else currency_in(name)
    if len(units | {currency_in(name)} - {""}) > 1:
        own = {entry: unit for entry, (_, unit) in numbers.items()}
        column.units = [own.get(entry) or currency_in(name) for entry in entries]
    column.direction = direction_named(name)
    column.is_money = is_money or bool(column.direction or units & CURRENCY_SIGNS.keys())
    return column


def decimal_sign_of(entries: Iterable[Entry]) -> str:
    """The one sign that these cells use before decimals, if they show it."""
    numbers = (entry.text for entry in entries if entry.type in ("number", "amount", "percent"))
    signs = {found[1] or found[2] for found in map(_DECIMAL_SIGN.search, numbers) if found}
    return signs.pop() if len(signs) == 1 else ""


def currency_in(text: str) -> str:
    """The code of the one currency that a label or a title names, if any."""
    codes = {parse_value(f"1 {sign}", None).unit for sign in _CURRENCY.findall(fold(text))}
    return codes.pop() if len(codes) == 1 else ""


def direction_named(text: str) -> Direction | None:
    """The way that money goes in a column of this name: « Débit », "Paid in"."""
    keys, folded = content_keys(text), fold(text)
    is_out = bool(keys & _OUT) or folded.endswith((" out", " out (£)")) or folded == "out"
    is_in = bool(keys & _IN) or folded.endswith((" in", " in (£)")) or folded == "in"
    if is_out == is_in:
        return None
    return "out" if is_out else "in"


def split_by_direction(amounts: Column, others: Sequence[Column], *, is_bank: bool) -> list[Column]:
    """What goes out and what comes in, where a sign or a « Type » column tells them apart."""
    ways: list[Direction | None] = []
    names = {"out": f"{amounts.name} (−)", "in": f"{amounts.name} (+)"}
    for column in others:
        if column.type == "text" and 1 < len(column.distinct) <= 3:
            named = {text: _direction_of_type(text) for text in column.distinct}
            if {"out", "in"} <= set(named.values()):
                ways = [named.get(str(text)) for text in column.values]
                names = {way: f"{amounts.name} ({text})" for text, way in named.items() if way}
    if not ways:
        signs = [value < 0 for value in amounts.values if isinstance(value, int)]
        if not any(signs) or (sum(signs) < _MIN_NEGATIVE_SHARE * len(signs) and not is_bank):
            return []
        ways = ["in" if isinstance(value, int) and value > 0 else "out" for value in amounts.values]

    def part(direction: Direction) -> Column:
        values: list[Stored] = []
        for value, way in zip(amounts.values, ways, strict=True):
            if isinstance(value, int):
                value = abs(value) if way == direction else None
            values.append(value)
        keys = keyset("debit" if direction == "out" else "credit")
        return replace(
            amounts,
            name=names[direction],
            values=values,
            written=(),
            direction=direction,
            keys=keys,
        )

    return [part("out"), part("in")]


def _direction_of_type(text: str) -> Direction | None:
    letters: dict[str, Direction] = {"d": "out", "dr": "out", "c": "in", "cr": "in"}
    return letters.get(fold(text)) or direction_named(text)


def _day(entry: Entry, year: int | None, *, is_named: bool) -> str | None:
    """A cell's date. Under a name such as « Mois », a month or a year stands for its first day."""
    if entry.type == "date":
        return entry.value
    # A sheet whose dates have lost their format shows the days since 1900.
    if is_named and re.fullmatch(r"[345]\d{4}", entry.text):
        return (_SERIAL_ZERO + timedelta(int(entry.text))).isoformat()
    found = find_periods(entry.text) if is_named else []
    if len(found) != 1 or found[0].end - found[0].start < len(entry.text):
        return None
    period = found[0].period
    if not period.has_year:
        return period.in_year(year).first.isoformat() if year else None
    return period.first.isoformat()


def _numbers(entries: list[Entry], table_sign: str) -> tuple[dict[Entry, tuple[int, str]], int]:
    """The cells that are numbers, as integers with their units; and what divides them."""
    if any(_MINUTES.search(entry.text) for entry in entries):
        minutes = {}
        for entry in entries:
            if found := _DURATION.fullmatch(fold(entry.text)):
                minutes[entry] = 60 * int(found[1] or 0) + int(found[2] or found[3] or 0), DURATION
            elif entry.text.isdecimal() and entry.type == "number":
                minutes[entry] = 60 * int(entry.text), DURATION
        return minutes, 60
    entries = [entry for entry in entries if entry.type in ("number", "amount", "percent")]
    sign = decimal_sign_of(entries)
    if not sign and not any(re.fullmatch(r"\D*[1-9]\d\d\D*", entry.text) for entry in entries):
        sign = table_sign
    numbers = {}
    for entry in entries:
        normal = entry.value
        # 1,250 has decimals only if other cells, or the language, show that sign to be decimal.
        if _EITHER_WAY.fullmatch(entry.text):
            is_point_decimal = sign == "." or (not sign and "," in entry.text)
            lang: Lang = "en" if is_point_decimal else "fr"
            normal = parse_value(entry.text, lang).normal or normal
        numbers[entry] = normal
    decimals = max((len(normal.partition(".")[2]) for normal in numbers.values()), default=0)
    divisor = 10 ** min(decimals, _MAX_DECIMALS)
    scaled = {entry: round(Decimal(normal) * divisor) for entry, normal in numbers.items()}
    return {
        entry: (number, "%" if entry.type == "percent" else entry.unit)
        for entry, number in scaled.items()
        if abs(number) <= _MAX_STORED
    }, divisor


def _one_spelling(texts: Sequence[str]) -> list[Stored]:
    """« Santé », « sante » and « SANTÉ » are one value, spelt as it first is."""
    first: dict[str, str] = {}
    spelling = {text: first.setdefault(fold(text), text) for text in dict.fromkeys(texts)}
    return [spelling[text] or None for text in texts]
