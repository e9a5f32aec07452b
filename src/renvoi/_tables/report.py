"""A result as the public `Computation`, with the passages that prove it."""

from renvoi._core.passage import Passage
from renvoi._core.types import Citation, Computation, ComputedGroup
from renvoi._text.language import Lang

from .figures import rounded, spell_group
from .papers import LABEL
from .run import MAX_SHOWN_ROWS, Result
from .table import Column, Origin
from .working import cell_of, decimals_in, figure_of, working_of


def origins_of(result: Result) -> list[Origin]:
    """A row from each document behind a result: those that it names first.

    A document that only gave rows beyond those that are kept is still among them, so that removing
    it erases the result.
    """
    table = result.plan.table
    found: dict[str, Origin] = {}
    for row in (*result.winners, *result.rows):
        found.setdefault(table.origins[row].passage.document, table.origins[row])
    if result.count > len(result.rows) or not result.rows:
        found |= {id: origin for id, origin in table.first_origins.items() if id not in found}
    return list(found.values())


def citation_of(origin: Origin, number: int) -> Citation:
    """The citation of a row, whose passage is the source of this number."""
    passage: Passage = origin.passage
    return Citation(number, passage.text[origin.start : origin.end], origin.start, origin.end)


def computation_of(result: Result, lang: Lang) -> Computation:
    """A result with its plan, its groups and its rows."""
    plan, decimals = result.plan, decimals_in(result)
    columns = _shown_columns(result)
    groups = [
        ComputedGroup(
            label=spell_group(group.key, plan.calendar, lang),
            value=f"{rounded(group.value, decimals):f}",
            text=figure_of(result, lang, group.value),
            count=group.rows,
        )
        for group in result.groups[:MAX_SHOWN_ROWS]
        if plan.group or plan.calendar
    ]
    value = f"{rounded(result.value, decimals):f}"
    if plan.rank:
        value = groups[0].value
    elif plan.operation in ("first", "last"):
        dates = plan.table.dates
        value = str(dates.values[result.winners[0]]) if dates else ""
    base = plan.sides[0] if plan.operation == "difference" else plan
    has_unit = base.operation not in ("count", "distinct", "list", "first", "last")
    return Computation(
        operation=plan.operation,
        plan=working_of(result, lang).plan,
        count=result.count,
        result=value,
        unit=result.unit if has_unit else "",
        columns=[column.name for column in columns],
        numeric=[column.type == "number" for column in columns],
        rows=[[cell_of(column, row, lang) for column in columns] for row in result.rows],
        groups=groups,
        is_series=bool(plan.calendar and not plan.rank),
    )


def _shown_columns(result: Result) -> list[Column]:
    plan = result.plan
    if not plan.table.paper_kind:
        return [column for column in plan.table.columns if column.written]
    used = [each.measure for each in (plan, *plan.sides)] + [bound.column for bound in plan.bounds]
    return [column for column in plan.table.columns if column.name == LABEL or column in used]
