"""Tables from the rows of stored passages. A ledger cut into sheets or files is one table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from renvoi._core.passage import SECTION_SEPARATOR, Part, Passage
from renvoi._text.dates import is_date_word
from renvoi._text.language import detect
from renvoi._text.periods import find_periods
from renvoi._text.spelling import fold, words

from .columns import (
    EMPTY,
    Entry,
    currency_in,
    decimal_sign_of,
    direction_named,
    split_by_direction,
    typed_column,
)
from .lexicon import BANK_WORDS, STOP_WORDS, Direction, content_keys, keyset
from .table import Column, Origin, Table

MAX_COLUMNS = 200
# A row is only ever cut in two if it is longer than a passage.
_MIN_CUT_LENGTH = 300
_MIN_LEDGER_ROWS = 4
_SAMPLED_ROWS = 500
_TOTAL = re.compile(r"\W*(?:(?:sous|sub|grand|s/)[- ]?)?(?:tota(?:l|ux|ls)|cumul)\b|.* total$")
_BALANCE = re.compile(
    r"(?:ancien |nouveau )solde|solde (?:au|initial|final|precedent|crediteur|debiteur|d'ouv|de cl)"
    r"|(?:solde|report|moyenne|average|balance)$|report (?:a nouveau|de solde|du mois)|a nouveau$"
    r"|(?:opening|closing|previous) balance|(?:balance )?(?:brought|carried) forward"
)
# « Frais (hors salaires) » must not be taken for a table of salaries.
_EXCLUSION = re.compile(r"\b(?:hors|sauf|sans|excluding|except)\b[^)›]*", re.IGNORECASE)
_IN_A_TOTAL = keyset("""
    total totaux sous sub subtotal grand general cumul mois month annee year operation depense
    recette debit credit ht ttc trimestre semaine
""")
_IN_ANY_NAME = keyset("""
    export copie copy classeur feuil feuille sheet book download telechargement final bis suite
    page part partie t q v csv xlsx xls ods
""")
_INCOME = keyset("devis quote cotisation adherent don donation")
_HOURS = keyset("heure hour duree duration")
_TIMESHEET = keyset("timesheet pointage temps time")
_CURRENCY_COLUMN = keyset("devise monnaie currency")


class Row(NamedTuple):
    """The cells of a row, by the folded names of their columns."""

    cells: dict[str, Entry]
    origin: Origin
    is_marked_total: bool


@dataclass
class Grid:
    """One table of one document. `names` has the columns as written, by their folded names."""

    document: str
    file_name: str
    title: str
    section: str
    is_sheet: bool
    names: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    stray_rows: int = 0

    @property
    def heading(self) -> str:
        """All that names it."""
        names = (PurePosixPath(self.file_name).stem, self.title, self.section)
        return " ".join(_EXCLUSION.sub("", name).replace("_", " ") for name in names)

    @property
    def subject(self) -> frozenset[str]:
        """The words of its heading that stay the same from one month's export to the next."""
        letters = re.sub(r"\d+", " ", self.heading)
        kept = (word for word in words(letters) if not is_date_word(word))
        return (
            content_keys(" ".join(word for word in kept if word not in STOP_WORDS)) - _IN_ANY_NAME
        )


def grids_of(passages: Sequence[Passage], *, is_sheet: bool) -> list[Grid]:
    """The tables of one document, without their total and balance rows."""
    grids: dict[int, Grid] = {}
    folded: dict[str, str] = {}
    known: dict[Entry, Entry] = {}
    stray_rows = 0
    for passage in passages:
        bare = replace(passage, parts=(), vector=None)
        for part in passage.parts:
            if not any(cell.label for cell in part.cells) or part.table is None:
                stray_rows += _is_stray(part)
                continue
            if part.table not in grids:
                file_name = PurePosixPath(unquote(passage.url.partition("#")[0])).name
                # A workbook is labelled after its first sheet, which says nothing of the others.
                title = "" if is_sheet and grids else passage.label
                name = file_name or passage.title
                grids[part.table] = Grid(passage.document, name, title, passage.section, is_sheet)
            grid, cells = grids[part.table], {}
            for cell in part.cells:
                name = folded.get(cell.label) or folded.setdefault(cell.label, fold(cell.label))
                # Two columns may bear one name.
                while name in cells:
                    name += "'"
                grid.names.setdefault(name, cell.label)
                entry = Entry(passage.text[cell.start : cell.end], cell.type, cell.value, cell.unit)
                cells[name] = known.setdefault(entry, entry)
            if grid.rows and _goes_on(grid.rows[-1], cells):
                grid.rows[-1].cells.update(cells)
            else:
                grid.rows.append(Row(cells, Origin(bare, part.start, part.end), part.is_total))
    for grid in grids.values():
        grid.stray_rows = stray_rows
        grid.rows = _without_totals(grid.rows)
    return [grid for grid in grids.values() if grid.rows and 1 < len(grid.names) <= MAX_COLUMNS]


def ledgers_of(grids: Iterable[Grid]) -> list[Table]:
    """The tables that these grids make, once the pieces of each are put together."""
    groups: list[list[Grid]] = []
    for grid in sorted(grids, key=lambda grid: -len(grid.names)):
        group = next((group for group in groups if _continues(group, grid)), None)
        if group is None:
            groups.append([grid])
        else:
            group.append(grid)
    return [table for table in map(_table_of, groups) if len(table.origins) > 1]


def _is_stray(part: Part) -> bool:
    """Whether a line under no column names looks like a row of a ledger."""
    types = {cell.type for cell in part.cells}
    return part.kind == "row" and "date" in types and not types.isdisjoint(("number", "amount"))


def _goes_on(row: Row, cells: dict[str, Entry]) -> bool:
    is_long = row.origin.end - row.origin.start > _MIN_CUT_LENGTH
    return is_long and row.cells.keys().isdisjoint(cells)


def _is_dated(row: Row) -> bool:
    return any(entry.type == "date" for entry in row.cells.values())


def _without_totals(rows: list[Row]) -> list[Row]:
    """A dated row that starts with « TOTAL » may be a petrol station, so it must say no more."""
    is_dated = 2 * sum(map(_is_dated, rows)) > len(rows)
    texts = {entry.text for row in rows for entry in row.cells.values() if entry.type == "text"}
    balances = {text for text in texts if _BALANCE.match(fold(text))}
    totals = {text for text in texts if _TOTAL.match(fold(text))}
    bare_totals = {text for text in totals if _says_only_total(text)}
    kept = []
    for row in rows:
        own = [entry.text for entry in row.cells.values() if entry.type == "text"]
        if is_dated and _is_dated(row):
            is_total = len(own) == 1 and own[0] in bare_totals
        else:
            is_total = row.is_marked_total or not (totals if is_dated else bare_totals).isdisjoint(
                own
            )
            is_total = is_total or (is_dated and (not own or len(row.cells) == 1))
        if not is_total and balances.isdisjoint(own[:2]):
            kept.append(row)
    return kept


def _says_only_total(text: str) -> bool:
    rest = content_keys(" ".join(w for w in words(text) if not (is_date_word(w) or w.isdecimal())))
    return rest <= _IN_A_TOTAL


def _continues(group: list[Grid], grid: Grid) -> bool:
    """Whether a grid has a group's columns, and either its subject or some of its rows."""
    first = group[0]
    shared = grid.names.keys() & first.names.keys()
    # A column that a month leaves empty is not known to be there.
    if len(shared) < max(2, len(grid.names) - 1, len(first.names) - 2):
        return False
    is_dated = _is_dated(grid.rows[0]) or "date" in grid.names
    if not is_dated and grid.names.keys() != first.names.keys():
        return False
    if grid.subject == first.subject and (is_dated or grid.is_sheet):
        return True
    if not is_dated:
        return False
    if not (grid.subject and first.subject) and grid.document != first.document:
        return True
    rows = {_identity(row) for row in grid.rows}
    others = (other for other in group if other.document != grid.document)
    return sum(_identity(row) in rows for other in others for row in other.rows) > 1


def _identity(row: Row) -> frozenset[tuple[str, str]]:
    return frozenset(
        (name, entry.value.rstrip("0").rstrip(".") if "." in entry.value else entry.value)
        if entry.value
        else (name, fold(entry.text))
        for name, entry in row.cells.items()
    )


def _rows_once(grids: list[Grid]) -> list[tuple[Grid, Row]]:
    """Two like rows of one file are two purchases. In two files, they are one."""
    if len({grid.document for grid in grids}) == 1:
        return [(grid, row) for grid in grids for row in grid.rows]
    kept = []
    most: Counter[object] = Counter()
    seen: Counter[object] = Counter()
    for grid in grids:
        period = _first_day(grid)
        for row in grid.rows:
            identity = _identity(row), None if _is_dated(row) else period
            seen[grid.document, identity] += 1
            if seen[grid.document, identity] > most[identity]:
                most[identity] += 1
                kept.append((grid, row))
    return kept


def _first_day(grid: Grid) -> str:
    """The start of the shortest period that a grid's heading names."""
    periods = [mention.period for mention in find_periods(grid.heading.replace("-", " "))]
    years = [period.first.year for period in periods if period.has_year]
    if not years:
        return ""
    shortest = min(periods, key=lambda period: period.days)
    return (shortest if shortest.has_year else shortest.in_year(years[0])).first.isoformat()


def _table_of(grids: list[Grid]) -> Table:
    grids = sorted(grids, key=lambda grid: (_first_day(grid), grid.file_name))
    rows = _rows_once(grids)
    names = {name: label for grid in grids for name, label in grid.names.items()}
    years = {_first_day(grid)[:4] for grid in grids}
    year = int(min(years)) if len(years) == 1 and min(years) else None
    sign = decimal_sign_of(entry for _, row in rows[:_SAMPLED_ROWS] for entry in row.cells.values())
    if not sign and (lang := detect(" ".join(names.values()))):
        sign = "," if lang == "fr" else "."
    columns = [
        typed_column(label, [row.cells.get(name, EMPTY) for _, row in rows], year, sign)
        for name, label in names.items()
    ]
    heading = " ".join(grid.heading for grid in grids)
    has_dates = any(column.type == "date" for column in columns)
    if not has_dates and len(grids) > 1:
        columns.append(_sheet_column(grids, rows))
    keys = frozenset.intersection(*(content_keys(grid.heading) for grid in grids))
    keys = keys.union(*(grid.subject for grid in grids))
    columns += _derived_amounts(columns, heading, is_bank=bool(keys & BANK_WORDS - {"compte"}))
    if {"out", "in"} <= {column.direction for column in columns}:
        keys |= BANK_WORDS
    if any(column.keys & _HOURS for column in columns):
        keys |= _TIMESHEET
    direction: Direction | None = direction_named(heading) or ("in" if keys & _INCOME else None)
    is_ledger = has_dates and len(rows) >= _MIN_LEDGER_ROWS and any(c.is_money for c in columns)
    files = list(dict.fromkeys(grid.file_name for grid in grids))
    return Table(
        name=_name(grids, files),
        columns=columns,
        origins=[row.origin for _, row in rows],
        documents=frozenset(grid.document for grid in grids),
        keys=keys,
        direction=direction,
        is_incidental=not (grids[0].is_sheet or is_ledger),
        stray_rows=max(grid.stray_rows for grid in grids),
    )


def _name(grids: list[Grid], files: list[str]) -> str:
    if len(files) > 1:
        return files[0] + "…"
    sheet = grids[0].section.partition(SECTION_SEPARATOR)[0] if len(grids) == 1 else ""
    return SECTION_SEPARATOR.join(filter(None, (files[0], sheet)))


def _sheet_column(grids: list[Grid], rows: list[tuple[Grid, Row]]) -> Column:
    """Where rows have no date, the name of their sheet stands for it."""
    days = {id(grid): _first_day(grid) for grid in grids}
    written = [grid.section or grid.file_name for grid, _ in rows]
    if all(days.values()):
        return Column("Date", "date", [days[id(grid)] for grid, _ in rows], written)
    return Column("§", "text", written, written)


def _derived_amounts(columns: list[Column], heading: str, *, is_bank: bool) -> list[Column]:
    """Give amounts their currency, and return the columns of what goes out and comes in."""
    amounts = [column for column in columns if column.is_money]
    currencies = next((c for c in columns if c.type == "text" and c.keys <= _CURRENCY_COLUMN), None)
    for column in amounts:
        if currencies and not column.unit and not column.units:
            codes = {text: currency_in(text) or text for text in currencies.distinct}
            column.units = [codes.get(str(text), "") for text in currencies.values]
        column.unit = column.unit or currency_in(heading)
        # Some banks write their debits with a minus sign.
        numbers = [value for value in column.values if isinstance(value, int)]
        if column.direction == "out" and max(numbers, default=1) <= 0:
            column.values = [-v if isinstance(v, int) else v for v in column.values]
    movements = [column for column in amounts if not column.keys & keyset("solde balance")]
    if len(movements) != 1 or movements[0].direction:
        return []
    return split_by_direction(movements[0], columns, is_bank=is_bank or len(amounts) > 1)
