"""From the words of a question to a plan for one table."""

from dataclasses import replace
from datetime import date
from typing import Literal

from . import cues
from .conditions import bounds_of, choose_filters, join_alternatives, periods_of
from .lexicon import ITEM_NOUNS, MONEY, QUANTITIES, ROW_NOUNS, direction_of, keyset
from .matching import Match, people_column, shops_column
from .measures import (
    WrongTableError,
    choose_measure,
    counted_measure,
    is_additive,
    named_measures,
)
from .plan import CannotComputeError, Plan, PlanOperation
from .run import count_rows, has_rows
from .table import Column, Table
from .wording import Word, Wording

_DAYS = keyset("jour journee day date")


class Planner:
    """Makes the plan of one question for one table, all of whose words are matched.

    It raises `WrongTableError` if the table has nothing to do with the question, and
    `CannotComputeError` if it has, but no plan would be sure.
    """

    def __init__(self, table: Table, wording: Wording, match: Match, today: date) -> None:
        self._table = table
        self._wording = wording
        self._match = match
        self._today = today

    def plan(self) -> Plan:
        """The plan."""
        table, wording = self._table, self._wording
        if wording.calendar and not table.dates:
            raise WrongTableError
        plan = Plan(table, "count", periods=periods_of(table, wording.days, self._today))
        sure = [way for way, is_sure in wording.directions if is_sure]
        directed = next((c for c in table.columns if [c.direction] == sure), None)
        compares = wording.operation == "difference"
        filters = choose_filters(replace(plan, measure=directed), self._match, compares=compares)
        plan = replace(plan, filters=filters, calendar=wording.calendar, group=self._group())
        if wording.thresholds:
            plan = replace(plan, bounds=bounds_of(wording, self._match, self._measure(plan)))
        if plan.group and plan.calendar:
            raise self._unsupported()
        match wording.operation:
            case "difference":
                return self._difference(plan)
            case "share":
                return self._share(plan)
            case "count":
                return self._count(plan)
            case "max" | "min":
                return self._ranking(plan)
            case "first" | "last":
                return self._end(plan)
            case "mean" if wording.calendar == "month" and wording.says(cues.RATE):
                return self._on_measure(replace(plan, calendar=""), "monthly_mean")
            case "mean" if wording.calendar and wording.says(cues.RATE):
                raise self._unsupported()
            case "list":
                return replace(self._on_measure(plan, "list"), subject=self._subject(plan))
        return self._on_measure(plan, "mean" if wording.operation == "mean" else "sum")

    def _unsupported(self) -> CannotComputeError:
        return CannotComputeError("unsupported", [self._table])

    def _measure(self, plan: Plan) -> Column:
        def is_used(column: Column) -> bool:
            filters = join_alternatives(list(plan.filters))
            return has_rows(replace(plan, measure=column, filters=filters, periods=(), bounds=()))

        try:
            return choose_measure(self._table, self._wording, self._match, is_used)
        except CannotComputeError:
            # A few refunds do not make a category of expenses ambiguous.
            directed = [column for column in self._table.columns if column.direction]
            if len(directed) == 2 and plan.filters and not self._wording.directions:
                rows = replace(plan, periods=(), bounds=())
                counts = {c: count_rows(replace(rows, measure=c)) for c in directed}
                if max(counts.values()) >= 3 * min(counts.values()):
                    return max(directed, key=counts.__getitem__)
            raise

    def _on_measure(self, plan: Plan, operation: PlanOperation) -> Plan:
        measure = self._measure(plan)
        if operation in ("sum", "monthly_mean") and not is_additive(measure):
            raise WrongTableError
        others = [c for c in named_measures(self._wording, self._match) if c is not measure]
        joined = [w for w, c in self._match.named("number") if c in others and w.follows]
        if joined or self._asks_two_ways():
            raise self._unsupported()
        if operation in ("sum", "mean", "monthly_mean"):
            self._check_columns_are_used(plan)
        return replace(plan, operation=operation, measure=measure)

    def _check_columns_are_used(self, plan: Plan) -> None:
        """In « total du client X », a column is named for a value that was not understood."""
        used = {plan.group, *(each.column for each in plan.filters)}
        for word, columns in self._match.columns.items():
            is_idle = all(column.type == "text" and column not in used for column in columns)
            if is_idle and not (word.is_optional or plan.filters or word in self._match.naming):
                raise CannotComputeError("unknown_words", [self._table], [word.text])

    def _asks_two_ways(self) -> bool:
        """« Total des recettes et des dépenses » wants two results."""
        sure = {direction for direction, is_sure in self._wording.directions if is_sure}
        return len(sure) > 1 and self._wording.operation != "difference"

    def _group(self) -> Column | None:
        filtered = {word for filters in self._match.choices for word in filters[0].words}
        for word in self._wording.with_role("group"):
            # "Top suppliers by spend" names what to rank them on.
            if word.key in MONEY or word in dict(self._match.named("number")):
                continue
            columns = [c for c in self._match.columns.get(word, ()) if c.type != "number"]
            if columns and (word.key not in ROW_NOUNS or self._wording.operation != "mean"):
                return min(columns, key=lambda column: len(column.keys))
            if (
                word not in filtered
                and word.key not in ROW_NOUNS
                and word not in self._match.naming
            ):
                raise CannotComputeError("unknown_words", [self._table], [word.text])
        return None

    def _subject(self, plan: Plan) -> Column | None:
        """The column whose value is asked for: « quel magasin », « qui », « où »."""
        filtered = {each.column for each in plan.filters if len(each.texts) == 1}
        for role in ("asked", "ranked", ""):
            for word, column in self._match.named("text"):
                is_a_noun = not word.is_optional and word not in self._match.naming
                if word.role == role and is_a_noun and column not in filtered:
                    return column
        if self._wording.says(cues.WHO):
            return people_column(self._table) or shops_column(self._table)
        return shops_column(self._table) if self._wording.says(cues.WHERE) else None

    def _count(self, plan: Plan) -> Plan:
        """« Combien de… » counts rows or values, or adds up a column, as its noun has it."""
        wording, match = self._wording, self._match
        word = next(iter(wording.with_role("counted")), None)
        if word and word.key not in ROW_NOUNS:
            if by_noun := self._count_of_numbers(plan, word) or self._count_of_values(plan, word):
                return by_noun
        else:
            is_narrowed = match.choices or match.naming or match.columns
            if not (is_narrowed or plan.bounds or plan.periods or wording.says(cues.ROWS)):
                raise WrongTableError
        if wording.says(cues.DISTINCT):
            raise self._unsupported()
        # "How many games has it won?" reads the column « Won ».
        if named_measures(wording, match) and not (plan.bounds or self._table.has_money):
            return self._on_measure(plan, "sum")
        return self._count_of_rows(plan)

    def _count_of_numbers(self, plan: Plan, word: Word) -> Plan | None:
        """The plan of a noun that names a column of numbers: « combien d'heures »."""
        numbers = [column for named, column in self._match.named("number") if named == word]
        if not numbers:
            return None
        if plan.bounds and word.key not in plan.bounds[0].column.keys:
            return self._count_of_rows(plan)
        names_table = word in self._match.naming
        # « Combien de repas » does not ask what they cost.
        if numbers[0].is_money and word.is_plural and not self._wording.says(cues.PAID):
            if not names_table:
                raise WrongTableError
            return self._count_of_rows(plan)
        if names_table and all(len(column.keys) > 1 for column in numbers):
            return self._count_of_rows(plan)
        return self._on_measure(plan, "sum")

    def _count_of_values(self, plan: Plan, word: Word) -> Plan | None:
        """The plan of a noun that is a value or names a column. None if it only names rows."""
        table, wording, match = self._table, self._wording, self._match
        columns = match.columns.get(word, [])
        if word.key in _DAYS and table.dates:
            return replace(plan, operation="distinct", subject=table.dates)
        if any(column.type == "date" for column in columns):
            return None
        is_a_value = any(word in filters[0].words for filters in match.choices)
        quantities = [c for c in table.of_type("number") if c.keys & QUANTITIES and not c.is_money]
        if is_a_value and quantities and not wording.mentions(ROW_NOUNS - {"sale", "order"}):
            return replace(plan, operation="sum", measure=quantities[0])
        # « Combien de carburant », « combien d'argent »
        is_mass = not word.is_plural and not wording.mentions(ROW_NOUNS)
        is_an_amount = table.has_money and (is_mass or wording.says(cues.SPENT))
        if is_an_amount and (is_a_value or word.is_optional):
            return self._on_measure(plan, "sum")
        if not columns:
            if not (is_a_value or word in match.naming or word.key in ITEM_NOUNS):
                raise WrongTableError
            return None
        subject = min(columns, key=lambda column: len(column.keys))
        is_filtered = any(each.column is subject for each in plan.filters)
        means_rows = subject.names_its_rows or (word in match.naming and len(subject.keys) > 1)
        if (is_filtered or means_rows) and not wording.says(cues.DISTINCT):
            return self._count_of_rows(plan)
        measure = counted_measure(table, wording, match)
        return replace(plan, operation="distinct", subject=subject, measure=measure)

    def _count_of_rows(self, plan: Plan) -> Plan:
        used = {each.column for each in plan.filters} | {bound.column for bound in plan.bounds}
        filled = [
            columns[0]
            for word, columns in self._match.columns.items()
            if not word.is_optional and word not in self._match.naming
            if used.isdisjoint(columns) and plan.group not in columns
        ]
        counted = [c for w in self._wording.words if w.role for c in self._match.columns.get(w, ())]
        # A column that is always filled is named for something that was not understood.
        whole = [column for column in filled if column.type == "text" and not column.has_gaps]
        if any(column not in counted for column in whole) and not plan.filters:
            raise WrongTableError
        filled = [column for column in filled if column not in whole]
        measure = counted_measure(self._table, self._wording, self._match)
        measure = plan.bounds[0].column if plan.bounds else measure
        return replace(
            plan, operation="count", measure=measure, filled=tuple(dict.fromkeys(filled))
        )

    def _total(self, plan: Plan) -> Plan:
        """A sum or a count, where the question's own operation is on totals."""
        wording = self._wording
        named = named_measures(wording, self._match)
        counted = wording.with_role("counted") + wording.with_role("ranked")
        counts_rows = any(word.is_plural and word.key in ROW_NOUNS for word in counted)
        counts_rows = counts_rows and not wording.says(cues.SPENT)
        if not named and (wording.says(cues.OFTEN) or counts_rows):
            return self._count_of_rows(plan)
        is_ledger = any(column.direction for column in self._table.columns) or (
            self._table.direction == "out" or bool(self._table.paper_kind)
        )
        if named or wording.is_about_money or (is_ledger and self._table.has_money):
            return self._on_measure(plan, "sum")
        counting = self._count_of_rows(plan)
        # A column that is named but holds no number cannot be replaced by a count of rows.
        if counting.filled or wording.says(cues.SCORED):
            raise WrongTableError
        return counting

    def _ranking(self, plan: Plan) -> Plan:
        wording = self._wording
        rank: Literal["max", "min"] = "max" if wording.operation == "max" else "min"
        subject = self._subject(plan)
        if wording.limit > 1 and wording.says(cues.TOTAL):
            raise self._unsupported()
        plan = replace(plan, limit=wording.limit)
        ranks_rows = not wording.ranks_totals and any(
            word.key in ROW_NOUNS and word.role == "ranked" for word in wording.words
        )
        repeats = bool(subject and len(subject.distinct) < len(subject.values))
        named = named_measures(wording, self._match)
        if (
            any(word.role == "asked" for word, _ in self._match.named("number"))
            and not self._table.has_money
        ):
            raise WrongTableError
        adds_up = self._table.has_money or (
            wording.ranks_totals and not (named and subject and subject.names_its_rows)
        )
        if plan.group and (wording.limit > 1 or wording.ranks_totals):
            return replace(self._total(plan), rank=rank)
        if not ranks_rows and not plan.group and (plan.calendar or (repeats and adds_up)):
            plan = replace(plan, group=None if plan.calendar else subject, rank=rank)
            return self._total(plan) if wording.ranks_totals else self._on_measure(plan, "sum")
        if wording.ranks_totals and not (named or wording.is_about_money):
            raise WrongTableError
        if not (named or self._table.has_money) or not (wording.words or wording.days):
            raise WrongTableError
        return replace(self._on_measure(plan, rank), subject=subject)

    def _end(self, plan: Plan) -> Plan:
        """The first or the last row, by date or else by position."""
        wording, match = self._wording, self._match
        filtered = {each.column for each in plan.filters}
        asked = (
            columns[0]
            for word, columns in match.columns.items()
            if filtered.isdisjoint(columns) and word not in match.naming
            if not word.is_optional or word.key in ("name", "nom")
        )
        subject = self._subject(plan) if wording.says(cues.WHO) else None
        subject = subject or next(asked, None)
        names_rows = wording.mentions(ROW_NOUNS - {"fois", "time"}) or match.is_named
        if wording.says(cues.WHERE):
            subject = shops_column(self._table)
        if wording.says(cues.WHEN):
            subject = self._table.dates
        if not subject and any(map(wording.says, (cues.WHEN, cues.WHERE, cues.WHO))):
            raise WrongTableError
        if plan.group or plan.calendar or not (plan.filters or names_rows or subject):
            raise WrongTableError
        # « le dernier montant » is in a row; « le total des trois derniers » is not.
        if wording.says(cues.TOTAL) or wording.says(cues.COUNT):
            raise WrongTableError
        measure = next(iter(named_measures(wording, match)), None)
        measure = measure or counted_measure(self._table, wording, match)
        if measure and not has_rows(replace(plan, measure=measure)):
            measure = None
        if not subject and wording.says(cues.AMOUNT_ASKED):
            subject = measure = measure or self._measure(plan)
        operation: PlanOperation = "first" if wording.operation == "first" else "last"
        return replace(
            plan, operation=operation, measure=measure, subject=subject, limit=wording.limit
        )

    def _difference(self, plan: Plan) -> Plan:
        if plan.group or plan.calendar:
            raise self._unsupported()
        for index, second in enumerate(plan.filters):
            first = next((f for f in plan.filters[:index] if f.column is second.column), None)
            if first and first.texts != second.texts and len(plan.periods) < 2:
                rest = tuple(each for each in plan.filters if each not in (first, second))
                total = self._total(
                    replace(plan, filters=(*rest, first._replace(texts=first.texts | second.texts)))
                )
                sides = tuple(replace(total, filters=(*rest, side)) for side in (first, second))
                return replace(total, operation="difference", sides=sides)
        plan = replace(plan, filters=join_alternatives(list(plan.filters)))
        if len(plan.periods) == 2:
            total = self._total(plan)
            sides = tuple(replace(total, periods=(period,)) for period in plan.periods)
            return replace(total, operation="difference", sides=sides)
        columns = named_measures(self._wording, self._match)
        if len(columns) != 2:
            ways = dict.fromkeys(direction_of(word.key)[0] for word in self._wording.words)
            columns = [c for way in ways for c in self._table.columns if way and c.direction == way]
        if len(columns) != 2:
            raise WrongTableError
        sides = tuple(replace(plan, operation="sum", measure=column) for column in columns)
        return replace(plan, operation="difference", measure=columns[0], sides=sides)

    def _share(self, plan: Plan) -> Plan:
        """One condition makes the part. With two, either could make the whole."""
        conditions = len(plan.filters) + bool(plan.bounds)
        if not conditions and not plan.periods:
            raise WrongTableError
        if conditions > 1 or plan.group or plan.calendar:
            raise self._unsupported()
        part = self._count_of_rows(plan) if plan.bounds else self._total(plan)
        whole = replace(part, filters=(), bounds=(), periods=plan.periods if conditions else ())
        return replace(part, operation="share", sides=(part, whole))
