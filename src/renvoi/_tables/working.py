"""A result in words: the figure first, then what was computed and on which rows."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from renvoi._text.dates import spell_date
from renvoi._text.language import Bilingual, Lang
from renvoi._text.markdown import inline
from renvoi._text.spelling import shorten

from .figures import decimals_of, spell_days, spell_group, spell_month, spell_number
from .papers import LABEL, WORDS
from .plan import Filter, Plan
from .run import Group, Result, months_covered
from .table import Column

MAX_NAME_LENGTH = 40
_MAX_ROW_LENGTH = 130
_MAX_VALUES = 3
_MAX_LISTED_VALUES = 8
_MAX_LISTED_ROWS = 24

_ROWS = {
    "": Bilingual("ligne{s}", "row{s}"),
    "invoice": Bilingual("facture{s}", "invoice{s}"),
    "payslip": Bilingual("bulletin{s}", "payslip{s}"),
    "receipt": Bilingual("reçu{s}", "receipt{s}"),
    "statement": Bilingual("relevé{s}", "statement{s}"),
}
_OPERATIONS = {
    "sum": Bilingual("somme de {measure} sur {rows}", "sum of {measure} over {rows}"),
    "mean": Bilingual("moyenne de {measure} sur {rows}", "mean of {measure} over {rows}"),
    "monthly_mean": Bilingual(
        "somme de {measure} sur {rows}, divisée par {months} mois",
        "sum of {measure} over {rows}, divided by {months} months",
    ),
    "distinct": Bilingual(
        "nombre de valeurs différentes de {subject} sur {rows}",
        "number of different values of {subject} over {rows}",
    ),
    "max": Bilingual("maximum de {measure} sur {rows}", "largest {measure} among {rows}"),
    "min": Bilingual("minimum de {measure} sur {rows}", "smallest {measure} among {rows}"),
    "first": Bilingual("la première de {rows}", "the first of {rows}"),
    "last": Bilingual("la dernière de {rows}", "the last of {rows}"),
    "count": Bilingual("{rows}", "{rows}"),
    "list": Bilingual("{rows}", "{rows}"),
}
_COLON = Bilingual("{head} : {tail}", "{head}: {tail}")
_QUOTES = Bilingual("« {text} »", '"{text}"')
_OF = Bilingual("de {period}", "of {period}")
_WHERE = Bilingual("où {conditions}", "where {conditions}")
_AND, _OR = Bilingual(" et ", " and "), Bilingual(" ou ", " or ")
_IS = Bilingual("{column} est {values}", "{column} is {values}")
_IS_NOT = Bilingual("{column} n'est pas {values}", "{column} is not {values}")
_HOLDS = Bilingual("{column} contient {values}", "{column} contains {values}")
_LACKS = Bilingual("{column} ne contient pas {values}", "{column} does not contain {values}")
_TEXT = Bilingual("le texte", "the text")
_FILLED = Bilingual("{column} a une valeur", "{column} has a value")
_COMPARISONS = {
    ">": Bilingual("{column} dépasse {value}", "{column} is above {value}"),
    ">=": Bilingual("{column} vaut au moins {value}", "{column} is at least {value}"),
    "<": Bilingual("{column} est sous {value}", "{column} is below {value}"),
    "<=": Bilingual("{column} vaut au plus {value}", "{column} is at most {value}"),
}
_BY = Bilingual(", par {group}", ", by {group}")
_IN_ALL = Bilingual("{figure} en tout", "{figure} in all")
_CALENDAR = {
    "day": Bilingual("jour", "day"),
    "month": Bilingual("mois", "month"),
    "quarter": Bilingual("trimestre", "quarter"),
    "year": Bilingual("année", "year"),
}
_RANKS = {
    "max": Bilingual("{working}, au plus haut", "{working}, at its highest"),
    "min": Bilingual("{working}, au plus bas", "{working}, at its lowest"),
}
_DIFFERENCE = Bilingual(
    "écart entre {first} et {second}", "difference between {first} and {second}"
)
_SHARE = Bilingual("{first}, sur un total de {second}", "{first}, out of {second}")
_COVERS = Bilingual(
    "Les données ne couvrent qu'une partie de cette période : {months}.",
    "The data only covers a part of that period: {months}.",
)
_GAPS = Bilingual("Il n'y a aucune donnée pour {months}.", "There is no data for {months}.")
_ENDS = Bilingual("Les données s'arrêtent au {day}.", "The data ends on {day}.")
_OPPOSITE = Bilingual(
    "Des lignes où l'argent va dans l'autre sens ne sont pas déduites.",
    "Some rows where the money goes the other way are not deducted.",
)
_EMPTY = Bilingual(
    "Les lignes où {column} est vide ne sont pas comptées.",
    "Rows in which {column} is empty are not counted.",
)
_MIN_MISSING_DAYS = 10


class Working(NamedTuple):
    """A result in Markdown. `figure` is the result alone, and `plan` what was computed."""

    figure: str
    plan: str
    lead: str
    items: list[str]


def name_of(text: str) -> str:
    """A name from a document, short and inert."""
    return inline(shorten(text, MAX_NAME_LENGTH))


def quoted(text: str, lang: Lang) -> str:
    """A name from a document or from the question, in quotes."""
    return _QUOTES(lang, text=name_of(text))


def decimals_in(result: Result) -> int:
    """How many decimals a result is given with."""
    plan = result.plan
    if plan.operation == "share":
        return 1
    if result.sides:
        return max(map(decimals_in, result.sides))
    if plan.operation in ("count", "distinct", "list"):
        return 0
    return decimals_of(plan.measure, is_quotient=plan.operation in ("mean", "monthly_mean"))


def figure_of(result: Result, lang: Lang, value: Decimal | None = None) -> str:
    """A result, or another value of the same kind, with its unit."""
    plan = result.plan
    base = plan.sides[0] if plan.operation == "difference" else plan
    unit = "" if base.operation in ("count", "distinct", "list") else result.unit
    number = result.value if value is None else value
    return inline(spell_number(number, unit, decimals_in(result), lang))


def conditions_of(plan: Plan, lang: Lang) -> str:
    """Which rows a plan keeps: « de mars 2025 où Poste est « Loyer » »."""
    periods = _AND(lang).join(spell_days(period, lang) for period in plan.periods)
    is_open = any(date.min in period or date.max in period for period in plan.periods)
    parts = [periods if is_open else _OF(lang, period=periods)] if periods else []
    if parts and parts[0].startswith(("de a", "de o")):
        parts[0] = "d'" + periods
    conditions = [_filter(each, lang) for each in plan.filters]
    for column, comparison, value in plan.bounds:
        decimals = max(0, -int(value.as_tuple().exponent))
        figure = inline(spell_number(value, column.unit, decimals, lang))
        conditions.append(_COMPARISONS[comparison](lang, column=name_of(column.name), value=figure))
    filled = list(plan.filled)
    if plan.operation in ("count", "distinct") and plan.measure and not plan.bounds:
        filled.append(plan.measure)
    conditions += [_FILLED(lang, column=name_of(column.name)) for column in filled]
    if conditions:
        parts.append(_WHERE(lang, conditions=_AND(lang).join(conditions)))
    return " ".join(parts)


def working_of(result: Result, lang: Lang) -> Working:
    """A result in words. `items` are its groups, or the rows that it was looking for."""
    plan, words = result.plan, _plan_in_words(result, lang)
    figure, items = figure_of(result, lang), []
    if plan.rank:
        best = _best_groups(result)
        figure = ", ".join(_winner_in_words(result, g, lang) for g in best[:_MAX_LISTED_VALUES])
        words = _RANKS[plan.rank](lang, working=words)
    elif plan.group or plan.calendar:
        items = [_group_in_words(result, group, lang) for group in result.groups]
    elif result.winners:
        items = [_row_in_words(plan, row, lang) for row in result.winners[:_MAX_LISTED_ROWS]]
        if plan.operation in ("first", "last"):
            figure = _end_in_words(plan, result.winners[0], lang)
    elif plan.operation == "distinct" and len(result.groups) <= _MAX_LISTED_VALUES:
        items = [name_of(group.key) for group in result.groups if group.key]
    if plan.operation in ("count", "list") and not plan.rank:
        return Working(figure, words, words, items)
    if plan.limit > 1 and not plan.rank:
        return Working(figure, words, words[0].upper() + words[1:], items)
    head = _IN_ALL(lang, figure=figure) if items and plan.operation == "sum" else figure
    return Working(figure, words, _COLON(lang, head=head, tail=words), items)


def caveats_of(result: Result, lang: Lang) -> list[str]:
    """What a reader must know of a result: the data covers only a part of what was asked."""
    if result.sides:
        return list(dict.fromkeys(note for side in result.sides for note in caveats_of(side, lang)))
    plan, notes = result.plan, []
    if note := _coverage(plan, lang):
        notes.append(note)
    if result.opposite_rows:
        notes.append(_OPPOSITE(lang))
    if result.empty_rows and plan.measure:
        notes.append(_EMPTY(lang, column=name_of(plan.measure.name)))
    return notes


def months_in_words(months: list[str], lang: Lang) -> str:
    """From the first of these months to the last."""
    return " – ".join(dict.fromkeys(spell_month(month, lang) for month in (months[0], months[-1])))


def _coverage(plan: Plan, lang: Lang) -> str:
    dates, covered = plan.table.dates, months_covered(plan)
    if not (dates and covered and plan.periods) or plan.table.paper_kind in ("invoice", "receipt"):
        return ""
    # A column of years says nothing of months.
    if all(month.endswith("-01") for month in plan.table.months):
        return ""
    first = min(period.first for period in plan.periods)
    last = max(period.last for period in plan.periods)
    months = plan.table.months
    starts_late = first != date.min and first.isoformat()[:7] < months[0]
    if starts_late or (last != date.max and last.isoformat()[:7] > months[-1]):
        return _COVERS(lang, months=months_in_words(covered, lang))
    if len(plan.periods) == 1:
        start, end = (
            12 * int(month[:4]) + int(month[5:]) - 1 for month in (covered[0], covered[-1])
        )
        between = (f"{number // 12}-{number % 12 + 1:02}" for number in range(start, end))
        if gaps := [month for month in between if month not in covered]:
            listed = ", ".join(spell_month(month, lang) for month in gaps[:_MAX_VALUES])
            return _GAPS(lang, months=listed + ("…" if len(gaps) > _MAX_VALUES else ""))
    final = date.fromisoformat(plan.table.last_day)
    is_cut = last != date.max and (last - final).days > _MIN_MISSING_DAYS and final.day > 1
    return _ENDS(lang, day=spell_date(final, lang)) if is_cut else ""


def _plan_in_words(result: Result, lang: Lang) -> str:
    plan = result.plan
    if result.sides:
        first, second = (_side_in_words(side, lang) for side in result.sides)
        return (_SHARE if plan.operation == "share" else _DIFFERENCE)(
            lang, first=first, second=second
        )
    is_plural = result.count > 1 or (lang == "en" and not result.count)
    noun = _ROWS[plan.table.paper_kind](lang, s="s" if is_plural else "")
    count = spell_number(Decimal(result.count), "", 0, lang)
    words = _OPERATIONS[plan.operation](
        lang,
        measure=name_of(plan.measure.name) if plan.measure else "",
        subject=name_of(plan.subject.name) if plan.subject else "",
        rows=f"{count} {noun} {conditions_of(plan, lang)}".rstrip(),
        months=result.months,
    )
    if plan.group or plan.calendar:
        group = name_of(plan.group.name) if plan.group else _CALENDAR[plan.calendar](lang)
        words += _BY(lang, group=group)
    return words


def _side_in_words(side: Result, lang: Lang) -> str:
    words = _plan_in_words(side, lang)
    return words if side.plan.operation == "count" else f"{figure_of(side, lang)} ({words})"


def _filter(kept: Filter, lang: Lang) -> str:
    column = _TEXT(lang) if kept.column.name == WORDS else name_of(kept.column.name)
    is_listed = len(kept.texts) <= _MAX_VALUES and kept.column.type == "text"
    if is_listed and kept.column.name != WORDS:
        values = _OR(lang).join(quoted(text, lang) for text in sorted(map(str, kept.texts)))
        return (_IS_NOT if kept.is_negated else _IS)(lang, column=column, values=values)
    alternatives = " ".join(
        ("/ " if word.follows == "conjunction" and n else "") + word.text
        for n, word in enumerate(kept.words)
    )
    if kept.column.type == "number":
        return _IS(lang, column=column, values=alternatives)
    return (_LACKS if kept.is_negated else _HOLDS)(
        lang, column=column, values=quoted(alternatives, lang)
    )


def _best_groups(result: Result) -> list[Group]:
    groups = [group for group in result.groups if group.key is not None] or list(result.groups)
    limit = min(result.plan.limit, len(groups))
    return [g for n, g in enumerate(groups) if n < limit or g.value == groups[limit - 1].value]


def _winner_in_words(result: Result, group: Group, lang: Lang) -> str:
    name = name_of(spell_group(group.key, result.plan.calendar, lang))
    return f"{name} ({figure_of(result, lang, group.value)})"


def _group_in_words(result: Result, group: Group, lang: Lang) -> str:
    name = name_of(spell_group(group.key, result.plan.calendar, lang))
    return _COLON(lang, head=name, tail=figure_of(result, lang, group.value))


def _end_in_words(plan: Plan, row: int, lang: Lang) -> str:
    column = plan.subject or plan.table.dates or plan.table.columns[0]
    return name_of(cell_of(column, row, lang))


def cell_of(column: Column, row: int, lang: Lang) -> str:
    """A cell as its document writes it or, in a column that Renvoi derived, as Renvoi does."""
    if column.written:
        return column.written[row]
    value = column.values[row]
    if isinstance(value, int):
        return spell_number(column.number(value), column.unit, decimals_of(column), lang)
    return value or ""


def _row_in_words(plan: Plan, row: int, lang: Lang) -> str:
    """A row's figure, then what tells it from the others."""
    table = plan.table
    figures = (
        [plan.measure] if plan.measure else [c for c in table.columns if c.is_money and c.written]
    )
    if table.paper_kind:
        columns = [column for column in table.columns if column.name == LABEL]
    else:
        columns = [column for column in table.columns if column.type != "number" and column.written]
        columns.sort(key=lambda column: column is not plan.subject)
    cells = [cell_of(column, row, lang) for column in [*figures[:2], *columns]]
    words = shorten(" · ".join(filter(None, cells)), _MAX_ROW_LENGTH)
    if table.paper_kind and (addressee := table.addressees.get(row)):
        words += f" · {shorten(addressee, MAX_NAME_LENGTH)}"
    return inline(words)
