"""Choose the table that a question is about, or leave the question to be answered by quotes."""

from dataclasses import dataclass, replace
from datetime import date

from renvoi._text.periods import month_of

from . import cues
from .candidates import Candidate, candidate_of, with_its_rows_named
from .catalogue import Catalogue
from .matching import Match
from .plan import CannotComputeError, Plan
from .routing import is_engaged, is_left_to_quotes, texts_may_answer
from .run import count_rows
from .table import Table
from .wording import Wording


@dataclass(frozen=True)
class Choice:
    """The plan of a question. `rivals` are the other tables that would have done."""

    plan: Plan
    wording: Wording
    match: Match
    rivals: tuple[Table, ...] = ()


def choose(wording: Wording, catalogue: Catalogue, today: date) -> Choice | None:
    """The plan of a question. None leaves it to quotes, and `CannotComputeError` declines it."""
    candidates = _candidates(wording, catalogue, today)
    ranked = [(each.rank, each) for each in candidates if not each.match.unknown]
    if not ranked:
        _decline_unknown_words(candidates, catalogue)
        return None
    best_rank, best = max(ranked, key=lambda pair: pair[0])
    if is_left_to_quotes(best, catalogue):
        return None
    named, has_such_rows, _, _ = best_rank
    tied = [each.table for rank, each in ranked if rank == best_rank]
    if len(tied) > 1 and has_such_rows:
        raise CannotComputeError("two_tables", tied)
    if best.plan is None:
        raise best.refusal or CannotComputeError("unsupported", [best.table])
    _check_one_person(best.plan, wording)
    others = [each for rank, each in ranked if rank[:-1] == best_rank[:-1] and each is not best]
    rivals = [each.table for each in others if each.plan] if has_such_rows and not named else []
    return Choice(best.plan, best.wording, best.match, tuple(rivals))


def _candidates(wording: Wording, catalogue: Catalogue, today: date) -> list[Candidate]:
    """A table within a text is only a candidate if nothing else can be meant."""
    is_alone = catalogue.has_one_document()
    wants_any_table = wording.says(cues.TABLE) or (wording.is_firm and is_alone)
    tables = catalogue.tables([word.text for word in wording.words if not word.is_optional])
    candidates = [
        found
        for table in tables
        if wants_any_table or not table.is_incidental
        if (found := candidate_of(table, wording, today))
    ]
    if is_alone and len(candidates) == 1:
        renamed = with_its_rows_named(candidates[0], today)
        if renamed and renamed.plan and count_rows(renamed.plan) > 1:
            return [renamed]
    return candidates


def _decline_unknown_words(candidates: list[Candidate], catalogue: Catalogue) -> None:
    """Decline a question that wants a computation on a table, but has a word that is not in it."""
    if engaged := list(filter(is_engaged, candidates)):
        best = min(engaged, key=lambda each: (not each.match.is_named, len(each.match.unknown)))
        if not texts_may_answer(best, catalogue):
            unknown = [word.text for word in best.match.unknown]
            raise CannotComputeError("unknown_words", [best.table], unknown)


def _check_one_person(plan: Plan, wording: Wording) -> None:
    """« Combien ai-je touché ? » must not add up the payslips of two people."""
    table = plan.table
    if table.paper_kind not in ("payslip", "statement") or not wording.says(cues.FIRST_PERSON):
        return
    by_month = replace(plan, sides=(), bounds=())
    for month in table.months:
        period = month_of(int(month[:4]), int(month[5:]))
        is_asked = not plan.periods or any(period.overlaps(asked) for asked in plan.periods)
        if is_asked and count_rows(replace(by_month, periods=(period,))) > 1:
            raise CannotComputeError("two_people", [table])
