"""What to compute on a table, or why it cannot be done."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from renvoi._text.periods import Period

from .table import Column, Table
from .wording import Comparison, Word

PlanOperation = Literal[
    "sum",
    "count",
    "distinct",
    "mean",
    "monthly_mean",
    "max",
    "min",
    "first",
    "last",
    "list",
    "difference",
    "share",
]
RefusalCode = Literal[
    "unknown_words",
    "two_tables",
    "two_columns",
    "two_people",
    "no_rows",
    "mixed_units",
    "unread_cells",
    "undated_rows",
    "missing_file",
    "unsupported",
]


class Filter(NamedTuple):
    """Keeps the rows whose cell is one of `texts`, or is none of them. `words` asked for it."""

    column: Column
    texts: frozenset[str | int]
    words: tuple[Word, ...] = ()
    is_whole: bool = False
    is_negated: bool = False


class Bound(NamedTuple):
    """Keeps the rows whose number compares so with a value."""

    column: Column
    comparison: Comparison
    value: Decimal


@dataclass(frozen=True)
class Plan:
    """An operation on the rows of a table that meet all its conditions.

    `measure` is the column of numbers, in which a row must have a value, as it must in `filled`.
    `subject` is the column whose values are counted or asked for. `group` or `calendar` gives a
    result for each value or period, and `rank` keeps the `limit` largest or smallest of them.
    A difference has its two `sides`, and a share its part and its whole.
    """

    table: Table
    operation: PlanOperation
    measure: Column | None = None
    filters: tuple[Filter, ...] = ()
    periods: tuple[Period, ...] = ()
    bounds: tuple[Bound, ...] = ()
    filled: tuple[Column, ...] = ()
    subject: Column | None = None
    group: Column | None = None
    calendar: str = ""
    rank: Literal["", "max", "min"] = ""
    limit: int = 1
    sides: tuple["Plan", ...] = ()


@dataclass
class CannotComputeError(Exception):
    """Why a result would be partial or a guess. `details` are the names that its message gives."""

    code: RefusalCode
    tables: list[Table]
    details: list[str] = field(default_factory=list)
    plan: Plan | None = None
