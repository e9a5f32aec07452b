"""A typed table, held in an SQLite database in memory."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, NamedTuple

from renvoi._core.passage import Passage

from .lexicon import Direction, content_keys

# A text, an ISO date, or a number times its column's `divisor`. In a column of numbers, a text is
# a cell that could not be read.
Stored = str | int | None

_MIN_UNIQUE_SHARE = 0.7


@dataclass(eq=False)
class Column:
    """A column, with one item of `values` for each row.

    `written` has the cells as the document writes them, and is empty for a column that Renvoi
    derived. `units` is only filled if its rows do not all have the one `unit`. `keys` are the words
    that name it. One that `is_required` has a value in every row of a sound table.
    """

    name: str
    type: Literal["text", "number", "date"]
    values: Sequence[Stored]
    written: Sequence[str] = ()
    divisor: int = 1
    unit: str = ""
    units: Sequence[str] = ()
    direction: Direction | None = None
    is_money: bool = False
    is_required: bool = False
    keys: frozenset[str] = field(default_factory=frozenset)

    def __post_init__(self) -> None:
        self.keys = self.keys or content_keys(self.name)

    def number(self, stored: int) -> Decimal:
        """The number that a stored integer stands for."""
        return Decimal(stored) / self.divisor

    @cached_property
    def has_gaps(self) -> bool:
        """Whether some row has no value."""
        return None in self.values

    @cached_property
    def has_unread_cells(self) -> bool:
        """Whether a column of numbers holds a text."""
        return any(isinstance(value, str) for value in self.values)

    @cached_property
    def distinct(self) -> dict[str, frozenset[str]]:
        """Each text of the column, with its keys."""
        texts = dict.fromkeys(self.values)
        return {text: content_keys(text) for text in texts if isinstance(text, str)}

    @property
    def names_its_rows(self) -> bool:
        """Whether it nearly always differs from row to row, as the names of a list do."""
        return len(self.distinct) >= _MIN_UNIQUE_SHARE * len(self.values)

    @cached_property
    def texts_by_key(self) -> dict[str, set[str]]:
        """For each key, the texts that hold it."""
        found = defaultdict(set)
        for text, keys in self.distinct.items():
            for key in keys:
                found[key].add(text)
        return dict(found)


class Origin(NamedTuple):
    """Where a row is written: a span of a passage."""

    passage: Passage
    start: int
    end: int


@dataclass(eq=False)
class Table:
    """Rows of one ledger or list or, if it has a `paper_kind`, one row for each paper.

    `keys` are the words that name it. It `is_incidental` if it only illustrates a text.
    `stray_rows` counts the rows of its files that could not be put under its columns.
    `addressees` says, by row, whom an invoice was sent to.
    """

    name: str
    columns: list[Column]
    origins: list[Origin]
    documents: frozenset[str]
    keys: frozenset[str]
    direction: Direction | None = None
    paper_kind: str = ""
    is_incidental: bool = False
    stray_rows: int = 0
    addressees: dict[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def __del__(self) -> None:
        if self._database:
            self._database.close()

    def of_type(self, type: str) -> list[Column]:
        """Its columns of one type."""
        return [column for column in self.columns if column.type == type]

    @property
    def dates(self) -> Column | None:
        """The column that places its rows in time."""
        return next(iter(self.of_type("date")), None)

    @property
    def has_money(self) -> bool:
        """Whether it has a column of amounts."""
        return any(column.is_money for column in self.columns)

    @cached_property
    def first_origins(self) -> dict[str, Origin]:
        """The first row of each of its documents."""
        found: dict[str, Origin] = {}
        for origin in self.origins:
            found.setdefault(origin.passage.document, origin)
        return found

    @cached_property
    def last_day(self) -> str:
        """The date of its latest row, or nothing."""
        days = set(self.dates.values) if self.dates else set()
        return max((day for day in days if isinstance(day, str)), default="")

    @cached_property
    def months(self) -> list[str]:
        """The months that have a row, in order, as `2025-03`."""
        days = set(self.dates.values) if self.dates else set()
        return sorted({day[:7] for day in days if isinstance(day, str)})

    def sql_name(self, column: Column) -> str:
        """A column's name in queries. No word of a document is ever part of a query."""
        return f"c{self.columns.index(column)}"

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Run a query on `rows`, which has `id`, then `c0`, `c1`… and their units `uc0`, `uc1`…"""
        with self._lock:
            self._database = self._database or self._load()
            return self._database.execute(sql, parameters).fetchall()

    def _load(self) -> sqlite3.Connection:
        data: dict[str, Sequence[Stored]] = {"id INTEGER PRIMARY KEY": range(len(self.origins))}
        for column in self.columns:
            data[self.sql_name(column)] = column.values
            if column.units:
                data[f"u{self.sql_name(column)}"] = column.units
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.execute("PRAGMA temp_store = MEMORY")
        database.execute(f"CREATE TABLE rows ({', '.join(data)})")
        slots = ", ".join("?" * len(data))
        database.executemany(f"INSERT INTO rows VALUES ({slots})", zip(*data.values(), strict=True))
        return database
