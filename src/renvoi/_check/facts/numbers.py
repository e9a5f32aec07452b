"""Figures with their multiplier, unit and hedge; times, versions and references."""

import re
from dataclasses import replace
from typing import NamedTuple

from renvoi._text.language import ANY_FUNCTION_WORD, Lang

from .dates import ERA
from .fact import Amount, Bound, MeasureUnit, Number
from .numerals import DIGITS, NUMBER_WORDS, in_digits, in_roman, in_words
from .plain import NormalisedText
from .units import CENTURY, MINUTE, PERCENT, currency_before, scale_at, unit_at

_REFERENCE = re.compile(
    r"(?<![\w'])(?:[lrd]\.? ?(?=\d{3,4}-\d)|v(?=\d+\.\d))(?P<lettered>\d{1,9}(?:[-.]\d{1,9}){1,5})"
    r"|(?:(?<=article )|(?<=articles )|(?<=art\. )|(?<=n° )|(?<=n°)|(?<=version )|(?<=section ))"
    r"(?P<announced>\d{1,9}(?:[-./]\d{1,9}){1,5})"
    r"|(?<![\w.,])(?P<bare>(?!\d{1,3}(?:\.\d{3})+\b)\d{1,9}(?:\.\d{1,9}){2,5}"
    r"|\d{1,9}(?:-\d{2,9}){2,5}|\d{4}/\d{3}\b|0\d(?: \d\d){4}|\d{16,})"
)
_TIME = re.compile(
    r"(?<![\w.,:])(2[0-4]|[01]?\d)(?:(?:(:)| ?h ?| heures? |\.(?=\d\d ?[ap]\.?m\b))([0-5]\d)"
    r"(?::[0-5]\d| ?(?:minutes?|min|mn)\b)?(?!\d))?(?: ?([ap])(?:m\b|\.m\b\.?))?"
)
_FIGURE = re.compile(
    r"(?<![^\W_])(?:(?P<share>[1-9]/(?:10|[2-9])(?![\d/])|(?:\d{1,3} ?)?[½¼¾])"
    rf"|(?P<digits>{DIGITS})(?P<rank>(?:e|er|re|ere|i?eme|nde?|st|rd|th)s?\b)?|(?P<word>[a-z]+))"
)
_SHARE = re.compile(
    r"(?:(un|une|one|a|deux|two|trois|three|quatre|four)[ -])?"
    r"(demie?|moitie|half|tiers|thirds?|quarts?|quarters?|cinquiemes?|fifths?)\b(?: an?\b)?"
)
_PARTS = {"dem": 2, "moi": 2, "hal": 2, "tie": 3, "thi": 3, "qua": 4, "cin": 5, "fif": 5}
_COUNTS = {"deux": 2, "two": 2, "trois": 3, "three": 3, "quatre": 4, "four": 4}
_AND_A_HALF = re.compile(r" (?:et demie?|and a half)\b")
_ROUGHLY = {"dizaine": 10, "douzaine": 12, "dozen": 12, "quinzaine": 15, "vingtaine": 20}
_ROUGHLY |= {"trentaine": 30, "quarantaine": 40, "cinquantaine": 50, "soixantaine": 60}
_ROUGHLY |= {"centaine": 100, "millier": 1000}
_IMPLIED = {"both": 2, "twice": 2, "double": 2, "pair": 2, "couple": 2, "once": 1, "single": 1}
_IMPLIED |= {"triple": 3, "trio": 3, "duo": 2, "a": 1, "an": 1, "seul": 1, "seule": 1}
_CENTURY = re.compile(r"[ -](?:siecles?\b|centur(?:y|ies)\b|s\.)")
_ROMAN = re.compile(r"([IVXL]{1,7}|[ivx]{2,7})((?<=\bI)[er]{2}|(?<!L)(?:e|eme|th))?")
_NOUN = re.compile(r"[ -](?:de |d'|of )?([a-z]{2,})")
_RANGE = re.compile(r" ?[-–] ?| (?:a|au|et|ou|to|and|or) ")
_HEDGE = re.compile(
    r"(?:\b(?:(?P<over>plus d[e']|au moins|au[ -]dela de|superieure?s? a|more than|over|at least"
    r"|above|greater than|upwards of|in excess of|exceeding)"
    r"|(?P<under>moins d[e']|au plus|jusqu'a|inferieure?s? a|less than|fewer than|under|up to"
    r"|at most|below)|environ|pres d[e']|presque|quelque|autour de|approximativement|a peu pres"
    r"|about|around|approximately|nearly|almost|roughly|some|close to|an estimated)"
    r"|~|≈) ?$"
)
_HEDGE_AFTER = re.compile(r"(?P<over>\+| (?:ou|et) plus\b(?! d)| or more\b)| environ\b| or so\b")
_NEGATION = re.compile(r"\b(?:pas|no|not|jamais|never|cannot|ne|n')\b[^.;,]*$")
_LIST_MARK = re.compile(r"(?:^|\n) ?\(?$")
_PRODUCT = re.compile(r"[a-z,] [A-Za-z]*[A-Z][A-Za-z]+ $")


class _Figure(NamedTuple):
    """A number found in a text, with its span."""

    start: int
    end: int
    number: Number
    sure: bool = True
    scale: float = 1


def take_references(plain: NormalisedText, lang: Lang | None) -> None:
    """Take what holds several runs of digits and is one thing: a reference or a time."""
    for found in _REFERENCE.finditer(plain.left()):
        digits = found["lettered"] or found["announced"] or found["bare"]
        plain.take(*found.span(), Number((), digits.replace(" ", ".")))
    for found in _TIME.finditer(plain.left()):
        hour, colon, minutes, half = found.groups()
        if not (minutes or half):
            continue
        hours = [int(hour) % 12 + (12 if half == "p" else 0)] if half else [int(hour)]
        if colon and not half and lang != "fr" and hours[0] < 12:
            hours.append(hours[0] + 12)
        times = tuple(Amount(hour * 60 + int(minutes or 0), 1, MINUTE) for hour in hours)
        plain.take(*found.span(), Number(times))


def take_numbers(plain: NormalisedText, lang: Lang | None) -> None:
    """Record the figures of a text, each with its unit and its bound."""
    left = plain.left()
    figures: list[_Figure] = []
    done = 0
    for found in _FIGURE.finditer(left):
        if found.start() >= done and (figure := _read(plain, left, found, lang)):
            figures.append(_hedged(plain, figure, done))
            done = figure.end if figure.sure else done
    for rank, figure in reversed(list(enumerate(figures[:-1]))):
        if _RANGE.fullmatch(left, figure.end, figures[rank + 1].start):
            figures[rank] = _opening(figure, figures[rank + 1])
    for figure in figures:
        plain.take(figure.start, figure.end, figure.number, figure.sure)


def _read(
    plain: NormalisedText, left: str, found: re.Match[str], lang: Lang | None
) -> _Figure | None:
    start, end = found.span()
    if found["word"]:
        return _spelled(plain, left, found, lang)
    if share := found["share"]:
        if "/" in share:
            value = int(share[0]) / int(share[2:])
        else:
            value = int(share[:-1] or 0) + {"½": 0.5, "¼": 0.25, "¾": 0.75}[share[-1]]
        return _share(plain, left, start, end, value)
    digits, before = found["digits"], plain.cased[max(0, start - 30) : start]
    amounts = in_digits(digits, lang)
    if found["rank"]:
        return _ordinal(left, start, end, amounts[0].value)
    if re.search(r"(?:^|[a-z:] |[(=])-$|\bminus $", before):
        # A hyphen before a figure may also be a dash or a bullet, but seldom without a space.
        start -= 1 if before[-1] == "-" else len("minus ")
        amounts = [amount._replace(value=-amount.value) for amount in amounts]
    figure = _measured(plain, left, start, end, amounts)
    number = replace(figure.number, digits=digits.replace(",", "."))
    if (figure.start, figure.end) != (start, end):
        return figure._replace(number=number)
    if re.fullmatch(r"\d+\.\d0", digits) and _PRODUCT.search(before):
        number = Number((), digits)
    # « 5G » and « COVID-19 » are names, and « 1. » opens an item of a list.
    named = left[end : end + 1].isalpha() or re.search(r"[A-Z][A-Za-z]*-$", before)
    listed = left[end : end + 2] in (". ", ") ") and _LIST_MARK.search(before)
    return _Figure(start, end, number, not (named or listed))


def _spelled(
    plain: NormalisedText, left: str, found: re.Match[str], lang: Lang | None
) -> _Figure | None:
    (start, end), word = found.span(), found["word"]
    if share := _SHARE.match(left, start):
        count, part = share.groups()
        value = _COUNTS.get(count, 1) / _PARTS[part[:3]]
        figure = _share(plain, left, start, share.end(), value)
        # « Un tiers » may be a person, "a third" a rank and "the second half" a period.
        whole = re.match(r" (?:des?|du|d'|of)\b", left[figure.end : figure.end + 5])
        period = re.search(r"(?:premiere|seconde?|deuxieme|first|ter) $", plain.before(start))
        if count in _COUNTS or figure.end > share.end() or (whole and (count or value == 0.5)):
            return figure._replace(sure=not period)
        if word not in NUMBER_WORDS:
            return figure._replace(sure=part == "moitie" and not period)
    if word in _ROUGHLY:
        figure = _measured(plain, left, start, end, [Amount(_ROUGHLY[word], 1)])
        article = re.search(r"\b(?:une?|a) $", plain.before(start))
        sure = bool(article) and (word != "quarantaine" or left.startswith(" d", end))
        start -= len(article[0]) if article else 0
        return _Figure(start, figure.end, replace(figure.number, bound="about"), sure)
    if word in _IMPLIED:
        figure = _measured(plain, left, start, end, [Amount(_IMPLIED[word], 1)])
        if len(word) <= 2 and (figure.end == end or figure.scale > 1 or lang == "fr"):
            return None
        return figure._replace(sure=False)
    if roman := _ROMAN.fullmatch(plain.cased, start, end):
        return _roman(left, roman)
    if word.removesuffix("s") not in NUMBER_WORDS and word not in NUMBER_WORDS:
        return None
    spelled = in_words(left, start, lang)
    if not spelled or word in ("millions", "milliards", "cents"):
        return None
    # « Trois-Rivières » and "Formula One" are names.
    named = plain.cased[start].isupper() and bool(
        re.search(r"[\w,] $", plain.before(start)) or re.match("-[A-Z]", plain.cased[end : end + 2])
    )
    if spelled.ordinal:
        figure = _ordinal(left, start, spelled.end, spelled.value)
        plainly = spelled.value > 2 and not re.match("[ -]part", left[end : end + 5])
        opens = left.startswith(",", end)
        return figure._replace(sure=figure.end > spelled.end or (plainly and not (named or opens)))
    figure = _measured(plain, left, start, spelled.end, [Amount(spelled.value, spelled.step)])
    measured, noun = figure.end > spelled.end, figure.number.noun
    if spelled.value == 1:
        unit = left[spelled.end : figure.end].strip()
        sure = measured and unit not in ("jour", "day", "seconde", "second", "livre", "pied")
    else:
        sure = spelled.end > end or word != "neuf" or measured or noun.endswith(("s", "x"))
    return figure._replace(sure=sure and not named)


def _roman(left: str, found: re.Match[str]) -> _Figure | None:
    value = in_roman(found[1].upper())
    if not value:
        return None
    figure = _ordinal(left, *found.span(), value)
    if figure.end > found.end():
        return figure
    # Without its ending, or after a king, a numeral is part of a name.
    ranks = bool(found[2]) and value > 1
    return figure._replace(sure=ranks) if found[1].isupper() and found[0] != "I" else None


def _share(plain: NormalisedText, left: str, start: int, end: int, value: float) -> _Figure:
    figure = _measured(plain, left, start, end, [Amount(value, 0.01)])
    if figure.end > end or value > 1:
        return figure
    readings = (Amount(value * 100, 1, PERCENT), *figure.number.readings)
    return figure._replace(number=Number(readings, bound="exact" if value == 0.5 else "about"))


def _ordinal(left: str, start: int, end: int, rank: float) -> _Figure:
    if century := _CENTURY.match(left, end):
        era = ERA.match(left, century.end())
        amount = Amount(-rank if era and era["bc"] else rank, 1, CENTURY)
        return _Figure(start, (era or century).end(), Number((amount,), ordinal=True))
    return _Figure(start, end, Number((Amount(rank, 1),), ordinal=True, noun=_noun(left, end)))


def _measured(
    plain: NormalisedText, left: str, start: int, end: int, amounts: list[Amount]
) -> _Figure:
    """A figure with the currency before it, and the multiplier and unit after it."""
    currency, length = currency_before(left[max(0, start - 6) : start])
    alone, after_alone = unit_at(left, plain.cased, end)
    symbol, scale, scaled = scale_at(left, end)
    # "3.5m" is in millions or in metres; « 3,5 m » and « 3 milles marins » are lengths.
    either = left.startswith("m", end) and after_alone == scaled and not currency
    if alone and not currency and after_alone >= scaled and not either:
        scale, scaled = (scale, scaled) if left[scaled : scaled + 1] in ("€", "$") else (1, end)
    elif symbol == "b" and not currency:
        scale, scaled = 1, end
    units, after = unit_at(left, plain.cased, scaled)
    if currency and not (units and units[0].dimension.startswith("money")):
        units, after = currency, scaled
    elif units:
        length = length if units == currency else 0
    half = _AND_A_HALF.match(left, after)
    if half and not units:
        units, after = unit_at(left, plain.cased, half.end())
    elif half:
        after = half.end()
    known: tuple[MeasureUnit | None, ...] = units or (None,)
    readings = [
        Amount((amount.value + (0.5 if half else 0.0)) * scale, amount.step * scale, unit)
        for amount in amounts
        for unit in known
    ]
    if either and not units:
        readings += [amount._replace(unit=unit) for amount in amounts for unit in alone]
    number = Number(tuple(readings), noun=_noun(left, after))
    return _Figure(start - length, after, number, scale=scale)


def _noun(left: str, end: int) -> str:
    found = _NOUN.match(left, end)
    return found[1] if found and found[1] not in ANY_FUNCTION_WORD else ""


def _hedged(plain: NormalisedText, figure: _Figure, done: int) -> _Figure:
    if figure.number.ordinal or not figure.sure:
        return figure
    start = figure.start
    before = plain.before(start, min(20, start - done))
    hedge = _HEDGE.search(before)
    if hedge and plain.is_free(start - len(hedge[0]), start):
        start -= len(hedge[0])
    else:
        hedge = _HEDGE_AFTER.match(plain.lower, figure.end)
    if not hedge:
        return figure
    sides = hedge.groupdict()
    bound: Bound = "over" if sides["over"] else "under" if sides.get("under") else "about"
    # « Ne peut durer plus de trois mois » sets a limit, on a side that its words do not give.
    if bound != "about" and _NEGATION.search(plain.before(start, 50)):
        return figure
    return figure._replace(start=start, number=replace(figure.number, bound=bound))


def _opening(first: _Figure, last: _Figure) -> _Figure:
    """The start of a range, with the unit and multiplier that only its end spells out."""
    if not last.sure or first.number.ordinal != last.number.ordinal:
        return first
    scale = last.scale if first.scale == 1 else 1
    readings = [
        Amount(amount.value * times, amount.step * times, amount.unit or end.unit)
        for amount in first.number.readings
        for end in last.number.readings
        # « De 500 à 2 millions » starts at 500.
        for times in [scale if amount.value * scale <= end.value * 10 else 1]
    ]
    number = replace(
        first.number,
        readings=tuple(dict.fromkeys(readings)) or first.number.readings,
        noun=first.number.noun or last.number.noun,
    )
    return first._replace(number=number, scale=max(scale, first.scale))
