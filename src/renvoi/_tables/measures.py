"""Which column of numbers a question is about."""

from collections.abc import Callable

from .lexicon import ROW_NOUNS, Direction, direction_of, keyset
from .matching import Match
from .paper_matching import main_field
from .plan import CannotComputeError
from .table import Column, Table
from .wording import Wording

# The sum of one of these means nothing.
_NEVER_ADDED = keyset(
    "solde balance taux rate unitaire unit pu tarif age index rank rang cumul ytd"
)
_QUOTES = keyset("devis quote")
# The names of the column that « combien » means, best first.
_AMOUNT_NAMES = [keyset("ttc gross"), keyset("total"), keyset("montant amount somme")]
_AMOUNT_NAMES.append(keyset("cout cost prix price"))


class WrongTableError(Exception):
    """A question has nothing to do with a table: it asks what was spent, of a list of sales."""


def is_additive(column: Column) -> bool:
    """Whether the sum of a column means something."""
    return column.unit != "%" and not column.keys & _NEVER_ADDED


def named_measures(wording: Wording, match: Match) -> list[Column]:
    """The columns of numbers that words of their own name: best named first, then in order."""
    asked = {word.key for word in wording.words}
    named = [
        column
        for word, column in match.named("number")
        if not word.is_optional or (column.keys <= asked and not column.direction)
    ]
    return sorted(
        dict.fromkeys(named), key=lambda column: -len(column.keys & asked) / len(column.keys)
    )


def choose_measure(
    table: Table, wording: Wording, match: Match, has_rows: Callable[[Column], bool]
) -> Column:
    """The column to add up or to rank. `has_rows` says if the chosen rows have values in one."""
    named = named_measures(wording, match)
    _check_direction(table, wording, match, is_named=bool(named))
    if table.paper_kind:
        if field := next(iter(named), None) or main_field(table, wording):
            return field
        raise WrongTableError
    amounts = [column for column in table.of_type("number") if column.is_money]
    asks_for_money = wording.is_about_money and bool(amounts)
    if named and (named[0].is_money or not asks_for_money or not _is_a_cost(wording)):
        asked = {word.key for word in wording.words}
        alike = [c for c in named if c.keys & asked == named[0].keys & asked and c.keys - asked]
        if len(alike) > 1 and named[0] in alike:
            return _plain_amount(table, alike)
        return named[0]
    if directed := [column for column in amounts if column.direction]:
        return _directed_amount(table, wording, directed, has_rows)
    candidates = [column for column in amounts if is_additive(column) and not column.direction]
    if not amounts and not wording.is_about_money:
        candidates = [column for column in table.of_type("number") if is_additive(column)]
    if not candidates:
        raise WrongTableError
    return _plain_amount(table, candidates)


def counted_measure(table: Table, wording: Wording, match: Match) -> Column | None:
    """The column in which the rows of « combien de dépenses » have a value, if there is one."""
    _check_direction(table, wording, match, is_named=False)
    directed = [column for column in table.columns if column.direction]
    for direction, _ in wording.directions[:1]:
        return next((column for column in directed if column.direction == direction), None)
    return None


def _is_a_cost(wording: Wording) -> bool:
    return any(direction_of(word.key)[0] and word.text != "spent" for word in wording.words) and (
        not any(word.role == "counted" and word.key not in ROW_NOUNS for word in wording.words)
    )


def _check_direction(table: Table, wording: Wording, match: Match, *, is_named: bool) -> None:
    """Refuse to read expenses as income, or the reverse."""
    known: set[Direction | None] = {column.direction for column in table.columns} - {None}
    known = known or {table.direction} - {None}
    # A quote is neither spent nor earned.
    is_of_quotes = bool(table.keys & _QUOTES) and not table.paper_kind
    unused = [word for word in wording.words if word not in match.columns]
    in_values = {word for filters in match.choices for word in filters[0].words}
    for word in unused:
        direction, is_sure = direction_of(word.key)
        if not direction or word.text == "paie" or word in in_values or is_named:
            continue
        if is_of_quotes and is_sure and not match.choices:
            raise WrongTableError
        if direction in known:
            continue
        is_unfounded_income = direction == "in" and table.has_money and bool(table.dates)
        if (known and (is_sure or not match.choices)) or is_unfounded_income:
            raise WrongTableError


def _directed_amount(
    table: Table, wording: Wording, directed: list[Column], has_rows: Callable[[Column], bool]
) -> Column:
    used = [column for column in directed if has_rows(column)]
    for direction, is_sure in wording.directions[:1]:
        same = [column for column in directed if column.direction == direction]
        if same and (is_sure or len(used) != 1):
            return _plain_amount(table, same)
    if len(used) > 1:
        raise CannotComputeError("two_columns", [table], [column.name for column in used])
    return next(iter(used + directed))


def _plain_amount(table: Table, candidates: list[Column]) -> Column:
    for names in _AMOUNT_NAMES:
        candidates = [column for column in candidates if column.keys & names] or candidates
    if len(candidates) > 1:
        raise CannotComputeError("two_columns", [table], [column.name for column in candidates])
    return candidates[0]
