"""Choose the table that a question is about, or leave the question to be answered by quotes."""

from dataclasses import dataclass, replace
from datetime import date

from renvoi._text.periods import month_of

from . import cues
from .catalogue import Catalogue
from .conditions import with_days_as_words
from .lexicon import PAPER_NOUNS, ROW_NOUNS, SPENDING
from .matching import Match, match_ledger
from .measures import WrongTableError, named_measures
from .paper_matching import is_about_papers, match_papers
from .plan import CannotComputeError, Plan
from .planner import Planner
from .run import count_rows, has_rows
from .table import Table
from .wording import Wording

_BILLS = ("invoice", "receipt")
_PLURAL_PAPERS = PAPER_NOUNS["invoice"] - {"invoiced", "billed"}


@dataclass
class Candidate:
    """A table, with what a question makes of it: a plan, a refusal, or neither."""

    table: Table
    wording: Wording
    match: Match
    plan: Plan | None = None
    refusal: CannotComputeError | None = None

    @property
    def rank(self) -> tuple[float, ...]:
        """The table that is named comes first, then one that has such rows, then the closest."""
        match = self.match
        named = sum(
            not word.is_optional or word.is_plural for word in match.naming if self._tells(word.key)
        )
        closeness = len(match.naming) + sum(2 if each[0].is_whole else 1 for each in match.choices)
        closeness += sum(not word.is_optional or bool(word.role) for word in match.columns)
        closeness += sum(
            each[0].words[0].key in each[0].column.texts_by_key for each in match.choices
        )
        is_usable = self.plan is None or has_rows(self.plan)
        return named, is_usable, not (self.table.paper_kind or self.table.is_incidental), closeness

    def _tells(self, key: str) -> bool:
        return key not in SPENDING and key != "compte"


@dataclass(frozen=True)
class Choice:
    """The plan of a question. `rivals` are the other tables that would have done."""

    plan: Plan
    wording: Wording
    match: Match
    rivals: tuple[Table, ...] = ()


def candidate_of(table: Table, wording: Wording, today: date) -> Candidate | None:
    """What a question makes of a table, or None if it is not about it."""
    wording = with_days_as_words(table, wording)
    candidate = Candidate(table, wording, Match())
    try:
        if table.paper_kind:
            candidate.match = match_papers(table, wording)
            if not is_about_papers(table, wording, candidate.match):
                return None
        else:
            candidate.match = _without_paper_nouns(match_ledger(table, wording))
            if wording.says(cues.ONE_PAPER) and not _lists_papers(candidate):
                return None
        if not candidate.match.unknown:
            candidate.plan = Planner(table, wording, candidate.match, today).plan()
    except WrongTableError:
        return None
    except CannotComputeError as refusal:
        candidate.refusal = refusal
        if table.paper_kind and not any(w.is_plural and w.key in table.keys for w in wording.words):
            return None
    return candidate


def choose(wording: Wording, catalogue: Catalogue, today: date) -> Choice | None:
    """The plan that answers a question. None leaves it to quotes; `CannotComputeError` declines it."""
    tables = catalogue.tables([word.text for word in wording.words if not word.is_optional])
    if any(table.is_incidental for table in tables) and not _may_use_any_table(wording, catalogue):
        tables = [table for table in tables if not table.is_incidental]
    candidates = [found for table in tables if (found := candidate_of(table, wording, today))]
    matched = [each for each in candidates if not each.match.unknown]
    ranked = sorted(((each.rank, each) for each in matched), key=lambda pair: pair[0], reverse=True)
    if not ranked:
        _decline_unknown_words(candidates, catalogue)
        return None
    best_rank, best = ranked[0]
    if _is_left_to_quotes(best, catalogue):
        return None
    tied = [each for rank, each in ranked if rank == best_rank]
    if len(tied) > 1 and best_rank[1]:
        raise CannotComputeError("two_tables", [each.table for each in tied])
    if best.plan is None:
        raise best.refusal or CannotComputeError("unsupported", [best.table])
    _check_one_person(best.plan, wording)
    rivals = [
        each.table
        for rank, each in ranked[1:]
        if rank[:2] == best_rank[:2] and rank[1] and each.plan and not best.match.naming
    ]
    return Choice(best.plan, best.wording, best.match, tuple(rivals))


def _without_paper_nouns(match: Match) -> Match:
    """The rows of a ledger may be called « factures », but « la facture » is a paper to quote."""
    has_filter = bool(match.choices)
    unknown = [
        w for w in match.unknown if not (has_filter and w.is_plural and w.key in _PLURAL_PAPERS)
    ]
    return replace(match, unknown=unknown)


def _lists_papers(candidate: Candidate) -> bool:
    """Whether a question ranks the rows of a table of invoices: « la plus grosse facture »."""
    named = [*candidate.match.naming, *candidate.match.columns]
    is_a_ranking = candidate.wording.operation in ("max", "min", "first", "last", "mean")
    return is_a_ranking and any(word.key in _PLURAL_PAPERS for word in named)


def _may_use_any_table(wording: Wording, catalogue: Catalogue) -> bool:
    """A table within a text is only computed on if nothing else can be meant."""
    if wording.says(cues.TABLE):
        return True
    is_arithmetic = wording.operation in ("sum", "mean") and wording.is_firm
    return is_arithmetic or (wording.is_firm and catalogue.has_one_document())


def _is_left_to_quotes(best: Candidate, catalogue: Catalogue) -> bool:
    """One row or one paper is quoted. So is what a text may state, if nothing asks for rows."""
    wording, plan, table = best.wording, best.plan, best.table
    if not (
        wording.is_firm or wording.says(cues.PAST) or wording.days or wording.mentions(SPENDING)
    ):
        if wording.with_role("group") and not (plan and plan.group):
            return True
    if plan is None:
        return not (wording.is_firm or wording.says(cues.PAST)) or table.is_incidental
    rows = count_rows(replace(plan, bounds=()))
    is_a_total = plan.operation == "sum" and not (plan.group or plan.calendar)
    if table.paper_kind:
        asks_for_several = wording.is_firm and any(word.is_plural for word in best.match.naming)
        return rows < 2 and not (asks_for_several and (not rows or plan.operation == "count"))
    if table.is_incidental and (rows < 2 or (is_a_total and not best.match.columns)):
        return True
    if rows == 1 and is_a_total and not (wording.is_firm or wording.mentions(SPENDING)):
        return True
    is_about_rows = wording.mentions(SPENDING | ROW_NOUNS) or wording.says(cues.IN_ALL)
    is_about_rows = is_about_rows or any(word.is_plural for word in best.match.naming)
    if rows and (wording.days or wording.says(cues.PAST) or plan.group or plan.calendar):
        return False
    if is_about_rows or plan.bounds or (rows and plan.operation not in ("sum", "count")):
        return False
    if rows and not plan.filters:
        return False
    words = [word.text for word in wording.words if not word.is_optional]
    is_plural = any(word.is_plural and not word.is_optional for word in wording.words)
    if wording.days:
        return catalogue.texts_mention(words, _BILLS) and not wording.is_firm
    if wording.is_firm and (is_plural or not wording.says(cues.OF_THE)):
        return False
    if rows and plan.operation == "count" and len(plan.filters) > 1:
        return False
    return catalogue.texts_mention(words)


def _decline_unknown_words(candidates: list[Candidate], catalogue: Catalogue) -> None:
    """Decline a question that wants a computation on a table, but has a word that is not in it."""
    engaged = [each for each in candidates if _is_engaged(each)]
    if not engaged:
        return
    best = min(engaged, key=lambda each: (not each.match.is_named, len(each.match.unknown)))
    wording, unknown = best.wording, [word.text for word in best.match.unknown]
    if wording.mentions(SPENDING):
        is_in_a_text = catalogue.texts_mention(unknown, _BILLS if wording.says(cues.PAST) else ())
    else:
        naming = [word.text for word in best.match.naming if not word.is_optional]
        is_in_a_text = catalogue.texts_mention(unknown + naming)
    if not is_in_a_text:
        raise CannotComputeError("unknown_words", [best.table], unknown)


def _is_engaged(candidate: Candidate) -> bool:
    table, wording, match = candidate.table, candidate.wording, candidate.match
    is_past = wording.says(cues.PAST)
    if table.is_incidental or wording.operation in ("first", "last"):
        return False
    if not (wording.is_firm or is_past):
        return False
    if table.paper_kind:
        return wording.is_firm and any(word.is_plural for word in match.naming)
    if wording.mentions(SPENDING) and table.has_money and table.direction != "in":
        return True
    is_named = any(word.is_plural and not word.is_optional for word in match.naming)
    is_named = is_named or (is_past and match.is_named) or wording.says(cues.TABLE)
    return is_named or (is_past and bool(wording.days) and bool(named_measures(wording, match)))


def _check_one_person(plan: Plan, wording: Wording) -> None:
    """« Combien ai-je touché ? » must not add up the payslips of two people."""
    table = plan.table
    if table.paper_kind not in ("payslip", "statement") or not wording.says(cues.FIRST_PERSON):
        return
    by_month = replace(plan, sides=(), bounds=())
    for month in table.months:
        first = date.fromisoformat(f"{month}-01")
        period = month_of(first.year, first.month)
        is_asked = not plan.periods or any(period.overlaps(asked) for asked in plan.periods)
        if is_asked and count_rows(replace(by_month, periods=(period,))) > 1:
            raise CannotComputeError("two_people", [table])
