"""Run a plan in SQLite. Numbers are integers there, so that sums are exact."""

import json
import math
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from .plan import CannotComputeError, Plan
from .table import Column

# The most rows that an answer keeps. Its result is always over all of them.
MAX_SHOWN_ROWS = 2000

_CALENDAR = {
    "day": "{0}",
    "month": "substr({0}, 1, 7)",
    "quarter": "substr({0}, 1, 4) || '-' || ((substr({0}, 6, 2) + 2) / 3)",
    "year": "substr({0}, 1, 4)",
}


class Group(NamedTuple):
    """The result for one value or one period. `key` is None for the rows that have none."""

    key: str | None
    value: Decimal
    rows: int


@dataclass(frozen=True)
class Result:
    """What a plan gave, over `count` rows. `rows` are the first of them, `winners` those sought.

    `opposite_rows` counts those that meet its conditions, but where money goes the other way,
    and `empty_rows` those that have no value at all.
    """

    plan: Plan
    value: Decimal
    unit: str
    count: int
    rows: list[int]
    winners: tuple[int, ...] = ()
    groups: tuple[Group, ...] = ()
    sides: tuple["Result", ...] = ()
    opposite_rows: int = 0
    empty_rows: int = 0
    months: int = 0


class _Where(NamedTuple):
    """A condition in SQL, with its parameters."""

    sql: str
    parameters: list[object]


def count_rows(plan: Plan) -> int:
    """How many rows a plan would use."""
    if plan.sides:
        return sum(map(count_rows, plan.sides))
    return _count(plan, _where(plan))


def has_rows(plan: Plan) -> bool:
    """Whether a plan would use any row."""
    if plan.sides:
        return any(map(has_rows, plan.sides))
    where = _where(plan)
    return bool(plan.table.query(f"SELECT 1 FROM rows WHERE {where.sql} LIMIT 1", where.parameters))


def run(plan: Plan) -> Result:
    """The result of a plan. Raises `CannotComputeError` rather than give a partial one."""
    if plan.sides:
        return _compare(plan)
    table, where = plan.table, _where(plan)
    unit = _check(plan)
    value_sql = "sum({})".format(table.sql_name(plan.measure) if plan.measure else "0")
    [(count, total)] = table.query(
        f"SELECT count(*), {value_sql} FROM rows WHERE {where.sql}", where.parameters
    )
    if not count and not (plan.bounds and has_rows(replace(plan, bounds=()))):
        raise CannotComputeError("no_rows", [table], plan=plan)
    if not count and plan.operation not in ("count", "list"):
        raise CannotComputeError("no_rows", [table], plan=plan)
    rows = _ids(plan, where, "id", MAX_SHOWN_ROWS)
    result = Result(plan, Decimal(count), unit, count, rows, opposite_rows=_opposite_rows(plan))
    result = replace(result, empty_rows=_empty_rows(plan))
    if plan.group or plan.calendar:
        result = replace(result, groups=_groups(plan, where))
        if plan.rank and plan.operation == "count" and all(g.rows == 1 for g in result.groups):
            raise CannotComputeError("unsupported", [table])
    if plan.operation in ("max", "min", "first", "last"):
        return _with_winners(result, where)
    if plan.operation == "list":
        return replace(result, winners=tuple(rows))
    if plan.operation == "distinct" and plan.subject:
        groups = result.groups or _groups(
            replace(plan, operation="count", group=plan.subject), where
        )
        sql = f"SELECT count(DISTINCT {table.sql_name(plan.subject)}) FROM rows WHERE {where.sql}"
        [(distinct,)] = table.query(sql, where.parameters)
        return replace(result, value=Decimal(distinct), groups=groups)
    if plan.operation == "count" or not plan.measure:
        return result
    value = plan.measure.number(total)
    if plan.operation == "monthly_mean":
        months = len(months_covered(plan))
        return replace(result, value=value / months, months=months)
    return replace(result, value=value / count if plan.operation == "mean" else value)


def months_covered(plan: Plan) -> list[str]:
    """The months of a plan's periods in which its table has any row."""
    ranges = [
        (period.first.isoformat()[:7], period.last.isoformat()[:7]) for period in plan.periods
    ]
    return [
        month
        for month in plan.table.months
        if not ranges or any(first <= month <= last for first, last in ranges)
    ]


def _where(plan: Plan) -> _Where:
    table, conditions = plan.table, ["1"]
    parameters: list[object] = []
    if plan.periods and table.dates:
        ranges = [f"{table.sql_name(table.dates)} BETWEEN ? AND ?"] * len(plan.periods)
        conditions.append(f"({' OR '.join(ranges)})")
        parameters += [day.isoformat() for period in plan.periods for day in period[:2]]
    for column, texts, _, _, is_negated in plan.filters:
        name, among = table.sql_name(column), "IN (SELECT value FROM json_each(?))"
        conditions.append(f"coalesce({name}, '') NOT {among}" if is_negated else f"{name} {among}")
        parameters.append(json.dumps(list(texts)))
    for column, comparison, value in plan.bounds:
        conditions.append(f"{table.sql_name(column)} {comparison} ?")
        rounded = math.floor if comparison in (">", "<=") else math.ceil
        parameters.append(rounded(value * column.divisor))
    for column in plan.filled:
        conditions.append(f"{table.sql_name(column)} != 0")
    if plan.measure:
        # Some banks write 0,00 under Débit on each row that is a credit.
        has_value = "!= 0" if _opposite(plan) else "IS NOT NULL"
        conditions.append(f"{table.sql_name(plan.measure)} {has_value}")
    return _Where(" AND ".join(conditions), parameters)


def _count(plan: Plan, where: _Where, also: str = "1") -> int:
    sql = f"SELECT count(*) FROM rows WHERE {also} AND {where.sql}"
    return int(plan.table.query(sql, where.parameters)[0][0])


def _ids(plan: Plan, where: _Where, order: str, limit: int) -> list[int]:
    sql = f"SELECT id FROM rows WHERE {where.sql} ORDER BY {order} LIMIT ?"
    return [id for (id,) in plan.table.query(sql, [*where.parameters, limit])]


def _check(plan: Plan) -> str:
    """Refuse a plan that would miss rows or mix units. Return the unit of its measure."""
    table, unit = plan.table, plan.measure.unit if plan.measure else ""
    if table.stray_rows:
        raise CannotComputeError("unread_cells", [table])
    needs_dates = (
        plan.periods or plan.calendar or plan.operation in ("first", "last", "monthly_mean")
    )
    if needs_dates and table.dates and table.dates.has_gaps:
        undated = f"{table.sql_name(table.dates)} IS NULL"
        if _count(plan, _where(replace(plan, periods=())), undated):
            raise CannotComputeError("undated_rows", [table])
    where = _where(replace(plan, bounds=(), measure=None))
    computed = [bound.column for bound in plan.bounds]
    if plan.measure and plan.operation not in ("count", "distinct", "first", "last"):
        computed.append(plan.measure)
    for column in dict.fromkeys(computed):
        name = table.sql_name(column)
        if column.has_unread_cells or (column.is_required and column.has_gaps):
            unread = f"typeof({name}) = 'text'" + (
                f" OR {name} IS NULL" if column.is_required else ""
            )
            sql = f"SELECT id, {name} FROM rows WHERE ({unread}) AND {where.sql} LIMIT 3"
            if cells := table.query(sql, where.parameters):
                shown = [text or table.origins[id].passage.label for id, text in cells]
                raise CannotComputeError("unread_cells", [table], shown)
        if column.units:
            sql = f"SELECT DISTINCT u{name} FROM rows WHERE {name} IS NOT NULL AND {where.sql}"
            units = sorted(found for (found,) in table.query(sql, where.parameters))
            if len(units) > 1:
                raise CannotComputeError("mixed_units", [table], [found or "?" for found in units])
            if units and column is plan.measure:
                unit = units[0]
    return unit


def _opposite(plan: Plan) -> Column | None:
    if not (plan.measure and plan.measure.direction):
        return None
    others = (c for c in plan.table.columns if c.direction not in (None, plan.measure.direction))
    return next(others, None)


def _opposite_rows(plan: Plan) -> int:
    opposite = _opposite(plan)
    is_narrowed = any(not each.is_negated for each in plan.filters)
    if not (opposite and is_narrowed and plan.operation == "sum"):
        return 0
    return count_rows(replace(plan, measure=opposite, bounds=()))


def _empty_rows(plan: Plan) -> int:
    measure = plan.measure
    if plan.operation not in ("sum", "mean") or not (measure and measure.has_gaps):
        return 0
    columns = filter(None, (measure, _opposite(plan)))
    is_empty = " AND ".join(f"{plan.table.sql_name(column)} IS NULL" for column in columns)
    return _count(plan, _where(replace(plan, measure=None)), is_empty)


def _groups(plan: Plan, where: _Where) -> tuple[Group, ...]:
    table, measure = plan.table, plan.measure
    if plan.group:
        key = table.sql_name(plan.group)
    else:
        key = _CALENDAR[plan.calendar].format(table.sql_name(table.dates or table.columns[0]))
    aggregate = "count(*)"
    if plan.operation == "distinct" and plan.subject:
        aggregate, measure = f"count(DISTINCT {table.sql_name(plan.subject)})", None
    elif plan.operation == "count" or not measure:
        measure = None
    else:
        function = plan.operation if plan.operation in ("max", "min") else "sum"
        aggregate = f"{function}({table.sql_name(measure)})"
    groups = []
    sql = f"SELECT {key}, {aggregate}, count(*) FROM rows WHERE {where.sql} GROUP BY 1 ORDER BY 1"
    for name, stored, count in table.query(sql, where.parameters):
        value = measure.number(stored) if measure else Decimal(stored)
        groups.append(Group(name, value / count if plan.operation == "mean" else value, count))
    if plan.group or plan.rank:
        groups.sort(key=lambda group: group.value, reverse=plan.rank != "min")
    return tuple(groups)


def _with_winners(result: Result, where: _Where) -> Result:
    """The rows that come first in the plan's order, and those that tie with the last of them."""
    plan, table = result.plan, result.plan.table
    column = plan.measure if plan.operation in ("max", "min") else table.dates
    way = "DESC" if plan.operation in ("max", "last") else "ASC"
    order = f"{table.sql_name(column)} {way}, id" if column else f"id {way}"
    ranked = _ids(plan, where, order, MAX_SHOWN_ROWS)
    winners = ranked[: plan.limit]
    if column:
        last = column.values[winners[-1]]
        winners += [id for id in ranked[plan.limit :] if column.values[id] == last]
    stored = plan.measure.values[winners[0]] if plan.measure else None
    value = plan.measure.number(stored) if plan.measure and isinstance(stored, int) else Decimal(0)
    return replace(result, value=value, rows=ranked, winners=tuple(winners))


def _compare(plan: Plan) -> Result:
    first, second = sides = tuple(map(run, plan.sides))
    if first.unit != second.unit:
        raise CannotComputeError(
            "mixed_units", [plan.table], [first.unit or "?", second.unit or "?"]
        )
    # Two single rows are compared for a value, not for their number.
    if first.plan.operation == "count" and first.count == second.count == 1:
        raise CannotComputeError("unsupported", [plan.table])
    if plan.operation == "difference":
        rows = list(dict.fromkeys(first.rows + second.rows))[:MAX_SHOWN_ROWS]
        shared = len(set(first.rows) & set(second.rows))
        count = first.count + second.count - shared
        return Result(plan, abs(first.value - second.value), first.unit, count, rows, sides=sides)
    if not second.value:
        raise CannotComputeError("unsupported", [plan.table])
    return Result(
        plan, 100 * first.value / second.value, "%", second.count, second.rows, sides=sides
    )
