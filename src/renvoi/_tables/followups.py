"""A follow-up changes one part of a computed question: « Et en avril ? », « Et par poste ? »."""

from dataclasses import replace
from datetime import date

from renvoi._text.periods import Period, month_of, year_of

from . import cues
from .candidates import candidate_of
from .choice import Choice
from .conditions import with_days_as_words
from .lexicon import ROW_NOUNS, direction_of
from .matching import Match, match_ledger
from .paper_matching import match_papers
from .plan import CannotComputeError
from .run import has_rows
from .when import Days
from .wording import Word, Wording

_MAX_WORDS = 6


def is_fragment(wording: Wording) -> bool:
    """Whether a question may lean on the one before: it opens so, or it names no subject."""
    if not wording.text or len(wording.words) > _MAX_WORDS or wording.says(cues.RULE):
        return False
    if wording.says(cues.OPENER):
        return True
    if any(word.role != "group" and not word.is_optional for word in wording.words):
        return False
    has_rows_of_its_own = any(
        word.key in ROW_NOUNS or direction_of(word.key)[1] for word in wording.words
    )
    return not has_rows_of_its_own and bool(wording.days or wording.operation)


def amend(previous: Choice, fragment: Wording, today: date) -> Choice | None:
    """The previous plan with what a fragment changes, or None if the fragment is not about it."""
    table, before = previous.plan.table, previous.wording
    fragment = with_days_as_words(table, _after(before, fragment))
    match = (match_papers if table.paper_kind else match_ledger)(table, fragment)
    unknown = [word for word in match.unknown if not word.is_optional]
    if unknown:
        raise CannotComputeError("unknown_words", [table], [word.text for word in unknown])
    changes_rows = fragment.days or fragment.thresholds or match.choices or match.columns
    if not (changes_rows or fragment.operation or fragment.directions or fragment.says(cues.SHIFT)):
        return None
    for drops_all_filters in (False, True):
        wording = _merged(previous, fragment, match, drops_all_filters=drops_all_filters)
        candidate = candidate_of(table, wording, today)
        if candidate and candidate.refusal:
            raise candidate.refusal
        if not (candidate and candidate.plan):
            return None
        if not match.choices or has_rows(replace(candidate.plan, periods=())) or drops_all_filters:
            return Choice(candidate.plan, candidate.wording, candidate.match)
    return None


def _after(before: Wording, fragment: Wording) -> Wording:
    """A fragment whose positions come after those of the question before."""
    shift = len(before.text) + 1
    words = [w._replace(start=w.start + shift, phrase=w.phrase + shift) for w in fragment.words]
    if words and words[0].follows == "conjunction":
        words[0] = words[0]._replace(follows="")
    thresholds = tuple(each._replace(end=each.end + shift) for each in fragment.thresholds)
    return replace(fragment, words=tuple(words), thresholds=thresholds)


def _merged(
    previous: Choice, fragment: Wording, match: Match, *, drops_all_filters: bool
) -> Wording:
    before = previous.wording
    dropped = _replaced_words(previous, fragment, match, drops_all_filters=drops_all_filters)
    words = [word for word in before.words if word not in dropped]
    regroups = bool(
        fragment.calendar or any(word in match.columns for word in fragment.with_role("group"))
    )
    if regroups:
        words = [
            word for word in words if word.role != "group" or word not in previous.match.columns
        ]
    merged = replace(
        before,
        text=f"{before.text} {fragment.text}",
        days=_days(previous, fragment),
        thresholds=fragment.thresholds or before.thresholds,
        calendar=fragment.calendar if regroups or fragment.days else before.calendar,
    )
    is_only_a_sum = fragment.operation == "sum" and not fragment.says(cues.SUM_ASKED)
    if fragment.operation and fragment.operation != "list" and not is_only_a_sum:
        words = [
            word._replace(role="") if word.role in ("counted", "ranked") else word for word in words
        ]
        merged = replace(
            merged,
            operation=fragment.operation,
            limit=fragment.limit,
            ranks_totals=fragment.ranks_totals,
            # What the earlier question said of its own operation no longer holds.
            text=cues.DISTINCT.sub(
                "", cues.OFTEN.sub("", cues.COUNT.sub("", cues.TOTAL.sub("", before.text)))
            ).ljust(len(before.text))
            + f" {fragment.text}",
        )
        asks_for_all = fragment.says(cues.IN_ALL) and before.operation == "sum"
        if asks_for_all and not fragment.days and not match.choices:
            is_grouped = previous.plan.group or previous.plan.calendar
            words = [w for w in words if w.role != "group" or w not in previous.match.columns]
            merged = replace(merged, days=merged.days if is_grouped else (), calendar="")
    return replace(merged, words=(*words, *fragment.words), is_firm=True)


def _replaced_words(
    previous: Choice, fragment: Wording, match: Match, *, drops_all_filters: bool
) -> set[Word]:
    """The earlier words that the fragment takes the place of."""
    dropped: set[Word] = set()
    new_filters = [filters[0] for filters in match.choices]
    groups = [c for word in fragment.with_role("group") for c in match.columns.get(word, ())]
    for old in previous.plan.filters:
        rivals = [new for new in new_filters if new.column is old.column and not new.is_negated]
        is_replaced = any(new.texts.isdisjoint(old.texts) for new in rivals)
        if is_replaced or old.column in groups or (drops_all_filters and new_filters):
            dropped.update(old.words)
    if any(not word.is_optional for word, _ in match.named("number")):
        dropped.update(word for word, _ in previous.match.named("number"))
    if fragment.directions:
        dropped.update(word for word in previous.wording.words if direction_of(word.key)[0])
    return dropped


def _days(previous: Choice, fragment: Wording) -> tuple[Days, ...]:
    """A month keeps the year that was asked for, and a year the month."""
    periods = previous.plan.periods
    if len(periods) != 1 or date.min in periods[0] or date.max in periods[0]:
        return fragment.days or previous.wording.days
    [old] = periods
    if shift := cues.SHIFT.search(fragment.text):
        step = -1 if shift["back"] else 1
        if shift["year"]:
            new = [old.in_year(old.first.year + step)]
        else:
            year, month = divmod(12 * old.first.year + old.first.month - 1 + step, 12)
            new = [month_of(year, month + 1)]
        return tuple(Days(period, period, shift[0]) for period in new)
    found = []
    for days in fragment.days:
        period: Period = days.period(old.last.year)
        is_a_year = days.has_year and period[:2] == year_of(period.first.year)[:2]
        if is_a_year and old.first.year == old.last.year != period.first.year:
            period = old.in_year(period.first.year)
        found.append(Days(period, period, days.text))
    return tuple(found) or previous.wording.days
