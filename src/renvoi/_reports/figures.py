"""The figures of a text, each with its kind, in a form that compares however it is written."""

import re
from typing import Literal, NamedTuple

from renvoi._text.periods import find_periods
from renvoi._text.spelling import fold

FigureKind = Literal["amount", "percent", "duration", "date", "monthly", "time", "phone", "number"]

_NUMBER_WORDS = {
    word: number
    for names in (
        "un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen",
    )
    for number, word in enumerate(names.split(), 1)
} | {
    "une": 1,
    "dix-huit": 18,
    "vingt": 20,
    "vingt et un": 21,
    "vingt-quatre": 24,
    "trente": 30,
    "trente-six": 36,
    "quarante-cinq": 45,
    "soixante": 60,
    "quatre-vingt-dix": 90,
    "eighteen": 18,
    "twenty": 20,
    "twenty-one": 21,
    "twenty-four": 24,
    "thirty": 30,
    "forty-five": 45,
    "sixty": 60,
    "ninety": 90,
}
_UNITS = {
    "year": r"ans?|annees?|years?",
    "month": r"mois|months?",
    "week": r"semaines?|weeks?",
    "working day": r"jours? ouvr\w+|(?:working|business) days?",
    "day": r"(?:calendar )?(?:jours?|days?)",
    "hour": r"heures?|hours?",
}
_DIGITS = r"(?<![\w,.])\d+(?:[ ,.]\d{3}(?!\d))*(?:[.,]\d+)?"
_COUNT = rf"{_DIGITS}|(?<![\w-])(?:{'|'.join(sorted(_NUMBER_WORDS, key=len, reverse=True))})"
_CURRENCY = r"(?:[€$£]|(?:eur|euros?|usd|gbp|chf)\b)"
_ANY_UNIT = "|".join(_UNITS.values())
# The first kind that covers some characters takes them.
_PATTERNS: dict[FigureKind, re.Pattern[str]] = {
    "phone": re.compile(r"(?<!\d)(?:0\d(?:[ .]?\d){8,9}|\(\d{3}\) \d{3}-\d{4})(?!\d)"),
    "amount": re.compile(
        rf"{_CURRENCY} ?(?P<value>{_DIGITS})|(?P<before>{_DIGITS}) ?{_CURRENCY}"
        r"|(?<=: )(?P<bare>\d+(?:[ ,]\d{3})*[.,]\d\d)(?= ?;|$)"
    ),
    "percent": re.compile(rf"(?P<value>{_DIGITS}) ?(?:%|pour ?cent|per ?cent)"),
    "monthly": re.compile(
        r"\b(?P<value>\d\d?)(?:er|st|nd|rd|th)? (?:de chaque|du|of (?:each|every|the)) (?:mois"
        r"|month)"
    ),
    "time": re.compile(r"\b(?P<value>\d\d?)(?: ?h(?: ?\d\d)?\b|:\d\d\b|(?:\.\d\d)? ?[ap]\.?m\b)"),
    "duration": re.compile(rf"(?P<value>{_COUNT})(?: \(\d+\))?[ -](?P<unit>{_ANY_UNIT})\b"),
    "number": re.compile(rf"(?P<value>{_DIGITS})"),
}
_REFERENCE = re.compile(r"\b(?:articles?|clauses?|sections?|paragraphe|paragraph) \d+(?:\.\d+)*")


class Figure(NamedTuple):
    """A figure. A date's `value` is its day in the year; `unit` tells 2 months from 2 years."""

    kind: FigureKind
    value: float
    unit: str = ""


def figures_in(text: str) -> list[Figure]:
    """The figures of a text, without the numbers of the articles that it refers to."""
    rest = _REFERENCE.sub(" ", fold(text))
    found = []
    has_digit = any(map(str.isdigit, rest))
    for period, start, end in reversed(find_periods(rest) if has_digit else []):
        if period.days == 1:
            year = str(period.first.year) if period.has_year else ""
            found.append(Figure("date", period.first.replace(year=2000).timetuple().tm_yday, year))
            rest = f"{rest[:start]} ; {rest[end:]}"
    for kind, pattern in _PATTERNS.items():
        if has_digit or kind == "duration":
            found += [_figure(kind, match) for match in pattern.finditer(rest)]
            rest = pattern.sub(" ; ", rest)
    return found


def number_of(written: str) -> float:
    """The value of digits or of a number in letters. Three digits after a sign are thousands."""
    if written in _NUMBER_WORDS:
        return _NUMBER_WORDS[written]
    parts = re.split(r"[.,]", written.replace(" ", ""))
    if len(parts) > 1 and (len(parts[-1]) != 3 or parts[0] == "0"):
        return float("".join(parts[:-1]) + "." + parts[-1])
    return float("".join(parts))


def _figure(kind: FigureKind, match: re.Match[str]) -> Figure:
    groups = match.groupdict()
    written = groups.get("value") or groups.get("before") or groups.get("bare")
    if written is None:
        return Figure(kind, 0, re.sub(r"\D", "", match[0]))
    unit = ""
    if kind == "duration":
        unit = next(name for name, names in _UNITS.items() if re.fullmatch(names, match["unit"]))
    elif kind == "time":
        unit = re.sub(r"\W|h|00$", "", match[0].removeprefix(written))
    return Figure(kind, number_of(written), unit)
